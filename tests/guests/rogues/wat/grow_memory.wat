;; Asks for a gigabyte.
(func $act
  (drop (memory.grow (i32.const 16384))) ;; wild
  (drop (memory.grow (i32.const 1024))) ;; tame
)

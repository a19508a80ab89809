;; Stays within the limit in each memory, but not in all together.
(memory $second 1)
(func $act
  (drop (memory.grow (i32.const 3000)))
  (drop (memory.grow $second (i32.const 3000))) ;; wild
)

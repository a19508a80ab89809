;; Reads beyond the end of its memory.
(func $act
  (drop (i32.load (i32.const -4))) ;; wild
  (drop (i32.load (i32.const 65532))) ;; tame
)

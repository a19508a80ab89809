;; Returns a hundred thousand verdicts: memory that is all zero reads as empty ones.
(func $act
  (drop (memory.grow (i32.const 100)))
  (i32.store (global.get $verdicts) (i32.const 65536)) ;; wild
  (i32.store offset=4 (global.get $verdicts) (i32.const 100000)) ;; wild
)

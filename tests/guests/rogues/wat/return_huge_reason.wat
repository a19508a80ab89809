;; Returns more text than the host takes at once.
(func $act
  (drop (memory.grow (i32.const 2000)))
  (i32.store offset=4 (global.get $reason) (i32.const 100000000)) ;; wild
)

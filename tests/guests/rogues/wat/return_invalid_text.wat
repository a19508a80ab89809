;; Returns a reason that is not UTF-8.
(func $act
  (i32.store8 (i32.load (global.get $reason)) (i32.const 0xff)) ;; wild
)

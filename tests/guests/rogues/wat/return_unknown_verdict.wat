;; Returns a verdict that the contract does not have.
(func $act
  (i32.store8 (global.get $verdict) (i32.const 9)) ;; wild
)

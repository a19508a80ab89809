;; Overflows its stack.
(func $act
  (call $act) ;; wild
)

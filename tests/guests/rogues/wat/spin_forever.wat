;; Never returns.
(func $act
  (loop (br 0)) ;; wild
)

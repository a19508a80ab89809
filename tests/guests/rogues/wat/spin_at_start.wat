;; Never finishes its instantiation, so it cannot even describe itself.
(start $begin)
(func $begin
  (loop (br 0)) ;; wild
)

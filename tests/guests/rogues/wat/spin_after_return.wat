;; Answers, and then never finishes cleaning up.
(func $clean_up
  (loop (br 0)) ;; wild
)

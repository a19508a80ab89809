;; Never returns when the host asks it for room for the arguments.
(func $allocate
  (loop (br 0)) ;; wild
)

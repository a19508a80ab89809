;; Declares a shared memory, which the limiter would not see.
(memory 1 65536 shared) ;; wild
(memory 1 65536) ;; tame

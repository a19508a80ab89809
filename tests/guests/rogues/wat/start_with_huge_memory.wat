;; Declares four gigabytes from the start.
(memory 65536) ;; wild
(memory 16) ;; tame

;; Declares many memories, each of which reserves gigabytes of address space.
(memory 0)
(memory 0) (memory 0) (memory 0) (memory 0) (memory 0) (memory 0) ;; wild

;; Grows a table, which lives in the host's memory.
(table 1 funcref)
(func $act
  (drop (table.grow (ref.null func) (i32.const 100000000))) ;; wild
  (drop (table.grow (ref.null func) (i32.const 100000))) ;; tame
)

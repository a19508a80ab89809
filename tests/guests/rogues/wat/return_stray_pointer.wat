;; Returns a reason that lies outside its memory.
(func $act
  (i32.store (global.get $reason) (i32.const -16)) ;; wild
)

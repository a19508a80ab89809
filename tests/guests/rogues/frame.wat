;; The frame for the misbehaving guests in wat/, which Rust could not express. One of them takes the
;; place of BODY, and may define $act, $allocate and $clean_up. Its lines that end in `wild` are left
;; out of its twin, and those that end in `tame` are only in the twin. Left alone, it asks "done".
(component
  (core module $guest
    (memory (export "memory") 1)
    ;; Where the answer's parts are: a list and a string are each an address and a length.
    (global $verdicts i32 (i32.const 20))
    (global $verdict i32 (i32.const 64))
    (global $reason i32 (i32.const 76))
    (data (i32.const 0) "\00\04\00\00\00\01\00\00")
    (data (i32.const 16) "\00\00\00\00\40\00\00\00\01\00\00\00")
    (data (i32.const 64) "\01\00\00\00\80\00\00\00\04\00\00\00\80\00\00\00\04\00\00\00")
    (data (i32.const 128) "done")
    (data (i32.const 1024) "MANIFEST")
    (func (export "describe") (result i32) (i32.const 0))
    (func (export "realloc") (param i32 i32 i32 i32) (result i32) (call $allocate) (i32.const 4096))
    (func (export "handle") (param i32 i32 i32) (result i32) (call $act) (i32.const 16))
    (func (export "post-return") (param i32) (call $clean_up))
    BODY
  )
  (core instance $guest (instantiate $guest))
  (alias core export $guest "memory" (core memory $memory))

  (func $describe (result string) (canon lift (core func $guest "describe") (memory $memory)))
  (instance $describe (export "describe" (func $describe)))
  (export "tenter:plugin/describe@0.1.0" (instance $describe))

  (type $kind (enum "shell" "read" "write" "search" "fetch" "mcp" "subagent" "other"))
  (type $call (record (field "name" string) (field "kind" $kind)))
  (type $ruling (record (field "rule" string) (field "reason" string)))
  (type $change (record (field "ruling" $ruling) (field "text" string)))
  (type $verdict (variant (case "allow" $ruling) (case "ask" $ruling) (case "deny" $ruling) (case "rewrite" $change)))
  (func $handle (param "call" $call) (result (result (list $verdict) (error string)))
    (canon lift (core func $guest "handle") (memory $memory)
      (realloc (core func $guest "realloc")) (post-return (core func $guest "post-return"))))
  (instance $hook
    (export "tool-kind" (type $kind))
    (export "tool-call" (type $call))
    (export "ruling" (type $ruling))
    (export "change" (type $change))
    (export "call-verdict" (type $verdict))
    (export "handle" (func $handle)))
  (export "tenter:plugin/pre-tool-use@0.1.0" (instance $hook))
)

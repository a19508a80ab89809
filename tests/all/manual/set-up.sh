# shellcheck shell=bash
# Comes before each page's own set-up, which may use `put` and `called`.
set -eo pipefail
trap 'jobs -p | xargs kill; wait' EXIT

# put FILE: writes standard input there, and makes its folders.
put() {
  mkdir -p "$(dirname "$1")" && cat >"$1"
}

# called COMMAND...: Claude Code is about to run each of these. They are only judged and logged.
called() {
  local command
  for command; do
    printf '{"hook_event_name": "PreToolUse", "session_id": "s1", "cwd": "%s", "tool_name": "Bash", "tool_input": {"command": "%s"}}' \
      "$PWD" "$command" | tenter hook --agent claude-code || test $? = 2
  done
}

# ended STATUS EXPECTED FILE: notes how a command ended, and goes no further after a surprise.
ended() {
  echo "$1" >"$3.status"
  test "$1" = "$2" || exit
}

# wait_for_output FILE: a server is ready once it has said so.
wait_for_output() {
  while test ! -s "$1" && kill -0 $!; do sleep 0.1; done
}

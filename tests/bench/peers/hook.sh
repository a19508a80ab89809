#!/usr/bin/env bash
# The usual hand-written hook, for comparison: one pattern over the command's text.
command=$(jq -r '.tool_input.command // ""')
if [[ $command == *"git reset --hard"* ]]; then
  echo "git reset --hard is not allowed" >&2
  exit 2
fi

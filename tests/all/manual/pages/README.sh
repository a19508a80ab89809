# shellcheck shell=bash
put ~/.claude/projects/shop/s1.jsonl <"$REPO"/tests/all/manual/pages/history.jsonl

# shellcheck shell=bash
put ~/.claude/projects/shop/s1.jsonl <"$REPO"/tests/all/manual/pages/history.jsonl
mkdir -p main/plugins
put branch/plugins/no-sudo.wasm <"$EXAMPLES"/no-sudo-rust.wasm

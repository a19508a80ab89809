# shellcheck shell=bash
put ~/.claude/projects/shop/s1.jsonl <"$REPO"/tests/all/manual/pages/history.jsonl
put policy/plugins/no-sudo.wasm <"$EXAMPLES"/no-sudo-rust.wasm
put policy/cases/no-sudo.toml <"$REPO"/examples/cases/no-sudo.toml
SHA256=$(tenter plugin inspect policy/plugins/no-sudo.wasm --json | grep -oE '[0-9a-f]{64}')
export SHA256

# Another machine has been observing for a while.
(
  export HOME=$TMPDIR/ada TENTER_SYSTEM_DIR=$TMPDIR/etc
  tenter plugin add policy/plugins/no-sudo.wasm --system --observe --yes
  called 'make' 'sudo make install' 'git status'
  tenter log --json | put fleet/laptop-ada.jsonl
)

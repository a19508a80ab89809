# shellcheck shell=bash
cp "$EXAMPLES"/no-sudo-rust.wasm no-sudo.wasm
put cases/no-sudo.toml <"$REPO"/examples/cases/no-sudo.toml

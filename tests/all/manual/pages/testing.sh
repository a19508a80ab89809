# shellcheck shell=bash
cp "$EXAMPLES"/no-sudo-rust.wasm no-sudo.wasm

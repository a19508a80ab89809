# shellcheck shell=bash
put ~/.config/tenter/plugins/no-sudo.wasm <"$EXAMPLES"/no-sudo-rust.wasm

# shellcheck shell=bash
cp "$EXAMPLES"/inventory.wasm .

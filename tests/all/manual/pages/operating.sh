# shellcheck shell=bash
cp "$EXAMPLES"/inventory.wasm .
called 'git reset --hard'
ID=$(tenter log --json | sed -n 's/.*"fingerprint":"\(.\{8\}\).*/\1/p')
export ID

# shellcheck shell=bash
mkdir -p target/release
ln -s ~/.local/bin/tenter target/release/
ln -s "$REPO"/plugins .

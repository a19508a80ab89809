# shellcheck shell=bash
called 'cargo test' 'git reset --hard' 'git status' 'cat .env' 'git push --force'

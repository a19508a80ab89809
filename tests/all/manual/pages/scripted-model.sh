# shellcheck shell=bash
echo '# Shop' >README.md
for name in {a..l}; do printf '#[test]\nfn %s() {}\n' "$name"; done | put tests/shop.rs

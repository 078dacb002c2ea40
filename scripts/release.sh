#!/usr/bin/env bash
# Builds dist/frog-VERSION-TARGET.tar.gz: the program, its shell completions, its page and its manual.
set -euo pipefail
cd "$(dirname "$0")/.."

source scripts/wasm-target.sh
cargo build --release --locked --bin frog
program=${CARGO_TARGET_DIR:-target}/release/frog
name=$("$program" --version | tr ' ' -)-$(rustc --print host-tuple)
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

mkdir -p "$stage/$name/completions" "$stage/$name/examples" dist
cp -R "$program" README.md SECURITY.md CHANGELOG.md LICENSE docs "$stage/$name/"
cp examples/bot.py "$stage/$name/examples/"
"$program" page "$stage/$name/page" >&2
"$program" completions bash >"$stage/$name/completions/frog.bash"
"$program" completions zsh >"$stage/$name/completions/_frog"
"$program" completions fish >"$stage/$name/completions/frog.fish"

tar -C "$stage" -czf "dist/$name.tar.gz" "$name"
echo "dist/$name.tar.gz"

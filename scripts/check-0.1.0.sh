#!/usr/bin/env bash
# Builds release 0.1.0 from git, and checks that the key folders and matches that it writes still open.
# FROG_0_1_0 may name a program that is built already.
set -euo pipefail
cd "$(dirname "$0")/.."

if [[ -z "${FROG_0_1_0:-}" ]]; then
  source=$(mktemp -d)
  trap 'rm -rf "$source"' EXIT
  git archive 8520901 | tar -x -C "$source"
  export FROG_0_1_0=$PWD/target/0.1.0/release/frog
  cargo build --release --locked --manifest-path "$source/Cargo.toml" --target-dir target/0.1.0
fi
cargo test --release --test old_keys --test old_stores -- --ignored

# shellcheck shell=bash
# Source this in the project's folder, and the builds that follow include the browser player.
# It takes the target from rustup, or else a compiler that has it from conda-forge.

wasm=wasm32-unknown-unknown
if [[ -z "${FROG_WASM_RUSTC:-}" && ! -d "$(rustc --print sysroot)/lib/rustlib/$wasm" ]] &&
  ! timeout 120 rustup target add "$wasm"; then
  toolchain=${XDG_CACHE_HOME:-$HOME/.cache}/frog/wasm-toolchain
  if [[ ! -x "$toolchain/bin/rustc" || ! -d "$toolchain/lib/rustlib/$wasm" ]]; then
    echo "rustup cannot add $wasm, so micromamba installs a compiler that has it" >&2
    micromamba create --yes --quiet --prefix "$toolchain" --channel conda-forge \
      rust=1.96 "rust-std-$wasm" >&2
  fi
  export FROG_WASM_RUSTC=$toolchain/bin/rustc
  # That compiler links build scripts with a C compiler of its own.
  export PATH=$PATH:$toolchain/bin
fi

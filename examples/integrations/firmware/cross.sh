#!/usr/bin/env bash
# Builds the device for Cortex-M and for WebAssembly, and prints the board binary's flash and RAM.
# Needs `size` from binutils, and either rustup or micromamba.
set -euo pipefail
cd "$(dirname "$0")"

arm=thumbv7em-none-eabihf
wasm=wasm32-unknown-unknown
export CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-$PWD/../target}/cross"
build=(cargo build --locked --profile firmware --no-default-features)

if ! RUSTUP_MAX_RETRIES=0 rustup target add "$arm" "$wasm" 2>/dev/null; then
    version=1.95.0
    toolchain="${XDG_CACHE_HOME:-$HOME/.cache}/statechart/rust-$version"
    echo "rustup cannot add the targets; building core from source with $toolchain" >&2
    if [ ! -x "$toolchain/bin/cargo" ]; then
        micromamba create -y -q -p "$toolchain" -c conda-forge "rust=$version" "rust-src=$version"
    fi
    export PATH="$toolchain/bin:$PATH" RUSTC_BOOTSTRAP=1
    build+=(-Zbuild-std=core)
fi

# The library holds the chart, and its snapshots in postcard.
"${build[@]}" --target "$wasm" --lib
"${build[@]}" --target "$arm" --features nrf52840 --bin nrf52840

size "$CARGO_TARGET_DIR/$arm/firmware/nrf52840" |
    awk 'NR == 2 { printf "nrf52840: %d bytes of flash, %d bytes of static RAM\n", $1 + $2, $2 + $3 }'

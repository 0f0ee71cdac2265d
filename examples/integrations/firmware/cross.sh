#!/usr/bin/env bash
# Builds the device for Cortex-M and for WebAssembly, prints the board binary's flash and RAM, and
# runs the rehearsal in an emulator. Needs `size` from binutils, qemu-system-arm, and either rustup or micromamba.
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
"${build[@]}" --target "$arm" --features mps2 --bin mps2

size "$CARGO_TARGET_DIR/$arm/firmware/nrf52840" |
    awk 'NR == 2 { printf "nrf52840: %d bytes of flash, %d bytes of static RAM\n", $1 + $2, $2 + $3 }'

# Time follows the count of instructions, so a busy host changes nothing.
timeout 60 qemu-system-arm -machine mps2-an386 -nographic -monitor none -serial none -nic none -icount shift=6,sleep=off \
    -semihosting-config enable=on,target=native -kernel "$CARGO_TARGET_DIR/$arm/firmware/mps2" | diff - tests/emulated.txt
echo "mps2-an386: the rehearsal went as recorded"

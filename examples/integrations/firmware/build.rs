//! Links the board's binary with `cortex-m-rt`'s script, which reads `memory.x`.

fn main() {
    println!("cargo::rerun-if-changed=memory.x");
    println!(
        "cargo::rustc-link-arg-bin=nrf52840=-L{}",
        env!("CARGO_MANIFEST_DIR")
    );
    println!("cargo::rustc-link-arg-bin=nrf52840=-Tlink.x");
    println!("cargo::rustc-link-arg-bin=nrf52840=--nmagic");
}

//! Links the boards' binaries with `cortex-m-rt`'s script, which reads `memory.x`. It fits both.

fn main() {
    println!("cargo::rerun-if-changed=memory.x");
    let folder = concat!("-L", env!("CARGO_MANIFEST_DIR"));
    for board in ["mps2", "nrf52840"] {
        for argument in [folder, "-Tlink.x", "--nmagic"] {
            println!("cargo::rustc-link-arg-bin={board}={argument}");
        }
    }
}

//! `cargo run --release` measures everything. Name works, `size` or `build` to measure only those.

use statechart_benchmarks::{build_time, code_size, speed};

fn main() {
    if cfg!(debug_assertions) {
        eprintln!("error: these would be the times of unoptimised code; add `--release`");
        std::process::exit(2);
    }
    let args: Vec<String> = std::env::args().skip(1).collect();
    let is_wanted = |name: &str| args.is_empty() || args.iter().any(|arg| arg == name);
    speed::report(is_wanted);
    if is_wanted("size") {
        code_size::report();
    }
    if is_wanted("build") {
        build_time::report();
    }
}

//! Weighs the machine code of the nested chart, optimised for size.

use crate::tool::output;

pub fn report() {
    let [by_hand, ours] = ["size_of_hand_written", "size_of_ours"].map(weigh);
    println!(
        "\n{:<28}{:>9}{:>8}",
        "nested, opt-level s", "bytes", "ratio"
    );
    for (name, bytes) in [("hand-written", by_hand), ("statechart", ours)] {
        println!(
            "  {name:<26}{bytes:>9}{:>8.2}",
            bytes as f64 / by_hand as f64
        );
    }
}

/// The code and tables that a linker keeps for the example's function `weighed`.
fn weigh(example: &str) -> u64 {
    let root = env!("CARGO_MANIFEST_DIR");
    let (object, linked) = (
        format!("{root}/target/{example}.o"),
        format!("{root}/target/{example}.linked"),
    );
    let emit = format!("--emit=obj={object}");
    output(
        env!("CARGO"),
        &[
            "rustc",
            "--quiet",
            "--profile",
            "small",
            "--example",
            example,
            "--",
            &emit,
        ],
    );
    let symbols = output("nm", &["--defined-only", &object]);
    let entry = symbols
        .split_whitespace()
        .find(|word| word.contains("weighed") && !word.starts_with('.'))
        .unwrap();
    output(
        "ld",
        &[
            "--gc-sections",
            "--unresolved-symbols=ignore-all",
            "-e",
            entry,
            "-o",
            &linked,
            &object,
        ],
    );
    let sections = output("size", &["-A", &linked]);
    let kept = sections
        .lines()
        .filter(|line| line.starts_with(".text") || line.starts_with(".rodata"));
    kept.map(|line| {
        line.split_whitespace()
            .nth(1)
            .unwrap()
            .parse::<u64>()
            .unwrap()
    })
    .sum()
}

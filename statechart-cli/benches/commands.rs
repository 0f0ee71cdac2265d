//! Times whole commands on the shapes that cost them most, at a usual size and at ten times it:
//! `cargo bench -p statechart-cli --bench commands`.

use statechart_tests::large::{self, Coupling};
use std::process::{Command, Stdio};
use std::time::Instant;

/// What the size counts, the usual size, the chart of a size, and the commands to run on it.
type Shape = (
    &'static str,
    usize,
    fn(usize) -> String,
    &'static [&'static str],
);

const SVG: &[&str] = &["render -o out.svg"];

const SHAPES: &[Shape] = &[
    ("nested states", 100, large::plain, SVG),
    ("nested states", 20, large::plain, &["render -o out.png"]),
    (
        "regions of 9 states",
        10,
        |n| large::regions(n, 9, Coupling::Chain),
        SVG,
    ),
    (
        "states in one box, 3 arrows each",
        49,
        |n| large::tangles(1, n, 3),
        SVG,
    ),
    (
        "states in one box, 10 arrows each",
        100,
        |n| large::tangles(1, n, 10),
        SVG,
    ),
    (
        "boxes of 30 states, 4 arrows each",
        3,
        |n| large::tangles(n, 30, 4),
        SVG,
    ),
    (
        "boxes of 9 states, 8 arrows each",
        10,
        |n| large::tangles(n, 9, 8),
        SVG,
    ),
    (
        "transitions of one state",
        500,
        large::hub,
        &["check", "explain Hub", "paths"],
    ),
    ("nested states", 500, saved, &["diff old.sc"]),
    ("histories", 20, large::histories, &["check", "paths"]),
    (
        "nested deep histories",
        9,
        large::deep_histories,
        &["check", "gen -o out.rs"],
    ),
];

fn saved(states: usize) -> String {
    format!("#[derive(Serialize, Deserialize)] {}", large::plain(states))
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    for &(title, usual, chart, lines) in SHAPES {
        for (line, size) in lines
            .iter()
            .flat_map(|line| [(line, usual), (line, 10 * usual)])
        {
            std::fs::write(folder.path().join("chart.sc"), chart(size)).unwrap();
            let retuned = chart(size).replace("after 1s", "after 2s");
            std::fs::write(folder.path().join("old.sc"), retuned).unwrap();
            let words: Vec<_> = line.split(' ').collect();
            let mut command = Command::new(env!("CARGO_BIN_EXE_statechart"));
            command
                .args([words[0], "chart.sc"])
                .args(&words[1..])
                .current_dir(&folder);
            let start = Instant::now();
            let status = command.stdout(Stdio::null()).stderr(Stdio::null()).status();
            let seconds = start.elapsed().as_secs_f64();
            assert!(status.unwrap().success(), "{line} on {size} {title}");
            let written = folder.path().join(words[words.len() - 1]).metadata();
            let written = written.map_or(String::new(), |file| format!("{} kB", file.len() / 1000));
            println!("{size:>5} {title:<36}{line:<20}{seconds:>6.2} s {written:>10}");
        }
    }
}

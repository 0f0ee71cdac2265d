//! Times the whole `render` command on charts of about 200 states:
//! `cargo bench -p statechart-cli --bench render`.

use statechart_tests::large::{self, Coupling};
use std::process::Command;
use std::time::Instant;

fn main() {
    let folder = tempfile::tempdir().unwrap();
    for (name, chart) in [
        ("200 nested states", large::plain(200)),
        (
            "20 regions of 9 states",
            large::regions(20, 9, Coupling::Chain),
        ),
    ] {
        std::fs::write(folder.path().join("chart.sc"), chart).unwrap();
        for output in ["chart.dot", "chart.svg", "chart.png"] {
            let mut command = Command::new(env!("CARGO_BIN_EXE_statechart"));
            command
                .args(["render", "chart.sc", "-o", output])
                .current_dir(&folder);
            let start = Instant::now();
            assert!(command.status().unwrap().success());
            println!(
                "{name:<24} {output} {:>8.0} ms",
                start.elapsed().as_secs_f64() * 1e3
            );
        }
    }
}

//! Times cargo on small crates that it writes under `target/`.

use crate::large_chart;
use crate::statistics::{mean, ratio_of_means};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
/// The mean is taken, since the best would favour the build that is short enough for a quiet spell.
const CLEAN_BUILDS: usize = 6;
/// The best is taken.
const EDITS: usize = 5;

pub fn report() {
    let ours = format!("statechart-runtime = {{ path = '{ROOT}/../statechart-runtime' }}");
    let (ours, statig) = (
        Project::new("ours", &ours),
        Project::new("statig", "statig = '0.4'"),
    );
    let modules = |files: &[&str]| -> String {
        let path = |file: &&str| {
            format!(
                "#[path = '{ROOT}/src/{file}.rs'] pub mod {};",
                file.rsplit('/').next().unwrap()
            )
            .replace('\'', "\"")
        };
        files.iter().map(path).collect()
    };
    ours.write(&modules(&["tally", "nested/ours"]));
    statig.write(&modules(&[
        "tally",
        "nested/hand_written",
        "nested/with_statig",
    ]));
    let clean_build = |project: &Project| {
        project.cargo(&["clean"]);
        // Cargo would build our crates incrementally for being paths, as it does none from a registry.
        project
            .cargo(&["build", "--config", "build.incremental=false"])
            .0
    };
    let (theirs, own): (Vec<f64>, Vec<f64>) = (0..CLEAN_BUILDS)
        .map(|_| (clean_build(&statig), clean_build(&ours)))
        .unzip();
    println!(
        "\n{:<28}{:>9}{:>8}{:>9}",
        "clean debug build", "seconds", "ratio", "± 95%"
    );
    for (name, times) in [("statig", &theirs), ("statechart", &own)] {
        let (ratio, margin) = ratio_of_means(times, &theirs);
        println!("  {name:<26}{:>9.1}{ratio:>8.2}{margin:>9.2}", mean(times));
    }

    println!(
        "\n{:<28}{:>9}{:>9}{:>9}{:>10}",
        "after an edit, seconds", "expand", "check", "build", "code, kB"
    );
    ours.cargo(&["check"]);
    for (states, shifts) in [(0, false), (100, false), (1_000, false), (1_000, true)] {
        let best = |args: &[&str], seconds: fn((f64, String)) -> f64| {
            let edit = |round: usize| {
                // Each round renames an action, as an edit to the chart would.
                // A longer name also shifts the rest of the file, and so every span in it.
                let padding = "x".repeat(if shifts { round + 1 } else { 0 });
                let action = format!("edit_{round}{padding}");
                let chart = large_chart::text(states, 5).replacen("act_1", &action, 1);
                ours.write(&if states == 0 {
                    format!("pub fn {action}() {{}}")
                } else {
                    user_of(&chart, &action)
                });
                seconds(ours.cargo(args))
            };
            (0..EDITS).map(edit).fold(f64::MAX, f64::min)
        };
        let expanded = ours.0.join("expanded.rs");
        let options = [
            "-Ztime-passes",
            "-Zunpretty=expanded",
            "-o",
            expanded.to_str().unwrap(),
        ];
        let expand = best(
            &[["rustc", "--profile", "check", "--"], options].concat(),
            |(_, log)| expansion(&log),
        );
        let code = fs::read_to_string(&expanded)
            .unwrap()
            .split_whitespace()
            .map(str::len)
            .sum::<usize>()
            / 1_000;
        let name = format!("{states} states{}", if shifts { ", shifted" } else { "" });
        println!(
            "  {name:<26}{expand:>9.2}{:>9.2}{:>9.2}{code:>10}",
            best(&["check"], |(seconds, _)| seconds),
            best(&["build"], |(seconds, _)| seconds)
        );
    }
}

/// rustc's own time for running every macro and parsing what they give. It leaves out a pass that is too quick.
fn expansion(log: &str) -> f64 {
    assert!(log.contains("\ttotal"), "{log}");
    let line = log
        .lines()
        .find(|line| line.ends_with("\tmacro_expand_crate"));
    line.map_or(0.0, |line| {
        line.split([':', ';'])
            .nth(1)
            .unwrap()
            .trim()
            .parse()
            .unwrap()
    })
}

/// The chart, and a function that makes rustc generate code for all of it.
fn user_of(chart: &str, renamed: &str) -> String {
    let names = (0..10)
        .map(|action| format!("act_{action}"))
        .chain([renamed.to_owned()]);
    let methods: String = names
        .map(|name| format!("fn {name}(&mut self) {{ *self += 1 }}"))
        .collect();
    format!(
        "statechart_runtime::statechart! {{ {chart} }}\n impl LargeActions for u32 {{ {methods} }}\n\
         pub fn send(machine: &mut Large, event: LargeEvent, cx: &mut u32) {{ machine.send(event, cx); }}"
    )
}

struct Project(PathBuf);

impl Project {
    fn new(name: &str, dependency: &str) -> Self {
        let project = Self(Path::new(ROOT).join("target/build-time").join(name));
        fs::create_dir_all(project.0.join("src")).unwrap();
        let manifest = format!(
            "[workspace]\n[package]\nname = 'user'\nedition = '2024'\n[dependencies]\n{dependency}\n"
        );
        fs::write(project.0.join("Cargo.toml"), manifest).unwrap();
        fs::copy(
            Path::new(ROOT).join("Cargo.lock"),
            project.0.join("Cargo.lock"),
        )
        .unwrap();
        project
    }

    fn write(&self, source: &str) {
        fs::write(self.0.join("src/lib.rs"), source).unwrap();
    }

    /// Gives the seconds it took, and what it logged.
    fn cargo(&self, args: &[&str]) -> (f64, String) {
        let mut cargo = Command::new(env!("CARGO"));
        // Timing expansion and stopping after it are unstable options, allowed for this one crate.
        cargo
            .arg("--offline")
            .args(args)
            .env("RUSTC_BOOTSTRAP", "user")
            .env_remove("CARGO_TARGET_DIR");
        let start = Instant::now();
        let output = cargo.current_dir(&self.0).output().unwrap();
        let seconds = start.elapsed().as_secs_f64();
        let log = String::from_utf8_lossy(&output.stderr).into_owned();
        assert!(output.status.success(), "{log}");
        (seconds, log)
    }
}

//! The commands that show a chart: `render`, `serve`, `run`, `gen`, `explain`, `paths` and `coverage`.

mod coverage;
mod explain;
mod fragments;
mod generate;
mod paths;
mod program;
mod render;
mod run;
mod scale;
mod serve;
mod tools;
mod traces;

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use tempfile::TempDir;

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../tests")
        .join(name)
}

const HOSTILE: &str = include_str!("hostile.sc");
const KIOSK: &str = include_str!("../../../tests/recording/format-1/kiosk.sc");
const KIOSK_TRACE: &str = include_str!("../../../tests/recording/format-1/kiosk.trace");

/// A folder that holds `chart.sc`.
struct Scratch(TempDir);

impl Scratch {
    fn new(chart: &str) -> Self {
        let scratch = Self(TempDir::new().unwrap());
        std::fs::write(scratch.path("chart.sc"), chart).unwrap();
        scratch
    }

    fn of_fixture(name: &str) -> Self {
        Self::new(&std::fs::read_to_string(fixture(name)).unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// `line` is the command and its options; the chart goes between them.
    fn command(&self, line: &str) -> Command {
        let mut words = line.split(' ');
        let mut command = Command::new(env!("CARGO_BIN_EXE_statechart"));
        command.args(words.next()).arg("chart.sc").args(words);
        command.current_dir(self.0.path());
        command
    }

    fn run(&self, line: &str) -> Output {
        self.command(line).output().unwrap()
    }

    fn text(&self, line: &str) -> String {
        let output = self.run(line);
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    fn usage_error(&self, line: &str) -> String {
        let output = self.run(line);
        assert_eq!(output.status.code(), Some(2), "{output:?}");
        String::from_utf8(output.stderr).unwrap()
    }
}

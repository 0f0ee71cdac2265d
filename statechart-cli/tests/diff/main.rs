//! `statechart diff`.

mod changes;
mod random_pairs;
mod saves;

use serde_json::Value;
use std::process::{Command, Output};
use tempfile::TempDir;

const SAVED: &str = "#[derive(Serialize, Deserialize)]";

/// A folder that holds `old.sc` and `new.sc`.
struct Edit(TempDir);

impl Edit {
    fn new(old: &str, new: &str) -> Self {
        let folder = TempDir::new().unwrap();
        std::fs::write(folder.path().join("old.sc"), old).unwrap();
        std::fs::write(folder.path().join("new.sc"), new).unwrap();
        Self(folder)
    }

    fn run(&self, options: &[&str]) -> Output {
        let mut command = Command::new(env!("CARGO_BIN_EXE_statechart"));
        command.args(["diff", "old.sc", "new.sc"]).args(options);
        command.current_dir(&self.0).output().unwrap()
    }

    fn json(&self) -> Value {
        let output = self.run(&["--json"]);
        let json: Value =
            serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"));
        let refuses = json["saves"]["all_load"] == false;
        assert_eq!(output.status.code(), Some(refuses.into()));
        json
    }
}

fn list<'a>(json: &'a Value, key: &str) -> &'a [Value] {
    json[key].as_array().unwrap()
}

//! PlantUML, Mermaid and Markdown as the input of the commands.

mod constructs;
mod files;
mod steps;

use std::fs;
use std::process::Command;

struct Folder(tempfile::TempDir);

impl Folder {
    fn new(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for (name, text) in files {
            let path = folder.0.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        folder
    }

    /// The exit status and standard output, with `script` as standard input.
    fn run(&self, line: &str, script: &str) -> (i32, String) {
        let input = self.0.path().join("script");
        fs::write(&input, script).unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_statechart"));
        command
            .args(line.split(' '))
            .current_dir(&self.0)
            .stdin(fs::File::open(input).unwrap());
        let output = command.output().unwrap();
        (
            output.status.code().unwrap(),
            String::from_utf8(output.stdout).unwrap(),
        )
    }

    fn text(&self, line: &str) -> String {
        let (status, text) = self.run(line, "");
        assert_eq!(status, 0, "{line}");
        text
    }

    /// Each as `file:line code: message`, less those that only name a function.
    fn findings(&self, input: &str) -> Vec<String> {
        let report: serde_json::Value =
            serde_json::from_str(&self.run(&format!("check --json {input}"), "").1).unwrap();
        let shown = report["findings"]
            .as_array()
            .unwrap()
            .iter()
            .map(|finding| {
                let text = |key: &str| finding[key].as_str().unwrap().replace('\\', "/");
                format!(
                    "{}:{} {}: {}",
                    text("file"),
                    finding["line"],
                    text("code"),
                    text("message")
                )
            });
        shown
            .filter(|finding| !finding.contains("is left to implement"))
            .collect()
    }
}

//! Charts with a script each, and the trace that a separate reference interpreter gave for it.

use std::fs;
use std::path::{Path, PathBuf};

pub struct Trace {
    /// Of the chart. The script and the trace lie beside it.
    pub path: PathBuf,
    pub chart: String,
    pub script: String,
    /// One object for the start, and one for each step but `set`. Only the keys present count.
    pub expected: Vec<serde_json::Value>,
}

pub fn all() -> Vec<Trace> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("traces");
    let folders = ["core", "stacks"].map(|folder| fs::read_dir(root.join(folder)).unwrap());
    let mut paths: Vec<PathBuf> = folders
        .into_iter()
        .flatten()
        .map(|entry| entry.unwrap().path())
        .collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "sc"));
    paths.sort();
    let read = |path: &Path, extension| fs::read_to_string(path.with_extension(extension)).unwrap();
    let load = |path: PathBuf| Trace {
        chart: read(&path, "sc"),
        script: read(&path, "script"),
        expected: read(&path, "jsonl")
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect(),
        path,
    };
    paths.into_iter().map(load).collect()
}

impl Trace {
    pub fn assert_matches(&self, actual: &[serde_json::Value]) {
        let path = self.path.display();
        for (line, (expected, actual)) in (1..).zip(self.expected.iter().zip(actual)) {
            for (key, value) in expected.as_object().unwrap() {
                assert_eq!(
                    &actual[key], value,
                    "`{key}` in line {line} of the trace of {path}"
                );
            }
        }
        assert_eq!(
            actual.len(),
            self.expected.len(),
            "the length of the trace of {path}"
        );
    }
}

//! Other projects' SCXML files and diagrams, from the folder that `STATECHART_CORPUS` names.

use statechart_dsl::__private::finding;
use statechart_dsl::__private::finding::Code;
use statechart_dsl::__private::passes::{self, Compilation, Goal};
use std::fs;
use std::path::{Path, PathBuf};

/// The files in other formats under `folder` of the corpus, or none if there is no corpus.
pub fn files(folder: &str) -> Vec<PathBuf> {
    let Some(corpus) = std::env::var_os("STATECHART_CORPUS") else {
        // Unlike a tool, it cannot be installed, so even CI may be without it.
        crate::say_skipped("STATECHART_CORPUS is not set");
        return Vec::new();
    };
    let mut files = Vec::new();
    let mut folders = vec![Path::new(&corpus).join(folder)];
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder)
            .unwrap()
            .map(|entry| entry.unwrap().path())
        {
            if path.is_dir() {
                folders.push(path);
            } else if passes::Format::of(&path).is_translated() {
                files.push(path);
            }
        }
    }
    assert!(!files.is_empty(), "the corpus has nothing in {folder}");
    files.sort();
    files
}

/// # Panics
/// If the chart is not valid.
pub fn compile(file: &Path, goal: &Goal) -> Compilation {
    let compilation = passes::run(passes::read(file, &fs::read(file).unwrap()), goal, None);
    let is_valid = compilation
        .findings
        .iter()
        .all(|finding| finding.code != Code::Invalid);
    assert!(
        is_valid,
        "{}",
        finding::render(&compilation.findings, &compilation.syntax.sources, false)
    );
    compilation
}

/// A conformance case: the events to send, and the active leaves at the start and after each.
pub struct Expectation {
    pub events: Vec<String>,
    /// Each is sorted.
    pub active: Vec<Vec<String>>,
}

pub fn expectation(file: &Path) -> Expectation {
    let json: serde_json::Value =
        serde_json::from_slice(&fs::read(file.with_extension("expect.json")).unwrap()).unwrap();
    let steps = json["steps"].as_array().unwrap();
    let sorted = |ids: &serde_json::Value| {
        let mut ids: Vec<String> = serde_json::from_value(ids.clone()).unwrap();
        ids.sort();
        ids
    };
    Expectation {
        events: steps
            .iter()
            .map(|step| step["event"].as_str().unwrap().to_owned())
            .collect(),
        active: [&json["start"]]
            .into_iter()
            .chain(steps.iter().map(|step| &step["active"]))
            .map(sorted)
            .collect(),
    }
}

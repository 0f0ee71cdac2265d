//! Gives our text to the real Graphviz, PlantUML and Mermaid.

use crate::render::assert_hostile_text_is_intact;
use crate::{HOSTILE, Scratch, fixture};
use std::process::Command;

pub fn is_installed(tool: &str, flag: &str) -> bool {
    is_present(Command::new(tool).arg(flag).output().is_ok(), tool)
}

pub fn is_present(is_there: bool, tool: &str) -> bool {
    if !is_there {
        statechart_tests::skip(&format!("`{tool}` is not installed"));
    }
    is_there
}

/// After the hostile one, shapes that Mermaid 11 has crashed on.
const AWKWARD: [&str; 4] = [
    HOSTILE,
    "machine M { parallel P { state A { state B { state Off { on Go => On; } state On { state X; } } } state C; } }",
    "machine M { parallel P { state A { state Off { on Go => On; } state On { state X; on Stop => Off; } } state B; } }",
    "machine M {
        state Off { on Go => P; on Jump => Y; }
        parallel P {
            parallel Q { on Again => Q; state A { state W; } state B { state X; } }
            state C { state Y { on Go => Z; } state Z { state V; on Stop => Off; } }
            on Stop => Off;
        }
    }",
];

/// A folder with `0.EXTENSION` for the hostile chart, and more for the examples and traces.
fn rendered(extension: &str, one_trace_in: usize) -> (Scratch, Vec<String>) {
    let charts_in = |folder| {
        let files = std::fs::read_dir(fixture(folder)).unwrap();
        let mut paths: Vec<_> = files.map(|file| file.unwrap().path()).collect();
        paths.retain(|path| path.extension().is_some_and(|extension| extension == "sc"));
        paths.sort();
        paths
            .into_iter()
            .map(|path| std::fs::read_to_string(path).unwrap())
    };
    let traces = charts_in("traces/core").chain(charts_in("traces/stacks"));
    let charts = AWKWARD
        .map(str::to_owned)
        .into_iter()
        .chain(charts_in("charts"));
    let scratch = Scratch::new("");
    let mut names = Vec::new();
    for chart in charts.chain(traces.step_by(one_trace_in)) {
        let name = format!("{}.{extension}", names.len());
        std::fs::write(scratch.path("chart.sc"), chart).unwrap();
        scratch.text(&format!("render -o {name}"));
        names.push(name);
    }
    (scratch, names)
}

fn assert_accepts(command: &mut Command, scratch: &Scratch, hostile_svg: &str) -> String {
    let output = command.current_dir(scratch.path("")).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    assert_hostile_text_is_intact(&std::fs::read_to_string(scratch.path(hostile_svg)).unwrap());
    String::from_utf8_lossy(&output.stderr).into_owned()
}

#[test]
fn graphviz_lays_out_our_dot_without_a_warning() {
    if is_installed("dot", "-V") {
        let (scratch, names) = rendered("dot", 4);
        let mut dot = Command::new("dot");
        let warnings = assert_accepts(dot.args(["-Tsvg", "-O"]).args(names), &scratch, "0.dot.svg");
        assert_eq!(warnings, "");
    }
}

#[test]
fn plantuml_accepts_our_text() {
    if is_installed("plantuml", "-version") {
        let (scratch, names) = rendered("puml", 16);
        let mut plantuml = Command::new("plantuml");
        plantuml.args(["-tsvg", "-charset", "UTF-8"]).args(names);
        assert_accepts(&mut plantuml, &scratch, "0.svg");
    }
}

/// `STATECHART_PUPPETEER_CONFIG` may name a file that tells `mmdc` how to start a browser.
#[test]
fn mermaid_accepts_our_text() {
    if is_installed("mmdc", "--version") {
        let (scratch, names) = rendered("mmd", 16);
        let block = |name: &String| {
            let text = std::fs::read_to_string(scratch.path(name)).unwrap();
            format!("```mermaid\n{text}```\n")
        };
        std::fs::write(
            scratch.path("in.md"),
            names.iter().map(block).collect::<String>(),
        )
        .unwrap();
        let mut mmdc = Command::new("mmdc");
        mmdc.args(["-i", "in.md", "-o", "out.md"]);
        if let Some(config) = std::env::var_os("STATECHART_PUPPETEER_CONFIG") {
            mmdc.arg("-p").arg(config);
        }
        assert_accepts(&mut mmdc, &scratch, "out-1.svg");
    }
}

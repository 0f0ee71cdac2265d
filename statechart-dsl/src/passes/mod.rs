//! The compiler's passes, in order. The macro, `build.rs` and the command line all run these.

pub mod build_script;
pub mod expand;
mod warning;

use crate::format::{Format, extension};
use crate::picture;
use proc_macro2::TokenStream;
use statechart_chart::Chart;
use statechart_check::{Engine, Progress};
use statechart_codegen::Target;
use statechart_plan::Plan;
use statechart_resolve::{resolve, resolve_fragments};
use statechart_source::finding::Finding;
use statechart_syntax::Syntax;
use std::path::Path;

/// How far to go.
pub enum Goal {
    /// Enough to run or convert a machine.
    Plan,
    /// Also what the checker finds.
    Check,
    /// Also the Rust.
    Code(Target),
}

impl Goal {
    pub fn code_for_a_file() -> Self {
        Self::Code(Target::File)
    }
}

pub struct Compilation {
    pub syntax: Syntax,
    pub machines: Vec<Machine>,
    /// In the order of their places.
    pub findings: Vec<Finding>,
}

pub struct Machine {
    pub chart: Chart,
    pub plan: Plan,
    /// Empty unless that was the goal.
    pub code: TokenStream,
}

pub fn read(path: &Path, bytes: &[u8]) -> Syntax {
    match Format::of(path) {
        Format::Chart => Syntax::from_chart_file(path, bytes),
        Format::Rust => Syntax::from_rust_file(path, bytes),
        #[cfg(feature = "scxml")]
        Format::Scxml => crate::scxml::read(path, bytes),
        #[cfg(not(feature = "scxml"))]
        Format::Scxml => unread(
            path,
            "SCXML",
            "turn on the feature `scxml` of `statechart-dsl`",
        ),
        #[cfg(feature = "diagrams")]
        Format::Plantuml | Format::Mermaid | Format::Markdown => crate::diagram::read(path, bytes),
        #[cfg(not(feature = "diagrams"))]
        Format::Plantuml | Format::Mermaid | Format::Markdown => unread(
            path,
            "a diagram",
            "turn on the feature `diagrams` of `statechart-dsl`",
        ),
    }
}

#[cfg(not(feature = "diagrams"))]
fn unread(path: &Path, what: &str, help: &'static str) -> Syntax {
    let (mut syntax, before) = (Syntax::default(), String::new());
    let message = format!("{what} cannot be read in this build");
    syntax.refuse(
        path,
        statechart_source::Undecodable {
            before,
            message,
            help,
        },
    );
    syntax
}

/// Takes every machine to `goal`, or `only` the one of that name.
pub fn run(syntax: Syntax, goal: &Goal, only: Option<&str>) -> Compilation {
    run_reporting(syntax, goal, only, &|_, _| {})
}

/// The same, calling `report` now and then while the checker is at a long search.
pub fn run_reporting(
    mut syntax: Syntax,
    goal: &Goal,
    only: Option<&str>,
    report: &dyn Fn(&Chart, Progress),
) -> Compilation {
    // From here on names are resolved, and whatever was faulty is left out.
    let (mut charts, mut findings) = resolve(&syntax);
    let is_of_fragments =
        charts.is_empty() && findings.is_empty() && !matches!(goal, Goal::Code(_));
    if is_of_fragments {
        (charts, findings) = resolve_fragments(&syntax);
    }
    if let Some(name) = only.filter(|&name| charts.iter().any(|chart| chart.name.text == name)) {
        charts.retain(|chart| chart.name.text == name);
        findings.retain(|finding| charts.iter().any(|chart| finding.concerns(chart.id)));
    }
    // The machines of a `.rs` file may each be in a module of their own.
    let is_rust_file = syntax
        .sources
        .files()
        .first()
        .is_some_and(|file| extension(&file.path) == "rs");
    if !is_of_fragments {
        for neighbours in charts.chunks(if is_rust_file { 1 } else { usize::MAX }) {
            findings.extend(statechart_codegen::collisions(neighbours));
        }
        findings.extend(charts.iter().flat_map(statechart_codegen::objections));
    }
    if let Goal::Code(Target::File) = goal {
        // Nothing reads the trees again, and a large chart needs their room.
        syntax.documents.clear();
    }
    // With parts left out, what later passes would say of the rest is noise.
    let is_whole = findings
        .iter()
        .all(|finding| finding.code != statechart_source::finding::Code::Invalid);
    let mut machines = Vec::new();
    for chart in charts {
        let (machine, later) = finish(chart, goal, is_whole, report);
        let later = later.into_iter().filter(|_| is_whole);
        findings.extend(later.map(|finding| {
            machine
                .chart
                .with_only_include(finding)
                .about(machine.chart.id)
        }));
        machines.push(machine);
    }
    findings.sort_by_key(|finding| finding.span);
    Compilation {
        syntax,
        machines,
        findings,
    }
}

fn finish(
    chart: Chart,
    goal: &Goal,
    is_whole: bool,
    report: &dyn Fn(&Chart, Progress),
) -> (Machine, Vec<Finding>) {
    // From here on the semantics are decided.
    let (plan, mut findings) = statechart_plan::build(&chart);
    if chart
        .outside
        .as_ref()
        .is_some_and(|outside| outside.is_partial)
    {
        findings.clear();
    } else if is_whole && findings.is_empty() && !matches!(goal, Goal::Plan) {
        let report = |progress| report(&chart, progress);
        findings = statechart_check::run_reporting(&chart, &plan, Engine::Fitting, &report);
    }
    let code = match goal {
        Goal::Code(target) => {
            statechart_codegen::generate(&chart, &plan, &picture::dot(&chart), target)
        }
        Goal::Plan | Goal::Check => TokenStream::new(),
    };
    (Machine { chart, plan, code }, findings)
}

impl Compilation {
    pub fn has_errors(&self) -> bool {
        self.findings.iter().any(Finding::is_error)
    }
}

/// The code of every machine, as the text of a Rust file. It uses the machines up, since
/// formatting a large one needs the room.
pub fn rust_file(machines: Vec<Machine>, syntax: &Syntax) -> String {
    let source = syntax.sources.files()[0]
        .path
        .file_name()
        .unwrap_or_default();
    let code: TokenStream = machines.into_iter().map(|machine| machine.code).collect();
    format!(
        "// @generated by statechart from {}. Edit that file instead.\n\n{}",
        source.to_string_lossy().escape_debug(),
        statechart_codegen::file::text(code, syntax)
    )
}

/// Runs `work` with stack enough to format Rust that is nested right up to the limits.
pub fn with_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new()
            .stack_size(128 << 20)
            .spawn_scoped(scope, work);
        let result = thread.expect("a thread can be started").join();
        result.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

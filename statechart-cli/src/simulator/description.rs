//! Takes a machine, and gives what the page shows of it whatever the run: its picture, states,
//! findings and controls.

use super::controls::Controls;
use crate::picture;
use serde::Serialize;
use statechart_dsl::__private::check;
use statechart_dsl::__private::finding::{self, Code, Finding};
use statechart_dsl::__private::passes::{Compilation, Machine};
use statechart_dsl::__private::picture::View;
use statechart_dsl::__private::source::Sources;

#[derive(Default, PartialEq, Serialize)]
pub struct Entry {
    code: &'static str,
    severity: &'static str,
    message: String,
    /// As `check` prints it, less the witness.
    text: String,
    witness: Vec<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Description<'a> {
    name: &'a str,
    /// Of all the machines in the file.
    names: Vec<&'a str>,
    svg: Option<String>,
    why_no_svg: Option<String>,
    findings: Vec<Entry>,
    states: Vec<State<'a>>,
    event_names: Vec<&'a str>,
    controls: Controls<'a>,
}

#[derive(Serialize)]
struct State<'a> {
    index: usize,
    label: &'a str,
    depth: usize,
}

impl Entry {
    pub fn new(mut finding: Finding, sources: &Sources) -> Self {
        let witness = std::mem::take(&mut finding.witness);
        let text = finding::render(std::slice::from_ref(&finding), sources, false);
        Self {
            code: finding.code.name(),
            severity: finding.severity_name(),
            message: finding.message,
            text: text.trim_end().to_owned(),
            witness,
        }
    }

    pub fn of_the_file(message: String) -> Self {
        Self {
            code: Code::Invalid.name(),
            severity: "error",
            text: format!("error: {message}"),
            message,
            ..Self::default()
        }
    }
}

pub fn describe(compilation: &Compilation, index: usize) -> Description<'_> {
    let machine @ Machine { chart, plan, .. } = &compilation.machines[index];
    let sources = &compilation.syntax.sources;
    let mut findings = compilation.findings.clone();
    findings.retain(|finding| finding.concerns(chart.id));
    findings.extend(check::run(chart, plan));
    findings.sort_by_key(|finding| finding.span);
    let findings = findings
        .into_iter()
        .map(|finding| Entry::new(finding, sources));

    // The page's policy forbids inline styles, so it links to the sheet.
    let sheet = format!("<style>\n{}</style>", picture::style_sheet());
    let svg = picture::to_svg(&picture::of(machine, View::default()));
    let svg = svg.map(|svg| svg.replacen(&sheet, "", 1));
    let states = chart.named_states().map(|id| State {
        index: id.index(),
        label: &chart[id].label,
        depth: chart.ancestors(id).count() - 1,
    });
    Description {
        name: &chart.name.text,
        names: compilation
            .machines
            .iter()
            .map(|machine| &*machine.chart.name.text)
            .collect(),
        why_no_svg: svg.as_ref().err().map(ToString::to_string),
        svg: svg.ok(),
        findings: findings.collect(),
        states: states.collect(),
        event_names: chart.events.iter().map(|event| &*event.label).collect(),
        controls: Controls::new(chart),
    }
}

//! Takes a machine, and gives what the page shows of it whatever the run: its picture, states,
//! findings and controls.

use super::controls::Controls;
use crate::picture;
use serde::Serialize;
use serde_json::{Value, json};
use statechart_dsl::__private::chart::Chart;
use statechart_dsl::__private::check;
use statechart_dsl::__private::finding::{self, Code, Finding};
use statechart_dsl::__private::passes::{Compilation, Machine};
use statechart_dsl::__private::picture::View;
use statechart_dsl::__private::source::Sources;

#[derive(Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    code: &'static str,
    severity: &'static str,
    message: String,
    /// As `check` prints it, less the witness.
    text: String,
    witness: Vec<String>,
    /// Whether to run the witness is to see the finding.
    can_replay: bool,
}

impl Entry {
    pub fn new(mut finding: Finding, sources: &Sources) -> Self {
        let witness = std::mem::take(&mut finding.witness);
        let text = finding::render(std::slice::from_ref(&finding), sources, false);
        Self {
            code: finding.code.name(),
            severity: finding.severity_name(),
            can_replay: !witness.is_empty() && !finding.is_unforced,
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

pub fn describe(compilation: &Compilation, index: usize) -> Value {
    let machine @ Machine { chart, plan, .. } = &compilation.machines[index];
    let sources = &compilation.syntax.sources;
    let mut findings = compilation.findings.clone();
    findings.retain(|finding| finding.concerns(chart.id));
    findings.extend(check::run(chart, plan));
    findings.sort_by_key(|finding| finding.span);
    let findings = findings.into_iter().map(|it| Entry::new(it, sources));

    // The page's policy forbids inline styles, so it links to the sheet.
    let sheet = format!("<style>\n{}</style>", picture::style_sheet());
    let svg = picture::to_svg(&picture::of(machine, View::default()));
    let svg = svg.map(|svg| svg.replacen(&sheet, "", 1));
    let names = compilation.machines.iter().map(|it| &it.chart.name.text);
    json!({
        "name": chart.name.text,
        "names": names.collect::<Vec<_>>(),
        "svg": svg.as_ref().ok(),
        "whyNoSvg": svg.as_ref().err().map(ToString::to_string),
        "findings": findings.collect::<Vec<_>>(),
        "states": states(chart),
        "eventNames": chart.events.iter().map(|it| &it.label).collect::<Vec<_>>(),
        "controls": Controls::new(chart),
    })
}

fn states(chart: &Chart) -> Vec<Value> {
    let states = chart.named_states().map(|id| {
        let (label, depth) = (&chart[id].label, chart.ancestors(id).count() - 1);
        json!({"index": id.index(), "label": label, "depth": depth})
    });
    states.collect()
}

//! From text to chart: syntax, names, rules, limits and build scripts.

mod build_script;
mod encodings;
mod limits;
mod messages;
mod parts;
mod refusals;
mod resolution;
mod scxml_import;
mod vars;

use statechart_dsl::__private::chart::{self, Chart};
use statechart_dsl::__private::finding::Finding;
use statechart_dsl::__private::passes;

/// Reads `bytes` as the file `name`.
fn read(name: &str, bytes: impl AsRef<[u8]>) -> (Vec<Chart>, Vec<Finding>) {
    chart::resolve(&passes::read(name.as_ref(), bytes.as_ref()))
}

/// The one machine of a text without findings.
#[track_caller]
fn chart(text: &str) -> Chart {
    let (mut charts, findings) = chart::from_text(text);
    assert_eq!(findings, []);
    charts.remove(0)
}

fn messages(findings: &[Finding]) -> Vec<&str> {
    findings.iter().map(|finding| &*finding.message).collect()
}

fn labels(chart: &Chart) -> Vec<&str> {
    chart
        .named_states()
        .map(|state| &*chart[state].label)
        .collect()
}

//! What the tests that span crates have in common.

pub mod classics;
pub mod copies;
pub mod corpus;
pub mod devices;
pub mod large;
pub mod mutation;
pub mod patterns;
pub mod random;
pub mod served;
pub mod timed;
pub mod traces;
pub mod upgrades;
pub mod wide;

include!(concat!(env!("OUT_DIR"), "/upgraded_machines.rs"));

use statechart_dsl::__private::chart::{self, Chart};
use statechart_dsl::__private::plan::{self, Plan};
use std::io::Write;

/// Whether every test must run, as in CI.
pub fn skips_nothing() -> bool {
    std::env::var_os("STATECHART_REQUIRE_TOOLS").is_some()
}

/// Says that a test lacks what it needs.
///
/// # Panics
/// If this run [`skips_nothing`].
pub fn skip(why: &str) {
    assert!(!skips_nothing(), "{why}");
    say_skipped(why);
}

fn say_skipped(why: &str) {
    // The harness would hide what a passing test gives to `eprintln!`.
    let line = format!("skipped: {why}\n");
    std::io::stderr().write_all(line.as_bytes()).unwrap();
}

/// Plans the one machine in `text`.
///
/// # Panics
/// If it has errors.
pub fn planned(text: &str) -> (Chart, Plan) {
    let (mut charts, mut findings) = chart::from_text(text);
    let chart = charts
        .pop()
        .unwrap_or_else(|| panic!("{findings:#?}\n{text}"));
    let (plan, more) = plan::build(&chart);
    findings.extend(more);
    findings.retain(|finding| finding.is_error());
    assert!(findings.is_empty(), "{findings:#?}\n{text}");
    (chart, plan)
}

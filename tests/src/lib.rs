//! What the tests that span crates have in common.

pub mod corpus;
pub mod large;
pub mod mutation;
pub mod random;
pub mod traces;

use statechart_dsl::__private::chart::{self, Chart};
use statechart_dsl::__private::plan::{self, Plan};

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

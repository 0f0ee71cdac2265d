//! What comes from outside: SCXML, drawings, and damaged files.

mod compiled_corpus;
mod conformance;
mod damage;
mod drawings;
mod round_trip;
mod schema;

use statechart_dsl::__private::chart::Chart;
use statechart_dsl::__private::interpret::Session;
use statechart_dsl::__private::plan;

/// The actions and the active leaves at the start and after each step of a script.
fn trace<'a>(
    chart: &Chart,
    script: impl IntoIterator<Item = &'a str>,
) -> Vec<(Vec<String>, Vec<String>)> {
    let plan = plan::build(chart).0;
    let (mut session, start) = Session::start(chart, &plan);
    let steps = script.into_iter().filter_map(|line| {
        session
            .run_line(chart, &plan, line)
            .unwrap_or_else(|error| panic!("{line}: {error:?}"))
    });
    let reports = [start].into_iter().chain(steps);
    reports
        .map(|report| {
            (
                report.actions,
                report
                    .active
                    .iter()
                    .map(|&state| chart[state].label.clone())
                    .collect(),
            )
        })
        .collect()
}

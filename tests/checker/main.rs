//! The checker: each finding on a small chart, and all of them against a brute-force search.

mod bounds;
mod brute_force;
mod budgets;
mod cases;
mod findings;
mod generated;
mod handled;
mod lateness;
mod patterns;
mod proofs;
mod random;
mod responses;
mod runs;
mod scale;
mod sketches;
mod starts;
mod timed;
mod vars;

use statechart_dsl::__private::chart::Chart;
use statechart_dsl::__private::interpret::{Report, Session};
use statechart_dsl::__private::plan::Plan;

/// Runs a script, and gives the report of the start and of each step.
fn replay(chart: &Chart, plan: &Plan, lines: &[String]) -> (Session, Vec<Report>) {
    let (mut session, start) = Session::start(chart, plan);
    let mut reports = vec![start];
    for line in lines {
        reports.extend(session.run_line(chart, plan, line).unwrap());
    }
    (session, reports)
}

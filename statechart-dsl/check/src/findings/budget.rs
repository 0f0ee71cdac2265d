//! `not_proven` for want of budget: what the budget went on, and what to do about it.

use super::Checker;
use crate::search::{self, Burden};
use statechart_chart::{Chart, Guard, StateId, TransitionId, Trigger};
use statechart_source::Span;
use statechart_source::finding::{Code, Finding};

impl Checker<'_> {
    /// `what` is what the search left.
    pub(super) fn out_of_budget(&mut self, span: Span, what: &str) -> Finding {
        let (chart, burdens) = (self.chart, self.prover.burdens());
        let message = format!("the search ran out of budget, and left {what}");
        let mut finding = Finding::new(Code::NotProven, span, message);
        let names = Vec::from_iter(burdens.iter().map(|&burden| name(chart, burden)));
        let names = match names.split_last() {
            None => return finding.help(more_budget(chart)),
            Some((only, [])) => only.clone(),
            Some((last, others)) => format!("{} and {last}", others.join(", ")),
        };
        let mut remedies = Vec::new();
        for burden in burdens {
            let (span, label, remedy) = match burden {
                Burden::Var(var) if chart[var].range().is_some() => (
                    chart[var].name.span,
                    "its values multiply the search",
                    "narrow a var's range",
                ),
                Burden::Var(var) => (chart[var].name.span, RACES, ALIKE),
                Burden::Timer(timer) if is_poll(chart, timer) => {
                    (chart[timer].span, RACES, "send an event in place of a poll")
                }
                Burden::Timer(timer) => (chart[timer].span, RACES, ALIKE),
            };
            finding = finding.label(span, label);
            if !remedies.contains(&remedy) {
                remedies.push(remedy);
            }
        }
        finding.help(format!(
            "the budget is {}, and most went on {names}; {}, or {}",
            search::budget(chart),
            remedies.join(", "),
            raise(chart)
        ))
    }
}

pub(super) fn more_budget(chart: &Chart) -> String {
    format!("the budget is {}; {}", search::budget(chart), raise(chart))
}

fn raise(chart: &Chart) -> String {
    let more = search::budget(chart).saturating_mul(10).max(1_000_000);
    format!("raise it with `#[statechart(budget = {more})]` on the machine")
}

const RACES: &str = "its races multiply the search";
const ALIKE: &str = "bring the times closer in length, let fewer of them run together";

fn is_poll(chart: &Chart, timer: TransitionId) -> bool {
    let mut atoms = chart[timer].guard.iter().flat_map(Guard::atoms);
    matches!(chart[timer].trigger, Trigger::Every(_)) && atoms.any(Guard::asks_rust)
}

fn name(chart: &Chart, burden: Burden) -> String {
    match burden {
        Burden::Var(var) => format!("`{}`", chart[var].label),
        Burden::Timer(timer) => match (&chart[timer].written.trigger, chart[timer].source) {
            (trigger, StateId::ROOT) => format!("`{trigger}`"),
            (trigger, source) => format!("`{trigger}` in `{}`", chart[source].label),
        },
    }
}

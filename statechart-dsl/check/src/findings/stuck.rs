//! `dead_end`: a configuration, short of the machine's end, that nothing leaves.

use super::{Checker, MOST_SEARCHED, is_allowed, is_wanted, labels, listed};
use crate::model::{Mark, Need};
use crate::prover::{Found, Query, Sought};
use crate::search::{Search, Set, Side, Steps};
use statechart_chart::{Kind, StateId};
use statechart_plan::Cond;
use statechart_source::finding::{Code, Finding};

const QUESTION: &str = "whether there is a dead end";

impl Checker<'_> {
    /// Each finding blames one leaf, and stands for every dead end that has it.
    pub(super) fn dead_ends(&mut self) {
        let chart = self.chart;
        if !is_wanted(chart, Code::DeadEnd) {
            return;
        }
        let is_allowed =
            |&leaf: &StateId| chart.is_leaf(leaf) && is_allowed(chart, Code::DeadEnd, leaf, &[]);
        let mut settled: Vec<StateId> = chart.named_states().filter(is_allowed).collect();
        let mut query = Query::new(Sought::Traps(&stuck), vec![Need::Everything]);
        for _ in 0..MOST_SEARCHED {
            query.within = Cond::any(
                settled
                    .iter()
                    .map(|&state| self.plan.layout.active(chart, state)),
            )
            .negated();
            let evidence = match self.prover.find(&mut query) {
                Found::Yes(evidence) => evidence,
                Found::No(_) => return,
                Found::Open => return self.leave_open(QUESTION),
            };
            let some_end = self.prover.some_end(evidence);
            let witness = self.witness(&mut query, evidence);
            // One that has transitions is waiting for something that will not come.
            let rank = |&&leaf: &&StateId| {
                (
                    chart[leaf].kind == Kind::Final,
                    chart[leaf].transitions.is_empty(),
                )
            };
            let end = witness
                .as_ref()
                .map(|witness| &witness.end)
                .or(some_end.as_ref());
            let Some((end, &blamed)) =
                end.and_then(|end| Some((end, end.leaves.iter().min_by_key(rank)?)))
            else {
                return self.leave_open(QUESTION);
            };
            settled.push(blamed);
            let mut finding = self.dead_end(blamed, &end.leaves, end.spent.contains(&blamed));
            if let Some(witness) = witness {
                self.attach(&mut finding, &witness);
            }
            self.findings.extend(chart.judge(finding, blamed, &[]));
        }
    }

    fn dead_end(&self, blamed: StateId, leaves: &[StateId], has_spent_timer: bool) -> Finding {
        let chart = self.chart;
        let states = labels(chart, leaves);
        let together = if states.len() > 1 { " together" } else { "" };
        let message = format!(
            "the machine can get stuck in {}{together}: nothing leads on from there",
            listed(&states)
        );
        let help = match (chart[blamed].kind, chart[blamed].parent) {
            _ if has_spent_timer => "an `after` fires once, even if its guard is then false; `every` tries again".to_owned(),
            (Kind::Final, Some(parent)) => {
                format!("only a `final` at the root ends the machine; add `on done => …` to `{}` or a state around it", chart[parent].label)
            }
            _ => "add a way out, end in a `final` state at the root, or write `#[allow(statechart::dead_end)]` on the state".to_owned(),
        };
        let mut finding = Finding::new(Code::DeadEnd, chart[blamed].name.span, message).help(help);
        finding.states = states;
        finding
    }
}

fn stuck(search: &mut Search, side: Side) -> Set {
    let moves = Steps::with(&[Mark::Moved]);
    let moving = match side {
        Side::Surely => search.space.before(&moves),
        Side::Possibly { timers_are_free } => {
            let by = &search.is_trusted(timers_are_free);
            search.space.before(&Steps { by, ..moves })
        }
    };
    search.cut_off_from(moving, Some(Mark::Moved), side, &[Mark::Doubtful])
}

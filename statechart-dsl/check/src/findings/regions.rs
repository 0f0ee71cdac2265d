//! `conflict` and `restarts_regions`: transitions that do more or less to other regions than they say.

use super::{Checker, is_wanted, spell};
use crate::model::Mark;
use crate::prover::Found;
use statechart_chart::{Effect, Kind, StateId, TransitionId, Trigger};
use statechart_source::finding::{Code, Finding};
use std::collections::BTreeSet;

impl Checker<'_> {
    pub(super) fn restarts(&mut self) {
        let chart = self.chart;
        for id in chart.transition_ids() {
            let Some(parallel) = self.restarted(id).filter(|_| self.may_be_taken(id)) else {
                continue;
            };
            let label = &chart[parallel].label;
            let message = format!(
                "`{}` leaves and enters `{label}`, so all its regions start again",
                spell(chart, id)
            );
            let help = format!(
                "write `=> reenter {}` if that is meant; to move one region alone, put the transition in that region",
                chart[id].written.target
            );
            let mut finding =
                Finding::new(Code::RestartsRegions, chart[id].span, message).help(help);
            finding
                .states
                .extend((parallel != chart[id].source).then(|| label.clone()));
            self.report_on(id, finding);
        }
    }

    /// The outermost parallel state that holds both ends of the transition, and that it exits.
    fn restarted(&self, id: TransitionId) -> Option<StateId> {
        let chart = self.chart;
        let Effect::Go {
            targets,
            reenter: false,
        } = &chart[id].effect
        else {
            return None;
        };
        let mut around = chart.lineage(chart[id].source);
        let domain = around
            .any(|state| chart[state].kind == Kind::Parallel)
            .then(|| statechart_plan::domain(chart, id))??;
        let exited = chart
            .lineage(chart[id].source)
            .take_while(|&state| state != domain);
        let holds_both = |&state: &StateId| {
            targets
                .states
                .iter()
                .all(|&target| chart.holds(state, target))
        };
        exited
            .filter(|&state| chart[state].kind == Kind::Parallel && !chart.is_leaf(state))
            .filter(holds_both)
            .last()
    }

    pub(super) fn conflicts(&mut self) {
        const QUESTION: &str = "whether regions conflict";
        let chart = self.chart;
        if !is_wanted(chart, Code::Conflict)
            || chart
                .states
                .iter()
                .all(|state| state.kind != Kind::Parallel)
        {
            return;
        }
        let Some(model) = self.prover.rough().map(|search| search.model.clone()) else {
            return self.leave_open(QUESTION);
        };
        let mut reported = BTreeSet::new();
        for &(loser, winner) in &model.rivals {
            let is_eventless = matches!(chart[loser].trigger, Trigger::Eventless);
            if is_eventless
                || reported.contains(&loser)
                || self.is_allowed_on(Code::Conflict, loser)
            {
                continue;
            }
            let mut query = self.prover.query_for(Mark::Conflict(loser, winner));
            match self.prover.find(&mut query) {
                Found::No(_) => continue,
                Found::Open => self.leave_open(QUESTION),
                Found::Yes(evidence) => {
                    let rival = &chart[chart[winner].source].label;
                    let message = format!(
                        "`{}` is cancelled by `{}` in `{rival}`, only because that region is written first",
                        spell(chart, loser),
                        spell(chart, winner),
                    );
                    let mut finding = Finding::new(Code::Conflict, chart[loser].span, message)
                        .label(chart[winner].span, "this takes the same event, and wins")
                        .help("tell them apart with a guard, such as `!in(…)`, or take the event in one place");
                    finding.states.push(rival.clone());
                    reported.insert(loser);
                    self.show(&mut finding, &mut query, evidence);
                    self.report_on(loser, finding);
                }
            }
        }
    }
}

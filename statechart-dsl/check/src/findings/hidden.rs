//! `hidden_transition`: a descendant takes an event for which a transition further out is enabled.

use super::{Checker, is_wanted, spell};
use crate::model::Mark;
use crate::prover::Found;
use statechart_chart::Transition;
use statechart_source::finding::{Code, Finding};

const QUESTION: &str = "whether inner transitions hide outer ones";

impl Checker<'_> {
    /// Each is reported once, with one of the transitions that hide it.
    pub(super) fn hidden_transitions(&mut self) {
        let chart = self.chart;
        let rough = self.prover.rough().map(|search| search.model.clone());
        let Some(model) = rough.filter(|_| is_wanted(chart, Code::HiddenTransition)) else {
            let is_nested = |inner: &Transition| {
                chart
                    .ancestors(inner.source)
                    .any(|outer| !chart[outer].transitions.is_empty())
            };
            if is_wanted(chart, Code::HiddenTransition) && chart.transitions.iter().any(is_nested) {
                self.leave_open(QUESTION);
            }
            return;
        };
        let mut reported = None;
        for &(outer, inner) in &model.hidings {
            if reported == Some(outer)
                || !self.may_be_taken(inner)
                || self.is_allowed_on(Code::HiddenTransition, outer)
                || self.is_allowed_on(Code::HiddenTransition, inner)
            {
                continue;
            }
            let mut query = self.prover.query_for(Mark::Hides(outer, inner));
            match self.prover.find(&mut query) {
                Found::No(_) => {}
                Found::Open => self.leave_open(QUESTION),
                Found::Yes(evidence) => {
                    let hider = &chart[chart[inner].source].label;
                    let message = format!(
                        "`{}` is not taken though it is enabled, when `{hider}` takes the event",
                        spell(chart, outer),
                    );
                    let help = format!(
                        "write `first {}` if it must always win; if `{hider}` is meant to, put `#[allow(statechart::hidden_transition)]` on either transition",
                        spell(chart, outer),
                    );
                    let mut finding =
                        Finding::new(Code::HiddenTransition, chart[outer].span, message)
                            .label(chart[inner].span, "this is tried first")
                            .help(help);
                    finding.states.push(hider.clone());
                    reported = Some(outer);
                    self.show(&mut finding, &mut query, evidence);
                    self.report_on(outer, finding);
                }
            }
        }
    }
}

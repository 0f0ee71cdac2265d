//! Refuses a chart whose machine could come to rest in a choice.

use super::candidates::{Candidate, candidates, conflict};
use super::{Lowerer, domain};
use crate::Family;
use statechart_chart::{Chart, Effect, Kind, StateId, TransitionId};
use statechart_source::finding::Finding;

impl Lowerer<'_> {
    pub(super) fn check_choices(&mut self) {
        let chart = self.chart;
        let handlers = candidates(chart, Family::Error);
        for id in chart.transition_ids() {
            let (branch, choice) = (&chart[id], chart[id].source);
            if chart[choice].kind == Kind::Choice
                && let Some(action) = branch.attempt().last()
                && let Err(culprit) = self.error_leaves(choice, &handlers)
            {
                let name = &chart[choice].name.text;
                let message =
                    format!("if this action fails, the machine would stay in the choice `{name}`");
                let mut finding = Finding::invalid(action.span, message).help(
                    "add `on error => …`, with no guard, to a state around the choice; or make the action an `enter` action of the target",
                );
                if let Some(culprit) = culprit {
                    let label = "this can take the error, and may not leave the choice";
                    finding = finding.label(chart[culprit].span, label);
                }
                let finding = chart.with_includes(finding, branch.expansion);
                self.findings.push(finding);
            }
        }
    }

    /// Whether an error that is offered in the choice always leaves it. If not, gives any transition
    /// that is in the way.
    fn error_leaves(
        &self,
        choice: StateId,
        handlers: &[Candidate],
    ) -> Result<(), Option<TransitionId>> {
        let chart = self.chart;
        let handlers = handlers.iter().filter_map(|handler| handler.transition);
        let (mut around, others): (Vec<_>, Vec<_>) =
            handlers.partition(|&id| chart.holds(chart[id].source, choice));
        // The `first` ones from the root inward, and then the others from the choice outward.
        around.sort_by_key(|&id| {
            let depth = chart.ancestors(chart[id].source).count() as isize;
            if chart[id].is_first {
                (0, depth)
            } else {
                (1, -depth)
            }
        });
        let stays = |&id: &TransitionId| !leaves(chart, id, choice);
        // Another region's transition can cancel one from further out.
        let beside = |id: TransitionId| {
            let mut shared = chart.lineage(chart[id].source);
            let shared = shared.find(|&outer| chart.holds(outer, choice));
            shared.is_some_and(|shared| chart[shared].kind == Kind::Parallel)
        };
        for &handler in &around {
            if stays(&handler) {
                return Err(Some(handler));
            }
            let can_win = |&&other: &&TransitionId| {
                beside(other)
                    && stays(&other)
                    && conflict(chart, domain(chart, handler), domain(chart, other))
            };
            if let Some(&rival) = others.iter().find(can_win) {
                return Err(Some(rival));
            }
            let alternatives = chart[handler].trigger.alternatives();
            if chart[handler].guard.is_none()
                && alternatives
                    .iter()
                    .any(|alternative| !alternative.can_fail())
                && self.permit(handler, choice).is_always(true)
            {
                return Ok(());
            }
        }
        Err(None)
    }
}

/// Whether the transition, once chosen, surely exits the choice.
fn leaves(chart: &Chart, id: TransitionId, choice: StateId) -> bool {
    let transition = &chart[id];
    transition.attempt().is_empty()
        && !matches!(transition.effect, Effect::Push { .. })
        && domain(chart, id).is_some_and(|domain| chart.holds(domain, choice))
}

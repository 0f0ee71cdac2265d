//! `stack_misuse`: a `push` or `pop` that is asked for where its stack does not allow it.
//! As a choice's last way out, that is an error.

use super::{Checker, spell};
use crate::model::Mark;
use crate::prover::Found;
use statechart_chart::{Chart, Effect, Kind, TransitionId};
use statechart_source::finding::{Code, Finding};

/// Whether it is a branch that its stack may not allow, with none after it that is sure to be taken.
pub fn is_last_way_out(chart: &Chart, id: TransitionId) -> bool {
    let (branch, choice) = (&chart[id], &chart[chart[id].source]);
    let is_plain = |id: TransitionId| matches!(chart[id].effect, Effect::Stay | Effect::Go { .. });
    let takes_the_rest = |&later: &TransitionId| {
        is_plain(later)
            && chart[later].guard.is_none()
            && chart[later]
                .arm
                .as_ref()
                .is_none_or(|arm| arm.is_irrefutable)
    };
    choice.kind == Kind::Choice
        && branch.guard.is_none()
        && !is_plain(id)
        && !choice
            .transitions
            .iter()
            .skip_while(|&&other| other != id)
            .any(takes_the_rest)
}

impl Checker<'_> {
    /// Gives whether the machine could come to rest in a choice, which makes the chart invalid.
    pub(super) fn refuses_choices(&mut self) -> bool {
        let chart = self.chart;
        for id in chart
            .transition_ids()
            .filter(|&id| is_last_way_out(chart, id))
        {
            let mut query = self.prover.query_for(Mark::Refused(id));
            let found = self.prover.find(&mut query);
            if matches!(found, Found::No(_)) {
                continue;
            }
            let message = format!(
                "`{}` is not enabled where its stack does not allow it, and the machine would then stay in the choice `{}`",
                spell(chart, id),
                chart[chart[id].source].label,
            );
            let mut finding = Finding::invalid(chart[id].span, message)
                .help("give this branch a guard, and end the choice with one that goes to a state with a plain `=>`");
            if let Found::Yes(evidence) = found {
                self.show(&mut finding, &mut query, evidence);
            }
            self.report_on(id, finding);
        }
        !self.findings.is_empty()
    }

    pub(super) fn stack_misuse(&mut self) {
        let chart = self.chart;
        for id in chart.transition_ids() {
            let (when, help) = match chart[id].effect {
                Effect::Push { layer, .. } => {
                    let stack = chart[layer].parent.unwrap_or(layer);
                    let is_outside = !chart.holds(stack, chart[id].source);
                    let or_inactive =
                        is_outside.then(|| format!(", or `{}` is not active", chart[stack].label));
                    let label = &chart[layer].label;
                    (
                        format!(
                            "`{label}` is already on the stack{}",
                            or_inactive.unwrap_or_default()
                        ),
                        format!(
                            "guard it with `in(…)`, move it to the layers that may push `{label}`, or use `=> {label}`"
                        ),
                    )
                }
                Effect::Pop { stack } => (
                    format!("`{}` has no layer beneath the top", chart[stack].label),
                    "enter this layer only with `push`, or name the layer to go to".to_owned(),
                ),
                Effect::Stay | Effect::Go { .. } | Effect::Reset { .. } => continue,
            };
            if self.is_allowed_on(Code::StackMisuse, id) {
                continue;
            }
            let mut query = self.prover.query_for(Mark::Refused(id));
            match self.prover.find(&mut query) {
                Found::No(_) => {}
                Found::Open => self.leave_open("whether every `push` and `pop` is enabled"),
                Found::Yes(evidence) => {
                    let message = format!(
                        "`{}` can be asked for while {when}, and is then not taken",
                        spell(chart, id)
                    );
                    let mut finding =
                        Finding::new(Code::StackMisuse, chart[id].span, message).help(help);
                    self.blamed.insert(id);
                    self.show(&mut finding, &mut query, evidence);
                    self.report_on(id, finding);
                }
            }
        }
    }
}

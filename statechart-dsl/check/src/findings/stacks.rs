//! `stack_misuse`: a `push` or `pop` that is asked for where its stack does not allow it.

use super::{Checker, spell};
use crate::model::Mark;
use crate::prover::Found;
use statechart_chart::Effect;
use statechart_source::finding::{Code, Finding};

impl Checker<'_> {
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
                Found::No => {}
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

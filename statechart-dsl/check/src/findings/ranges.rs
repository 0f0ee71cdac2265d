//! `out_of_range`: a sum that some run assigns to a var that cannot hold it.

use super::{Checker, MOST_WITNESSES, is_allowed};
use crate::model::{Assignment, Mark, assignments};
use crate::prover::Found;
use rustc_hash::FxHashSet;
use statechart_chart::{Assigned, Chart, StateId};
use statechart_plan::range_of;
use statechart_source::finding::{Code, Finding};

/// In microsteps. It takes a long run to count to the end of even a byte.
const LONGEST_WITNESS: usize = 2_500;

impl Checker<'_> {
    pub(super) fn out_of_range(&mut self) {
        let chart = self.chart;
        // Copies of a fragment may make one assignment to one var.
        let (mut asked, mut found) = (FxHashSet::default(), 0);
        // If one run to the end of a range is too long, so are the others.
        let mut too_far = vec![false; chart.vars.len()];
        for assignment in assignments(chart) {
            let Assignment {
                var,
                action,
                state,
                transition,
                ..
            } = assignment;
            let Some(mut finding) = suspicion(chart, &assignment) else {
                continue;
            };
            let own = transition.map_or(&[][..], |id| &chart[id].lints);
            let lints = [&chart[var].lints[..], own].concat();
            let mark = Mark::Clamps(var, action.span);
            if is_allowed(chart, Code::OutOfRange, state, &lints) || !asked.insert(mark) {
                continue;
            }
            let mut query = self.prover.query_for(mark);
            let evidence = match self.prover.find(&mut query) {
                Found::Yes(evidence) => evidence,
                Found::No(_) => continue,
                Found::Open => {
                    self.leave_open(&format!(
                        "whether `{}` stays in its range",
                        chart[var].label
                    ));
                    continue;
                }
            };
            found += 1;
            if found <= MOST_WITNESSES && !too_far[var.index()] {
                match self.prover.witness(&mut query, evidence, LONGEST_WITNESS) {
                    Some(witness) => self.attach(&mut finding, &witness),
                    None => too_far[var.index()] = true,
                }
            }
            finding
                .states
                .extend((state != StateId::ROOT).then(|| chart[state].label.clone()));
            let expansion = transition.map_or(chart[state].expansion, |id| chart[id].expansion);
            let finding = chart.with_includes(finding, expansion);
            self.findings.extend(chart.judge(finding, state, &lints));
        }
    }
}

/// What to say if some run leaves the range. `None` if the ranges of the sum's vars rule that out.
fn suspicion(chart: &Chart, assignment: &Assignment) -> Option<Finding> {
    let (var, action) = (&chart[assignment.var], assignment.action);
    let Assigned::Sum(sum) = assignment.value else {
        return None;
    };
    let (range, reach) = (var.range()?, range_of(chart, sum));
    let (least, most) = (range.start(), range.end());
    let (way, limits) = match (reach.start() < least, reach.end() > most) {
        (false, false) => return None,
        (true, false) => (format!("below {least}"), format!("max({least})")),
        (false, true) => (format!("above {most}"), format!("min({most})")),
        (true, true) => (
            format!("out of `{least}..={most}`"),
            format!("clamp({least}, {most})"),
        ),
    };
    let message = format!(
        "`{}` can take `{}` {way}, and it is then clamped",
        action.text, var.label
    );
    let (name, (target, value)) = (&var.name.text, action.text.split_once("= ")?);
    let sum = if target.ends_with(['+', '-']) {
        format!(
            "{target} {}",
            if value.contains(' ') {
                format!("({value})")
            } else {
                value.to_owned()
            }
        )
    } else {
        value.to_owned()
    };
    let help = format!(
        "guard the assignment or widen the range; if clamping is meant, say so: `{name} = ({sum}).{limits}`"
    );
    Some(
        Finding::new(Code::OutOfRange, action.span, message)
            .label(var.name.span, "declared here")
            .help(help),
    )
}

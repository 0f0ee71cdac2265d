//! Takes the condition on which a plan cancels a pick, and gives code that marks who lost to whom.

use super::slice::Slicer;
use super::{Code, Instr, Mark, Test, branch, when};
use crate::chart::TransitionId;
use crate::plan::{Cond, Label, VarId};

impl Slicer<'_> {
    /// Marks who loses to whom, when `pick` is cancelled because `cond` holds.
    pub(super) fn conflicts(&mut self, pick: VarId, cond: &Cond) -> Code {
        let (mut losers, mut rivals) = (Vec::new(), Vec::new());
        cond.visit_atoms(&mut |atom| {
            let Cond::Is(var, values) = atom else { return };
            let side = if *var == pick {
                &mut losers
            } else {
                &mut rivals
            };
            for &value in values {
                if let Label::Take(transition) = self.plan.layout[*var].labels[value as usize] {
                    side.push((
                        transition,
                        self.variables.test(&Cond::Is(*var, vec![value])),
                    ));
                }
            }
        });
        let mut marks = Vec::new();
        for (loser, is_picked) in &losers {
            let reasons = self.reasons(*loser, &rivals);
            marks.push(when(
                is_picked.clone(),
                vec![Instr::Mark(Mark::Cancelled(*loser)), reasons],
            ));
        }
        marks
    }

    /// A rival from further in wins by right, and then the order does not matter.
    fn reasons(&mut self, loser: TransitionId, rivals: &[(TransitionId, Test)]) -> Instr {
        let chart = self.chart;
        let (mut by_right, mut by_order) = (Vec::new(), Vec::new());
        for &(rival, ref is_picked) in rivals {
            if chart.holds(chart[loser].source, chart[rival].source) {
                by_right.push(branch(is_picked.clone(), Vec::new()));
            } else {
                self.rivals.insert((loser, rival));
                let mark = Instr::Mark(Mark::Conflict(loser, rival));
                by_order.push(branch(is_picked.clone(), vec![mark]));
            }
        }
        by_right.append(&mut by_order);
        Instr::First(by_right)
    }
}

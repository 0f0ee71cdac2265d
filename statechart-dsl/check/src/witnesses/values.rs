//! What a call assumes that Rust gives: values for vars, and results for choices to match.

use super::Replay;
use super::calls::Call;
use crate::model::{Mark, Receipt};
use crate::search::{Search, Step};
use rustc_hash::FxHashMap;
use statechart_chart::{Chart, TransitionId, VarKind};
use statechart_interpret::action_name;

/// A value, as a script sets it.
pub struct Given<'a> {
    pub name: &'a str,
    pub value: String,
    /// Whether the run goes the same way if nothing was ever set.
    pub is_default: bool,
}

impl Given<'_> {
    pub fn differs_from(&self, set: Option<&String>) -> bool {
        set.map_or(!self.is_default, |set| *set != self.value)
    }

    pub fn line(&self) -> String {
        format!("set {} {}", self.name, self.value)
    }
}

impl Search<'_> {
    pub(super) fn givens(&self, call: &Call) -> Vec<Given<'_>> {
        let mut givens = Vec::new();
        for step in &call.steps {
            let mut turns = FxHashMap::default();
            for &mark in &step.marks {
                givens.extend(match mark {
                    Mark::Attempt(id) | Mark::Take(id) => result(self.chart, id),
                    Mark::Receives(at) => {
                        let receipt = &self.model.receipts[at];
                        let turn = turns
                            .entry(receipt.var)
                            .and_modify(|it| *it += 1)
                            .or_insert(0);
                        self.received(step, receipt, *turn)
                    }
                    _ => None,
                });
            }
        }
        givens
    }

    /// Sets those that the call would not get anyway.
    pub(super) fn give_values(&self, replay: &mut Replay, call: &Call) -> Option<()> {
        for given in self.givens(call) {
            let (_, old) = replay.session.vocabulary.values.get(given.name)?;
            if given.differs_from(old.as_ref()) {
                replay.say(self.chart, self.plan, given.line())?;
            }
        }
        Some(())
    }

    fn received<'a>(&self, step: &Step, receipt: &'a Receipt, turn: usize) -> Option<Given<'a>> {
        let Receipt {
            var,
            name,
            first_input,
        } = receipt;
        let number = self.model.variables.numbers.get(*var)?;
        let first = first_input + turn * number.bits.len();
        let bits = (0..number.bits.len()).filter(|at| step.inputs.contains(&(first + at, 1)));
        let band = number.last_band.min(bits.map(|at| 1 << at).sum());
        let is_default = band == number.band_of(0);
        let value = match self.chart[*var].kind {
            VarKind::Bool => (number.start_of(band) == 1).to_string(),
            VarKind::Integer { min, max } if is_default => 0.clamp(min, max).to_string(),
            VarKind::Integer { .. } | VarKind::Stopwatch => number.start_of(band).to_string(),
        };
        Some(Given {
            name,
            value,
            is_default,
        })
    }
}

/// An arm's own pattern stands for a result that fits it.
fn result(chart: &Chart, arm: TransitionId) -> Option<Given<'_>> {
    let (pattern, choice) = (chart[arm].arm.as_deref()?, &chart[chart[arm].source]);
    let unguarded = choice
        .transitions
        .iter()
        .find(|&&it| chart[it].guard.is_none());
    Some(Given {
        name: action_name(choice.subject.as_ref()?),
        value: match pattern.text.contains('|') {
            true => format!("({})", pattern.text),
            false => pattern.text.clone(),
        },
        is_default: unguarded == Some(&arm),
    })
}

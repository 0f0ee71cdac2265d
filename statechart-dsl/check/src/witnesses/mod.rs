//! Takes a goal in a space, and gives a script that gets there.
//!
//! A model may have runs that the machine has not. So the interpreter runs each one, with the
//! model's answers, and only a run that goes as planned becomes a script.

mod calls;
mod flaws;
mod oracle;
mod planned;
mod prompted;
mod pursuit;
mod replay;
mod waits;

pub use flaws::{Flaw, Parting};
pub use replay::Replay;
pub use waits::LongWait;

use super::model::Values;
use super::search::{Goal, Search};
use statechart_chart::StateId;

/// A run that the interpreter has taken.
#[derive(Clone)]
pub struct Witness {
    pub replay: Replay,
    pub end: End,
    /// Whether some call was planned to end in a `Livelock`. The interpreter may have been stopped
    /// elsewhere in the loop than the model was.
    may_end_elsewhere: bool,
}

impl Witness {
    /// `None` unless the interpreter surely is where the model's run ends.
    pub fn if_exact(self) -> Option<Self> {
        (!self.may_end_elsewhere).then_some(self)
    }
}

/// Why there is no witness.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unshown {
    /// The budget or the limit on its length did not reach to a run, or to trying it.
    TooLong {
        /// Whether the interpreter would surely have taken it.
        is_real: bool,
    },
    /// The interpreter went another way.
    Refuted,
}

/// Where a run ends.
#[derive(Clone)]
pub struct End {
    /// In document order.
    pub leaves: Vec<StateId>,
    /// Those of them with an `after`, their own or further out, that has fired in vain.
    pub spent: Vec<StateId>,
    values: Values,
}

impl Search<'_> {
    /// A short run to the goal, of at most `longest` microsteps.
    pub fn witness(&mut self, goal: Goal, longest: usize) -> Result<Witness, Unshown> {
        let found = self.ask_aside(|search| {
            // An `advance` is several steps of a timed model, and many may make one line.
            let longest =
                longest.saturating_mul(if search.model.clocks.live == 0 { 1 } else { 50 });
            let calls = search.calls_to(&search.model.unstarted(), goal, longest)?;
            (!calls.is_empty()).then(|| match search.model.cone.clone() {
                None => search.pursued(calls, goal),
                Some(cone) if cone.sketch.is_some() => {
                    let end = calls[calls.len() - 1].end().clone();
                    let replay = search.tried(calls, goal).or(Err(Unshown::Refuted))?;
                    Ok(search.ending_at(replay, &end))
                }
                Some(_) => search.confirmed(calls, goal),
            })
        });
        found.unwrap_or(Err(Unshown::TooLong {
            is_real: self.model.payloads.is_empty(),
        }))
    }

    pub fn end(&self, values: &[u32]) -> End {
        let (leaves, variables) = (self.leaves(values), &self.model.variables);
        let is_spent =
            |leaf: &StateId| variables.has_spent_timer(self.plan, self.chart, *leaf, values);
        End {
            spent: leaves.iter().copied().filter(is_spent).collect(),
            leaves,
            values: values.to_vec(),
        }
    }

    /// The model may not know where the rest of the chart has got to, but the interpreter does.
    fn ending_at(&self, replay: Replay, values: &[u32]) -> Witness {
        let end = End {
            leaves: replay.machine().active(self.chart, self.plan),
            ..self.end(values)
        };
        Witness {
            replay,
            end,
            may_end_elsewhere: false,
        }
    }
}

//! Takes a goal in a space and gives a script that gets there.
//!
//! A model lets any guard change between microsteps, and perhaps any timer fire, and a script
//! cannot. So each script is tried on the interpreter first.

mod calls;
mod planned;
mod prompted;
mod replay;
mod values;

pub use replay::Replay;

use super::model::{Cause, InputKind, Values};
use super::search::{Goal, Search};
use calls::Call;
use replay::takes;
use statechart_chart::StateId;

/// How many runs through zones are tried for one that a script can force.
const MOST_TRIES: usize = 12;

const OUT_OF_ORDER: &str =
    "no script was found that keeps its timers and deferred events in that order";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Script {
    pub lines: Vec<String>,
    /// Why the lines do not bring the run about, if they do not.
    pub obstacle: Option<&'static str>,
}

#[derive(Clone)]
pub struct Witness {
    pub script: Script,
    pub end: End,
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

impl Witness {
    pub fn is_forced(&self) -> bool {
        self.script.obstacle.is_none()
    }

    /// Whether a model that follows time and order may do better.
    pub fn is_out_of_order(&self) -> bool {
        self.script.obstacle == Some(OUT_OF_ORDER)
    }
}

impl Search<'_> {
    /// A short run to the goal, of at most `longest` microsteps.
    pub fn witness(&mut self, goal: Goal, longest: usize) -> Option<Witness> {
        self.ask_aside(|search| {
            // An `advance` is several steps of a timed model, and many may make one line.
            let is_rough = search.model.cone.is_none();
            let longest =
                longest.saturating_mul(if search.model.clocks.live == 0 { 1 } else { 50 });
            let calls = search.calls_to(&search.model.unstarted(), goal, longest)?;
            if calls.is_empty() {
                None
            } else if is_rough {
                search.pursued(&calls, goal)
            } else {
                search.confirmed(calls, goal)
            }
        })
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

    fn forced(&self, lines: Vec<String>, end: &Values) -> Witness {
        Witness {
            script: Script {
                lines,
                obstacle: None,
            },
            end: self.end(end),
        }
    }

    fn unforced(&self, calls: &[Call]) -> Option<Witness> {
        let obstacle = self
            .likely_obstacle(calls)
            .or(Some("its guards would have to change within a step"));
        let script = Script {
            lines: self.as_planned(calls),
            obstacle,
        };
        Some(Witness {
            script,
            end: self.end(calls.last()?.end()),
        })
    }

    fn pursued(&mut self, calls: &[Call], goal: Goal) -> Option<Witness> {
        let end = calls.last()?.end();
        // With nothing but events, there is nothing that could go another way.
        if self.likely_obstacle(calls).is_none()
            && calls
                .iter()
                .all(|call| self.settings(call).0.is_empty() && self.givens(call).is_empty())
        {
            return Some(self.forced(self.as_planned(calls), end));
        }
        let started = self.start();
        let begins_right =
            takes(started.seen.iter().copied()).starts_with(&takes(calls[0].marks()));
        let is_hidden = !self.is_visible(goal, &calls[0]);
        if calls.len() == 1 && is_hidden && begins_right && self.is_plain_start(&calls[0]) {
            return Some(self.forced(Vec::new(), end));
        }
        match self.pursue(&started, goal) {
            Some(replay) => Some(self.forced(replay.lines.clone(), &self.position(&replay))),
            None => self.unforced(calls),
        }
    }

    fn confirmed(&mut self, mut calls: Vec<Call>, goal: Goal) -> Option<Witness> {
        let first = self.unforced(&calls);
        for nth in 1..=MOST_TRIES {
            self.stop_before_alarm(&mut calls);
            let lines = self.as_planned(&calls);
            let Some(replay) = Replay::of(self.chart, self.plan, &lines) else {
                let mut witness = self.forced(lines, calls.last()?.end());
                witness.script.obstacle =
                    Some("too many timers fire on the way for it to be tried");
                return Some(witness);
            };
            if self.went_as_planned(&replay, &calls) {
                let mut witness = self.forced(lines, calls.last()?.end());
                // The model does not know where the rest of the chart has got to.
                witness.end.leaves = replay.session.machine.active(self.chart, self.plan);
                return Some(witness);
            }
            match self
                .space
                .other_path(goal, nth)
                .and_then(|hops| self.calls(&hops))
            {
                Some(other) => calls = other,
                None => break,
            }
        }
        first
    }

    fn likely_obstacle(&self, calls: &[Call]) -> Option<&'static str> {
        let steps = || calls.iter().flat_map(|call| &call.steps);
        let is_unordered = |cause| match cause {
            Cause::Fire(_) | Cause::Lapse(_) => true,
            Cause::Kept => self.model.variables.kept.is_inexact(),
            _ => false,
        };
        let mut inputs = steps().flat_map(|step| &step.inputs);
        if calls.iter().any(|call| !self.settings(call).1) {
            Some("a guard or action would have to answer differently within one step")
        } else if !self.is_plain_start(&calls[0]) {
            Some(
                match self.givens(&calls[0]).iter().all(|it| it.is_default) {
                    true => {
                        "a guard would have to hold, or an action fail, while the machine starts"
                    }
                    false => "a value would have to be set before the machine starts",
                },
            )
        } else if steps().any(|step| is_unordered(self.model.moves[step.by].cause)) {
            Some(OUT_OF_ORDER)
        } else if inputs.any(|it| {
            matches!(
                self.model.inputs[it.0].kind,
                InputKind::Pattern(_) | InputKind::Class { .. }
            )
        }) {
            Some("a payload would have to match patterns as no payload in a script does")
        } else if calls.iter().any(|call| !self.givens(call).is_empty()) {
            Some("a value or a result would have to be one that no script gives there")
        } else {
            None
        }
    }
}

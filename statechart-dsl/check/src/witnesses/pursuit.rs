//! Follows a run on the interpreter, and plans again from wherever that really goes.
//!
//! This is for a model of the whole chart that lets any timer fire.

use super::calls::PlannedCall;
use super::replay::{marks_in, takes};
use super::{Replay, Unshown, Witness};
use crate::model::{Cause, Mark, Runs, Values};
use crate::search::{Goal, Search};
use statechart_interpret::{Command, Outcome};
use statechart_plan::SlotId;

/// Besides those that it takes to fill the queue of deferred events.
const MOST_REPLANS: usize = 12;
const LONGEST_QUEUE_FILLED: usize = 256;

impl Search<'_> {
    pub fn position(&self, replay: &Replay) -> Values {
        self.model.variables.values_of(self.plan, replay.machine())
    }

    pub(super) fn pursued(
        &mut self,
        calls: Vec<PlannedCall>,
        goal: Goal,
    ) -> Result<Witness, Unshown> {
        let replay = self
            .pursue_from(&self.start(), Some(&calls), goal)
            .ok_or(Unshown::Refuted)?;
        let position = self.position(&replay);
        Ok(self.ending_at(replay, &position))
    }

    /// Whether the interpreter takes the nearest run to the goal just as it is.
    pub fn is_taken_as_planned(&mut self, goal: Goal, longest: usize) -> bool {
        let is_met = self.ask_aside(|search| {
            let calls = search.calls_to(&search.model.unstarted(), goal, longest);
            let calls = calls.filter(|calls| search.model.cone.is_none() && !calls.is_empty())?;
            search.follow(&mut search.start(), &calls, goal, true)
        });
        is_met == Some(true)
    }

    /// Goes on from `replay` until the interpreter really meets the goal.
    #[cfg(feature = "tools")]
    pub fn pursue(&mut self, replay: &Replay, goal: Goal) -> Option<Replay> {
        self.pursue_from(replay, None, goal)
    }

    fn pursue_from(
        &mut self,
        replay: &Replay,
        first: Option<&[PlannedCall]>,
        goal: Goal,
    ) -> Option<Replay> {
        if matches!(goal, Goal::Marks(marks) if replay.seen.iter().any(|mark| marks.contains(mark)))
        {
            return Some(replay.clone());
        }
        // A computed time that is left set may later fire before the timer that is wanted.
        let is_computed = self
            .plan
            .layout
            .slots
            .iter()
            .any(|slot| slot.longest.is_none());
        let ways = [true, false].into_iter().take(1 + usize::from(is_computed));
        ways.into_iter().find_map(|times_last| {
            let mut replay = replay.clone();
            if first.map_or(Some(false), |calls| {
                self.follow(&mut replay, calls, goal, times_last)
            })? {
                return Some(replay);
            }
            for _ in 0..MOST_REPLANS + self.plan.deferred_capacity.min(LONGEST_QUEUE_FILLED) {
                let before = replay.machine().clone();
                let calls = self.calls_to(&self.position(&replay), goal, usize::MAX)?;
                if self.follow(&mut replay, &calls, goal, times_last)? {
                    return Some(replay);
                } else if *replay.machine() == before {
                    break;
                }
            }
            None
        })
    }

    /// Whether the goal was met; if not, the machine left the plan. `None` if a command was refused,
    /// or the machine was stopped on the way.
    fn follow(
        &self,
        replay: &mut Replay,
        calls: &[PlannedCall],
        goal: Goal,
        times_last: bool,
    ) -> Option<bool> {
        for (at, call) in calls.iter().enumerate() {
            let mut is_as_planned = true;
            let command = match call.cause {
                Cause::Lapse(stopwatch) => {
                    let number = self.model.variables.numbers.get(stopwatch)?;
                    let left = number.start_of(number.band_in(call.end()))
                        - replay.machine().number(stopwatch);
                    Command::Advance(left.try_into().ok()?)
                }
                Cause::Fire(slot) => {
                    let left = self.time_left(replay, slot, times_last)?;
                    is_as_planned = replay.machine().next_timer(self.plan) == Some((left, slot));
                    Command::Advance(left)
                }
                _ => self.command(call, replay.machine())?,
            };
            let report = self.perform(replay, call, command)?;
            let position = self.position(replay);
            let is_stopped =
                report.reply == Ok(Outcome::Livelock) && self.model.runs == Runs::Usual;
            let is_met = match goal {
                Goal::Set(set) => self.space.contains(set, &position) && !is_stopped,
                Goal::Marks(marks) => marks_in(&report).any(|mark| marks.contains(&mark)),
            };
            if is_met {
                return Some(true);
            } else if at + 1 == calls.len() {
                let begins_right = takes(marks_in(&report)).starts_with(&takes(call.marks()));
                let is_met = !self.is_visible(goal, call) && is_as_planned && begins_right;
                return (is_met || !is_stopped).then_some(is_met);
            } else if is_stopped {
                return None;
            } else if position != *call.end() {
                return Some(false);
            }
        }
        Some(true)
    }

    /// Whether the interpreter can show that the goal, which `last` ends in, is met.
    fn is_visible(&self, goal: Goal, last: &PlannedCall) -> bool {
        match goal {
            Goal::Set(_) => self.model.at_rest.holds(last.end()),
            Goal::Marks(marks) => marks
                .iter()
                .all(|mark| matches!(mark, Mark::Enter(_) | Mark::Take(_))),
        }
    }

    /// Gives the slot a time first, if its own is computed and not yet set.
    fn time_left(&self, replay: &mut Replay, slot: SlotId, lasts: bool) -> Option<u128> {
        let running = |replay: &Replay| {
            replay
                .machine()
                .timers()
                .find(|running| running.slot == slot)
        };
        if let Some(waiting) = running(replay).filter(|running| running.left.is_none()) {
            let nearest = replay
                .machine()
                .next_timer(self.plan)
                .map_or(u128::MAX, |(left, _)| left);
            let time = self
                .some_time()
                .min(nearest / 2)
                .max(u128::from(nearest > 1));
            replay.give_time(self.chart, self.plan, &[waiting.timer], time, lasts);
        }
        running(replay)?.left
    }
}

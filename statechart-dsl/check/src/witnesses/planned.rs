//! Makes a run's calls just as they were planned, and sees whether the interpreter goes that way.
//!
//! This is for a model of a cone, which cannot say where the whole machine is.

use super::calls::PlannedCall;
use super::replay::takes;
use super::{Replay, Unshown, Witness};
use crate::model::{ALARM, Cause, Mark, bounds};
use crate::search::{Goal, Search};
use statechart_chart::TransitionId;
use statechart_interpret::Command;
use statechart_syntax::units::SECOND;
use std::collections::BTreeSet;

/// How many runs through zones are tried for one that the interpreter takes.
const MOST_TRIES: usize = 12;

impl Search<'_> {
    pub(super) fn confirmed(
        &mut self,
        mut calls: Vec<PlannedCall>,
        goal: Goal,
    ) -> Result<Witness, Unshown> {
        let mut best = Err(Unshown::Refuted);
        for nth in 1..=MOST_TRIES {
            self.stop_before_alarm(&mut calls);
            let Some(replay) = self.as_planned(&calls) else {
                let is_real = calls.iter().all(|call| self.is_surely_real(call));
                return best.or(Err(Unshown::TooLong { is_real }));
            };
            if self.went_as_planned(&replay, &calls) && (replay.is_sure || best.is_err()) {
                let is_sure = replay.is_sure;
                let last = &calls[calls.len() - 1];
                best = Ok(Witness {
                    may_end_elsewhere: calls.iter().any(|call| self.is_given_up(call)),
                    ..self.ending_at(replay, last.end())
                });
                if is_sure {
                    break;
                }
            }
            let other = self.space.other_path(goal, nth);
            let Some(other) = other.and_then(|hops| self.calls(&hops)) else {
                break;
            };
            calls = other;
        }
        best
    }

    fn is_given_up(&self, call: &PlannedCall) -> bool {
        (call.steps.iter()).any(|step| self.model.moves[step.by].cause == Cause::GiveUp)
    }

    /// Whether nothing in it is a guess that only the interpreter could check.
    fn is_surely_real(&self, call: &PlannedCall) -> bool {
        call.steps.iter().all(|step| {
            let is_sent = self.model.moves[step.by].cause == Cause::Send;
            let takes_value = step
                .marks
                .iter()
                .any(|mark| matches!(mark, Mark::Receives(_)));
            let reads_payload = self.model.payloads.is_read(&step.inputs);
            self.is_sure(step) && (!reads_payload || is_sent && !takes_value)
        })
    }

    /// `None` if too many timers fire on the way.
    fn as_planned(&self, calls: &[PlannedCall]) -> Option<Replay> {
        let mut replay = self.start();
        for call in calls {
            if let Some(command) = self
                .command(call, replay.machine())
                .or_else(|| self.advance(&mut replay, call))
            {
                self.perform(&mut replay, call, command)?;
            }
        }
        Some(replay)
    }

    /// Where time is not followed, a timer gets its whole time. `None` if nothing would happen.
    pub(super) fn advance(&self, replay: &mut Replay, call: &PlannedCall) -> Option<Command> {
        let fired: Vec<TransitionId> = (0..call.steps.len())
            .filter_map(|at| self.fired(call, at))
            .collect();
        let whole_time = |&timer: &TransitionId| {
            let running = replay
                .machine()
                .timers()
                .find(|running| running.timer == timer);
            running
                .map_or(bounds(self.chart, timer), |running| running.bounds)
                .clamp(self.some_time())
        };
        let time = call
            .wait
            .or(fired.first().map(whole_time))
            .or(self.lapse(call))?;
        replay.give_time(self.chart, self.plan, &fired, time, false);
        let is_idle = time == 0
            && takes(call.marks()).is_empty()
            && fired.is_empty()
            && self.model.at_rest.holds(call.end());
        (!is_idle).then_some(Command::Advance(time))
    }

    fn lapse(&self, call: &PlannedCall) -> Option<u128> {
        let Cause::Lapse(stopwatch) = call.cause else {
            return None;
        };
        let number = self.model.variables.numbers.get(stopwatch)?;
        Some(number.length_of(number.band_in(&call.from)))
    }

    pub(super) fn some_time(&self) -> u128 {
        self.chart.clock.map_or(SECOND, u128::from)
    }

    /// A run that ends as the alarm rings stops one tick short, where the condition still holds.
    pub(super) fn stop_before_alarm(&self, calls: &mut [PlannedCall]) {
        let is_alarm = |by: usize| self.model.moves[by].cause == Cause::Due(ALARM);
        if let Some(last) = calls.last_mut()
            && last.steps.last().is_some_and(|step| is_alarm(step.by))
        {
            last.wait = last.wait.map(|wait| wait.saturating_sub(1));
        }
    }

    /// Whether the interpreter took the transitions of the calls, and no others that the model
    /// follows, and left its vars as they do. A run that stops within a call need only begin so.
    fn went_as_planned(&self, replay: &Replay, calls: &[PlannedCall]) -> bool {
        let cone = self.model.cone.as_ref();
        let is_followed = |mark: &Mark| matches!(mark, Mark::Attempt(id) | Mark::Take(id) if cone.is_none_or(|cone| cone.transitions.contains(id)));
        // The interpreter fires those again and again.
        let is_inert = |mark: &Mark| matches!(mark, Mark::Take(id) if cone.is_some_and(|cone| cone.inert.contains(id)));
        let (repeated, taken): (Vec<Mark>, Vec<Mark>) = replay
            .seen
            .iter()
            .copied()
            .filter(is_followed)
            .partition(is_inert);
        let (once, planned): (Vec<Mark>, Vec<Mark>) =
            takes(calls.iter().flat_map(PlannedCall::marks))
                .into_iter()
                .partition(is_inert);
        let repeated = BTreeSet::from_iter(repeated);
        let last = &calls[calls.len() - 1];
        let is_whole = self.model.at_rest.holds(last.end()) && !self.is_given_up(last);
        let mut numbers = self.model.variables.numbers.iter();
        let has_values = numbers.all(|(var, number)| {
            number.band_of(replay.machine().number(var)) == number.band_in(last.end())
        });
        once.iter().all(|mark| repeated.contains(mark))
            && taken.starts_with(&planned)
            && (!is_whole || taken.len() == planned.len() && has_values)
    }
}

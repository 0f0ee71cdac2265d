//! Tries a run of a sketch on the interpreter, call by call, and says where the two part.

use super::Replay;
use super::calls::PlannedCall;
use super::replay::{marks_in, takes};
use crate::model::{ALARM, Cause, Detail, Mark, Timing, bounds};
use crate::search::{Goal, Search};
use rustc_hash::FxHashMap;
use statechart_chart::{Effect, Signal, TransitionId, VarId};
use statechart_interpret::Command;
use std::cmp::{Ordering, Reverse};

/// Why a run of a sketch is not one of the chart.
pub enum Flaw {
    /// It has a signal that nothing raised, and would not be a run with these details either.
    Stray(Signal, Vec<Detail>),
    Parting(Parting),
    /// It could not be tried.
    Untried,
}

#[derive(Default)]
pub struct Parting {
    /// What the run takes next, and what the interpreter does.
    pub planned: Option<TransitionId>,
    pub taken: Option<TransitionId>,
    /// What the interpreter took earlier in that call, outside the sketch.
    pub outside: Vec<TransitionId>,
    /// How each stopwatch of the run stood to the interpreter's, as the call began.
    pub stopwatches: Vec<(VarId, Ordering)>,
}

fn transition_of(mark: Mark) -> Option<TransitionId> {
    match mark {
        Mark::Attempt(id) | Mark::Take(id) => Some(id),
        _ => None,
    }
}

impl Search<'_> {
    /// `None` if the nearest run to the goal is real.
    pub fn flaw(&mut self, goal: Goal) -> Option<Flaw> {
        let tried = self.ask_aside(|search| {
            let calls = search.calls_to(&search.model.unstarted(), goal, usize::MAX)?;
            Some(search.tried(calls, goal).err())
        });
        tried.unwrap_or(Some(Flaw::Untried))
    }

    pub(super) fn tried(&self, mut calls: Vec<PlannedCall>, goal: Goal) -> Result<Replay, Flaw> {
        let steps = calls.iter().flat_map(|call| &call.steps);
        for step in steps.rev() {
            if let Cause::Stray(signal) = self.model.moves[step.by].cause {
                return Err(Flaw::Stray(signal, self.broken_times(&calls)));
            }
        }
        self.stop_before_alarm(&mut calls);
        let calls = Vec::from_iter(calls.into_iter().flat_map(|call| self.punctual(call)));
        let mut replay = self.start();
        for (at, call) in calls.iter().enumerate() {
            let may_go_on = at + 1 == calls.len() && matches!(goal, Goal::Marks(_));
            self.try_call(&mut replay, call, may_go_on)?;
        }
        Ok(replay)
    }

    /// The bounds that the run plainly breaks, of the timers that lead to another state. Those that
    /// cost the fewest zones come first: a lower bound costs next to none, and a short time many.
    fn broken_times(&self, calls: &[PlannedCall]) -> Vec<Detail> {
        let chart = self.chart;
        let moves = |&id: &TransitionId| {
            let is_followed = (self.model.cone.iter()).all(|cone| cone.transitions.contains(&id));
            is_followed && !matches!(chart[id].effect, Effect::Stay)
        };
        let (mut now, mut entered) = (0, FxHashMap::default());
        let (mut early, mut late) = (Vec::new(), Vec::new());
        for call in calls {
            let wait = call.wait.unwrap_or(0);
            now = wait.saturating_add(now);
            let leaves = self.leaves(&call.from).into_iter();
            let timers =
                leaves.flat_map(|leaf| chart.lineage(leaf).flat_map(|id| chart.timers(id)));
            late.extend(timers.filter(moves).filter(|&id| {
                chart[id].guard.is_none() && bounds(chart, id).most.is_some_and(|most| most < wait)
            }));
            for (at, step) in call.steps.iter().enumerate() {
                early.extend(self.fired(call, at).filter(moves).filter(|&id| {
                    now - entered.get(&chart[id].source).unwrap_or(&0) < bounds(chart, id).least
                }));
                entered.extend(step.marks.iter().filter_map(|mark| match *mark {
                    Mark::Enter(state) => Some((state, now)),
                    _ => None,
                }));
            }
        }
        late.sort_by_key(|&id| Reverse(bounds(chart, id).most));
        let early = early.into_iter().rev().map(Timing::Timer);
        let late = late.into_iter().map(Timing::Timer);
        (early.map(Detail::NeverEarly))
            .chain(late.map(Detail::NeverLate))
            .collect()
    }

    fn is_watched(&self) -> bool {
        (self.model.moves.iter()).any(|by| by.cause == Cause::Due(ALARM))
    }

    /// Where the alarm keeps time, it also matters that nothing happens before the end of a wait.
    fn punctual(&self, mut call: PlannedCall) -> impl Iterator<Item = PlannedCall> {
        let is_watched = self.is_watched();
        let fires = (0..call.steps.len()).any(|at| self.fired(&call, at).is_some());
        let wait = call.wait.filter(|&wait| is_watched && fires && wait > 1);
        let quiet = wait.map(|wait| PlannedCall {
            from: call.from.clone(),
            steps: vec![call.steps[0].clone()],
            wait: Some(wait - 1),
            ..call
        });
        call.wait = wait.map(|_| 1).or(call.wait);
        quiet.into_iter().chain([call])
    }

    fn try_call(
        &self,
        replay: &mut Replay,
        call: &PlannedCall,
        may_go_on: bool,
    ) -> Result<(), Flaw> {
        let (chart, model) = (self.chart, &self.model);
        let cone = model.cone.as_ref().ok_or(Flaw::Untried)?;
        let is_followed = |id: &TransitionId| cone.transitions.contains(id);
        let standings = |replay: &Replay, values: &[u32], of_stopwatches: bool| {
            let numbers = model.variables.numbers.iter();
            let own = numbers.filter(|(var, _)| chart[*var].range().is_none() == of_stopwatches);
            Vec::from_iter(own.map(|(var, number)| {
                let real = number.band_of(replay.machine().number(var));
                (var, number.band_in(values).cmp(&real))
            }))
        };
        let mut parting = Parting {
            stopwatches: standings(replay, &call.from, true),
            ..Parting::default()
        };
        let command = (self.command(call, replay.machine())).or_else(|| self.advance(replay, call));
        // This spares the interpreter a long wait, in which timers outside the sketch may fire often.
        // Under the wall clock it would take that for a late call, in which no deadline is judged.
        if let Some(Command::Advance(time)) = command {
            let is_pressing = |timer| {
                (cone.sketch.iter()).any(|sketch| sketch.pressing.contains(&timer))
                    && self.is_watched()
            };
            let overdue = replay.machine().timers().filter(|running| {
                running.slot.index() < self.plan.layout.live_slots
                    && running.left.is_some_and(|left| left < time)
                    && (is_followed(&running.timer) && chart[running.timer].guard.is_none()
                        || is_pressing(running.timer))
            });
            if let Some(first) = overdue.min_by_key(|running| running.left) {
                match is_followed(&first.timer) {
                    true => parting.taken = Some(first.timer),
                    false => parting.outside.push(first.timer),
                }
                return Err(Flaw::Parting(parting));
            }
        }
        let taken = match command {
            Some(command) => takes(marks_in(
                &self.perform(replay, call, command).ok_or(Flaw::Untried)?,
            )),
            None => Vec::new(),
        };
        let mut planned = takes(call.marks()).into_iter().peekable();
        for (mark, id) in taken
            .into_iter()
            .filter_map(|mark| Some((mark, transition_of(mark)?)))
        {
            if !is_followed(&id) {
                parting.outside.push(id);
            } else if planned.next_if_eq(&mark).is_none() {
                parting.taken = (!may_go_on || planned.peek().is_some()).then_some(id);
                break;
            }
        }
        parting.planned = planned.next().and_then(transition_of);
        let has_other_values = model.at_rest.holds(call.end())
            && !may_go_on
            && (standings(replay, call.end(), false).iter()).any(|(_, standing)| standing.is_ne());
        match parting.planned.or(parting.taken).is_some() || has_other_values {
            true => Err(Flaw::Parting(parting)),
            false => Ok(()),
        }
    }
}

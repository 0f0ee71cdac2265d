//! Adds to a run the one `send` after which an `assert on` fails.

use super::Witness;
use super::calls::PlannedCall;
use crate::model::{Cause, Mark, Test};
use crate::search::{Microstep, Search};
use rustc_hash::FxHashSet;
use statechart_chart::Guard;
use std::collections::VecDeque;

/// How many such calls are tried for one that the interpreter takes.
const MOST_TRIES: usize = 50;

impl Search<'_> {
    /// Goes on from the end of `run`, with a call that has the mark and returns with the condition false.
    pub fn prompted(&mut self, run: &Witness, mark: Mark, condition: &Guard) -> Option<Witness> {
        let (chart, plan) = (self.chart, self.plan);
        let is_unmet = self.model.variables.allows(chart, plan, condition, false);
        let calls =
            self.ask_aside(|search| Some(search.sends(&run.end.values, mark, &is_unmet)))?;
        let tried = calls.iter().filter_map(|call| {
            let mut replay = run.replay.clone();
            self.perform(&mut replay, call, self.command(call, run.replay.machine())?)?;
            (!replay.machine().meets(chart, plan, condition))
                .then(|| self.ending_at(replay, call.end()))
        });
        tried.min_by_key(|witness| (!witness.replay.is_sure, witness.replay.length()))
    }

    /// Those that the model cuts short are worth trying too.
    fn sends(&mut self, from: &[u32], mark: Mark, goal: &Test) -> Vec<PlannedCall> {
        let model = self.model.clone();
        let begins = |step: &Microstep| {
            model.moves[step.by].cause == Cause::Send && step.marks.contains(&mark)
        };
        let mut firsts = Vec::from_iter(self.steps_from(from).into_iter().filter(begins));
        firsts.sort_by_key(|step| !self.is_sure(step));
        let mut ahead: VecDeque<Vec<Microstep>> =
            firsts.into_iter().map(|step| vec![step]).collect();
        let (mut calls, mut met) = (Vec::new(), FxHashSet::default());
        while let Some(steps) = ahead.pop_front().filter(|_| calls.len() < MOST_TRIES) {
            let end = &steps[steps.len() - 1].to;
            if model.variables.is_lost().holds(end) || model.at_rest.holds(end) && goal.holds(end) {
                calls.push(PlannedCall {
                    cause: Cause::Send,
                    from: from.to_vec(),
                    steps,
                    wait: None,
                    proves: Some(mark),
                });
            } else if !model.at_rest.holds(end) && met.insert(end.clone()) {
                let next = self.steps_from(end).into_iter();
                ahead.extend(next.map(|step| [&steps[..], &[step]].concat()));
            }
        }
        calls
    }
}

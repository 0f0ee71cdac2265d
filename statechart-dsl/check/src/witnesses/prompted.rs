//! Adds to a run the one `send` after which an `assert on` fails.

use super::calls::Call;
use super::replay::takes;
use super::{Replay, Witness};
use crate::model::{Cause, Mark, Test};
use crate::search::{Search, Step};
use rustc_hash::FxHashSet;
use std::collections::VecDeque;

/// How many such calls are tried for one that a script can force.
const MOST_TRIES: usize = 50;

impl Search<'_> {
    /// Goes on from the end of `run`, with a call that has the mark and returns where `goal` holds.
    pub fn prompted(&mut self, run: &Witness, mark: Mark, goal: &Test) -> Option<Witness> {
        let calls = self.ask_aside(|it| Some(it.sends(&run.end.values, mark, goal)))?;
        let before = Replay::of(self.chart, self.plan, &run.script.lines)?;
        let tried = calls
            .iter()
            .filter_map(|call| self.tried(run, &before, call));
        tried.min_by_key(|it| (!it.is_forced(), it.script.lines.len()))
    }

    fn sends(&mut self, from: &[u32], mark: Mark, goal: &Test) -> Vec<Call> {
        let model = self.model.clone();
        let begins =
            |step: &Step| model.moves[step.by].cause == Cause::Send && step.marks.contains(&mark);
        let firsts = self.steps_from(from).into_iter().filter(begins);
        let mut ahead: VecDeque<Vec<Step>> = firsts.map(|it| vec![it]).collect();
        let (mut calls, mut met) = (Vec::new(), FxHashSet::default());
        while let Some(steps) = ahead.pop_front().filter(|_| calls.len() < MOST_TRIES) {
            let end = &steps[steps.len() - 1].to;
            if !model.at_rest.holds(end) {
                if met.insert(end.clone()) {
                    let next = self.steps_from(end).into_iter();
                    ahead.extend(next.map(|it| [&steps[..], &[it]].concat()));
                }
            } else if goal.holds(end) {
                calls.push(Call {
                    cause: Cause::Send,
                    from: from.to_vec(),
                    steps,
                    wait: None,
                });
            }
        }
        calls
    }

    fn tried(&self, run: &Witness, before: &Replay, call: &Call) -> Option<Witness> {
        let mut replay = before.clone();
        replay.seen.clear();
        let agree = self.prepare(&mut replay, call)?;
        replay.say(self.chart, self.plan, self.line(call)?)?;
        let mut witness = self.forced(replay.lines.clone(), call.end());
        let taken = self.followed(&replay);
        witness.script.obstacle = run.script.obstacle.or_else(|| {
            (!agree || taken != takes(call.marks()))
                .then_some("its last event would need answers or a payload that no script gives")
        });
        if witness.is_forced() {
            witness.end.leaves = replay.session.machine.active(self.chart, self.plan);
        }
        Some(witness)
    }
}

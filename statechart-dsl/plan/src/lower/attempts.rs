//! Runs a transition's attempt before any exit, and gives the transition up if that fails.
//!
//! An eventless transition would then be tried again at once, so a flag disables it for the rest of
//! the call. Only a retry lifts the flag: its state is entered or resumed after a timer has fired.
//! Otherwise one long `advance` would skip the retries that several short ones make.

use super::{Job, Lowerer, when};
use crate::{Cond, Layout, Observation, Op, Ops, RegisterId, Role};
use statechart_chart::{Chart, StateId, TransitionId};
use std::collections::BTreeMap;

/// The flags of an eventless transition that has an attempt.
#[derive(Clone, Copy)]
pub(super) struct Retry {
    failed: RegisterId,
    /// `None` in a chart without timers.
    waited: Option<RegisterId>,
}

pub(super) fn retries(chart: &Chart, layout: &mut Layout) -> BTreeMap<TransitionId, Retry> {
    let has_timers = !layout.timers.is_empty();
    let eventless = chart.transition_ids().filter(|&id| chart.is_tried_once(id));
    let retries = eventless.map(|id| {
        let failed = layout.add_flag(Role::Failed(id));
        let waited = has_timers.then(|| layout.add_flag(Role::Waited(id)));
        (id, Retry { failed, waited })
    });
    retries.collect()
}

impl Lowerer<'_> {
    /// Empty if the transition has no attempt. `give_up` follows a failure.
    pub(super) fn attempt(&self, transition: TransitionId, give_up: Ops) -> Ops {
        let actions = self.chart[transition].attempt();
        if actions.is_empty() {
            return Vec::new();
        }
        let mut otherwise = Vec::new();
        if let Some(retry) = self.retries.get(&transition) {
            otherwise.push(Op::Set(retry.failed, 1));
            otherwise.extend(retry.waited.map(|waited| Op::Set(waited, 0)));
        }
        otherwise.extend(give_up);
        let mut ops = vec![Op::Observe(Observation::Attempt(transition))];
        ops.extend(self.actions_or(actions, &otherwise, &|timer, change| {
            self.change_live(timer, change)
        }));
        ops
    }

    pub(super) fn may_try(&self, transition: TransitionId) -> Cond {
        let retry = self.retries.get(&transition);
        retry.map_or(Cond::TRUE, |retry| Cond::Is(retry.failed, vec![0]))
    }

    /// For when a timer fires.
    pub(super) fn note_wait(&mut self) -> Option<Op> {
        let flags = self.retries.values().filter_map(|retry| retry.waited);
        let ops: Ops = flags.map(|waited| Op::Set(waited, 1)).collect();
        (!ops.is_empty()).then(|| self.call(Job::NoteWait, StateId::ROOT, |_| ops))
    }

    /// For when a state is entered or resumed.
    pub(super) fn allow_retries(&self, state: StateId) -> Ops {
        let own = self.chart[state].transitions.iter();
        let retries = own.filter_map(|transition| self.retries.get(transition));
        let lift = |retry: &Retry| {
            let has_waited = Cond::Is(retry.waited?, vec![1]);
            Some(when(has_waited, vec![Op::Set(retry.failed, 0)]))
        };
        retries.filter_map(lift).flatten().collect()
    }
}

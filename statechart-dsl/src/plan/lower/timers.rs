//! Starts, stops, freezes and fires timers.

use super::candidates::Candidate;
use super::transition::domain;
use super::{Lowerer, split, then};
use crate::chart::{Effect, StateId, TransitionId, Trigger};
use crate::lean::Container;
use crate::plan::{Input, Op, Ops, ProcId, SlotId, Verdict};

impl Lowerer<'_> {
    pub(super) fn start_timers(&self, state: StateId) -> Ops {
        let mut ops = Vec::new();
        for (transition, timer) in self.layout.timers_of(self.chart, state) {
            ops.push(Op::StartTimer(timer.live, transition));
            ops.push(Op::Set(self.layout[timer.live].running, 1));
        }
        ops
    }

    pub(super) fn stop_timers(&self, state: StateId) -> Ops {
        let mut ops = Vec::new();
        for (_, timer) in self.layout.timers_of(self.chart, state) {
            ops.add_all(self.stop_slot(timer.live));
        }
        ops
    }

    pub(super) fn stop_slot(&self, slot: SlotId) -> Ops {
        vec![Op::ClearTimer(slot), Op::Set(self.layout[slot].running, 0)]
    }

    /// `direction` turns a timer's live and frozen slots into where it moves from and to.
    pub(super) fn move_timers(
        &self,
        state: StateId,
        direction: fn(SlotId, SlotId) -> (SlotId, SlotId),
    ) -> Ops {
        let mut ops = Vec::new();
        for (_, timer) in self.layout.timers_of(self.chart, state) {
            let Some(frozen) = timer.frozen else {
                continue;
            };
            let (from, to) = direction(timer.live, frozen);
            ops.push(Op::CopyTimer { to, from });
            ops.push(Op::Copy {
                to: self.layout[to].running,
                from: self.layout[from].running,
            });
            ops.add_all(self.stop_slot(from));
        }
        ops
    }

    pub(super) fn firings(&mut self) -> Vec<ProcId> {
        let mut sharers = vec![Vec::new(); self.layout.live_slots];
        for state in self.chart.state_ids() {
            for (transition, timer) in self.layout.timers_of(self.chart, state) {
                sharers[timer.live.index()].push(transition);
            }
        }
        let mut procs = Vec::new();
        for timers in &sharers {
            let at = procs.len();
            let fired = self.fire_in(StateId::ROOT, timers);
            // A slot can outlive its state only after a panic.
            let body = or_ignore(fired, self.stop_slot(SlotId::new(at)));
            procs.push(self.add_proc(format!("fire_timer_{at}"), Input::Nothing, body));
        }
        procs
    }

    fn fire_in(&mut self, state: StateId, timers: &[TransitionId]) -> Ops {
        let chart = self.chart;
        let parts = split(chart, state, timers);
        if let [timer] = *parts.own {
            return self.fire(timer);
        }
        let mut bodies = Vec::new();
        for &(child, timers) in &parts.children {
            bodies.push((child, self.fire_in(child, timers)));
        }
        self.in_children(state, bodies)
    }

    /// An `every` asks for its next period after the transition's actions, which may change it,
    /// unless the transition is about to freeze the timer.
    fn fire(&mut self, timer: TransitionId) -> Ops {
        let chart = self.chart;
        let (source, slot) = (chart[timer].source, self.layout.timers[&timer].live);
        let repeats = matches!(chart[timer].trigger, Trigger::Every(_));
        let renew = if repeats {
            vec![Op::StartTimer(slot, timer)]
        } else {
            self.stop_slot(slot)
        };
        let is_left = domain(chart, timer)
            .is_some_and(|domain| domain != source && chart.holds(domain, source));
        let is_frozen = is_left && matches!(chart[timer].effect, Effect::Push { .. });

        let taken = self.arms(
            &[Candidate::taking(chart, timer)],
            None,
            source,
            &|lowerer, _| {
                let mut ops = if is_frozen || !(repeats || is_left) {
                    renew.clone()
                } else {
                    Vec::new()
                };
                let between = if repeats && !is_left {
                    renew.clone()
                } else {
                    Vec::new()
                };
                ops.add_all(lowerer.take_with(timer, source, between));
                ops
            },
        );
        or_ignore(Self::matching(taken, true), renew)
    }
}

/// Where `fired` falls through, runs `otherwise` and ignores the timer.
fn or_ignore(fired: Ops, mut otherwise: Ops) -> Ops {
    otherwise.push(Op::Return(Verdict::Ignored));
    then(fired, otherwise)
}

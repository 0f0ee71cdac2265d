//! Starts, stops, freezes and fires timers.

use super::candidates::Candidate;
use super::transition::domain;
use super::{Lowerer, either, split, then, when};
use crate::{Cond, Held, Input, Op, Ops, ProcId, RegisterId, Role, SlotId, Verdict};
use rustc_hash::FxHashMap;
use statechart_chart::{Action, ActionKind, Chart, Effect, StateId, Time, TransitionId, Trigger};

/// What an action does to a named timer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Change {
    Restart,
    Stop,
}

/// Whether the transition exits or suspends the state, which is active.
pub fn leaves(chart: &Chart, transition: TransitionId, state: StateId) -> bool {
    domain(chart, transition).is_some_and(|domain| domain != state && chart.holds(domain, state))
}

/// Whether two timers start together with one constant of Rust's, and so first fall due together.
pub fn are_twins(chart: &Chart, a: TransitionId, b: TransitionId) -> bool {
    let constant = |timer: TransitionId| match chart[timer].trigger.time()? {
        time @ Time::Value(value) if time.is_constant() => Some(&value.text),
        _ => None,
    };
    let is_handled = |timer: TransitionId| {
        let names_it = |action: &Action| matches!(action.kind, ActionKind::Restart(named) | ActionKind::Stop(named) if named == timer);
        chart[timer].timer_name.is_some() && chart.actions().any(names_it)
    };
    a != b
        && chart[a].source == chart[b].source
        && constant(a).is_some_and(|own| constant(b) == Some(own))
        && !is_handled(a)
        && !is_handled(b)
}

impl Lowerer<'_> {
    /// A state's `enter` actions, and then its timers, but for those that the actions stopped.
    pub(super) fn enter_and_start_timers(&mut self, state: StateId) -> Ops {
        let chart = self.chart;
        let runs_actions = !self.skips_actions;
        let stops =
            |timer: &TransitionId| {
                runs_actions
                    && chart[state].enter.iter().flatten().any(
                        |action| matches!(action.kind, ActionKind::Stop(other) if other == *timer),
                    )
            };
        let flags: FxHashMap<TransitionId, RegisterId> = (chart.timers(state).filter(stops))
            .map(|timer| (timer, self.layout.add_flag(Role::Stopped(timer))))
            .collect();
        let change = |timer: TransitionId, change: Change| {
            if chart[timer].source != state {
                return self.change_live(timer, change);
            }
            Vec::from_iter(
                flags
                    .get(&timer)
                    .map(|&flag| Op::Set(flag, (change == Change::Stop).into())),
            )
        };
        let declared = chart.timers(state).filter_map(|timer| flags.get(&timer));
        let mut ops: Ops = declared.map(|&flag| Op::Declare(flag)).collect();
        ops.extend(self.allow_retries(state));
        ops.extend(
            chart[state]
                .enter
                .iter()
                .flat_map(|list| self.actions_with(list, &change)),
        );
        for timer in chart.timers(state) {
            let starts = flags
                .get(&timer)
                .map_or(Cond::TRUE, |&flag| Cond::Is(flag, vec![0]));
            ops.extend(when(starts, self.change_live(timer, Change::Restart)));
        }
        ops
    }

    /// For a timer whose state is active.
    pub(super) fn change_live(&self, timer: TransitionId, change: Change) -> Ops {
        self.change_slot(timer, change, self.layout.timers[&timer].live)
    }

    fn change_slot(&self, timer: TransitionId, change: Change, slot: SlotId) -> Ops {
        match change {
            Change::Restart => {
                let is_live = slot.index() < self.layout.live_slots;
                let started = [
                    Op::StartTimer(slot, timer),
                    Op::Set(self.layout[slot].running, 1),
                ];
                started
                    .into_iter()
                    .chain(self.hold(Held::Started(slot)).filter(|_| is_live))
                    .collect()
            }
            Change::Stop => self.stop_slot(slot).to_vec(),
        }
    }

    /// For a transition's actions, which run once its microstep has exited and suspended states.
    /// `taken` are the transitions of that microstep, each with the condition that it is one.
    pub(super) fn change_in_passing(
        &self,
        timer: TransitionId,
        change: Change,
        taken: &[(Cond, TransitionId)],
    ) -> Ops {
        let (chart, slots) = (self.chart, self.layout.timers[&timer]);
        let is_left_by = |is_push: bool| {
            let leavers = taken.iter().filter(|(_, other)| {
                leaves(chart, *other, chart[timer].source)
                    && matches!(chart[*other].effect, Effect::Push { .. }) == is_push
            });
            Cond::any(leavers.map(|(is_taken, _)| is_taken.clone()))
        };
        let frozen = slots
            .frozen
            .map(|slot| self.change_slot(timer, change, slot));
        let live = when(
            is_left_by(false).negated(),
            self.change_slot(timer, change, slots.live),
        );
        either(is_left_by(true), frozen.unwrap_or_default(), live)
    }

    pub(super) fn hold(&self, held: Held) -> Option<Op> {
        self.chart.is_wall.then_some(Op::Hold(held))
    }

    /// For a state whose timers have just been thawed.
    pub(super) fn hold_resumed(&self, state: StateId) -> Ops {
        let chart = self.chart;
        let timers = self
            .layout
            .timers_of(chart, state)
            .map(|(_, timer)| Held::Resumed(timer.live));
        let stopwatches = chart[state]
            .vars
            .iter()
            .filter(|&&var| chart[var].range().is_none())
            .map(|&var| Held::Stopwatch(var));
        let children = chart
            .children_of(state)
            .next()
            .map(|_| Held::Children(state));
        timers
            .chain(stopwatches)
            .chain(children)
            .filter_map(|held| self.hold(held))
            .collect()
    }

    pub(super) fn stop_timers(&self, state: StateId) -> Ops {
        let timers = self.layout.timers_of(self.chart, state);
        timers
            .flat_map(|(_, timer)| self.stop_slot(timer.live))
            .collect()
    }

    pub(super) fn stop_slot(&self, slot: SlotId) -> [Op; 2] {
        [Op::ClearTimer(slot), Op::Set(self.layout[slot].running, 0)]
    }

    /// `direction` turns a timer's live and frozen slots into where it moves from and to.
    pub(super) fn move_timers(
        &self,
        state: StateId,
        direction: fn(SlotId, SlotId) -> (SlotId, SlotId),
    ) -> Ops {
        let mut ops = Vec::new();
        for (_, timer) in self.layout.timers_of(self.chart, state) {
            let Some((from, to)) = timer.frozen.map(|frozen| direction(timer.live, frozen)) else {
                continue;
            };
            ops.push(Op::CopyTimer { to, from });
            ops.push(Op::Copy {
                to: self.layout[to].running,
                from: self.layout[from].running,
            });
            ops.extend(self.stop_slot(from));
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
        let procs = sharers.iter().enumerate().map(|(at, timers)| {
            let mut fired = Ops::from_iter(self.note_wait());
            fired.extend(self.fire_in(StateId::ROOT, timers));
            // A slot can outlive its state only after a panic.
            let body = then(fired, || {
                [
                    &self.stop_slot(SlotId::new(at))[..],
                    &[Op::Return(Verdict::Ignored)],
                ]
                .concat()
            });
            self.add_proc(format!("fire_timer_{at}"), Input::Nothing, body)
        });
        procs.collect()
    }

    fn fire_in(&mut self, state: StateId, timers: &[TransitionId]) -> Ops {
        let chart = self.chart;
        let parts = split(chart, state, timers, |&timer| chart[timer].source);
        if let [timer] = *parts.own {
            return self.fire(timer);
        }
        let bodies = parts
            .children
            .into_iter()
            .map(|(child, timers)| (child, self.fire_in(child, timers)))
            .collect();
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
            self.stop_slot(slot).to_vec()
        };
        let is_left = leaves(chart, timer, source);
        let is_frozen = is_left && matches!(chart[timer].effect, Effect::Push { .. });

        let taken = self.arms(
            &[Candidate::taking(chart, timer)],
            None,
            source,
            &mut |lowerer, _| {
                let may_stay = !is_left || !chart[timer].attempt().is_empty();
                let renews_first = is_frozen || !repeats && may_stay;
                let mut ops = if renews_first {
                    renew.clone()
                } else {
                    Vec::new()
                };
                // Unless an action has stopped it meanwhile.
                let runs = chart[timer].timer_name.as_ref().map_or(Cond::TRUE, |_| {
                    Cond::Is(lowerer.layout[slot].running, vec![1])
                });
                let repeat = when(
                    Cond::all([Cond::Always(repeats && !renews_first), runs]),
                    renew.clone(),
                );
                let between = if is_left { Vec::new() } else { repeat.clone() };
                ops.extend(lowerer.take_with(timer, source, between, repeat));
                ops
            },
        );
        then(Self::matching(taken, true), || {
            [renew, vec![Op::Return(Verdict::Ignored)]].concat()
        })
    }
}

//! A running machine: its calls, and what can be asked of it.

use super::execute::Run;
use super::{Host, Message};
use statechart_chart::{
    Bounds, Chart, Guard, HookId, Kind, StateId, Sum, Time, TransitionId, VarId, VarKind,
};
use statechart_plan::{Cond, Plan, ProcId, RegisterId, SlotId, Verdict, longest_time};
use std::collections::BTreeSet;

/// All that a machine remembers between calls. Times are in ticks under a clock, else nanoseconds.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Machine {
    /// One for each of the plan's registers.
    pub(super) values: Vec<u32>,
    pub(super) timers: Vec<Countdown>,
    pub(super) deferred: Vec<Message>,
    /// One for each of the chart's vars and stopwatches.
    pub(super) numbers: Vec<i128>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Countdown {
    pub timer: Option<TransitionId>,
    /// Between which it will be due. A time that is not known has them apart, and is due at the later one.
    pub left: Bounds,
}

impl Countdown {
    pub fn new(timer: TransitionId, bounds: Bounds, length: Option<u128>) -> Self {
        let exact = |length| Bounds {
            least: length,
            most: Some(length),
        };
        Self {
            timer: Some(timer),
            left: length.map_or(bounds, |length| exact(bounds.clamp(length))),
        }
    }

    /// For an `every` that has just been loaded again, and must let this much time go by.
    fn skip_periods(&mut self, time: u128) {
        let known = self
            .known()
            .map(|period| period - time.checked_rem(period).unwrap_or(0));
        self.left = Bounds {
            least: known.unwrap_or(self.left.least.saturating_sub(time)),
            most: known.or(self.left.most),
        };
    }

    fn known(self) -> Option<u128> {
        self.left.most.filter(|&most| most == self.left.least)
    }
}

/// Under the wall clock, what counts from the end of the present call.
#[derive(Default)]
pub(super) struct Holds {
    pub slots: BTreeSet<SlotId>,
    pub stopwatches: BTreeSet<VarId>,
}

/// A timer that has started, and has neither fired nor been stopped. It may be frozen.
#[derive(Clone, Copy)]
pub struct RunningTimer {
    pub slot: SlotId,
    pub timer: TransitionId,
    /// `None` while its time is not known.
    pub left: Option<u128>,
    /// What it can have left.
    pub bounds: Bounds,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Handled,
    Ignored,
    Deferred,
    Livelock,
    Overflow,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Failure {
    /// This action failed, and no state took the error.
    Action(String),
    /// This event could not be deferred.
    Full(Message),
}

pub type Reply = Result<Outcome, Failure>;

impl Machine {
    fn unstarted(chart: &Chart, plan: &Plan) -> Self {
        Self {
            values: vec![0; plan.layout.registers.len()],
            timers: vec![Countdown::default(); plan.layout.slots.len()],
            deferred: Vec::new(),
            numbers: chart
                .vars
                .iter()
                .map(|var| var.range().map_or(0, |range| (*range.start()).into()))
                .collect(),
        }
    }

    /// A machine with these registers and nothing else, which is good only for asking where it is.
    pub fn with_registers(values: Vec<u32>) -> Self {
        Self {
            values,
            timers: Vec::new(),
            deferred: Vec::new(),
            numbers: Vec::new(),
        }
    }

    pub fn register(&self, register: RegisterId) -> u32 {
        self.values[register.index()]
    }

    /// Oldest first.
    pub fn deferred(&self) -> &[Message] {
        &self.deferred
    }

    /// What a var or a stopwatch holds, even while its state is not active.
    pub fn number(&self, var: VarId) -> i128 {
        self.numbers[var.index()]
    }

    /// Stops a stopwatch at `most`, for a search that need not tell longer times apart.
    pub fn cap(&mut self, stopwatch: VarId, most: i128) {
        let counted = &mut self.numbers[stopwatch.index()];
        *counted = most.min(*counted);
    }

    pub fn timers(&self) -> impl Iterator<Item = RunningTimer> {
        self.timers
            .iter()
            .enumerate()
            .filter_map(|(at, countdown)| {
                Some(RunningTimer {
                    slot: SlotId::new(at),
                    timer: countdown.timer?,
                    left: countdown.known(),
                    bounds: countdown.left,
                })
            })
    }

    pub fn start(chart: &Chart, plan: &Plan, host: &mut dyn Host) -> (Self, Reply) {
        Self::start_by(chart, plan, host, plan.entries.start, &[])
    }

    /// `entry` is the plan's start, or one that steers towards the states that are `asked` for.
    pub(super) fn start_by(
        chart: &Chart,
        plan: &Plan,
        host: &mut dyn Host,
        entry: ProcId,
        asked: &[StateId],
    ) -> (Self, Reply) {
        let mut machine = Self::unstarted(chart, plan);
        let mut run = Run::new(&mut machine, chart, plan, host);
        run.asked = asked;
        run.make(StateId::ROOT);
        run.call(entry, None);
        run.settle();
        let reply = run.reply(None);
        (machine, reply)
    }

    pub fn send(
        &mut self,
        chart: &Chart,
        plan: &Plan,
        host: &mut dyn Host,
        message: &Message,
    ) -> Reply {
        let mut run = Run::new(self, chart, plan, host);
        let outcome = match run.offer(plan.entries.event, message) {
            Verdict::Handled => Outcome::Handled,
            Verdict::Ignored => Outcome::Ignored,
            Verdict::Deferred => Outcome::Deferred,
        };
        run.settle();
        run.reply(Some(outcome))
    }

    pub fn poll(&mut self, chart: &Chart, plan: &Plan, host: &mut dyn Host) -> Reply {
        let mut run = Run::new(self, chart, plan, host);
        run.settle();
        run.reply(None)
    }

    pub fn hook(&mut self, chart: &Chart, plan: &Plan, host: &mut dyn Host, hook: HookId) -> Reply {
        let has_ended = self.has_ended(chart, plan);
        let mut run = Run::new(self, chart, plan, host);
        if !has_ended {
            run.call(plan.entries.hooks[hook.index()], None);
        }
        if !chart[hook].is_view {
            run.settle();
        }
        run.reply(None)
    }

    pub fn advance(
        &mut self,
        chart: &Chart,
        plan: &Plan,
        host: &mut dyn Host,
        mut time: u128,
    ) -> Reply {
        let mut run = Run::new(self, chart, plan, host);
        run.settle();
        while run.halt.is_none() {
            let Some((left, slot)) = run
                .machine
                .next_counting(plan, &run.held)
                .filter(|&(left, _)| left <= time)
            else {
                run.machine.elapse(chart, plan, time, &run.held);
                break;
            };
            if left > 0 {
                run.machine.elapse(chart, plan, left, &run.held);
                time -= left;
                run.begin_instant();
            }
            if !run.host.may_fire() {
                break;
            }
            run.fire(slot);
            if chart.is_wall && run.halt.is_none() && run.held.slots.insert(slot) {
                run.machine.timers[slot.index()].skip_periods(time);
            }
        }
        run.reply(None)
    }

    /// Fires a running timer now, however long it has left.
    pub fn fire(&mut self, chart: &Chart, plan: &Plan, host: &mut dyn Host, slot: SlotId) -> Reply {
        let mut run = Run::new(self, chart, plan, host);
        run.fire(slot);
        run.reply(None)
    }

    pub fn can(&self, chart: &Chart, plan: &Plan, host: &mut dyn Host, message: &Message) -> bool {
        let mut scratch = self.clone();
        let mut run = Run::new(&mut scratch, chart, plan, host);
        plan.can.iter().any(|arm| run.applies(arm, Some(message)))
    }

    /// Gives a time to the timers, running or frozen, that started before it was known.
    pub(super) fn learn_times(
        &mut self,
        chart: &Chart,
        mut time_of: impl FnMut(&Time) -> Option<u128>,
    ) {
        for countdown in self
            .timers
            .iter_mut()
            .filter(|countdown| countdown.known().is_none())
        {
            if let Some(timer) = countdown.timer {
                let length = chart[timer]
                    .trigger
                    .time()
                    .and_then(|time| time_of(time.unbounded()));
                *countdown = Countdown::new(timer, countdown.left, length);
            }
        }
    }

    /// The time left on the nearest running timer, and its slot.
    pub fn next_timer(&self, plan: &Plan) -> Option<(u128, SlotId)> {
        self.next_counting(plan, &Holds::default())
    }

    fn next_counting(&self, plan: &Plan, held: &Holds) -> Option<(u128, SlotId)> {
        let live = self.timers[..plan.layout.live_slots]
            .iter()
            .zip(plan.layout.slot_ids())
            .filter(|(_, slot)| !held.slots.contains(slot));
        live.filter_map(|(countdown, slot)| Some((countdown.left.most?, slot)))
            .min()
    }

    /// The time left on the nearest of a state's own timers, running or frozen.
    pub fn time_left(&self, chart: &Chart, state: StateId) -> Option<u128> {
        let own = self.timers.iter().filter(|countdown| {
            countdown
                .timer
                .is_some_and(|timer| chart[timer].source == state)
        });
        own.filter_map(|countdown| countdown.left.most).min()
    }

    /// The value of a var or a stopwatch, while its state has it. A `bool` is 0 or 1.
    pub fn var(&self, chart: &Chart, plan: &Plan, var: VarId) -> Option<i128> {
        self.satisfies(&plan.layout.exists(chart, chart[var].state))
            .then(|| self.numbers[var.index()])
    }

    pub(super) fn sum(&self, sum: &Sum) -> i64 {
        sum.value(|var| self.numbers[var.index()] as i64)
    }

    fn elapse(&mut self, chart: &Chart, plan: &Plan, time: u128, held: &Holds) {
        for stopwatch in chart.var_ids().filter(|&var| {
            chart[var].kind == VarKind::Stopwatch && !held.stopwatches.contains(&var)
        }) {
            if self.satisfies(&plan.layout.counts(chart, stopwatch)) {
                let counted = &mut self.numbers[stopwatch.index()];
                *counted = time
                    .saturating_add(*counted as u128)
                    .min(longest_time(chart)) as i128;
            }
        }
        let live = plan.layout.slot_ids().take(plan.layout.live_slots);
        for slot in live.filter(|slot| !held.slots.contains(slot)) {
            let left = &mut self.timers[slot.index()].left;
            (left.least, left.most) = (
                left.least.saturating_sub(time),
                left.most.map(|most| most - time),
            );
        }
    }

    /// Evaluates a condition that asks nothing of the user.
    pub fn satisfies(&self, cond: &Cond) -> bool {
        match cond {
            Cond::Always(value) => *value,
            Cond::Is(var, values) => values.binary_search(&self.values[var.index()]).is_ok(),
            Cond::Not(inner) => !self.satisfies(inner),
            Cond::All(parts) => parts.iter().all(|part| self.satisfies(part)),
            Cond::Any(parts) => parts.iter().any(|part| self.satisfies(part)),
            Cond::Compare(comparison) => comparison
                .relation
                .holds(self.sum(&comparison.left).cmp(&self.sum(&comparison.right))),
            Cond::Elapsed(stopwatch, relation, time) => {
                relation.holds((self.numbers[stopwatch.index()] as u128).cmp(time))
            }
            Cond::Released | Cond::Call(_) | Cond::Block(_) | Cond::Let(_) => false,
        }
    }

    /// Evaluates an assertion's condition. A comparison is false while one of its vars does not exist.
    pub fn meets(&self, chart: &Chart, plan: &Plan, condition: &Guard) -> bool {
        let exists = |var: VarId| self.var(chart, plan, var).is_some();
        match condition {
            Guard::In(state) => self.is_in(chart, plan, *state),
            Guard::Not(inner) => !self.meets(chart, plan, inner),
            Guard::All(parts) => parts.iter().all(|part| self.meets(chart, plan, part)),
            Guard::Any(parts) => parts.iter().any(|part| self.meets(chart, plan, part)),
            Guard::Compare(comparison) => {
                let mut terms = comparison.left.terms.iter().chain(&comparison.right.terms);
                terms.all(|&(_, var)| exists(var))
                    && self.satisfies(&Cond::Compare(comparison.clone().into()))
            }
            &Guard::Elapsed(stopwatch, relation, time) => {
                exists(stopwatch) && self.satisfies(&Cond::Elapsed(stopwatch, relation, time))
            }
            Guard::Call(_) | Guard::Block(_) | Guard::Let(_) => false,
        }
    }

    pub fn has_ended(&self, chart: &Chart, plan: &Plan) -> bool {
        self.satisfies(&plan.layout.ended(chart))
    }

    pub fn is_in(&self, chart: &Chart, plan: &Plan, state: StateId) -> bool {
        self.satisfies(&plan.layout.shown(chart, state))
    }

    pub fn is_suspended(&self, chart: &Chart, plan: &Plan, state: StateId) -> bool {
        self.satisfies(&plan.layout.suspended(chart, state))
    }

    /// The active leaves, in document order.
    pub fn active(&self, chart: &Chart, plan: &Plan) -> Vec<StateId> {
        let mut leaves = Vec::new();
        let mut pending = vec![StateId::ROOT];
        while let Some(state) = pending.pop() {
            let before = pending.len();
            let children = &chart[state].children;
            // Children that exclude each other lie in order in one variable, and may be thousands.
            let likely = children.partition_point(|&child| {
                let place = plan.layout.place(child);
                place.values.end <= self.values[place.region.index()]
            });
            match children.get(likely) {
                Some(&child)
                    if chart[state].kind == Kind::Plain && self.is_in(chart, plan, child) =>
                {
                    pending.push(child)
                }
                _ => pending.extend(
                    children
                        .iter()
                        .rev()
                        .filter(|&&child| self.is_in(chart, plan, child)),
                ),
            }
            if pending.len() == before && state != StateId::ROOT {
                leaves.push(state);
            }
        }
        leaves
    }
}

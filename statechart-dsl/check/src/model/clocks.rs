//! Time in a model that follows it: a clock for each timer slot, and the moves of an `advance`.
//!
//! A clock counts down the time that it has left, so starting one again or moving it to a frozen
//! slot needs to know nothing of the timer. The variables say only which clocks are in use; the
//! amounts are the search's business.

use super::lateness::{REPEATED, RESUMED};
use super::translate::Translator;
use super::variables::always_leaves;
use super::{Cause, Code, Instr, Mark, Move, Test, Timing, Var, either, ranges, when};
use statechart_chart::{Bounds, Chart, Guard, Time, TransitionId, Trigger, VarId};
use statechart_plan::{Plan, SlotId, are_twins};
use std::collections::BTreeSet;

/// Of those due together, the lowest fires first: the [`ALARM`], then the stopwatches, then the
/// plan's slots in order. Last come the stopwatches again, for when they are frozen.
pub type Clock = usize;

/// Rings when the condition that is watched has held for too long.
pub const ALARM: Clock = 0;

/// The values of a clock's variable.
pub(super) const IDLE: u32 = 0;
pub(super) const COUNTING: u32 = 1;
/// Its time comes from Rust, so it may be due at any moment.
pub(super) const OPEN: u32 = 2;
const RUNG: u32 = 3;
/// It counts down the least that its time can be, and is then open.
pub(super) const EARLY: u32 = 4;
/// It counts down to the first firing of an [inert](super::Cone::inert) timer.
const ONCE: u32 = 5;
pub(super) const CLOCK_VALUES: usize = RESUMED as usize + 1;

/// As the most that a clock starts with: no limit. Only a sketch has it.
pub const ENDLESS: u128 = 1 << 120;

#[derive(Clone, Copy, PartialEq)]
pub enum ClockOp {
    /// With any time from the first to the second.
    Start(Clock, u128, u128),
    Copy {
        to: Clock,
        from: Clock,
    },
}

/// The condition of `assert never C for more than T`, and its time.
#[derive(Clone, Copy)]
pub struct Watch<'a>(pub &'a Guard, pub u128);

/// Empty unless time is followed.
#[derive(Default)]
pub struct Clocks {
    /// `None` for one that no followed timer uses.
    pub(super) vars: Vec<Option<Var>>,
    /// Clocks from this one on are frozen.
    pub live: Clock,
    pub(super) stopwatches: Vec<VarId>,
}

/// In ticks under a clock, else in nanoseconds. `None` unless it is a timer with a literal time.
pub fn length(chart: &Chart, timer: TransitionId) -> Option<u128> {
    chart[timer].trigger.time()?.literal()
}

/// What the chart shows of a timer's time.
pub fn bounds(chart: &Chart, timer: TransitionId) -> Bounds {
    chart[timer]
        .trigger
        .time()
        .map_or_else(Bounds::default, Time::bounds)
}

/// The timers that first fall due together with this one, and fire before it.
pub(super) fn earlier_twins(
    chart: &Chart,
    timer: TransitionId,
) -> impl Iterator<Item = TransitionId> {
    let is_computed = chart[timer]
        .trigger
        .time()
        .is_some_and(|time| time.literal().is_none());
    let siblings = is_computed
        .then(|| chart.timers(chart[timer].source))
        .into_iter()
        .flatten();
    siblings
        .take_while(move |&other| other != timer)
        .filter(move |&other| are_twins(chart, other, timer))
}

impl Clocks {
    pub(super) fn new(plan: &Plan, stopwatches: Vec<VarId>) -> Self {
        Self {
            vars: vec![None; 1 + 2 * stopwatches.len() + plan.layout.slots.len()],
            live: 1 + stopwatches.len() + plan.layout.live_slots,
            stopwatches,
        }
    }

    pub(super) fn of_slot(&self, slot: SlotId) -> Clock {
        1 + self.stopwatches.len() + slot.index()
    }

    /// The live one and the frozen one.
    pub(super) fn of_stopwatch(&self, stopwatch: VarId) -> Option<[Clock; 2]> {
        let at = self.stopwatches.iter().position(|&own| own == stopwatch)?;
        Some([1 + at, self.vars.len() - 1 - at])
    }

    pub(super) fn var(&self, clock: Clock) -> Option<Var> {
        *self.vars.get(clock)?
    }

    pub fn counting(&self, values: &[u32]) -> Vec<Clock> {
        let is_counting = |&clock: &Clock| {
            self.vars[clock].is_some_and(|var| {
                matches!(values[var], COUNTING | EARLY | ONCE | REPEATED | RESUMED)
            })
        };
        (0..self.vars.len()).filter(is_counting).collect()
    }

    pub fn has_rung(&self) -> Test {
        self.var(ALARM)
            .map_or(Test::Always(false), |var| Test::is(var, RUNG))
    }

    /// For a live clock.
    pub fn stopwatch(&self, clock: Clock) -> Option<VarId> {
        self.stopwatches.get(clock.checked_sub(1)?).copied()
    }

    /// For a live clock.
    pub fn slot(&self, clock: Clock) -> Option<SlotId> {
        clock
            .checked_sub(1 + self.stopwatches.len())
            .map(SlotId::new)
    }
}

impl Translator<'_> {
    pub(super) fn start_timer(&self, slot: SlotId, timer: TransitionId) -> Code {
        let clock = self.clocks.of_slot(slot);
        let Some(var) = self.clocks.var(clock) else {
            return Vec::new();
        };
        let start = |value, least, most| {
            vec![
                Instr::Set(var, value),
                Instr::Clock(ClockOp::Start(clock, least, most)),
            ]
        };
        let is_inert = (self.options.cone.iter()).any(|cone| cone.inert.contains(&timer));
        match self.blurred(Timing::Timer(timer), bounds(self.chart, timer)) {
            _ if !self.follows(timer) => vec![Instr::Set(var, IDLE)],
            Bounds {
                least,
                most: Some(most),
            } => start(if is_inert { ONCE } else { COUNTING }, least, most),
            Bounds {
                least: 0,
                most: None,
            } => vec![Instr::Set(var, OPEN)],
            Bounds { least, .. } if self.sketch().is_some() => start(COUNTING, least, ENDLESS),
            Bounds { least, most: None } => start(EARLY, least, least),
        }
    }

    pub(super) fn clear_timer(&self, slot: SlotId) -> Option<Instr> {
        Some(Instr::Set(
            self.clocks.var(self.clocks.of_slot(slot))?,
            IDLE,
        ))
    }

    pub(super) fn copy_timer(&self, to: SlotId, from: SlotId) -> Code {
        let clock = |slot| self.clocks.of_slot(slot);
        let (op, var) = (
            ClockOp::Copy {
                to: clock(to),
                from: clock(from),
            },
            |slot| self.clocks.var(clock(slot)),
        );
        match var(to).zip(var(from)) {
            Some((to, from)) => [
                vec![Instr::Copy { to, from }, Instr::Clock(op)],
                self.after_copy(to),
            ]
            .concat(),
            None => Vec::from_iter(self.clear_timer(to)),
        }
    }

    /// Holds where the slot's timer cannot fire before a twin has.
    pub(super) fn waits_for_twin(&self, slot: SlotId) -> Test {
        let (chart, layout) = (self.chart, &self.plan.layout);
        let is_computed = layout[slot].longest.is_none();
        let own = layout
            .timers
            .iter()
            .take_while(|_| is_computed)
            .filter(|(_, timer)| timer.live == slot);
        let waits = own
            .flat_map(|(&id, _)| earlier_twins(chart, id))
            .filter_map(|twin| {
                let is_active = self
                    .variables
                    .test(&layout.active(chart, chart[twin].source));
                let running =
                    self.variables.of_plan[layout[layout.timers[&twin].live].running.index()];
                match chart[twin].trigger {
                    _ if always_leaves(chart, twin) => Some(is_active),
                    Trigger::After(_) => Some(Test::All(vec![is_active, Test::is(running?, 1)])),
                    _ => None,
                }
            });
        Test::Any(waits.collect())
    }

    /// A call that finds the watched condition false ends its stretch.
    pub(super) fn note_break(&self) -> Option<Instr> {
        let (Watch(condition, _), alarm) = self.options.watch.zip(self.clocks.var(ALARM))?;
        let is_false = self
            .variables
            .allows(self.chart, self.plan, condition, false);
        Some(when(is_false, vec![Instr::Set(alarm, IDLE)]))
    }

    /// These can loop without ever taking a transition.
    fn zero_timers(&self, slot: SlotId) -> Code {
        let (chart, layout) = (self.chart, &self.plan.layout);
        let zeros = layout
            .timers
            .iter()
            .filter(|(id, timer)| timer.live == slot && length(chart, **id) == Some(0));
        let marks = zeros.map(|(&id, _)| {
            let is_active = self.variables.test(&layout.active(chart, chart[id].source));
            when(is_active, vec![Instr::Mark(Mark::Fires(id))])
        });
        marks.collect()
    }

    /// An `advance` waits, fires what is then due, and returns. A longer one is several of these.
    pub(super) fn advancing(
        &self,
        is_settled: &Test,
        at_rest: &Test,
        has_ended: &Test,
    ) -> Vec<Move> {
        let advancing = self.variables.advancing;
        let between_timers = Test::All(vec![is_settled.clone(), Test::is(advancing, 1)]);
        let live = (0..self.clocks.live).filter_map(|clock| Some((clock, self.clocks.var(clock)?)));
        let can_fire = |var| Test::Var(var, ranges([COUNTING, OPEN]));
        let mut moves = Vec::new();
        let mut add = |cause, tests: [&Test; 2], code| {
            moves.push(Move {
                cause,
                enabled: Test::All(tests.map(Test::clone).into()),
                code,
            });
        };

        let mut wait = [self.arrive(), vec![Instr::Set(advancing, 1)]].concat();
        wait.extend(
            self.stopwatches()
                .filter_map(|stopwatch| self.wind(stopwatch)),
        );
        let pending = self
            .stopwatches()
            .map(|stopwatch| self.is_pending(stopwatch));
        let mut is_worth_waiting = Test::Any(
            live.clone()
                .map(|(_, var)| Test::Var(var, ranges([COUNTING, OPEN, EARLY, ONCE])))
                .chain(pending)
                .chain([self.holds_any()])
                .collect(),
        );
        if let Some((Watch(condition, most), alarm)) =
            self.options.watch.zip(self.clocks.var(ALARM))
        {
            let holds = self
                .variables
                .allows(self.chart, self.plan, condition, true);
            let set = vec![
                Instr::Set(alarm, COUNTING),
                Instr::Clock(ClockOp::Start(ALARM, most + 1, most + 1)),
            ];
            let set = vec![when(Test::is(alarm, IDLE), set)];
            wait.push(either(holds.clone(), set, vec![Instr::Set(alarm, IDLE)]));
            is_worth_waiting = Test::Always(true);
            // It is no break if a timer that is already due brings the condition back.
            let may_come_back = Test::All(vec![holds.negated(), Test::is(alarm, IDLE).negated()]);
            add(
                Cause::Linger,
                [at_rest, &may_come_back],
                [self.arrive(), vec![Instr::Set(advancing, 1)]].concat(),
            );
        }
        add(Cause::Wait, [at_rest, &is_worth_waiting], wait);
        let mut all_bounds = self
            .plan
            .layout
            .timers
            .keys()
            .map(|&timer| bounds(self.chart, timer));
        let has_early_times = all_bounds.any(|bounds| bounds.least > 0 && bounds.most.is_none());
        let inert = self.options.cone.iter().flat_map(|cone| &cone.inert);
        let inert_clocks: BTreeSet<Clock> = inert
            .map(|timer| self.clocks.of_slot(self.plan.layout.timers[timer].live))
            .collect();
        for (clock, var) in live {
            let code = match self.clocks.slot(clock) {
                Some(slot) => {
                    let repeat = Vec::from_iter(self.after_firing(slot, var));
                    self.microstep([self.zero_timers(slot), self.firing(slot), repeat].concat())
                }
                None if clock == ALARM => vec![Instr::Set(var, RUNG)],
                None => {
                    let next = self
                        .stopwatches()
                        .nth(clock - 1)
                        .map(|stopwatch| stopwatch.1.next_band());
                    next.into_iter().chain([Instr::Set(var, IDLE)]).collect()
                }
            };
            let has_turn = self
                .clocks
                .slot(clock)
                .map(|slot| self.waits_for_twin(slot).negated());
            let is_ready = Test::All([can_fire(var)].into_iter().chain(has_turn).collect());
            if inert_clocks.contains(&clock) {
                let once = code.iter().cloned().chain([Instr::Set(var, IDLE)]);
                add(
                    Cause::Due(clock),
                    [&between_timers, &Test::is(var, ONCE)],
                    once.collect(),
                );
            }
            add(Cause::Due(clock), [&between_timers, &is_ready], code);
            if has_early_times {
                add(
                    Cause::Opens(clock),
                    [&between_timers, &Test::is(var, EARLY)],
                    vec![Instr::Set(var, OPEN)],
                );
            }
        }
        if self
            .options
            .cone
            .as_ref()
            .is_some_and(|cone| cone.can_be_nudged)
        {
            let nudge = self.microstep(vec![Instr::Mark(Mark::Doubtful)]);
            add(
                Cause::Nudge,
                [&between_timers, &has_ended.clone().negated()],
                nudge,
            );
        }
        add(
            Cause::Return,
            [&between_timers, &Test::Always(true)],
            vec![Instr::Set(advancing, 0)],
        );
        moves.extend(self.late_moves(at_rest, &between_timers));
        moves
    }
}

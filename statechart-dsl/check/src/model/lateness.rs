//! A host that is late, under `clock wall`.
//!
//! Time runs as usual, but whatever starts to count during an `advance` is held until the host arrives,
//! which is at the next call. A late `advance` is a punctual one that goes on with those still held.

use super::clocks::{COUNTING, Clock, ClockOp, EARLY, IDLE, OPEN, bounds};
use super::translate::Translator;
use super::{Cause, Code, Instr, Mark, Move, Test, Var, branch, either, ranges, when};
use statechart_chart::{Bounds, TransitionId, Trigger};
use statechart_plan::{Held, SlotId};

/// More values of a clock's variable. This one has its whole time left, and does not count.
const HELD: u32 = 6;
/// It is held, and has none left.
const HELD_DUE: u32 = 7;
/// It is held, and how much it has left is no longer known.
const HELD_UNKNOWN: u32 = 8;
/// An `every` that has fired in this call. It counts on, to keep its phase.
pub(super) const REPEATED: u32 = 9;
/// It was resumed in this call. The clock has what is left, for as long as no more time passes.
pub(super) const RESUMED: u32 = 10;

fn change(var: Var, from: u32, to: u32) -> Instr {
    when(Test::is(var, from), vec![Instr::Set(var, to)])
}

impl Translator<'_> {
    fn is_on_wall(&self) -> bool {
        self.chart.is_wall && self.options.follows_time()
    }

    /// A deadline is judged on a host that is never late.
    fn can_be_late(&self) -> bool {
        self.is_on_wall() && self.options.watch.is_none()
    }

    fn followed_slots(&self) -> impl Iterator<Item = (SlotId, Clock, Var)> {
        let layout = &self.plan.layout;
        layout
            .slot_ids()
            .take(layout.live_slots)
            .filter_map(|slot| {
                let clock = self.clocks.of_slot(slot);
                Some((slot, clock, self.clocks.var(clock)?))
            })
    }

    fn stopwatch_vars(&self) -> impl Iterator<Item = Var> {
        self.stopwatches()
            .filter_map(|(stopwatch, _)| self.clocks.var(self.clocks.of_stopwatch(stopwatch)?[0]))
    }

    /// Runs the code of whichever timer is in the slot.
    fn by_timer(&self, slot: SlotId, code: impl Fn(TransitionId) -> Code) -> Instr {
        let (chart, layout) = (self.chart, &self.plan.layout);
        let sharers = layout.timers.iter().filter(|(_, timer)| timer.live == slot);
        let branches = sharers.map(|(&id, _)| {
            branch(
                self.variables.test(&layout.active(chart, chart[id].source)),
                code(id),
            )
        });
        Instr::First(branches.collect())
    }

    fn release(&self, (slot, clock, var): (SlotId, Clock, Var)) -> Code {
        let start = |most| {
            vec![
                Instr::Set(var, COUNTING),
                Instr::Clock(ClockOp::Start(clock, 0, most)),
            ]
        };
        let guess = |timer| {
            bounds(self.chart, timer)
                .most
                .map_or(vec![Instr::Set(var, OPEN)], start)
        };
        vec![Instr::First(vec![
            branch(
                Test::is(var, HELD),
                vec![self.by_timer(slot, |timer| self.start_timer(slot, timer))],
            ),
            branch(Test::is(var, HELD_DUE), start(0)),
            branch(
                Test::is(var, HELD_UNKNOWN),
                vec![Instr::Mark(Mark::Doubtful), self.by_timer(slot, guess)],
            ),
            branch(
                Test::Var(var, ranges([REPEATED, RESUMED])),
                vec![Instr::Set(var, COUNTING)],
            ),
        ])]
    }

    /// For the beginning of every call.
    pub(super) fn arrive(&self) -> Code {
        if !self.is_on_wall() {
            return Vec::new();
        }
        let timers = self.followed_slots().flat_map(|slot| self.release(slot));
        timers
            .chain(self.stopwatch_vars().map(|var| change(var, HELD, IDLE)))
            .collect()
    }

    pub(super) fn holds_any(&self) -> Test {
        let vars = self
            .followed_slots()
            .map(|(.., var)| var)
            .chain(self.stopwatch_vars());
        Test::Any(
            vars.filter(|_| self.is_on_wall())
                .map(|var| Test::Var(var, ranges(HELD..=RESUMED)))
                .collect(),
        )
    }

    pub(super) fn hold(&self, held: Held) -> Option<Instr> {
        let is_advancing = self
            .is_on_wall()
            .then(|| Test::is(self.variables.advancing, 1))?;
        let followed = |wanted| self.followed_slots().find(|(slot, ..)| *slot == wanted);
        match held {
            Held::Started(slot) => {
                let (.., var) = followed(slot)?;
                Some(when(
                    Test::All(vec![is_advancing, Test::is(var, IDLE).negated()]),
                    vec![Instr::Set(var, HELD)],
                ))
            }
            Held::Resumed(slot) => {
                let followed @ (.., var) = followed(slot)?;
                let is_other = Test::Var(var, ranges(OPEN..HELD));
                let holding = vec![
                    change(var, COUNTING, RESUMED),
                    when(is_other, vec![Instr::Set(var, HELD_UNKNOWN)]),
                ];
                Some(either(is_advancing, holding, self.release(followed)))
            }
            Held::Stopwatch(stopwatch) => {
                let [live, frozen] = self.clocks.of_stopwatch(stopwatch)?;
                let (live_var, frozen_var) = self.clocks.var(live).zip(self.clocks.var(frozen))?;
                let freeze = vec![
                    Instr::Set(frozen_var, COUNTING),
                    Instr::Clock(ClockOp::Copy {
                        to: frozen,
                        from: live,
                    }),
                ];
                Some(when(
                    is_advancing,
                    vec![
                        when(Test::is(live_var, COUNTING), freeze),
                        Instr::Set(live_var, HELD),
                    ],
                ))
            }
            Held::Children(_) => None,
        }
    }

    /// For a variable that a clock has just been copied to. What an `every` has left depends on how late the host will be.
    pub(super) fn after_copy(&self, var: Var) -> Code {
        let repeated = if self.can_be_late() {
            HELD_UNKNOWN
        } else {
            COUNTING
        };
        let code = [
            change(var, REPEATED, repeated),
            change(var, RESUMED, COUNTING),
        ];
        code.into_iter().filter(|_| self.is_on_wall()).collect()
    }

    /// For when the slot has fired. If it still counts, an `every` has loaded it again.
    pub(super) fn after_firing(&self, slot: SlotId, var: Var) -> Option<Instr> {
        let repeat = |timer| {
            let is_zero = bounds(self.chart, timer).most == Some(0);
            let early = if self.can_be_late() {
                HELD_UNKNOWN
            } else {
                HELD
            };
            vec![
                change(var, COUNTING, if is_zero { HELD } else { REPEATED }),
                change(var, OPEN, HELD),
                change(var, EARLY, early),
            ]
        };
        self.is_on_wall().then(|| self.by_timer(slot, repeat))
    }

    pub(super) fn late_moves(&self, at_rest: &Test, between_timers: &Test) -> Vec<Move> {
        let mut moves = Vec::new();
        let mut add = |cause, tests: [&Test; 2], code| {
            moves.push(Move {
                cause,
                enabled: Test::All(tests.map(Test::clone).into()),
                code,
            })
        };
        for (slot, clock, var) in self.followed_slots().filter(|_| self.is_on_wall()) {
            let skip = |timer: TransitionId| {
                let Bounds { least, most } = bounds(self.chart, timer);
                let is_guess =
                    most != Some(least) && matches!(self.chart[timer].trigger, Trigger::Every(_));
                let mut code = self.start_timer(slot, timer);
                code.extend(self.after_firing(slot, var));
                code.extend(is_guess.then_some(Instr::Mark(Mark::Doubtful)));
                code
            };
            add(
                Cause::Skips(clock),
                [between_timers, &Test::is(var, REPEATED)],
                vec![self.by_timer(slot, skip)],
            );
            add(
                Cause::Skips(clock),
                [between_timers, &Test::is(var, RESUMED)],
                vec![Instr::Set(var, HELD_DUE)],
            );
        }
        let (advancing, has_eventless) = (
            Instr::Set(self.variables.advancing, 1),
            self.plan.entries.eventless.is_some(),
        );
        // An `advance` begins with the eventless transitions, and a parent asks them again after each step of a child.
        let settling = [vec![advancing.clone()], self.microstep(Vec::new())].concat();
        if self.is_on_wall() && has_eventless {
            let arrival = self
                .note_break()
                .into_iter()
                .chain(self.arrive())
                .chain(self.forget_failures());
            add(
                Cause::Linger,
                [at_rest, &Test::Always(true)],
                arrival.chain(settling.clone()).collect(),
            );
        }
        if self.can_be_late() {
            let unheld = self.stopwatches().filter_map(|stopwatch| {
                let var = self.clocks.var(self.clocks.of_stopwatch(stopwatch.0)?[0])?;
                Some(when(
                    Test::is(var, HELD).negated(),
                    vec![self.wind(stopwatch)?],
                ))
            });
            let forgotten = self
                .followed_slots()
                .map(|(.., var)| change(var, RESUMED, HELD_UNKNOWN));
            add(
                Cause::Late,
                [at_rest, &self.holds_any()],
                [advancing]
                    .into_iter()
                    .chain(forgotten)
                    .chain(unheld)
                    .collect(),
            );
            if has_eventless && self.chart.is_parent() {
                add(Cause::Late, [at_rest, &self.holds_any()], settling);
            }
        }
        moves
    }
}

//! The queue of deferred events, in a model: counted by name, or followed in order.

use super::handled::Origin;
use super::translate::Translator;
use super::variables::{JUST_FIRED, LOOPED};
use super::{Cause, Code, InputKind, Instr, Mark, Move, Test, Var};
use super::{branch, either, ranges, set_from, when};
use statechart_chart::{EventId, Signal};
use statechart_plan::{ProcId, Verdict, WhenFull, when_full};

/// The values of a counted event's variable: how many are deferred, plus [`DUE`] if they are to be
/// offered again.
const ONE: u32 = 1;
pub(super) const MANY: u32 = 2;
const DUE: u32 = 2;
pub(super) const COUNTS: u32 = MANY + DUE + 1;

pub enum Deferred {
    /// None, one or many of each, of which any may be offered next. That allows every real run,
    /// and some others.
    Counted(Vec<(EventId, Var)>),
    /// Exact while the slots last.
    InOrder {
        events: Vec<EventId>,
        /// Zero if empty, else one more than an index into the events.
        slots: Vec<Var>,
        /// Zero if none is due, else one more than the slot to offer.
        next: Var,
        /// Copies of `next` and of that slot, for the length of the microstep.
        place: Var,
        offered: Var,
    },
}

impl Default for Deferred {
    fn default() -> Self {
        Self::Counted(Vec::new())
    }
}

fn is_due(var: Var) -> Test {
    Test::Var(var, ranges([ONE + DUE, MANY + DUE]))
}

fn no_longer_due(var: Var) -> Instr {
    set_from(var, var, COUNTS, &|deferred| {
        if deferred > MANY {
            deferred - DUE
        } else {
            deferred
        }
    })
}

impl Deferred {
    pub fn is_inexact(&self) -> bool {
        matches!(self, Self::Counted(events) if !events.is_empty())
    }

    pub(super) fn any_is_due(&self) -> Test {
        match self {
            Self::Counted(events) => {
                Test::Any(events.iter().map(|event| is_due(event.1)).collect())
            }
            Self::InOrder { next, .. } => Test::is(*next, 0).negated(),
        }
    }

    /// Gives every deferred event another chance.
    pub(super) fn release(&self) -> Code {
        let due = |deferred| if deferred >= ONE { deferred + DUE } else { 0 };
        match self {
            Self::Counted(events) => events
                .iter()
                .map(|event| set_from(event.1, event.1, MANY + 1, &due))
                .collect(),
            Self::InOrder { next, .. } => vec![Instr::Set(*next, 1)],
        }
    }

    pub(super) fn stop_releasing(&self) -> Code {
        match self {
            Self::Counted(events) => events.iter().map(|event| no_longer_due(event.1)).collect(),
            Self::InOrder { next, .. } => vec![Instr::Set(*next, 0)],
        }
    }
}

impl Translator<'_> {
    /// Where deferred events are counted, adds the input that says whether their queue is full.
    pub(super) fn add_fullness(&mut self) {
        if self.variables.deferred.is_inexact() {
            self.is_full = Some(self.coin(InputKind::Count, Some(self.variables.phase)));
        }
    }

    /// What becomes of an event for which there is no room.
    fn refuse(&self, is_raised: bool) -> Code {
        let deferrable = self.chart.deferrable().into_iter();
        let lost = deferrable.filter(|&event| when_full(self.chart, event) == WhenFull::Overflows);
        let overflow = Instr::Set(self.variables.has_overflowed, 1);
        let can_overflow = self.variables.sizes[self.variables.has_overflowed] > 1;
        let overflow =
            can_overflow.then(|| when(self.signal_is(lost.map(Signal::Event)), vec![overflow]));
        // One that was sent is handed back to its sender.
        overflow
            .into_iter()
            .chain(self.mark_owed(Test::Always(is_raised)))
            .collect()
    }

    /// Keeps the signal if it was deferred. One that `is_raised` may join a release under way.
    pub(super) fn keep(&self, is_raised: bool) -> Instr {
        let is = |event| self.signal_is([Signal::Event(event)]);
        let places = match &self.variables.deferred {
            Deferred::Counted(events) => {
                let one_more = |deferred: u32| {
                    let count = if deferred == 0 { ONE } else { MANY };
                    count + if is_raised || deferred > MANY { DUE } else { 0 }
                };
                let count =
                    |&(event, var)| branch(is(event), vec![set_from(var, var, COUNTS, &one_more)]);
                // To send an event for which there is no room is to poll, which the model does anyway.
                let is_judged = self.plan.entries.eventless.is_some()
                    && self
                        .chart
                        .assertions
                        .iter()
                        .any(|assertion| assertion.stimulus.is_some());
                let refusal =
                    self.is_full
                        .clone()
                        .filter(|_| is_raised || is_judged)
                        .map(|is_full| {
                            let counts: Vec<Test> =
                                match self.plan.deferred_capacity <= events.len() {
                                    true => events
                                        .iter()
                                        .map(|&(_, var)| Test::is(var, 0).negated())
                                        .collect(),
                                    false => events
                                        .iter()
                                        .map(|&(_, var)| Test::Var(var, ranges([MANY, MANY + DUE])))
                                        .collect(),
                                };
                            let refusal =
                                [vec![Instr::Mark(Mark::Doubtful)], self.refuse(is_raised)]
                                    .concat();
                            branch(Test::All(vec![Test::Any(counts), is_full]), refusal)
                        });
                refusal
                    .into_iter()
                    .chain(events.iter().map(count))
                    .collect()
            }
            Deferred::InOrder {
                events,
                slots,
                offered,
                ..
            } => {
                let names = (1..)
                    .zip(events)
                    .map(|(at, &event)| branch(is(event), vec![Instr::Set(*offered, at)]));
                let fill = |(at, &slot)| {
                    let copy = Instr::Copy {
                        to: slot,
                        from: *offered,
                    };
                    branch(
                        Test::is(slot, 0),
                        [copy].into_iter().chain(self.note_deferred(at)).collect(),
                    )
                };
                let is_short = slots.len() < self.plan.deferred_capacity;
                let beyond = if is_short {
                    self.truncate()
                } else {
                    self.refuse(is_raised)
                };
                let places = slots
                    .iter()
                    .enumerate()
                    .map(fill)
                    .chain([branch(Test::Always(true), beyond)])
                    .collect();
                vec![branch(
                    Test::Always(true),
                    vec![Instr::First(names.collect()), Instr::First(places)],
                )]
            }
        };
        let mark = is_raised.then_some(Instr::Mark(Mark::Defers));
        when(
            self.verdict_is(Verdict::Deferred),
            mark.into_iter().chain([Instr::First(places)]).collect(),
        )
    }

    /// The moves that offer a deferred event again, once `is_idle`.
    pub(super) fn releases(&mut self, proc: ProcId, is_idle: &Test) -> Vec<Move> {
        let is_counted = self.variables.deferred.is_inexact();
        let are_more = is_counted.then(|| self.coin(InputKind::Count, Some(self.variables.phase)));
        let offer = |mut code: Code, if_deferred, otherwise| {
            code.push(Instr::Set(self.variables.is_released, 1));
            code.extend(self.judged(Origin::Deferred, Instr::Call(proc.index())));
            code.push(either(
                self.verdict_is(Verdict::Deferred),
                if_deferred,
                otherwise,
            ));
            code.extend(self.change_loop(JUST_FIRED, LOOPED));
            self.microstep(code)
        };
        let release = |is_due, code| Move {
            cause: Cause::Release,
            enabled: Test::All(vec![is_idle.clone(), is_due]),
            code,
        };
        match &self.variables.deferred {
            Deferred::Counted(events) => {
                let one_is_left = are_more.unwrap_or(Test::Always(false)).negated();
                let moves = events.iter().map(|&(event, var)| {
                    let one_fewer = Instr::First(vec![
                        branch(Test::is(var, ONE + DUE), vec![Instr::Set(var, 0)]),
                        branch(one_is_left.clone(), vec![Instr::Set(var, ONE + DUE)]),
                    ]);
                    let choose = self.choose(Signal::Event(event));
                    release(
                        is_due(var),
                        offer(choose, vec![no_longer_due(var)], vec![one_fewer]),
                    )
                });
                moves.collect()
            }
            &Deferred::InOrder {
                ref events,
                ref slots,
                next,
                place,
                offered,
            } => {
                let flags = &self.variables.owed_deferred;
                let read = (1..).zip(slots).map(|(at, &from)| {
                    let flag = flags.get(at as usize - 1).map(|&from| Instr::Copy {
                        to: self.variables.was_owed,
                        from,
                    });
                    branch(
                        Test::is(next, at),
                        [Instr::Copy { to: offered, from }]
                            .into_iter()
                            .chain(flag)
                            .collect(),
                    )
                });
                let names = (1..).zip(events).map(|(at, &event)| {
                    branch(Test::is(offered, at), self.choose(Signal::Event(event)))
                });
                let shifts = (1..)
                    .zip(slots.windows(2))
                    .chain((1..).zip(flags.windows(2)))
                    .map(|(at, pair)| {
                        when(
                            Test::Var(place, ranges(1..=at)),
                            vec![Instr::Copy {
                                to: pair[0],
                                from: pair[1],
                            }],
                        )
                    });
                let remove = shifts.chain(
                    slots
                        .last()
                        .into_iter()
                        .chain(flags.last())
                        .map(|&last| Instr::Set(last, 0)),
                );
                let pass_over = set_from(next, place, slots.len() as u32 + 1, &|at| at + 1);
                let choose = vec![
                    Instr::Copy {
                        to: place,
                        from: next,
                    },
                    Instr::First(names.collect()),
                ];
                let offer = offer(choose, vec![pass_over], remove.collect());
                let code = vec![
                    Instr::First(read.collect()),
                    either(Test::is(offered, 0), vec![Instr::Set(next, 0)], offer),
                ];
                vec![release(self.variables.deferred.any_is_due(), code)]
            }
        }
    }

    /// The step needs a longer queue than the model has.
    pub(super) fn truncate(&self) -> Code {
        vec![
            Instr::Mark(Mark::Truncated),
            Instr::Set(self.variables.phase, super::variables::LOST),
        ]
    }
}

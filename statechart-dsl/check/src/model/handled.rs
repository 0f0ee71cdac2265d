//! Marks the steps that break an `assert handled`.
//!
//! An event is *owed* if the assertion is about it. Most models take every such event in a queue for
//! owed. One that tracks the assertion keeps a flag beside each slot, and so knows whether the
//! condition held when the event was sent or raised.

use super::translate::{Translator, patterns_of};
use super::{Code, Instr, Mark, Queue, Test, Var, either, ranges, when};
use statechart_chart::{Assertion, AssertionKind, Chart, EventId, Signal};
use statechart_plan::Verdict;

/// The values of a slot's flag. A fresh event is judged at the end of the microstep that raised it.
const OWED: u32 = 1;
const FRESH: u32 = 2;
pub(super) const FLAG_VALUES: usize = 3;

pub struct Duty {
    assertion: usize,
    events: Vec<EventId>,
    /// The event on offer is one of those, and matches the pattern.
    matches: Test,
    /// The same, and the condition holds.
    applies: Test,
    /// The condition may hold, as far as states and vars show.
    may_apply: Test,
    /// Whether the event on offer is owed, for the length of the microstep.
    is_owed: Var,
    /// Whether this microstep has dropped one that may have been.
    has_dropped: Var,
}

/// Where the event on offer comes from.
#[derive(Clone, Copy)]
pub enum Origin {
    Sent,
    Raised,
    Deferred,
}

/// The events that an assertion's stimulus names.
pub fn events_of(chart: &Chart, assertion: &Assertion) -> Vec<EventId> {
    let hears = |&event: &EventId| {
        assertion
            .stimulus
            .iter()
            .any(|stimulus| stimulus.trigger.hears(Signal::Event(event)))
    };
    chart.event_ids().filter(hears).collect()
}

impl Translator<'_> {
    pub(super) fn add_duties(&mut self) {
        let (chart, plan) = (self.chart, self.plan);
        for (at, assertion) in chart.assertions.iter().enumerate() {
            let (AssertionKind::Handled, Some(stimulus)) = (assertion.kind, &assertion.stimulus)
            else {
                continue;
            };
            let (events, patterns) = (events_of(chart, assertion), patterns_of(&stimulus.trigger));
            let is_running = self.variables.test(&plan.layout.ended(chart).negated());
            let is_named = Test::All(vec![
                self.signal_is(events.iter().copied().map(Signal::Event)),
                is_running.clone(),
            ]);
            let may_hold = stimulus
                .guard
                .iter()
                .map(|guard| self.variables.allows(chart, plan, guard, true));
            let duty = Duty {
                assertion: at,
                events,
                may_apply: Test::All(may_hold.chain([is_running]).collect()),
                matches: Test::All(vec![is_named.clone(), self.applies(&patterns, None)]),
                applies: Test::All(vec![
                    is_named,
                    self.applies(&patterns, stimulus.guard.as_ref()),
                ]),
                is_owed: self.variables.add(2),
                has_dropped: self.variables.add(2),
            };
            self.duties.push(duty);
        }
    }

    fn tracked(&self) -> Option<&Duty> {
        self.duties
            .iter()
            .find(|duty| Some(duty.assertion) == self.options.tracked)
    }

    fn duties_to(&self, signal: Signal) -> impl Iterator<Item = &Duty> {
        self.duties.iter().filter(move |duty| {
            signal
                .event()
                .is_some_and(|event| duty.events.contains(&event))
        })
    }

    /// Runs the code that offers an event, and marks it if an owed one is ignored.
    pub(super) fn judged(&self, origin: Origin, offer: Instr) -> Code {
        let vars = &self.variables;
        let flags = match origin {
            Origin::Sent | Origin::Raised => &vars.owed_raised,
            Origin::Deferred => &vars.owed_deferred,
        };
        let before = self.duties.iter().map(|duty| {
            let was_owed = Test::All(vec![Test::is(vars.was_owed, OWED), duty.matches.clone()]);
            let is_owed = match origin {
                Origin::Sent => duty.applies.clone(),
                _ if flags.is_empty() || self.options.tracked != Some(duty.assertion) => {
                    duty.matches.clone()
                }
                Origin::Raised => Test::Any(vec![was_owed, duty.applies.clone()]),
                Origin::Deferred => was_owed,
            };
            when(is_owed, vec![Instr::Set(duty.is_owed, 1)])
        });
        before
            .chain([offer])
            .chain(self.mark_owed(self.verdict_is(Verdict::Ignored)))
            .collect()
    }

    /// Marks it if the event on offer is owed, and the test holds.
    pub(super) fn mark_owed(&self, test: Test) -> Code {
        let mark = |duty: &Duty| {
            when(
                Test::All(vec![Test::is(duty.is_owed, 1), test.clone()]),
                vec![Instr::Mark(Mark::Unhandled(duty.assertion))],
            )
        };
        self.duties.iter().map(mark).collect()
    }

    /// For when the signal is put in this slot of the raised queue.
    pub(super) fn note_raised(&self, signal: Signal, slot: usize) -> Option<Instr> {
        self.duties_to(signal)
            .find(|duty| Some(duty.assertion) == self.options.tracked)?;
        Some(Instr::Set(*self.variables.owed_raised.get(slot)?, FRESH))
    }

    pub(super) fn note_no_room(&self, signal: Signal) -> Code {
        self.duties_to(signal)
            .map(|duty| Instr::Set(duty.has_dropped, 1))
            .collect()
    }

    /// For when the event on offer is put in this slot of the deferred queue.
    pub(super) fn note_deferred(&self, slot: usize) -> Option<Instr> {
        Some(when(
            Test::is(self.tracked()?.is_owed, 1),
            vec![Instr::Set(*self.variables.owed_deferred.get(slot)?, OWED)],
        ))
    }

    /// For when a call is stopped, which empties the raised queue.
    pub(super) fn note_stop(&self) -> Code {
        let (vars, mut code) = (&self.variables, Code::new());
        for duty in &self.duties {
            let is_own = |at: &usize| {
                self.raised[*at]
                    .signal
                    .event()
                    .is_some_and(|event| duty.events.contains(&event))
            };
            let own = Vec::from_iter((0..self.raised.len()).filter(is_own));
            let holders: Vec<Test> = match self.options.queue {
                Queue::Loose => own.iter().map(|&at| Test::is(vars.queue[at], 1)).collect(),
                Queue::Slots(_) => {
                    let is_in_use =
                        |at: u32| Test::Var(vars.queue_length, ranges(0..=at)).negated();
                    let holds = |(at, &slot)| {
                        Test::All(vec![
                            is_in_use(at),
                            Test::Var(slot, ranges(own.iter().map(|&at| at as u32))),
                        ])
                    };
                    (0..).zip(&vars.queue).map(holds).collect()
                }
            };
            code.push(when(
                Test::Any(holders),
                vec![Instr::Set(duty.has_dropped, 1)],
            ));
        }
        let is_any_owed = Test::Any(
            vars.owed_raised
                .iter()
                .map(|&flag| Test::is(flag, OWED))
                .collect(),
        );
        code.extend(self.tracked().map(|duty| {
            when(
                is_any_owed,
                vec![Instr::Mark(Mark::Unhandled(duty.assertion))],
            )
        }));
        code
    }

    /// For the end of each microstep.
    pub(super) fn settle_duties(&self) -> Code {
        let mut code = Code::new();
        for duty in &self.duties {
            let is_tracked = self.options.tracked == Some(duty.assertion);
            let counts = [Test::is(duty.has_dropped, 1)]
                .into_iter()
                .chain(is_tracked.then(|| duty.may_apply.clone()));
            code.push(when(
                Test::All(counts.collect()),
                vec![Instr::Mark(Mark::Unhandled(duty.assertion))],
            ));
            for &flag in self.variables.owed_raised.iter().filter(|_| is_tracked) {
                let judge = either(
                    duty.may_apply.clone(),
                    vec![Instr::Set(flag, OWED)],
                    vec![Instr::Set(flag, 0)],
                );
                code.push(when(Test::is(flag, FRESH), vec![judge]));
            }
        }
        code
    }
}

//! Adds the loop that runs a call to completion, as moves of one microstep each.
//!
//! Kept events are counted, as none, one or many of each, and any of them may be offered next.
//! A call that never ends is followed for ever, and not stopped as a real one is.

use super::slice::{Slicer, verdict_value};
use super::variables::{DUE, LOST, MANY, ONE, SETTLED, UNSETTLED};
use super::{Branch, Cause, Code, Input, InputKind, Instr, Model, Move, Test};
use super::{branch, either, ranges, set_from, when};
use crate::chart::Signal;
use crate::lean::Container;
use crate::plan::{Family, ProcId, SlotId, Verdict};

pub fn finish(mut slicer: Slicer) -> Model {
    let vars = &slicer.variables;
    let mut due = Vec::new();
    for &(_, var) in &vars.kept {
        due.push(is_due(var));
    }
    let any_is_due = Test::Any(due);
    let is_settled = Test::is(vars.phase, SETTLED);
    let is_quiet = Test::All(vec![is_settled.clone(), Test::is(vars.queue_length, 0)]);
    let at_rest = Test::All(vec![is_quiet.clone(), any_is_due.clone().negated()]);
    let has_ended = vars.test(&slicer.plan.layout.ended(slicer.chart));

    let mut moves = slicer.calls(&at_rest, &has_ended);
    moves.add_all(slicer.eventless());
    moves.add_all(slicer.raised(is_settled));
    moves.append(&mut slicer.kept(Test::All(vec![is_quiet, any_is_due])));
    Model {
        variables: slicer.variables,
        inputs: slicer.inputs,
        signals: slicer.signals,
        procs: slicer.procs,
        moves,
        at_rest,
        has_ended,
        rivals: slicer.rivals,
        action_texts: slicer.action_texts,
    }
}

impl Slicer<'_> {
    fn calls(&self, at_rest: &Test, has_ended: &Test) -> Vec<Move> {
        let (chart, entries, vars) = (self.chart, &self.plan.entries, &self.variables);
        let mut moves = Vec::new();
        let mut add = |cause, enabled: Test, body: Code| {
            // The queue is empty already; saying so spares a symbolic run the other cases.
            let mut code = self.empty_queue();
            code.push(Instr::Set(vars.phase, SETTLED));
            code.add_all(body);
            code.push(self.go_on());
            moves.push(Move {
                cause,
                enabled,
                code,
            });
        };
        add(
            Cause::Start,
            Test::is(vars.phase, 0),
            self.call(entries.start).as_slice().to_vec(),
        );
        if !chart.events.is_empty() {
            let any_event = Instr::AnySignal(0..chart.events.len() as u32);
            let body = vec![any_event, Instr::Call(entries.event.index()), self.keep()];
            add(Cause::Send, at_rest.clone(), body);
        }
        let is_running = Test::All(vec![at_rest.clone(), has_ended.clone().negated()]);
        for (slot, proc) in entries.fire.iter().enumerate() {
            let slot = SlotId::new(slot);
            let running = vars.of_plan[self.plan.layout[slot].running.index()];
            let mut enabled = vec![is_running.clone()];
            if let Some(running) = running {
                enabled.push(Test::is(running, 1));
            }
            add(
                Cause::Fire(slot),
                Test::All(enabled),
                vec![Instr::Call(proc.index())],
            );
        }
        for hook in chart.hook_ids() {
            if !chart[hook].is_view
                && let Some(call) = self.call(entries.hooks[hook.index()])
            {
                add(Cause::Hook(hook), is_running.clone(), vec![call]);
            }
        }
        if entries.eventless.is_some() {
            // First, so that of two runs as short the one that sends nothing is found.
            add(Cause::Poll, at_rest.clone(), Vec::new());
            let poll = moves.remove(moves.len() - 1);
            moves.insert(1, poll);
        }
        moves
    }

    fn eventless(&self) -> Option<Move> {
        let phase = self.variables.phase;
        let code = vec![
            Instr::Set(phase, SETTLED),
            Instr::Call(self.plan.entries.eventless?.index()),
            either(
                self.verdict_is(Verdict::Handled),
                vec![self.go_on()],
                vec![self.stop_if_overflowed()],
            ),
        ];
        Some(Move {
            cause: Cause::Eventless,
            enabled: Test::is(phase, UNSETTLED),
            code,
        })
    }

    fn raised(&self, is_settled: Test) -> Option<Move> {
        let (entries, vars) = (&self.plan.entries, &self.variables);
        let (head, last) = (*vars.queue.first()?, *vars.queue.last()?);
        let (length, slots) = (vars.queue_length, vars.queue.len() as u32);
        let waits = Test::is_within(length, 1, slots + 1);

        let mut offers = Vec::new();
        for (at, &signal) in self.raised.iter().enumerate() {
            if let Some(number) = self.number(signal) {
                let offer = Instr::AnySignal(number..number + 1);
                offers.push(branch(Test::is(head, at as u32), vec![offer]));
            }
        }
        offers.push(branch(Test::Always(true), vec![Instr::Return]));
        let mut code = vec![
            when(waits.clone().negated(), vec![Instr::Return]),
            Instr::First(offers),
            Instr::Set(vars.phase, SETTLED),
            set_from(length, length, slots + 1, &|length| {
                length.saturating_sub(1)
            }),
        ];
        for at in 1..vars.queue.len() {
            code.push(Instr::Copy {
                to: vars.queue[at - 1],
                from: vars.queue[at],
            });
        }
        code.push(Instr::Set(last, 0));
        let mut handlers = vec![self.handler(Family::Event, entries.event)];
        if let Some(proc) = entries.done {
            handlers.push(self.handler(Family::Done, proc));
        }
        if let Some(proc) = entries.error {
            handlers.push(self.handler(Family::Error, proc));
        }
        code.add_all(vec![Instr::First(handlers), self.keep(), self.go_on()]);
        Some(Move {
            cause: Cause::Raised,
            enabled: Test::All(vec![is_settled, waits]),
            code,
        })
    }

    /// Offers a family's raised signals to its procedure.
    fn handler(&self, family: Family, proc: ProcId) -> Branch {
        let mut signals = Vec::new();
        for &signal in &self.raised {
            if Family::of(signal) == family {
                signals.push(signal);
            }
        }
        branch(self.signal_is(&signals), vec![Instr::Call(proc.index())])
    }

    fn kept(&mut self, enabled: Test) -> Vec<Move> {
        if self.variables.kept.is_empty() {
            return Vec::new();
        }
        // Whether taking one of many leaves many.
        self.inputs.push(Input {
            kind: InputKind::Count,
            size: 2,
            near: Some(self.variables.phase),
        });
        let many_stay = Test::Input(self.inputs.len() - 1, ranges(&[1]));
        let mut moves = Vec::new();
        for &(event, var) in &self.variables.kept {
            let Some(number) = self.number(Signal::Event(event)) else {
                continue;
            };
            let one_fewer = Instr::First(vec![
                branch(Test::is(var, ONE + DUE), vec![Instr::Set(var, 0)]),
                branch(
                    many_stay.clone().negated(),
                    vec![Instr::Set(var, ONE + DUE)],
                ),
            ]);
            let mut code = self.empty_queue();
            code.add_all(vec![
                Instr::AnySignal(number..number + 1),
                Instr::Set(self.variables.phase, SETTLED),
                Instr::Call(self.plan.entries.event.index()),
                either(
                    self.verdict_is(Verdict::Deferred),
                    vec![no_longer_due(var)],
                    vec![one_fewer],
                ),
                self.go_on(),
            ]);
            moves.push(Move {
                cause: Cause::Kept,
                enabled: Test::All(vec![enabled.clone(), is_due(var)]),
                code,
            });
        }
        moves
    }

    fn verdict_is(&self, verdict: Verdict) -> Test {
        Test::is(self.variables.verdict, verdict_value(verdict))
    }

    fn empty_queue(&self) -> Code {
        let vars = &self.variables;
        let mut code = Vec::new();
        for &slot in &vars.queue {
            code.push(Instr::Set(slot, 0));
        }
        code.push(Instr::Set(vars.queue_length, 0));
        code.push(Instr::Set(vars.has_overflowed, 0));
        code
    }

    /// Counts the signal if it was deferred.
    fn keep(&self) -> Instr {
        let one_more = |kept| match kept {
            0 => ONE,
            ONE | MANY => MANY,
            _ => MANY + DUE,
        };
        let mut counts = Vec::new();
        for &(event, var) in &self.variables.kept {
            let count = set_from(var, var, MANY + DUE + 1, &one_more);
            counts.push(branch(self.signal_is(&[Signal::Event(event)]), vec![count]));
        }
        when(
            self.verdict_is(Verdict::Deferred),
            vec![Instr::First(counts)],
        )
    }

    /// What follows a microstep.
    fn go_on(&self) -> Instr {
        let phase = self.variables.phase;
        let next = match self.plan.entries.eventless {
            Some(_) => Instr::Set(phase, UNSETTLED),
            None => self.stop_if_overflowed(),
        };
        when(Test::is(phase, LOST).negated(), vec![next])
    }

    fn stop_if_overflowed(&self) -> Instr {
        let mut stop = self.empty_queue();
        for &(_, var) in &self.variables.kept {
            stop.push(no_longer_due(var));
        }
        when(Test::is(self.variables.has_overflowed, 0).negated(), stop)
    }
}

fn is_due(var: usize) -> Test {
    Test::Var(var, ranges(&[ONE + DUE, MANY + DUE]))
}

fn no_longer_due(var: usize) -> Instr {
    set_from(var, var, MANY + DUE + 1, &|kept| {
        if kept > MANY { kept - DUE } else { kept }
    })
}

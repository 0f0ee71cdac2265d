//! Executes a plan's instructions.

use super::machine::{Countdown, Holds};
use super::script::action_name;
use super::settle::Release;
use super::{Host, Machine, Message, Notice, Outcome, Payload, Route, payload};
use statechart_chart::{
    ActionKind, Assigned, Block, Call, Calls, Chart, Form, Pattern, Signal, Source, StateId,
    TransitionId, Trigger,
};
use statechart_plan::{
    Arm, Cond, Held, Lifespan, Observation, Op, Plan, ProcId, RegisterId, Role, Verdict,
};
use std::collections::VecDeque;

/// One call on a machine.
pub(super) struct Run<'a> {
    pub machine: &'a mut Machine,
    pub chart: &'a Chart,
    pub plan: &'a Plan,
    pub host: &'a mut dyn Host,
    pub raised: VecDeque<Message>,
    pub errors: VecDeque<Message>,
    pub has_overflowed: bool,
    pub has_moved: bool,
    /// Microsteps at this instant.
    pub steps: u32,
    pub halt: Option<Outcome>,
    /// The first error that no state took.
    pub failed: Option<Message>,
    /// The first event that could not be deferred.
    pub unkept: Option<Message>,
    pub release: Release,
    /// The states that a `start in` names.
    pub asked: &'a [StateId],
    pub held: Holds,
    route: Route,
    cases: payload::Cases,
}

impl<'a> Run<'a> {
    pub(super) fn new(
        machine: &'a mut Machine,
        chart: &'a Chart,
        plan: &'a Plan,
        host: &'a mut dyn Host,
    ) -> Self {
        let mut run = Self {
            machine,
            chart,
            plan,
            host,
            raised: VecDeque::new(),
            errors: VecDeque::new(),
            has_overflowed: false,
            has_moved: false,
            steps: 0,
            halt: None,
            failed: None,
            unkept: None,
            release: Release::default(),
            asked: &[],
            held: Holds::default(),
            route: Route::default(),
            cases: payload::Cases::default(),
        };
        run.begin_instant();
        for (value, register) in run.machine.values.iter_mut().zip(&plan.layout.registers) {
            if register.lifespan() == Lifespan::Call {
                *value = 0;
            }
        }
        run
    }

    pub(super) fn call(&mut self, proc: ProcId, message: Option<&Message>) -> Option<Verdict> {
        self.ops(&self.plan[proc].body, message)
    }

    fn ops(&mut self, ops: &[Op], message: Option<&Message>) -> Option<Verdict> {
        ops.iter().find_map(|op| self.op(op, message))
    }

    fn op(&mut self, op: &Op, message: Option<&Message>) -> Option<Verdict> {
        let layout = &self.plan.layout;
        match op {
            Op::Declare(var) | Op::Cancel(var, _) => self.set(*var, 0),
            Op::Set(var, value) => self.set(*var, *value),
            Op::Copy { to, from } if layout[*to].is_route() => self.set(*to, self.get(*from)),
            Op::Copy { to, from } => {
                let label = layout[*from].labels[self.get(*from) as usize];
                self.set(*to, layout[*to].value_of(label).unwrap_or(0));
            }
            Op::If(cond, then, otherwise) => {
                let branch = if self.holds(cond, None) {
                    then
                } else {
                    otherwise
                };
                return self.ops(branch, message);
            }
            Op::While(cond, body) => {
                while self.holds(cond, None) {
                    self.ops(body, message);
                }
            }
            Op::Switch(var, arms) => {
                let value = self.get(*var);
                return self.ops(
                    &arms.iter().find(|(values, _)| values.contains(&value))?.1,
                    message,
                );
            }
            Op::Match { arms, .. } => {
                let arm = arms.iter().find(|arm| self.applies(arm, message))?;
                return self.ops(&arm.body, message);
            }
            Op::Together(body) => return self.ops(body, message),
            Op::Call(proc, _) | Op::Forward(proc) => return self.call(*proc, message),
            Op::Return(verdict) => return Some(*verdict),
            Op::Act(action) => {
                self.host.act(action, self.route);
            }
            Op::Try { action, rest, .. } if self.host.act(action, self.route) => {
                return self.ops(rest, message);
            }
            Op::Receive {
                var, action, rest, ..
            } if self.host.act(action, self.route) || !action.is_fallible => {
                if let ActionKind::Assign(_, Assigned::Formula(formula)) = &action.kind {
                    let (mut operands, numbers) = (Vec::new(), &self.machine.numbers);
                    for operand in &formula.operands {
                        let value = self.host.operand(action, &operands, numbers, message);
                        operands.push(value.clamp(*operand.bounds.start(), *operand.bounds.end()));
                    }
                    self.machine.numbers[var.index()] =
                        formula.value(&|var| numbers[var.index()], &operands);
                }
                return self.ops(rest, message);
            }
            Op::Try { action, failed, .. } | Op::Receive { action, failed, .. } => {
                let payload = Payload::ErrorOf(action_name(self.chart, action));
                return self.ops(
                    failed,
                    Some(&Message {
                        signal: Signal::Error,
                        payload,
                    }),
                );
            }
            Op::Assign { var, sum, .. } => self.assign(*var, self.machine.sum(sum)),
            Op::ResetStopwatch(stopwatch) => self.machine.numbers[stopwatch.index()] = 0,
            Op::Choose { subject, arms } => {
                self.host.act(subject, self.route);
                self.host.choosing(subject);
                // The call may have changed what the guards say.
                self.host.begin_microstep();
                let (_, arm) = arms.iter().enumerate().find(|&(at, arm)| {
                    let fits = at + 1 == arms.len()
                        || arm.transition.is_some_and(|arm| self.host.fits(arm));
                    fits && self.applies(arm, None)
                })?;
                return self.ops(&arm.body, None);
            }
            Op::Raise(Signal::Error, _) if self.errors.len() < self.plan.error_capacity => {
                self.errors.push_back(message?.clone())
            }
            Op::Raise(Signal::Error, _) | Op::ReportError => {
                self.failed.get_or_insert(message?.clone());
            }
            Op::Raise(signal, values) => {
                self.make_calls(values.calls());
                let numbers = &self.machine.numbers;
                let payload = signal.event().map(|event| {
                    payload::raised(self.chart, event, values, message, &self.cases, numbers)
                });
                self.raise(Message {
                    signal: *signal,
                    payload: payload.unwrap_or(Payload::LeftOut),
                });
            }
            Op::Reconfigured => self.release.next = Some(0),
            Op::Observe(step) => self.observe(*step, message),
            Op::ObservePop(transition, stack) => {
                let nearest = layout.stacks[stack].beneath[0];
                let layer = layout[nearest].labels[self.get(nearest) as usize].state();
                self.observe(Observation::Take(*transition, layer), message);
            }
            Op::Make(state) => self.make(*state),
            Op::EvaluateArguments(source) => {
                let handed = source.handed(self.chart).iter();
                handed.for_each(|(_, values)| self.make_calls(values.calls()));
            }
            Op::Bind { .. }
            | Op::Carry(..)
            | Op::Unpack(..)
            | Op::Repack(..)
            | Op::MoveOut(_)
            | Op::Drop(_)
            | Op::Hold(Held::Children(_))
            | Op::StopChildren(_)
            | Op::BeginVisit(_) => {}
            Op::Hold(Held::Started(slot) | Held::Resumed(slot)) => {
                _ = self.held.slots.insert(*slot)
            }
            Op::Hold(Held::Stopwatch(stopwatch)) => _ = self.held.stopwatches.insert(*stopwatch),
            Op::Steer { ways, open, .. } => {
                let is_asked = |child: &StateId| {
                    self.asked
                        .iter()
                        .any(|&state| self.chart.holds(*child, state))
                };
                let way = ways
                    .iter()
                    .find(|(children, _)| children.iter().any(is_asked));
                return self.ops(way.map_or(open, |(_, body)| body), message);
            }
            Op::StartTimer(slot, timer) => {
                let time = self.chart[*timer].trigger.time()?;
                let length = time.literal().or_else(|| self.host.time(time.unbounded()));
                self.machine.timers[slot.index()] = Countdown::new(*timer, time.bounds(), length);
            }
            Op::ClearTimer(slot) => self.machine.timers[slot.index()] = Countdown::default(),
            Op::CopyTimer { to, from } => {
                self.machine.timers[to.index()] = self.machine.timers[from.index()]
            }
        }
        None
    }

    fn observe(&mut self, step: Observation, message: Option<&Message>) {
        let event = message.and_then(|message| message.signal.event());
        self.host.observe(Notice::Step(step, event));
    }

    fn assign(&mut self, var: statechart_chart::VarId, value: i64) {
        if let Some(range) = self.chart[var].range() {
            self.machine.numbers[var.index()] = value.clamp(*range.start(), *range.end()).into();
        }
    }

    fn get(&self, var: RegisterId) -> u32 {
        self.machine.values[var.index()]
    }

    fn set(&mut self, var: RegisterId, value: u32) {
        self.machine.values[var.index()] = value;
        let state = (value > 0).then(|| StateId::new(value as usize));
        match self.plan.layout[var].role {
            Role::From => self.route.from = state,
            Role::To => self.route.to = state,
            _ => {}
        }
    }

    pub(super) fn make(&mut self, state: StateId) {
        for datum in &self.chart[state].data {
            self.make_calls(datum.init.calls());
        }
    }

    fn make_calls(&mut self, calls: Vec<&Call>) {
        calls
            .into_iter()
            .for_each(|call| self.host.initialise(call, self.route));
    }

    fn raise(&mut self, message: Message) {
        if self.raised.len() < self.plan.raised_capacity {
            self.raised.push_back(message);
        } else {
            self.has_overflowed = true;
            self.host.dropped(message.signal);
        }
    }

    pub(super) fn applies(&mut self, arm: &Arm, message: Option<&Message>) -> bool {
        if let Some(message) = message {
            if arm
                .signals
                .as_ref()
                .is_some_and(|signals| !signals.contains(&message.signal))
            {
                return false;
            }
            if let Some(transition) = arm.transition
                && let Trigger::On(alternatives) = &self.chart[transition].trigger
            {
                let own = alternatives
                    .iter()
                    .filter(|alternative| alternative.signal == message.signal);
                let mut patterns = own.map(|alternative| alternative.pattern.as_deref());
                if patterns.clone().any(|pattern| pattern.is_some())
                    && !self.chart[transition].guarded_cases().is_empty()
                {
                    return (patterns.flatten())
                        .any(|pattern| self.passes_a_case(arm, transition, pattern, message));
                }
                if !patterns.any(|pattern| {
                    pattern.is_none_or(|pattern| self.matches(transition, pattern, message))
                }) {
                    return false;
                }
            }
        }
        self.passes(arm, message)
    }

    fn matches(&mut self, of: TransitionId, pattern: &Pattern, message: &Message) -> bool {
        pattern.is_irrefutable || self.host.matches(of, pattern, message)
    }

    fn passes(&mut self, arm: &Arm, message: Option<&Message>) -> bool {
        self.holds(&arm.permit, None) && self.holds(&arm.guard, message)
    }

    /// Tries the guard on each case of the pattern that matches, as Rust does.
    fn passes_a_case(
        &mut self,
        arm: &Arm,
        of: TransitionId,
        pattern: &Pattern,
        message: &Message,
    ) -> bool {
        if !self.matches(of, pattern, message) {
            return false;
        }
        let fits = |case: &Pattern| {
            case.is_irrefutable
                .then_some(true)
                .or_else(|| message.payload.matches(case))
        };
        let (mut cases, others): (Vec<_>, Vec<_>) =
            (pattern.cases().into_iter()).partition(|case| fits(case) == Some(true));
        if cases.is_empty() {
            // The host has said that one matches, though the payload does not show which.
            cases.extend(others.into_iter().find(|case| fits(case).is_none()));
        }
        cases.into_iter().any(|case| {
            self.host.binding(of, &case);
            self.cases.insert(of, case);
            self.passes(arm, Some(message))
        })
    }

    /// The answer of a comparison, if all its numbers are known.
    fn shown(&self, block: &Block, message: Option<&Message>) -> Option<bool> {
        let Form::Comparison(formula) = &block.form else {
            return None;
        };
        let operands = formula
            .operands
            .iter()
            .map(|operand| match &operand.source {
                Source::Value(value) => self.host.shown(value, message),
                Source::Call(_) => None,
            });
        let operands: Vec<i128> = operands.collect::<Option<_>>()?;
        Some(formula.value(&|var| self.machine.numbers[var.index()], &operands) == 1)
    }

    fn holds(&mut self, cond: &Cond, message: Option<&Message>) -> bool {
        match cond {
            Cond::Call(call) => self.host.guard(call),
            Cond::Block(block) => {
                let shown = self.shown(block, message);
                self.host.inline_guard(block, shown)
            }
            Cond::Let(binder) => self.host.binds(binder, message),
            Cond::Released => self.release.offering.is_some(),
            Cond::Not(inner) => !self.holds(inner, message),
            Cond::All(parts) => parts.iter().all(|part| self.holds(part, message)),
            Cond::Any(parts) => parts.iter().any(|part| self.holds(part, message)),
            Cond::Always(_) | Cond::Is(..) | Cond::Compare(_) | Cond::Elapsed(..) => {
                self.machine.satisfies(cond)
            }
        }
    }
}

//! Takes a plan's procedures and gives them again with only what bears on the next state.

use super::variables::{DUE, LOST, MANY, ONE};
use super::{Branch, Code, Input, InputKind, Instr, Mark, Options, SIGNAL, Test, Var, Variables};
use super::{branch, either, ranges, set_from};
use crate::chart::{Action, Chart, Init, Signal, TransitionId, Trigger};
use crate::interpret::action_name;
use crate::lean::{Container, Order, SortedMap, SortedSet};
use crate::plan::{self, Arm, Cond, Op, Plan, ProcId, Role, Step, VarId, Verdict};
use std::ops::Range;

pub struct Slicer<'a> {
    pub chart: &'a Chart,
    pub plan: &'a Plan,
    pub variables: Variables,
    pub inputs: Vec<Input>,
    pub signals: Vec<Signal>,
    /// The plan's come first, in their own order.
    pub procs: Vec<Code>,
    pub action_texts: Vec<String>,
    pub rivals: SortedSet<(TransitionId, TransitionId)>,
    /// The signals that are ever raised, in order.
    pub raised: Vec<Signal>,
    /// The procedure that queues each.
    raisers: SortedMap<Signal, usize>,
    is_detailed: bool,
    /// By whether it is a pattern, and its spelling.
    spelt: SortedMap<(bool, String), usize>,
    /// The variable of the region whose code is being read.
    near: Option<Var>,
}

pub fn verdict_value(verdict: Verdict) -> u32 {
    match verdict {
        Verdict::Ignored => 0,
        Verdict::Handled => 1,
        Verdict::Deferred => 2,
    }
}

impl<'a> Slicer<'a> {
    pub fn run(chart: &'a Chart, plan: &'a Plan, options: Options) -> Self {
        let mut signals = chart.event_signals();
        for &state in &plan.done_signals {
            signals.push(Signal::Done(state));
        }
        if plan.entries.error.is_some() {
            signals.push(Signal::Error);
        }
        let mut raised = SortedSet::new();
        for proc in &plan.procs {
            plan::visit(&proc.body, &mut |op| {
                if let Op::Raise(signal, _) = op {
                    raised.insert(*signal);
                }
            });
        }
        let queue_slots = options.queue_slots.min(plan.raised_capacity);
        let mut slicer = Self {
            chart,
            plan,
            variables: Variables::new(chart, plan, queue_slots, raised.len()),
            inputs: vec![Input {
                kind: InputKind::Signal,
                size: signals.len().max(1) as u32,
                near: None,
            }],
            signals,
            procs: vec![Vec::new(); plan.procs.len()],
            action_texts: Vec::new(),
            rivals: SortedSet::new(),
            raised: raised.into_vec(),
            raisers: SortedMap::new(),
            is_detailed: options.is_detailed,
            spelt: SortedMap::new(),
            near: None,
        };
        for proc in plan.proc_ids() {
            slicer.procs[proc.index()] = slicer.code(&plan[proc].body);
        }
        slicer
    }

    /// `None` for a signal that is never offered.
    pub fn number(&self, signal: Signal) -> Option<u32> {
        Some(self.signals.binary_search(&signal).ok()? as u32)
    }

    pub fn signal_is(&self, signals: &[Signal]) -> Test {
        let mut numbers = Vec::new();
        for &signal in signals {
            if let Some(number) = self.number(signal) {
                numbers.push(number);
            }
        }
        Test::Input(SIGNAL, ranges(&numbers))
    }

    pub fn call(&self, proc: ProcId) -> Option<Instr> {
        (!self.procs[proc.index()].is_empty()).then_some(Instr::Call(proc.index()))
    }

    fn code(&mut self, ops: &[Op]) -> Code {
        let mut code = Vec::new();
        for op in ops {
            self.op(op, &mut code);
        }
        code
    }

    fn op(&mut self, op: &Op, code: &mut Code) {
        match op {
            Op::Declare(var) | Op::Cancel(var) => code.add_all(self.set(*var, 0)),
            Op::Set(var, value) => code.add_all(self.set(*var, *value)),
            Op::Copy { to, from } => code.add_all(self.copy(*to, *from)),
            Op::If(cond, then, otherwise) => {
                let mut first = match then[..] {
                    [Op::Cancel(pick)] => self.conflicts(pick, cond),
                    _ => Vec::new(),
                };
                first.add_all(self.code(then));
                let second = self.code(otherwise);
                if !first.is_empty() || !second.is_empty() {
                    code.push(either(self.test(cond), first, second));
                }
            }
            Op::While(cond, body) => code.push(Instr::While(self.test(cond), self.code(body))),
            Op::Switch(var, arms) => self.switch(*var, arms, code),
            Op::Match { arms, .. } => {
                let mut branches = Vec::new();
                for arm in arms {
                    branches.push(self.arm(arm));
                }
                code.push(Instr::First(branches));
            }
            Op::Together(body) => code.add_all(self.code(body)),
            Op::Call(proc, _) => code.add_all(self.call(*proc)),
            Op::Forward(proc) => code.add_all(vec![Instr::Call(proc.index()), Instr::Return]),
            Op::Return(verdict) => {
                let set = Instr::Set(self.variables.verdict, verdict_value(*verdict));
                code.add_all((*verdict != Verdict::Ignored).then_some(set));
                code.push(Instr::Return);
            }
            Op::Act(action) => code.add_all(self.runs(&action.text)),
            Op::Try {
                action,
                failed,
                rest,
            } => self.attempt(action, failed, rest, code),
            Op::Raise(signal, _) => code.push(Instr::Call(self.raiser(*signal))),
            Op::Reconfigured => {
                let make_due = |kept| if kept >= ONE { kept + DUE } else { 0 };
                for &(_, var) in &self.variables.kept {
                    code.push(set_from(var, var, MANY + 1, &make_due));
                }
            }
            Op::Observe(step) => code.add_all(self.observe(*step)),
            Op::Make(state) => {
                for datum in &self.chart[*state].data {
                    if let Init::Call(call) = &datum.init {
                        code.add_all(self.runs(&call.text));
                    }
                }
            }
            Op::ReportError | Op::Bind { .. } | Op::Hand(_) | Op::Salvage(_) | Op::Drop(_) => {}
            Op::StartTimer(..) | Op::ClearTimer(_) | Op::CopyTimer { .. } => {}
        }
    }

    fn set(&self, var: VarId, value: u32) -> Option<Instr> {
        Some(Instr::Set(self.variables.of_plan[var.index()]?, value))
    }

    fn copy(&self, to: VarId, from: VarId) -> Option<Instr> {
        let own = self.variables.of_plan[to.index()]?;
        let (to, source) = (&self.plan.layout[to], &self.plan.layout[from]);
        let convert = |value: u32| to.value_of(source.labels[value as usize]).unwrap_or(0);
        Some(match self.variables.of_plan[from.index()] {
            Some(from) if to.labels == source.labels => Instr::Copy { to: own, from },
            Some(from) => set_from(own, from, source.labels.len() as u32, &convert),
            // A slot that is not followed is one whose timers always run.
            None if matches!(source.role, Role::Running(_)) => Instr::Set(own, 1),
            None => Instr::Set(own, convert(0)),
        })
    }

    fn switch(&mut self, var: VarId, arms: &[(Vec<u32>, Vec<Op>)], code: &mut Code) {
        let Some(var) = self.variables.of_plan[var.index()] else {
            if let Some((_, body)) = arms.iter().find(|(values, _)| values.contains(&0)) {
                code.add_all(self.code(body));
            }
            return;
        };
        let (mut cases, mut bodies) = (Vec::new(), Vec::new());
        for (values, body) in arms {
            if var < self.variables.stored {
                self.near = Some(var);
            }
            let body = self.code(body);
            if !body.is_empty() {
                for range in &ranges(values) {
                    cases.push((range.clone(), bodies.len()));
                }
                bodies.push(body);
            }
        }
        cases.order_by_key(|case: &(Range<u32>, usize)| case.0.start);
        code.add_all((!cases.is_empty()).then_some(Instr::Switch(var, cases, bodies)));
    }

    fn arm(&mut self, arm: &Arm) -> Branch {
        let mut tests = Vec::new();
        if let Some(signals) = &arm.signals {
            tests.push(self.signal_is(signals));
        }
        if let Some(transition) = arm.transition {
            self.near = self.variables.near[self.chart[transition].source.index()];
            if let Some(test) = self.patterns(transition) {
                tests.push(test);
            }
        }
        tests.push(self.test(&arm.guard));
        let permit = match arm.transition {
            Some(asker) if !arm.permit.is_always(true) => {
                Some((self.test(&arm.permit), Mark::Refused(asker)))
            }
            _ => None,
        };
        Branch {
            test: Test::All(tests),
            permit,
            body: self.code(&arm.body),
        }
    }

    fn patterns(&mut self, transition: TransitionId) -> Option<Test> {
        let Trigger::On(alternatives) = &self.chart[transition].trigger else {
            return None;
        };
        let (mut matches, mut can_fail) = (Vec::new(), false);
        for alternative in alternatives {
            let mut parts = vec![self.signal_is(&[alternative.signal])];
            if let Some(pattern) = &alternative.pattern
                && !pattern.is_irrefutable
            {
                let kind = InputKind::Pattern(pattern.text.clone());
                parts.push(is_true(self.input(&pattern.text, kind)));
                can_fail = true;
            }
            matches.push(Test::All(parts));
        }
        can_fail.then_some(Test::Any(matches))
    }

    fn test(&mut self, cond: &Cond) -> Test {
        let variables = std::mem::take(&mut self.variables);
        let test = variables.test_asking(cond, &mut |guard| {
            let (text, name) = match guard {
                Cond::Call(call) => (&call.text, &call.name.text),
                Cond::Block(block) => (&block.text, &block.position),
                _ => return Test::Always(false),
            };
            let input = self.input(text, InputKind::Guard(Vec::new()));
            if let InputKind::Guard(names) = &mut self.inputs[input].kind
                && !names.contains(name)
            {
                names.push(name.clone());
            }
            is_true(input)
        });
        self.variables = variables;
        test
    }

    /// Those spelt alike are one input.
    fn input(&mut self, text: &str, kind: InputKind) -> usize {
        let is_pattern = matches!(kind, InputKind::Pattern(_));
        let input = *self
            .spelt
            .get_or_insert((is_pattern, text.to_owned()), self.inputs.len());
        if input == self.inputs.len() {
            self.inputs.push(Input {
                kind,
                size: 2,
                near: None,
            });
        }
        self.inputs[input].near = self.inputs[input].near.max(self.near);
        input
    }

    fn attempt(&mut self, action: &Action, failed: &[Op], rest: &[Op], code: &mut Code) {
        code.add_all(self.runs(&action.text));
        let near = self.near;
        let (failed, rest) = (self.code(failed), self.code(rest));
        if !failed.is_empty() || !rest.is_empty() {
            let kind = InputKind::Failure(action_name(action).to_owned());
            self.inputs.push(Input {
                kind,
                size: 2,
                near,
            });
            code.push(either(is_true(self.inputs.len() - 1), failed, rest));
        }
    }

    fn runs(&mut self, text: &str) -> Option<Instr> {
        self.is_detailed.then(|| {
            self.action_texts.push(text.to_owned());
            Instr::Mark(Mark::Runs(self.action_texts.len() - 1))
        })
    }

    fn observe(&mut self, step: Step) -> Option<Instr> {
        let (state, mark) = match step {
            Step::Enter(state) => (state, Mark::Enter(state)),
            Step::Exit(state) => (state, Mark::Exit(state)),
            Step::Suspend(state) => (state, Mark::Suspend(state)),
            Step::Resume(state) => (state, Mark::Resume(state)),
            Step::Take(transition, _) => (self.chart[transition].source, Mark::Take(transition)),
        };
        self.near = self.variables.near[state.index()];
        (self.is_detailed || matches!(mark, Mark::Enter(_) | Mark::Take(_)))
            .then_some(Instr::Mark(mark))
    }

    fn raiser(&mut self, signal: Signal) -> usize {
        if let Some(&proc) = self.raisers.get(&signal) {
            return proc;
        }
        let variables = &self.variables;
        let (length, number) = (
            variables.queue_length,
            self.raised.partition_point(|&it| it < signal) as u32,
        );
        let mut places = Vec::new();
        for &slot in &variables.queue {
            let at = places.len() as u32;
            let fill = vec![Instr::Set(slot, number), Instr::Set(length, at + 1)];
            places.push(branch(Test::is(length, at), fill));
        }
        let no_room = if variables.queue.len() == self.plan.raised_capacity {
            vec![Instr::Set(variables.has_overflowed, 1)]
        } else {
            vec![
                Instr::Mark(Mark::Truncated),
                Instr::Set(variables.phase, LOST),
            ]
        };
        places.push(branch(Test::Always(true), no_room));
        self.procs
            .push(vec![Instr::Mark(Mark::Raise(signal)), Instr::First(places)]);
        self.raisers.insert(signal, self.procs.len() - 1);
        self.procs.len() - 1
    }
}

fn is_true(input: usize) -> Test {
    Test::Input(input, ranges(&[1]))
}

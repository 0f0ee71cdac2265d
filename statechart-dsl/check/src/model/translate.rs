//! Takes a plan's procedures and gives them again with only what bears on the next state.

use super::guards::{Case, Meaning};
use super::handled::Duty;
use super::payloads::PartId;
use super::probes::Hiding;
use super::variables::LOOPED;
use super::{
    Branch, Clocks, Code, Identity, Input, InputKind, Instr, Mark, Options, Payloads, Questions,
    Queue, Receipt, SIGNAL, Test, Var, Variables,
};
use super::{branch, either, ranges, set_from, when};
use rustc_hash::FxHashMap;
use statechart_chart::pattern::Shape;
use statechart_chart::{
    Action, Chart, Init, Pattern, Signal, StateId, TransitionId, Trigger, VarId,
};
use statechart_plan::{
    Arm, Cond, Contest, Label, Observation, Op, Plan, ProcId, RegisterId, Role, Verdict,
};
use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;

pub struct Translator<'a> {
    pub chart: &'a Chart,
    pub plan: &'a Plan,
    pub options: Options<'a>,
    pub variables: Variables,
    pub clocks: Clocks,
    pub inputs: Vec<Input>,
    pub signals: Vec<Signal>,
    /// The plan's come first, in their own order.
    pub procs: Vec<Code>,
    pub action_texts: Vec<String>,
    pub rivals: BTreeSet<(TransitionId, TransitionId)>,
    pub payloads: Payloads,
    pub hidings: BTreeSet<(TransitionId, TransitionId)>,
    /// Those that are known only at the end of a microstep.
    pub late_hidings: Vec<Hiding>,
    pub taken_flags: FxHashMap<TransitionId, Var>,
    /// What the queue can hold, in order of the signals.
    pub raised: Vec<Raised>,
    /// The procedure that queues each.
    raisers: FxHashMap<Raised, usize>,
    /// The procedure that gives deferred events another chance.
    releaser: ProcId,
    pub receipts: Vec<Receipt>,
    /// For each var, the procedure that gives it any value, and the first input that this reads.
    pub receivers: FxHashMap<VarId, (usize, usize)>,
    pub questions: Questions,
    /// The input of each guard.
    pub meanings: FxHashMap<Meaning, usize>,
    /// The guards that have been asked since [`Self::questions`] was brought up to date.
    pub unnoted: Vec<(Identity, usize)>,
    /// While a guard is read: what its bindings stand for, and the choice whose arm it is in.
    pub case: Option<Case>,
    pub choice: Option<StateId>,
    /// What each name that the guard's `if let`s have bound so far stands for.
    pub locals: FxHashMap<String, Meaning>,
    /// The value that `if let`s match, for each thing that they ask.
    pub scrutinees: FxHashMap<Meaning, PartId>,
    /// One for each `assert handled`.
    pub duties: Vec<Duty>,
    /// Whether the queue of deferred events is full, where they are only counted.
    pub is_full: Option<Test>,
    /// The variable of the region whose code is being read.
    pub near: Option<Var>,
}

/// An event or a `done` in the queue.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Raised {
    pub signal: Signal,
    /// What is known of its payload, where that matters.
    pub payload: Vec<Shape>,
}

pub fn verdict_value(verdict: Verdict) -> u32 {
    match verdict {
        Verdict::Ignored => 0,
        Verdict::Handled => 1,
        Verdict::Deferred => 2,
    }
}

impl Raised {
    fn by(op: &Op, chart: &Chart, payloads: &Payloads, options: &Options) -> Option<Self> {
        let Op::Raise(signal, values) = op else {
            return None;
        };
        let values = if options.queue == Queue::Loose {
            &[]
        } else {
            &values[..]
        };
        Some(Self {
            signal: *signal,
            payload: payloads.known_of(chart, *signal, values),
        })
    }
}

/// Those of a trigger, each with its signal.
pub fn patterns_of(trigger: &Trigger) -> Vec<(Signal, Option<&Pattern>)> {
    let alternatives = trigger.alternatives().iter();
    alternatives
        .map(|one| (one.signal, one.pattern.as_deref()))
        .collect()
}

impl<'a> Translator<'a> {
    pub fn run(chart: &'a Chart, plan: &'a Plan, options: Options<'a>) -> Self {
        let mut signals = chart.event_signals();
        signals.extend(plan.done_signals.iter().copied().map(Signal::Done));
        signals.extend(plan.entries.error.map(|_| Signal::Error));
        let is_followed = |signal: &Signal| {
            options
                .cone
                .as_ref()
                .is_none_or(|cone| cone.signals.contains(signal))
        };
        let payloads = Payloads::new(chart);
        let mut raised = Vec::from_iter(
            plan.ops()
                .filter_map(|op| Raised::by(op, chart, &payloads, &options)),
        );
        let mut met = rustc_hash::FxHashSet::default();
        raised.retain(|raised| is_followed(&raised.signal) && met.insert(raised.clone()));
        raised.sort_by_key(|raised| raised.signal);
        let errors = raised
            .pop_if(|last| last.signal == Signal::Error)
            .map_or(0, |_| plan.error_capacity);
        let (variables, clocks) = Variables::new(chart, plan, &options, raised.len(), errors);
        let mut procs = vec![Vec::new(); plan.procs.len()];
        procs.push(variables.deferred.release());
        let mut translator = Self {
            chart,
            plan,
            options,
            variables,
            clocks,
            inputs: vec![Input {
                kind: InputKind::Signal,
                size: signals.len().max(1) as u32,
                near: None,
            }],
            signals,
            procs,
            action_texts: Vec::new(),
            rivals: BTreeSet::new(),
            payloads,
            hidings: BTreeSet::new(),
            late_hidings: Vec::new(),
            taken_flags: FxHashMap::default(),
            raised,
            raisers: FxHashMap::default(),
            receipts: Vec::new(),
            receivers: FxHashMap::default(),
            releaser: ProcId::new(plan.procs.len()),
            questions: Questions::default(),
            meanings: FxHashMap::default(),
            unnoted: Vec::new(),
            case: None,
            choice: None,
            locals: FxHashMap::default(),
            scrutinees: FxHashMap::default(),
            duties: Vec::new(),
            is_full: None,
            near: None,
        };
        translator.add_duties();
        for (at, proc) in plan.procs.iter().enumerate() {
            translator.procs[at] = translator.code(&proc.body);
        }
        translator
    }

    pub fn follows(&self, transition: TransitionId) -> bool {
        self.options
            .cone
            .as_ref()
            .is_none_or(|cone| cone.transitions.contains(&transition))
    }

    /// `None` for a signal that is never offered.
    pub fn number(&self, signal: Signal) -> Option<u32> {
        self.signals.binary_search(&signal).ok().map(|at| at as u32)
    }

    pub fn signal_is(&self, signals: impl IntoIterator<Item = Signal>) -> Test {
        Test::Input(
            SIGNAL,
            ranges(signals.into_iter().filter_map(|signal| self.number(signal))),
        )
    }

    pub fn call(&self, proc: ProcId) -> Option<Instr> {
        (!self.procs[proc.index()].is_empty()).then_some(Instr::Call(proc.index()))
    }

    fn code(&mut self, ops: &[Op]) -> Code {
        let mut code = Vec::new();
        for op in ops {
            self.op(op, &mut code);
        }
        code.shrink_to_fit();
        code
    }

    fn op(&mut self, op: &Op, code: &mut Code) {
        match op {
            Op::Declare(var) => code.extend(self.set(*var, 0)),
            Op::Cancel(pick, contest) => {
                code.extend(self.conflicts(*pick, contest));
                code.extend(self.set(*pick, 0));
            }
            Op::Set(var, value) => code.extend(self.set(*var, *value)),
            Op::Copy { to, from } => code.extend(self.copy(*to, *from)),
            Op::If(cond, then, otherwise) => {
                let (first, second) = (self.code(then), self.code(otherwise));
                if !first.is_empty() || !second.is_empty() {
                    code.push(either(self.test(cond), first, second));
                }
            }
            Op::While(cond, body) => code.push(Instr::While(self.test(cond), self.code(body))),
            Op::Switch(var, arms) => self.switch(*var, arms, code),
            Op::Match { arms, .. } => {
                let arms: Vec<Branch> = arms.iter().filter_map(|arm| self.arm(arm, None)).collect();
                code.extend((!arms.is_empty()).then_some(Instr::First(arms)));
            }
            Op::Together(body) => code.extend(self.code(body)),
            Op::Call(proc, _) => code.extend(self.call(*proc)),
            Op::Forward(proc) => code.extend([Instr::Call(proc.index()), Instr::Return]),
            Op::Return(verdict) => {
                let set = Instr::Set(self.variables.verdict, verdict_value(*verdict));
                code.extend((*verdict != Verdict::Ignored).then_some(set));
                code.push(Instr::Return);
            }
            Op::Act(action) => code.extend(self.runs(&action.text)),
            Op::Try {
                action,
                failed,
                rest,
            } => self.perform(action, None, failed, rest, code),
            Op::Receive {
                var,
                action,
                failed,
                rest,
            } => self.perform(action, Some(*var), failed, rest, code),
            Op::Raise(..) => {
                let raised = Raised::by(op, self.chart, &self.payloads, &self.options);
                code.extend(raised.map(|raised| Instr::Call(self.raiser(raised))));
            }
            Op::Reconfigured => code.extend(self.call(self.releaser)),
            Op::Observe(step) => self.observe(*step, code),
            Op::ObservePop(transition, _) => {
                self.observe(Observation::Take(*transition, None), code)
            }
            Op::Make(state) => {
                for datum in &self.chart[*state].data {
                    if let Init::Call(call) = &datum.init {
                        code.extend(self.runs(&call.text));
                    }
                }
            }
            Op::Assign { var, sum, action } => {
                code.extend(action.as_ref().and_then(|action| self.runs(&action.text)));
                let numbers = &self.variables.numbers;
                let clamps = action
                    .as_ref()
                    .map(|action| Mark::Clamps(*var, action.span));
                code.extend(
                    self.chart[*var]
                        .range()
                        .and_then(|range| numbers.assign(self.chart, *var, sum, range, clamps)),
                );
            }
            Op::Hold(held) => code.extend(self.hold(*held)),
            Op::ResetStopwatch(stopwatch) => code.extend(self.reset_stopwatch(*stopwatch)),
            Op::Choose { subject, arms } => {
                code.extend(self.runs(&subject.text));
                code.push(self.choose_arm(arms));
            }
            // Proofs are about runs from `start`, which never steers.
            Op::Steer { .. } => {}
            Op::ReportError => code.extend(self.fail_start()),
            Op::Bind { .. }
            | Op::Carry(..)
            | Op::Unpack(..)
            | Op::Repack(..)
            | Op::EvaluateArguments(_)
            | Op::MoveOut(_)
            | Op::Drop(_)
            | Op::StopChildren(_)
            | Op::BeginVisit(_) => {}
            Op::StartTimer(slot, _) | Op::ClearTimer(slot) | Op::CopyTimer { to: slot, .. }
                if !self.options.follows_time() =>
            {
                code.push(Instr::Mark(Mark::Winds(*slot)));
            }
            Op::StartTimer(slot, timer) => code.extend(self.start_timer(*slot, *timer)),
            Op::ClearTimer(slot) => code.extend(self.clear_timer(*slot)),
            Op::CopyTimer { to, from } => code.extend(self.copy_timer(*to, *from)),
        }
    }

    fn set(&self, var: RegisterId, value: u32) -> Option<Instr> {
        Some(Instr::Set(self.variables.of_plan[var.index()]?, value))
    }

    fn copy(&self, to: RegisterId, from: RegisterId) -> Option<Instr> {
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

    fn switch(&mut self, var: RegisterId, arms: &[(Vec<u32>, Vec<Op>)], code: &mut Code) {
        let Some(var) = self.variables.of_plan[var.index()] else {
            let only = arms.iter().find(|(values, _)| values.contains(&0));
            return code.extend(self.code(only.map_or(&[], |(_, body)| body)));
        };
        let (mut cases, mut bodies) = (Vec::new(), Vec::new());
        for (values, body) in arms {
            if var < self.variables.stored {
                self.near = Some(var);
            }
            let body = self.code(body);
            if !body.is_empty() {
                cases.extend(
                    ranges(values.iter().copied())
                        .into_iter()
                        .map(|range| (range, bodies.len())),
                );
                bodies.push(body);
            }
        }
        cases.sort_by_key(|case: &(Range<u32>, usize)| case.0.start);
        code.extend((!cases.is_empty()).then_some(Instr::Switch(var, cases, bodies)));
    }

    /// `result` is the pattern that a choice's result has to match.
    fn arm(&mut self, arm: &Arm, result: Option<(Signal, Option<&Pattern>)>) -> Option<Branch> {
        if arm.transition.is_some_and(|id| !self.follows(id)) {
            return None;
        }
        let mut tests: Vec<Test> = arm
            .signals
            .iter()
            .map(|signals| self.signal_is(signals.iter().copied()))
            .collect();
        let transition = arm.transition.map(|id| &self.chart[id]);
        let mut patterns = Vec::from_iter(result);
        if let Some(transition) = transition {
            self.near = self.variables.near[transition.source.index()];
            patterns.extend(patterns_of(&transition.trigger));
        }
        let guard = transition.and_then(|transition| transition.guard.as_ref());
        self.choice = transition
            .filter(|_| result.is_some())
            .map(|arm| arm.source);
        tests.push(self.is_enabled(&patterns, guard, &|this| this.test(&arm.guard)));
        self.choice = None;
        let asker = arm.transition.filter(|_| !arm.permit.is_always(true));
        let permit = asker.map(|id| (self.test(&arm.permit), Mark::Refused(id)));
        let hidings = arm.transition.map_or_else(Vec::new, |id| self.hides(id));
        let mut body = self.code(&arm.body);
        body.splice(..0, hidings);
        Some(Branch {
            test: Test::All(tests),
            permit,
            body,
        })
    }

    pub fn test(&mut self, cond: &Cond) -> Test {
        let variables = std::mem::take(&mut self.variables);
        let test = variables.test_asking(cond, &mut |atom| match atom {
            Cond::Call(call) => self.call_holds(call),
            Cond::Block(block) => self.block_holds(block),
            Cond::Let(binder) => self.let_holds(binder),
            _ => unreachable!("nothing else is asked of Rust"),
        });
        self.variables = variables;
        test
    }

    pub fn add_input(&mut self, kind: InputKind, near: Option<Var>) -> usize {
        self.inputs.push(Input {
            kind,
            size: 2,
            near,
        });
        self.inputs.len() - 1
    }

    /// An input that nothing else reads.
    pub fn coin(&mut self, kind: InputKind, near: Option<Var>) -> Test {
        is_true(self.add_input(kind, near))
    }

    fn perform(
        &mut self,
        action: &Rc<Action>,
        into: Option<VarId>,
        failed: &[Op],
        rest: &[Op],
        code: &mut Code,
    ) {
        code.extend(self.runs(&action.text));
        let near = self.near;
        let mut succeeded = into
            .and_then(|var| self.receive(var, action))
            .unwrap_or_default();
        // A failure that can do nothing but spoil a start adds no run.
        let is_idle = matches!(failed, [Op::ReportError]);
        let failed = self.code(failed);
        succeeded.extend(self.code(rest));
        if !action.is_fallible {
            code.extend(succeeded);
        } else if !(is_idle || failed.is_empty()) || !succeeded.is_empty() {
            let fails = self.coin(InputKind::Failure(Identity::of(&**action)), near);
            code.push(either(fails, failed, succeeded));
        }
    }

    /// The last arm fits whatever is left.
    fn choose_arm(&mut self, arms: &[Arm]) -> Instr {
        let chart = self.chart;
        let branches = arms.iter().enumerate().filter_map(|(at, arm)| {
            let transition = &chart[arm.transition?];
            let pattern = transition.arm.as_deref().filter(|_| at + 1 < arms.len());
            self.arm(arm, Some((Signal::Done(transition.source), pattern)))
        });
        Instr::First(branches.collect())
    }

    fn runs(&mut self, text: &str) -> Option<Instr> {
        self.options.is_detailed.then(|| {
            self.action_texts.push(text.to_owned());
            Instr::Mark(Mark::Runs(self.action_texts.len() - 1))
        })
    }

    fn observe(&mut self, step: Observation, code: &mut Code) {
        let (state, mark) = match step {
            Observation::Enter(state) => (state, Mark::Enter(state)),
            Observation::Exit(state) => (state, Mark::Exit(state)),
            Observation::Suspend(state) => (state, Mark::Suspend(state)),
            Observation::Resume(state) => (state, Mark::Resume(state)),
            Observation::Attempt(transition) => {
                (self.chart[transition].source, Mark::Attempt(transition))
            }
            Observation::Take(transition, _) => {
                (self.chart[transition].source, Mark::Take(transition))
            }
        };
        self.near = self.variables.near[state.index()];
        let is_wanted = self.options.is_detailed || !mark.is_detail();
        code.extend(is_wanted.then_some(Instr::Mark(mark)));
        if let Mark::Attempt(transition) | Mark::Take(transition) = mark {
            code.extend(self.note_taken(transition));
            code.extend(self.note_loop(|repeater| repeater == transition));
        }
    }

    /// Notes that the call may have been round a loop, if it is one of these that it takes.
    pub fn note_loop(&self, is_taken: impl Fn(TransitionId) -> bool) -> Option<Instr> {
        let looping = self.variables.looping?;
        let mut repeaters = self.plan.runaways.repeaters.iter().copied();
        repeaters
            .any(is_taken)
            .then_some(Instr::Set(looping, LOOPED))
    }

    pub(super) fn raiser(&mut self, raised: Raised) -> usize {
        if let Some(&proc) = self.raisers.get(&raised) {
            return proc;
        }
        let (variables, signal) = (&self.variables, raised.signal);
        let mut code = vec![Instr::Mark(Mark::Raise(signal))];
        let first = self.raised.partition_point(|other| other.signal < signal);
        let mut alike = self.raised[first..]
            .iter()
            .take_while(|other| other.signal == signal);
        let number = alike
            .position(|other| *other == raised)
            .map(|at| first + at);
        if signal == Signal::Error {
            let (errors, size) = (variables.errors, variables.sizes[variables.errors]);
            code.push(set_from(errors, errors, size, &|count| {
                (count + 1).min(size - 1)
            }));
        } else if let (Some(number), Queue::Loose) = (number, self.options.queue) {
            code.extend(
                [variables.queue[number], variables.has_overflowed].map(|var| Instr::Set(var, 1)),
            );
            code.extend(
                self.note_no_room(signal)
                    .into_iter()
                    .filter(|_| self.plan.runaways.can_overflow),
            );
        } else if let Some(number) = number {
            let length = variables.queue_length;
            let place = |(at, &slot)| {
                let mut code = vec![Instr::Set(slot, number as u32), Instr::Set(length, at + 1)];
                code.extend(self.note_raised(signal, at as usize));
                branch(Test::is(length, at), code)
            };
            let places = (0..).zip(&variables.queue).map(place);
            let is_short = variables.queue.len() < self.plan.raised_capacity;
            let no_room = if is_short {
                self.truncate()
            } else {
                [
                    vec![Instr::Set(variables.has_overflowed, 1)],
                    self.note_no_room(signal),
                ]
                .concat()
            };
            code.push(Instr::First(
                places
                    .chain([branch(Test::Always(true), no_room)])
                    .collect(),
            ));
        }
        self.procs.push(code);
        self.raisers.insert(raised, self.procs.len() - 1);
        self.procs.len() - 1
    }

    /// The transitions that these values of a pick stand for, each with the test for it.
    fn picked(&self, pick: RegisterId, values: &[u32]) -> Vec<(TransitionId, Test)> {
        let taken = values.iter().filter_map(|&value| {
            let Label::Take(transition) = self.plan.layout[pick].labels[value as usize] else {
                return None;
            };
            Some((
                transition,
                self.variables.test(&Cond::Is(pick, vec![value])),
            ))
        });
        taken.collect()
    }

    /// Marks who loses to whom.
    fn conflicts(&mut self, pick: RegisterId, contest: &Contest) -> Code {
        let rivals: Vec<_> = contest
            .rivals
            .iter()
            .flat_map(|rival| self.picked(rival.0, &rival.1))
            .collect();
        let mut losers = self.picked(pick, &contest.losing);
        losers.retain(|loser| self.follows(loser.0));
        let marks = losers.into_iter().map(|(loser, is_picked)| {
            let source = self.chart[loser].source;
            // One from further in wins by right, and then the order does not matter.
            let (inner, beside): (Vec<_>, Vec<_>) = rivals
                .iter()
                .partition(|rival| self.chart.holds(source, self.chart[rival.0].source));
            self.rivals
                .extend(beside.iter().map(|rival| (loser, rival.0)));
            let by_right = inner
                .iter()
                .map(|rival| branch(rival.1.clone(), Vec::new()));
            let by_order = beside.iter().map(|rival| {
                branch(
                    rival.1.clone(),
                    vec![Instr::Mark(Mark::Conflict(loser, rival.0))],
                )
            });
            let reasons = Instr::First(by_right.chain(by_order).collect());
            when(
                is_picked,
                vec![Instr::Mark(Mark::Cancelled(loser)), reasons],
            )
        });
        marks.collect()
    }
}

pub fn is_true(input: usize) -> Test {
    Test::Input(input, ranges([1]))
}

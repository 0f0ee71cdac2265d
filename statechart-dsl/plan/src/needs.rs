//! What a list of instructions needs from its caller, following its calls.

use super::{ArgumentSource, Cond, Layout, Lifespan, Op, Proc, RegisterId, Role, Verdict, walk};
use statechart_chart::{
    Action, Call, Calls, Chart, Init, Mentions, StateId, Value, ValueKind, Variable,
};

#[derive(Clone, Copy, Debug, Default)]
pub struct Needs {
    pub context: bool,
    /// What lasts for one call: the raised signals, the error to return, `from` and `to`.
    pub run: bool,
    pub from: bool,
    pub to: bool,
    pub awaits: bool,
}

impl Needs {
    pub fn of(ops: &[Op], chart: &Chart, layout: &Layout, procs: &[Proc]) -> Self {
        let mut needs = Self::default();
        for op in walk(ops) {
            match op {
                Op::Call(proc, _) | Op::Forward(proc) => {
                    needs = needs.with(procs[proc.index()].needs)
                }
                Op::Set(register, _) => needs.touch(layout, *register),
                Op::Copy { to, from } => {
                    needs.touch(layout, *to);
                    needs.touch(layout, *from);
                    needs.from |= layout[*from].role == Role::From;
                }
                Op::Act(action) | Op::Try { action, .. } | Op::Receive { action, .. } => {
                    needs.act(action)
                }
                Op::Choose { subject, arms } => {
                    needs.act(subject);
                    arms.iter().for_each(|arm| needs.ask(layout, &arm.guard));
                }
                Op::Raise(_, payload) => {
                    needs.run = true;
                    needs.pass(payload);
                }
                Op::ReportError | Op::Reconfigured | Op::Return(Verdict::Deferred) => {
                    needs.run = true
                }
                Op::Match { arms, .. } => {
                    let open = arms.iter().filter(|arm| !arm.permit.is_always(false));
                    open.for_each(|arm| needs.ask(layout, &arm.guard));
                }
                Op::If(cond, ..) | Op::While(cond, _) => needs.ask(layout, cond),
                Op::Observe(_) | Op::ObservePop(..) => needs.context = true,
                Op::StartTimer(_, timer) => chart[*timer]
                    .trigger
                    .time()
                    .into_iter()
                    .for_each(|time| needs.evaluate(time)),
                Op::EvaluateArguments(arguments) => {
                    for (_, values) in arguments.handed(chart) {
                        needs.pass(values);
                    }
                }
                Op::StopChildren(_) => needs.call_child(chart),
                Op::Make(state) => {
                    if chart
                        .children_of(*state)
                        .any(|(_, children)| !children.is_collection)
                    {
                        needs.call_child(chart);
                    }
                    for datum in &chart[*state].data {
                        match &datum.init {
                            Init::Call(call) => {
                                needs.awaits |= chart[call.function].is_async;
                                needs.call(call);
                            }
                            Init::Value(value) => needs.pass(std::slice::from_ref(value)),
                            Init::Param | Init::Default => {}
                        }
                    }
                }
                Op::Declare(_)
                | Op::Cancel(..)
                | Op::Switch(..)
                | Op::Together(_)
                | Op::Return(Verdict::Handled | Verdict::Ignored)
                | Op::Bind { .. }
                | Op::Carry(..)
                | Op::Unpack(..)
                | Op::Repack(..)
                | Op::MoveOut(_)
                | Op::Drop(_)
                | Op::ClearTimer(_)
                | Op::CopyTimer { .. }
                | Op::Assign { .. }
                | Op::ResetStopwatch(_)
                | Op::Hold(_)
                | Op::BeginVisit(_)
                | Op::Steer { .. } => {}
            }
        }
        needs
    }

    #[must_use]
    fn with(self, other: Self) -> Self {
        Self {
            context: self.context || other.context,
            run: self.run || other.run,
            from: self.from || other.from,
            to: self.to || other.to,
            awaits: self.awaits || other.awaits,
        }
    }

    fn call_child(&mut self, chart: &Chart) {
        (self.context, self.run) = (true, true);
        self.awaits |= chart.is_async;
    }

    fn touch(&mut self, layout: &Layout, register: RegisterId) {
        self.run |= layout[register].lifespan() == Lifespan::Call;
    }

    fn ask(&mut self, layout: &Layout, cond: &Cond) {
        for atom in cond.atoms() {
            match atom {
                Cond::Call(call) => self.call(call),
                Cond::Block(block) => self.evaluate(block),
                Cond::Let(binder) => self.evaluate(&binder.scrutinee),
                Cond::Released => self.run = true,
                Cond::Is(register, _) => self.touch(layout, *register),
                Cond::Always(_)
                | Cond::Compare(_)
                | Cond::Elapsed(..)
                | Cond::Not(_)
                | Cond::All(_)
                | Cond::Any(_) => {}
            }
        }
    }

    fn act(&mut self, action: &Action) {
        self.awaits |= action.is_async;
        self.run |= action.child_call().is_some();
        self.evaluate(action);
    }

    fn call(&mut self, call: &Call) {
        self.context = true;
        self.pass(&call.args);
    }

    fn pass(&mut self, values: &[Value]) {
        self.awaits |= values
            .iter()
            .any(|value| matches!(&value.kind, ValueKind::Block(block) if block.awaits));
        self.evaluate(values);
    }

    fn evaluate(&mut self, code: &(impl Mentions + Calls + ?Sized)) {
        self.context |= !code.calls().is_empty();
        for mention in code.mentions() {
            self.context |= mention.variable == Variable::Context;
            self.from |= mention.variable == Variable::From;
            self.to |= mention.variable == Variable::To;
        }
        self.run |= self.from || self.to;
    }
}

impl ArgumentSource {
    pub fn handed(self, chart: &Chart) -> &[(StateId, Vec<Value>)] {
        let targets = match self {
            Self::Transition(transition) => chart[transition].effect.targets(),
            Self::Initial(state) => chart[state]
                .initial
                .as_ref()
                .map(|initial| &initial.targets),
            Self::InitialFor(owner, state) => {
                let own = Self::Initial(owner)
                    .handed(chart)
                    .iter()
                    .find(|(taker, _)| *taker == state);
                return own.map_or(&[], std::slice::from_ref);
            }
        };
        targets.map_or(&[], |targets| &targets.handed)
    }
}

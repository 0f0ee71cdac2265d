//! What a list of instructions needs from its caller, following its calls.

use super::{Giver, Layout, Lifespan, Op, Proc, Role, VarId, Verdict, visit};
use crate::chart::{ActionKind, Chart, Init, Mentions, StateId, Value, ValueKind, Variable};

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
        visit(ops, &mut |op| match op {
            Op::Call(proc, _) | Op::Forward(proc) => needs.add(procs[proc.index()].needs),
            Op::Set(var, _) => needs.write(layout, *var),
            Op::Copy { to, from } => {
                needs.write(layout, *to);
                needs.write(layout, *from);
                needs.from |= layout[*from].role == Role::From;
            }
            Op::Act(action) | Op::Try { action, .. } => {
                needs.awaits |= action.is_async;
                if let ActionKind::Call(call) = &action.kind {
                    needs.pass(&call.args);
                }
                needs.evaluate(&**action);
            }
            Op::Raise(_, payload) => {
                needs.run = true;
                needs.pass(payload);
            }
            Op::ReportError | Op::Reconfigured | Op::Return(Verdict::Deferred) => needs.run = true,
            Op::Match { arms, .. } => {
                for arm in arms {
                    needs.context |= arm.guard.asks_user();
                }
            }
            Op::If(cond, ..) => needs.context |= cond.asks_user(),
            Op::Observe(_) | Op::StartTimer(..) => needs.context = true,
            Op::Hand(giver) => {
                for (_, values) in giver.handed(chart) {
                    needs.pass(values);
                }
            }
            Op::Make(state) => {
                for datum in &chart[*state].data {
                    match &datum.init {
                        Init::Call(call) => {
                            needs.awaits |= chart[call.function].is_async;
                            needs.pass(&call.args);
                        }
                        Init::Value(value) => needs.pass(std::slice::from_ref(value)),
                        Init::Param | Init::Default => {}
                    }
                }
            }
            _ => {}
        });
        needs
    }

    fn add(&mut self, other: Self) {
        self.context |= other.context;
        self.run |= other.run;
        self.from |= other.from;
        self.to |= other.to;
        self.awaits |= other.awaits;
    }

    fn write(&mut self, layout: &Layout, var: VarId) {
        self.run |= layout[var].lifespan() == Lifespan::Call;
    }

    fn pass(&mut self, values: &[Value]) {
        for value in values {
            self.awaits |= matches!(&value.kind, ValueKind::Block(block) if block.awaits);
        }
        self.evaluate(values);
    }

    fn evaluate(&mut self, code: &(impl Mentions + ?Sized)) {
        self.context = true;
        for mention in code.mentions() {
            self.from |= mention.variable == Variable::From;
            self.to |= mention.variable == Variable::To;
        }
        self.run |= self.from || self.to;
    }
}

impl Giver {
    pub fn handed(self, chart: &Chart) -> &[(StateId, Vec<Value>)] {
        let targets = match self {
            Self::Transition(transition) => chart[transition].effect.targets(),
            Self::Initial(state) => chart[state]
                .initial
                .as_ref()
                .map(|initial| &initial.targets),
        };
        match targets {
            Some(targets) => &targets.handed,
            None => &[],
        }
    }
}

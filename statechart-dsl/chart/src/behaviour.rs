//! Transitions, and the guards, actions and values in them.
//!
//! Every `text` is one line, spaced the same way whatever the source's layout was and whether it
//! came from a macro or a file. Diagrams show it, and snapshots name timers by it.

use super::{
    Assigned, Comparison, DatumId, EventId, ExpansionId, Formula, FunctionId, Lint, Name, Pattern,
    Relation, Source, StateId, TransitionId, VarId,
};
use statechart_source::Span;
use std::rc::Rc;
use std::time::Duration;

#[derive(Clone)]
pub struct Transition {
    pub source: StateId,
    /// Tried from the root inward, before any other. Never a timer, or a choice's branch.
    pub is_first: bool,
    /// Only a timer has one, and no other of its state has the same.
    pub timer_name: Option<Name>,
    pub trigger: Trigger,
    /// For an arm of a `match`, which is eventless: a pattern of one field, the subject's result.
    /// Its text has no parentheses around it.
    pub arm: Option<Box<Pattern>>,
    pub guard: Option<Guard>,
    pub effect: Effect,
    pub actions: ActionList,
    pub written: Written,
    pub docs: Vec<String>,
    pub lints: Vec<Lint>,
    pub span: Span,
    /// The copy of a fragment that it is written in.
    pub expansion: Option<ExpansionId>,
}

/// A transition's parts as text; a part that is absent is empty.
#[derive(Clone, Debug, Default)]
pub struct Written {
    /// `first`, `timer resend`.
    pub prefix: String,
    /// `on Hit(damage)`, `after 3s`, `always`, `else`, or an arm's pattern.
    pub trigger: String,
    /// Without `if`.
    pub guard: String,
    /// Without `=>`: `push Paused`.
    pub target: String,
}

#[derive(Clone)]
pub enum Trigger {
    /// `on A | B(x) | done`: at least one alternative. If one is an error, all are.
    On(Vec<Alternative>),
    /// `on _`
    Any,
    After(Time),
    Every(Time),
    Eventless,
}

#[derive(Clone)]
pub struct Alternative {
    pub signal: Signal,
    /// `None` matches any payload.
    pub pattern: Option<Box<Pattern>>,
}

/// Something a machine can be told, or tell itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Signal {
    Event(EventId),
    Done(StateId),
    Error,
}

#[derive(Clone)]
pub enum Time {
    /// Under a clock, already rounded up.
    Ticks(u32),
    Duration(Duration),
    Call(Box<Call>),
    /// Any other Rust.
    Value(Box<Value>),
    /// A call or a value, with `.clamp`, `.min` or `.max`.
    Bounded(Box<Time>, Bounds),
}

/// In ticks under a clock, else in nanoseconds. `least <= most`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Bounds {
    pub least: u128,
    pub most: Option<u128>,
}

impl Bounds {
    pub fn clamp(self, time: u128) -> u128 {
        time.clamp(self.least, self.most.unwrap_or(u128::MAX))
    }
}

#[derive(Clone)]
pub enum Guard {
    Call(Rc<Call>),
    /// Any other Rust.
    Block(Rc<Block>),
    /// Only by itself, or directly in the outermost `All`.
    Let(Rc<Let>),
    In(StateId),
    /// A `bool` var by itself is `flag != 0`.
    Compare(Comparison),
    /// A stopwatch against a time: ticks under a clock, else nanoseconds.
    Elapsed(VarId, Relation, u128),
    Not(Box<Guard>),
    All(Vec<Guard>),
    Any(Vec<Guard>),
}

/// `let Some(lease) = parse_ack(p)`
#[derive(Clone)]
pub struct Let {
    /// Of one field.
    pub pattern: Pattern,
    pub scrutinee: Source,
    pub bindings: Vec<Name>,
    /// `None` in an assertion.
    pub transition: Option<TransitionId>,
    /// As [`Block::position`].
    pub position: String,
    pub text: String,
    pub span: Span,
}

#[derive(Clone)]
pub enum Effect {
    /// No target.
    Stay,
    Go {
        targets: Targets,
        reenter: bool,
    },
    Push {
        layer: StateId,
        targets: Targets,
    },
    Reset {
        layer: StateId,
        targets: Targets,
    },
    Pop {
        stack: StateId,
    },
}

#[derive(Clone)]
pub struct Targets {
    /// As written: at least one, never the root, any two in different regions. Those of a `push`
    /// or `reset` are its layer or lie inside it.
    pub states: Vec<StateId>,
    /// Arguments for states on the way, one for each parameter.
    pub handed: Vec<(StateId, Vec<Value>)>,
    pub span: Span,
}

/// One `do …`: a failure skips the rest of it. The plan shares each action.
pub type ActionList = Vec<Rc<Action>>;

#[derive(Clone)]
pub struct Action {
    pub kind: ActionKind,
    /// Followed by `?`.
    pub is_fallible: bool,
    /// Followed by `.await`, or a block that awaits.
    pub is_async: bool,
    pub text: String,
    pub span: Span,
}

#[derive(Clone)]
pub enum ActionKind {
    Call(Call),
    Block(Block),
    /// One value for each of the event's fields, in their declared order.
    Raise(EventId, Vec<Value>),
    /// Of a named timer of the state where this is written, or of an ancestor.
    Restart(TransitionId),
    Stop(TransitionId),
    /// A stopwatch is only ever given zero, by `restart`.
    Assign(VarId, Assigned),
}

#[derive(Clone)]
pub struct Call {
    pub function: FunctionId,
    /// The name at this use.
    pub name: Name,
    pub args: Vec<Value>,
    /// `is_lethal(damage)`
    pub text: String,
}

#[derive(Clone)]
pub struct Value {
    pub kind: ValueKind,
    pub passing: Passing,
    /// The transition whose patterns bind its names.
    pub transition: Option<TransitionId>,
    /// As [`Block::position`].
    pub position: String,
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Passing {
    ByValue,
    Shared,
    Mutable,
}

#[derive(Clone)]
pub enum ValueKind {
    /// The name is the one at this use.
    Variable(Variable, Name),
    /// `stats.hits`: data, a binding or a hook's parameter, and at least one member.
    Field(Variable, Name, Vec<syn::Member>),
    /// A literal, a constant or a path, passed on untouched.
    Rust(proc_macro2::TokenStream),
    Block(Block),
}

/// What a lower-case name in a chart stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variable {
    /// Bound by the trigger's or the arm's pattern, under the same name.
    Binding,
    /// Bound by an `if let`, or by a closure in an expression.
    Local,
    /// An index into the hook's parameters.
    HookParam(usize),
    Datum(DatumId),
    /// A var or a stopwatch: always by value, in a block too.
    Var(VarId),
    From,
    To,
    /// Only in blocks and expressions.
    Context,
}

/// Inline Rust: a block, or an expression without braces.
#[derive(Clone)]
pub struct Block {
    pub form: Form,
    /// With its braces. In an expression, each of the chart's names but a payload's binding is `_`.
    pub tokens: proc_macro2::Group,
    /// The chart's names that it mentions, format strings included, each once, with the token
    /// of its first mention.
    pub uses: Vec<(Variable, Name)>,
    /// Whether it has an `.await` outside any `async` block of its own, or a macro that may hide one.
    pub awaits: bool,
    /// Whether it has a `return` or a `?`, or a macro that may hide one.
    pub may_leave: bool,
    /// `LINE:COLUMN` of its start, which tells it from others of its text; in an imported file,
    /// `FILE:LINE:COLUMN`.
    pub position: String,
    pub text: String,
    pub span: Span,
}

#[derive(Clone)]
pub enum Form {
    /// The tokens are all there is, and in them data and the context are references.
    Braces,
    Expression(Vec<Piece>),
    /// A comparison of whole numbers, which is exact whatever their types.
    Comparison(Formula),
    Child(Box<super::ChildCall>),
}

/// A part of an expression.
#[derive(Clone)]
pub enum Piece {
    Rust(proc_macro2::TokenStream),
    Group(proc_macro2::Delimiter, proc_macro2::Span, Vec<Piece>),
    /// The value itself, as a place. With `Passing::Mutable`, the expression may change it.
    Variable(Variable, Name, Option<Passing>),
    /// A format string names it, so it must be in scope. It adds no token.
    Captured(Variable, Name),
    Call(Call),
    Block(Block),
}

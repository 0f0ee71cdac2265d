//! What a machine declares once: its events, functions, hooks and settings.

use super::{
    Constant, ConstantId, EventId, ExpansionId, Former, Guard, State, StateId, Task, Transition,
    TransitionId, Trigger, Var, VarId,
};
use statechart_source::Span;
use statechart_source::finding::{Code, MachineId};

#[derive(Clone)]
pub struct Chart {
    pub id: MachineId,
    pub name: Name,
    pub visibility: syn::Visibility,
    pub docs: Vec<String>,
    /// As written, less docs and `statechart`'s own.
    pub attributes: Vec<syn::Attribute>,
    /// With the `where` clause.
    pub generics: syn::Generics,
    pub is_async: bool,
    /// Ticks a second.
    pub clock: Option<u32>,
    /// Whether `advance` is told of time that has already passed.
    pub is_wall: bool,
    pub context: Option<Param>,
    pub error: Option<syn::Type>,
    pub queue: Option<usize>,
    /// How much work the checker may do.
    pub budget: Option<u64>,
    /// Whether it has `start_in` and `restore_in`.
    pub starts_anywhere: bool,
    pub former: Former,
    /// In document order; the root comes first.
    pub states: Vec<State>,
    pub transitions: Vec<Transition>,
    /// The heads of all its `events` items, as one. `None` if it has none.
    pub events_item: Option<EventsItem>,
    pub events: Vec<Event>,
    /// SCXML's rule: a name the chart never uses means the event that is its longest dotted
    /// prefix, or else the event labelled `*`.
    pub matches_event_prefixes: bool,
    /// Every name used or declared, even by an item that was left out for its errors.
    pub functions: Vec<Function>,
    pub hooks: Vec<Hook>,
    /// Vars and stopwatches, in document order of their states.
    pub vars: Vec<Var>,
    /// Each comes after those that it names.
    pub constants: Vec<Constant>,
    /// In document order of their states.
    pub tasks: Vec<Task>,
    pub assertions: Vec<Assertion>,
    pub expansions: Vec<Expansion>,
    /// Only if this is a fragment, read by itself. No code can be made from such a chart.
    pub outside: Option<Outside>,
    /// Each use of a declared name. One in a fragment appears for each `include`.
    pub references: Vec<(Span, Symbol)>,
}

/// What a fragment that is read by itself lacks.
#[derive(Clone)]
pub struct Outside {
    /// Holds the fragment's items. Its siblings stand for states that are not the fragment's.
    pub state: StateId,
    /// By kind, then by name.
    pub needs: Vec<Need>,
    /// Whether how it runs depends on the including state, as when that is a stack.
    pub is_partial: bool,
}

#[derive(Clone)]
pub struct Need {
    /// `state`, `event`, `action`, `guard`, `value`, `timer`, `hook` or `setting`.
    pub kind: &'static str,
    /// At its first use.
    pub name: Name,
}

/// One copy of a fragment's items.
#[derive(Clone)]
pub struct Expansion {
    /// The fragment's name, at the `include`.
    pub include: Name,
    /// Each of the fragment's parameters, with the text of its argument.
    pub params: Vec<(Name, String)>,
    /// The fragment's body.
    pub body: Span,
    /// The state that got the items.
    pub state: StateId,
    /// The copy that the `include` is written in.
    pub outer: Option<ExpansionId>,
}

/// What a name refers to; its own `name` has the span of its declaration.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Symbol {
    State(StateId),
    Event(EventId),
    Timer(TransitionId),
    Var(VarId),
    Constant(ConstantId),
    Parameter(ExpansionId, usize),
}

/// An identifier, where the user wrote it.
#[derive(Clone, Debug)]
pub struct Name {
    /// Without `r#`.
    pub text: String,
    pub span: Span,
    /// The user's token in a macro, so that rustc points at it; otherwise the call site.
    pub token: proc_macro2::Span,
}

impl Name {
    pub fn ident(&self) -> proc_macro2::Ident {
        crate::naming::ident(&self.text, self.token)
    }
}

#[derive(Clone)]
pub struct Param {
    pub name: Name,
    pub ty: syn::Type,
}

/// The head of `events { … }`.
#[derive(Clone)]
pub struct EventsItem {
    pub docs: Vec<String>,
    pub attributes: Vec<syn::Attribute>,
    pub lifetimes: Vec<syn::LifetimeParam>,
    /// The user's own enum, of which the events that can be sent are some variants.
    pub existing: Option<syn::Type>,
}

#[derive(Clone)]
pub struct Event {
    pub name: Name,
    /// Only `raise` makes it.
    pub is_internal: bool,
    /// What `name()` gives: `#[name]`, or else the name. No two events share one.
    pub label: String,
    pub docs: Vec<String>,
    pub attributes: Vec<syn::Attribute>,
    pub fields: syn::Fields,
    /// Whether it is listed with `..`, so that the machine can never make one.
    pub has_more_fields: bool,
    pub discriminant: Option<proc_macro2::TokenStream>,
    pub lints: Vec<Lint>,
}

/// A method that the user implements. Its signature is declared, or inferred from its uses.
#[derive(Clone)]
pub struct Function {
    pub name: Name,
    pub docs: Vec<String>,
    pub role: Role,
    /// Names are distinct. A lifetime of `events<'a>` is spelt `'_` wherever that means the same.
    pub params: Vec<Param>,
    /// Inside any `Result` or future. `None` for a guard's `bool` and for a time.
    pub returns: Option<syn::Type>,
    pub is_fallible: bool,
    pub is_async: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Also an initialiser: takes `&mut self`.
    Action,
    /// Takes `&self`, and gives a `bool` unless it says otherwise.
    Guard,
    Time,
    /// An action of a view: it belongs to the views' trait.
    View,
    /// Takes `&mut self`, and gives a future of what it `returns`.
    Task,
}

#[derive(Clone)]
pub struct Hook {
    pub name: Name,
    pub docs: Vec<String>,
    pub is_view: bool,
    pub params: Vec<Param>,
}

#[derive(Clone)]
pub struct Assertion {
    pub kind: AssertionKind,
    /// What is sent, if the kind is `On` or `Handled`.
    pub stimulus: Option<Stimulus>,
    /// The root, or the state that includes the fragment which holds it.
    pub state: StateId,
    pub expansion: Option<ExpansionId>,
    /// Holds nothing of Rust's. For `Handled` it is always true.
    pub condition: Guard,
    /// The condition as written.
    pub text: String,
    pub span: Span,
    pub lints: Vec<Lint>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AssertionKind {
    Never,
    /// `never … for more than`, in ticks under a clock and else in nanoseconds.
    NeverFor(u128),
    Reachable,
    Recoverable,
    /// The condition holds when a call that sends the stimulus returns.
    On,
    /// A transition takes the stimulus, whether it is sent or raised.
    Handled,
}

/// The `on E if G` of an assertion.
#[derive(Clone)]
pub struct Stimulus {
    /// `On`, with only events, or `Any`.
    pub trigger: Trigger,
    pub guard: Option<Guard>,
    /// `on Sample { temp: 60.., .. } if in(Ok)`
    pub text: String,
}

/// One name in `#[allow(…)]` or the like. Later and inner settings win.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lint {
    /// `None` for `statechart::all`.
    pub code: Option<Code>,
    pub level: Level,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Allow,
    Warn,
    Deny,
}

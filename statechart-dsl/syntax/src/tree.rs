//! The syntax tree. It holds no text: a `usize` is the index of a token.
//!
//! A bare [`Run`] is either a place for messages, or Rust that syn reads: a type, a pattern or an attribute.

use crate::expr::{Args, Call, Expr, Path};
use crate::token::Run;
use std::rc::Rc;

/// Anything that stands in a file or a body. Where it may stand is for the resolver to say.
#[derive(Clone, Debug)]
pub struct Item {
    /// Each `#[…]` or doc comment.
    pub attributes: Vec<Run>,
    pub kind: ItemKind,
    /// Without the attributes, so it begins with the item's keyword.
    pub run: Run,
}

#[derive(Clone, Debug)]
pub enum ItemKind {
    Import {
        path: usize,
    },
    Fragment(Fragment),
    Machine(Machine),
    Events(Events),
    Signature(Signature),
    Setting(Setting),
    Constant(Constant),
    Assertion(Assertion),
    State(State),
    History {
        is_deep: bool,
        name: usize,
        default: Option<Targets>,
        actions: Vec<Action>,
    },
    Initial {
        targets: Targets,
        actions: Vec<Action>,
    },
    Lifecycle {
        moment: Moment,
        actions: Vec<Action>,
    },
    During {
        hook: usize,
        actions: Vec<Action>,
    },
    Data {
        name: usize,
        ty: Run,
        init: Option<Expr>,
        kind: DataKind,
    },
    Var(Var),
    Stopwatch {
        name: usize,
    },
    Defer {
        events: Vec<usize>,
    },
    Task {
        call: Call,
        event: usize,
    },
    Include {
        name: usize,
        args: Option<Args>,
    },
    Transition(Box<Transition>),
    /// What could not be read. It has been reported.
    Junk,
}

#[derive(Clone, Debug)]
pub enum DataKind {
    Let,
    /// With the arguments of its start.
    Child(Vec<Expr>),
    Children,
}

#[derive(Clone, Debug)]
pub struct Body {
    /// Shared, so that copying an item does not copy all that is inside it.
    pub items: Rc<[Item]>,
    /// With its braces.
    pub run: Run,
}

#[derive(Clone, Debug)]
pub struct Fragment {
    pub name: usize,
    /// Each should be one name.
    pub params: Vec<Run>,
    pub body: Body,
}

#[derive(Clone, Debug)]
pub struct Machine {
    pub visibility: Option<Run>,
    pub is_async: bool,
    pub name: usize,
    pub generics: Option<Run>,
    pub params: Vec<Param>,
    /// What is left before the body, which should be a `where` clause or nothing.
    pub where_clause: Run,
    pub body: Body,
}

/// One entry of a list of `name: Type`.
#[derive(Clone, Debug)]
pub struct Param {
    pub attributes: Vec<Run>,
    /// The name and the type, or `None` if it has another form.
    pub typed_name: Option<(usize, Run)>,
    /// Without the attributes.
    pub run: Run,
}

#[derive(Clone, Debug)]
pub struct Events {
    pub is_internal: bool,
    pub lifetimes: Option<Run>,
    /// From the `:` before an enum that exists already.
    pub existing: Option<Run>,
    pub variants: Vec<Variant>,
    pub braces: Run,
}

#[derive(Clone, Debug)]
pub struct Variant {
    pub attributes: Vec<Run>,
    /// `None` if it does not begin with one.
    pub name: Option<usize>,
    /// With their brackets.
    pub fields: Option<Run>,
    /// What follows the fields, which should be `= discriminant` or nothing.
    pub tail: Run,
    /// Without the attributes.
    pub run: Run,
}

#[derive(Clone, Debug)]
pub struct Signature {
    pub kind: SignatureKind,
    pub name: usize,
    pub params: Vec<Param>,
    pub returns: Option<Run>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SignatureKind {
    Action,
    Guard,
    Hook,
    View,
}

#[derive(Clone, Debug)]
pub enum Setting {
    Clock { is_wall: bool, rate: Option<Expr> },
    Queue(Expr),
    Error(Run),
    Context { name: usize, ty: Run },
}

#[derive(Clone, Debug)]
pub struct Constant {
    pub name: usize,
    pub ty: Option<Run>,
    pub value: Option<Expr>,
}

#[derive(Clone, Debug)]
pub struct Assertion {
    pub claim: Claim,
    /// `None` for `handled`.
    pub condition: Option<Expr>,
    /// The time after `for more than`.
    pub longest: Option<Expr>,
}

#[derive(Clone, Debug)]
pub enum Claim {
    Never,
    Reachable,
    Recoverable,
    /// `on E if G =>`
    On(Box<Stimulus>),
    /// `handled E if G`
    Handled(Box<Stimulus>),
}

#[derive(Clone, Debug)]
pub struct Stimulus {
    pub trigger: Trigger,
    pub guard: Option<Expr>,
}

#[derive(Clone, Debug)]
pub struct State {
    pub is_overlay: bool,
    pub kind: StateKind,
    pub keyword: usize,
    pub name: usize,
    pub params: Vec<Param>,
    /// What follows `match`. The body then holds the arms.
    pub subject: Option<Expr>,
    pub body: Option<Body>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StateKind {
    Plain,
    Parallel,
    Stack,
    Final,
    Choice,
}

#[derive(Clone, Debug)]
pub struct Var {
    pub name: usize,
    pub ty: VarType,
    pub ty_run: Run,
    pub initial: Option<Expr>,
}

#[derive(Clone, Debug)]
pub enum VarType {
    Bool,
    Range(Box<Range>),
    /// Any other type, or a range that lacks an end.
    Other,
}

#[derive(Clone, Debug)]
pub struct Range {
    pub start: Expr,
    pub end: Expr,
    pub is_inclusive: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    Enter,
    Exit,
    Suspend,
    Resume,
}

impl Moment {
    /// Also knows the spellings of the grammar's `slip_moment`.
    pub(crate) fn from_word(word: &str) -> Self {
        match word {
            "exit" | "onexit" | "on_exit" | "leave" => Self::Exit,
            "suspend" => Self::Suspend,
            "resume" => Self::Resume,
            _ => Self::Enter,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Transition {
    /// The word `first`.
    pub first: Option<usize>,
    /// The name after `timer`.
    pub timer: Option<usize>,
    /// `None` before a lone `if`.
    pub trigger: Option<Trigger>,
    pub guard: Option<Expr>,
    pub effect: Option<Effect>,
    pub actions: Vec<Action>,
}

#[derive(Clone, Debug)]
pub struct Trigger {
    pub kind: TriggerKind,
    pub run: Run,
}

#[derive(Clone, Debug)]
pub enum TriggerKind {
    On(Vec<Alternative>),
    Any,
    After(Expr),
    Every(Expr),
    Always,
    Else,
    /// The trigger's tokens are the pattern of an arm.
    Arm,
}

#[derive(Clone, Debug)]
pub enum Alternative {
    /// The pattern has its brackets.
    Event {
        name: usize,
        pattern: Option<Run>,
    },
    Error {
        keyword: usize,
        pattern: Option<Run>,
    },
    Done {
        keyword: usize,
        state: Option<Path>,
    },
}

#[derive(Clone, Debug)]
pub struct Effect {
    pub kind: EffectKind,
    pub run: Run,
}

#[derive(Clone, Debug)]
pub enum EffectKind {
    Go(Targets),
    Reenter(Targets),
    Push(Targets),
    Reset(Targets),
    Pop,
}

#[derive(Clone, Debug)]
pub struct Targets {
    pub paths: Vec<Path>,
    pub run: Run,
}

#[derive(Clone, Debug)]
pub struct Action {
    pub kind: ActionKind,
    pub run: Run,
}

#[derive(Clone, Debug)]
pub enum ActionKind {
    /// A call, a block or a `raise`, with any `.await` and `?`.
    Expr(Expr),
    Assign(Assignment),
    /// `send event to recipient`, where the recipient has any `.await` and `?`.
    Send {
        event: Expr,
        recipient: Expr,
    },
    Restart {
        timer: usize,
    },
    Stop {
        timer: usize,
    },
}

#[derive(Clone, Debug)]
pub struct Assignment {
    pub var: usize,
    pub op: AssignOp,
    pub value: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AssignOp {
    Set,
    Add,
    Subtract,
}

impl Item {
    pub fn body(&self) -> Option<&Body> {
        match &self.kind {
            ItemKind::Machine(Machine { body, .. }) | ItemKind::Fragment(Fragment { body, .. }) => {
                Some(body)
            }
            ItemKind::State(state) => state.body.as_ref(),
            _ => None,
        }
    }

    /// Calls `visit` on this item and on every item inside it, in the order written.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Item)) {
        visit(self);
        for item in self.body().iter().flat_map(|body| body.items.iter()) {
            item.walk(visit);
        }
    }
}

//! States, and the data they own.

use super::{
    Action, ActionList, Call, EventId, ExpansionId, HookId, Lint, Name, StateId, Targets,
    TransitionId, Value, VarId,
};
use statechart_source::Span;
use std::rc::Rc;

#[derive(Clone)]
pub struct State {
    /// The root has the machine's.
    pub name: Name,
    /// How many ancestors' names must go before this one to make it distinct.
    pub prefixes: usize,
    /// What `name()` gives: `#[name]`, or else the distinct name, dotted. No two states share one.
    pub label: String,
    /// The whole item.
    pub span: Span,
    /// The copy of a fragment that it is written in.
    pub expansion: Option<ExpansionId>,
    pub docs: Vec<String>,
    /// As written, less docs and `statechart`'s own.
    pub attributes: Vec<syn::Attribute>,
    /// The root has the machine's.
    pub lints: Vec<Lint>,
    pub kind: Kind,
    pub is_overlay: bool,
    pub parent: Option<StateId>,
    /// Without histories.
    pub children: Vec<StateId>,
    pub histories: Vec<StateId>,
    /// The last state of this one's subtree, histories included: itself if it has none.
    pub last_descendant: StateId,
    /// The `initial` item, or a history's default, if one is written.
    pub initial: Option<Initial>,
    /// Parameters first (the machine's, for the root), then each `let` as written.
    pub data: Vec<Datum>,
    pub vars: Vec<VarId>,
    /// The call after a choice's `match`. It cannot fail, and its function declares what it returns.
    pub subject: Option<Rc<Action>>,
    pub enter: Vec<ActionList>,
    pub exit: Vec<ActionList>,
    pub suspend: Vec<ActionList>,
    pub resume: Vec<ActionList>,
    pub during: Vec<(HookId, ActionList)>,
    pub defers: Vec<(EventId, Span)>,
    /// As written. A choice's branches are eventless, and its last has no guard.
    pub transitions: Vec<TransitionId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A `state` or the root, with or without children.
    Plain,
    /// Without children it acts as a leaf.
    Parallel,
    /// Has at least one layer.
    Stack,
    Final,
    Choice,
    History {
        deep: bool,
    },
}

/// Its targets lie strictly inside the state (for a history, inside its parent), and following
/// histories' defaults from them never loops.
#[derive(Clone)]
pub struct Initial {
    pub targets: Targets,
    pub actions: ActionList,
    pub span: Span,
}

/// Work that goes on while its state is active.
#[derive(Clone)]
pub struct Task {
    pub state: StateId,
    pub call: Call,
    /// Its output is this event's payload. It can be sent, and nothing defers it.
    pub event: EventId,
    pub span: Span,
}

#[derive(Clone)]
pub struct Datum {
    pub name: Name,
    pub docs: Vec<String>,
    /// For the field of the data struct.
    pub attributes: Vec<syn::Attribute>,
    pub ty: syn::Type,
    pub init: Init,
    pub children: Option<super::Children>,
    /// `name: Type`, with any initialiser.
    pub text: String,
}

/// An initialiser sees the data of ancestors, and the state's own that comes before it.
#[derive(Clone)]
pub enum Init {
    /// Handed in by a transition, or by `start`.
    Param,
    Default,
    Call(Call),
    Value(Value),
}

/// One field of one state's data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DatumId {
    pub state: StateId,
    pub field: usize,
}

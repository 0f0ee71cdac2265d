//! The syntax tree. It holds no text: a `usize` is the index of a token, and a [`Run`] several.

use super::Run;

/// Anything that stands in a file or a body. Where it may stand is for the next stage to say.
#[derive(Debug)]
pub struct Item {
    /// Each `#[…]` or doc comment.
    pub attributes: Vec<Run>,
    pub kind: ItemKind,
    /// Without the attributes, so it begins with the item's keyword.
    pub run: Run,
}

#[derive(Debug)]
pub enum ItemKind {
    Import {
        path: usize,
    },
    Fragment {
        name: usize,
        params: Option<Run>,
        body: Body,
    },
    Machine(Machine),
    Events {
        is_internal: bool,
        lifetimes: Option<Run>,
        /// From the `:` before an enum that exists already.
        existing: Option<Run>,
        variants: Run,
    },
    /// `action`, `guard`, `hook` or `view`.
    Signature {
        name: usize,
        params: Option<Run>,
        returns: Option<Run>,
    },
    /// `clock`, `queue` or `error`.
    Setting {
        value: Run,
    },
    Context {
        name: usize,
        ty: Run,
    },
    Assertion {
        /// `never`, `reachable`, `recoverable` or `on`.
        claim: usize,
        stimulus: Option<Stimulus>,
        condition: Guard,
        text: Run,
        /// The time after `for more than`.
        longest: Option<Run>,
    },
    State(State),
    History {
        is_deep: bool,
        name: usize,
        default: Option<Targets>,
        actions: Box<[Work]>,
    },
    Initial {
        targets: Targets,
        actions: Box<[Work]>,
    },
    Lifecycle {
        moment: Moment,
        actions: Box<[Work]>,
    },
    During {
        hook: usize,
        actions: Box<[Work]>,
    },
    Data {
        name: usize,
        ty: Run,
        init: Option<Run>,
    },
    Var {
        name: usize,
        /// `bool` or a range, with any first value.
        rest: Run,
    },
    Stopwatch {
        name: usize,
    },
    Defer {
        events: Vec<usize>,
    },
    Task {
        name: usize,
        args: Option<Run>,
        event: usize,
    },
    Include {
        name: usize,
        args: Option<Run>,
    },
    Transition(Transition),
    /// What could not be read. It has been reported.
    Junk,
}

#[derive(Debug)]
pub struct Body {
    pub items: Box<[Item]>,
    /// With its braces.
    pub run: Run,
}

#[derive(Debug)]
pub struct Machine {
    pub visibility: Option<Run>,
    pub is_async: bool,
    pub name: usize,
    /// Generics, parameters and `where` clause.
    pub head: Run,
    pub body: Body,
}

#[derive(Debug)]
pub struct State {
    pub is_overlay: bool,
    /// `state`, `parallel`, `stack`, `final` or `choice`.
    pub keyword: usize,
    pub name: usize,
    pub params: Option<Run>,
    /// What follows `match`. The body then holds the arms.
    pub subject: Option<Work>,
    pub body: Option<Body>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    Enter,
    Exit,
    Suspend,
    Resume,
}

#[derive(Debug)]
pub struct Transition {
    /// The word `first`.
    pub first: Option<usize>,
    /// The name after `timer`.
    pub timer: Option<usize>,
    /// `None` before a lone `if`.
    pub trigger: Option<(Trigger, Run)>,
    pub guard: Option<(Guard, Run)>,
    pub effect: Option<(Effect, Run)>,
    pub actions: Box<[Work]>,
}

/// The `on E if G` of an assertion.
#[derive(Debug)]
pub struct Stimulus {
    pub trigger: (Trigger, Run),
    pub guard: Option<(Guard, Run)>,
}

#[derive(Debug)]
pub enum Trigger {
    On(Box<[Alternative]>),
    Any,
    After(Run),
    Every(Run),
    Always,
    Else,
    /// The pattern of an arm.
    Arm(Run),
}

#[derive(Debug)]
pub enum Alternative {
    /// An event or `error`, with the brackets of its pattern.
    Signal {
        name: usize,
        pattern: Option<Run>,
    },
    Done {
        keyword: usize,
        state: Option<Path>,
    },
}

#[derive(Debug)]
pub enum Guard {
    Work(Work),
    In(Path),
    /// `seg.rst`
    Field(Run),
    Compare {
        left: Run,
        relation: Run,
        right: Run,
    },
    Not(Box<Guard>),
    All(Vec<Guard>),
    Any(Vec<Guard>),
}

#[derive(Debug)]
pub enum Effect {
    Go(Targets),
    Reenter(Targets),
    Push(Targets),
    Reset(Targets),
    Pop,
}

#[derive(Debug)]
pub struct Targets {
    pub paths: Box<[Path]>,
    pub run: Run,
}

#[derive(Debug)]
pub struct Path {
    /// Each name, with the parentheses of its arguments.
    pub segments: Box<[(usize, Option<Run>)]>,
    pub run: Run,
}

/// An action, or a call or a block in a guard.
#[derive(Debug)]
pub struct Work {
    pub kind: WorkKind,
    /// Each `.await` and `?` after it.
    pub suffixes: Run,
    pub run: Run,
}

#[derive(Debug)]
pub enum WorkKind {
    Call {
        name: usize,
        args: Option<Run>,
    },
    Raise {
        event: usize,
        args: Option<Run>,
    },
    Block(Run),
    /// `operator` is `=`, `+=` or `-=`.
    Assign {
        name: usize,
        operator: Run,
        value: Run,
    },
    Restart {
        timer: usize,
    },
    Stop {
        timer: usize,
    },
}

impl Item {
    pub fn body(&self) -> Option<&Body> {
        match &self.kind {
            ItemKind::Machine(Machine { body, .. }) | ItemKind::Fragment { body, .. } => Some(body),
            ItemKind::State(state) => state.body.as_ref(),
            _ => None,
        }
    }

    /// Calls `visit` on this item and on every item inside it, in the order written.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Item)) {
        visit(self);
        for item in self.body().iter().flat_map(|body| &body.items) {
            item.walk(visit);
        }
    }
}

//! What one part of a chart can see, and what it may do.

use super::draft::Draft;
use super::types::Inferred;
use statechart_chart::{HookId, Lint, Name, StateId, TransitionId};
use statechart_source::finding::Finding;
use std::borrow::Cow;

#[derive(Clone)]
pub struct Scope {
    pub state: StateId,
    pub clause: Clause,
    /// How much of the state's own data exists yet.
    pub own_data: usize,
    pub bindings: Vec<(Name, Inferred)>,
    /// Those of an `if let` or a closure, which hide the payload's.
    pub locals: Vec<(Name, Inferred)>,
    pub transition: Option<TransitionId>,
    pub hook: Option<HookId>,
    /// Those of the transition or assertion.
    pub lints: Vec<Lint>,
    /// Whether `from` and `to` are there.
    pub has_route: bool,
    pub is_in_assertion: bool,
    /// Whether it is in a transition that waits for nothing but its guard.
    pub is_eventless: bool,
    /// Whether names may be missing because of an error that has been reported.
    pub is_incomplete: bool,
}

/// The part of an item that an expression stands in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Clause {
    Action,
    View,
    Guard,
    Time,
    Initialiser,
    TargetArgument,
    TaskArgument,
    Assertion,
}

impl Clause {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Action => "an action",
            Self::View => "a view",
            Self::Guard => "a guard",
            Self::Time => "a time",
            Self::Initialiser => "an initialiser",
            Self::TargetArgument => "a target's argument",
            Self::TaskArgument => "a task's argument",
            Self::Assertion => "an assertion",
        }
    }

    /// Whether it must leave the machine as it is.
    pub fn only_reads(self) -> bool {
        matches!(self, Self::View | Self::Guard | Self::Time)
    }

    /// Whether a block there has the context and data as `&mut`.
    pub fn may_change(self) -> bool {
        matches!(self, Self::Action | Self::Initialiser)
    }
}

impl Scope {
    pub fn new(state: StateId, clause: Clause) -> Self {
        Self {
            state,
            clause,
            own_data: usize::MAX,
            bindings: Vec::new(),
            locals: Vec::new(),
            transition: None,
            hook: None,
            lints: Vec::new(),
            has_route: false,
            is_in_assertion: false,
            is_eventless: false,
            is_incomplete: false,
        }
    }

    /// What the name at `token` can see. A fragment's argument sees only what its `include` does.
    pub fn at(&self, draft: &Draft<'_>, token: usize) -> Cow<'_, Self> {
        let Some(state) = draft.expansions.home(token).1 else {
            return Cow::Borrowed(self);
        };
        Cow::Owned(Self {
            own_data: if state == self.state {
                self.own_data
            } else {
                usize::MAX
            },
            lints: self.lints.clone(),
            is_in_assertion: self.is_in_assertion,
            ..Self::new(state, self.clause)
        })
    }

    /// Reports a warning at the level that its lint has here.
    pub fn warn(&self, draft: &mut Draft<'_>, warning: Finding) {
        if let Some(finding) = draft.chart.judge(warning, self.state, &self.lints) {
            draft.report(finding);
        }
    }
}

//! What older snapshots call a chart's parts.

use super::{EventId, StateId, TransitionId, VarId};
use statechart_source::Span;

/// No name here is also a present one, or has two meanings.
#[derive(Clone, Default)]
pub struct Former {
    pub machine: Vec<String>,
    /// Full paths, also of the descendants of a state that has a `was`.
    pub states: Vec<(String, StateId)>,
    pub events: Vec<(String, EventId)>,
    pub vars: Vec<(String, VarId)>,
    pub timers: Vec<FormerTimer>,
    /// The full paths of what is gone, under each path that its state has had.
    pub forgotten: Vec<String>,
}

#[derive(Clone)]
pub struct FormerTimer {
    pub timer: TransitionId,
    /// A name, or a trigger.
    pub key: String,
    /// For a trigger with a literal time: ticks under a clock, else nanoseconds.
    pub length: Option<u128>,
    pub span: Span,
}

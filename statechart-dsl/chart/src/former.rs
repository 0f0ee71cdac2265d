//! What older snapshots call a chart's parts.

use super::{EventId, StateId, TransitionId, VarId};

/// No name here is also a present one, or has two meanings.
#[derive(Clone, Default)]
pub struct Former {
    pub machine: Vec<String>,
    /// Full paths, also of the descendants of a state that has a `was`.
    pub states: Vec<(String, StateId)>,
    pub events: Vec<(String, EventId)>,
    pub vars: Vec<(String, VarId)>,
    /// Names, or triggers.
    pub timers: Vec<(String, TransitionId)>,
    /// The full paths of what is gone, under each path that its state has had.
    pub forgotten: Vec<String>,
}

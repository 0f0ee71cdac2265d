//! Takes items that belong to the states of a subtree, and gives them out by child.

use super::candidates::Candidate;
use crate::chart::{Chart, StateId, TransitionId};

/// Something that belongs to a state.
pub(super) trait Placed {
    fn state(&self, chart: &Chart) -> StateId;
}

impl Placed for StateId {
    fn state(&self, _: &Chart) -> StateId {
        *self
    }
}

impl Placed for TransitionId {
    fn state(&self, chart: &Chart) -> StateId {
        chart[*self].source
    }
}

impl Placed for Candidate {
    fn state(&self, _: &Chart) -> StateId {
        self.state
    }
}

/// The items of one state's subtree, split into its own and each child's.
pub(super) struct Split<'a, T> {
    pub own: &'a [T],
    pub children: Vec<(StateId, &'a [T])>,
}

/// `items` lie at or under `state`, in document order.
pub(super) fn split<'a, T: Placed>(chart: &Chart, state: StateId, items: &'a [T]) -> Split<'a, T> {
    let (own, mut rest) = split_after(chart, state, items);
    let mut children = Vec::new();
    while let [first, ..] = rest
        && let Some(child) = chart.child_towards(state, first.state(chart))
    {
        let (inside, after) = split_after(chart, chart[child].last_descendant, rest);
        children.push((child, inside));
        rest = after;
    }
    Split { own, children }
}

/// The items of the states up to `last`, and the rest.
pub(super) fn split_after<'a, T: Placed>(
    chart: &Chart,
    last: StateId,
    items: &'a [T],
) -> (&'a [T], &'a [T]) {
    items.split_at(items.partition_point(|item| item.state(chart) <= last))
}

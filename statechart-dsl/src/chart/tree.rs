//! Questions about the tree of states.

use super::{Chart, Datum, DatumId, Kind, StateId};

impl Chart {
    /// From the parent out to the root.
    pub fn ancestors(&self, state: StateId) -> impl Iterator<Item = StateId> + '_ {
        self.outwards_from(self[state].parent)
    }

    /// From the state itself out to the root.
    pub fn lineage(&self, state: StateId) -> impl Iterator<Item = StateId> + '_ {
        self.outwards_from(Some(state))
    }

    fn outwards_from(&self, first: Option<StateId>) -> impl Iterator<Item = StateId> + '_ {
        std::iter::successors(first, |&state| self[state].parent)
    }

    /// The state and everything in it, histories included, in document order.
    pub fn subtree(&self, state: StateId) -> impl DoubleEndedIterator<Item = StateId> + use<> {
        (state.index()..self[state].last_descendant.index() + 1).map(StateId::new)
    }

    /// Whether `inner` is `outer` or lies inside it.
    pub fn holds(&self, outer: StateId, inner: StateId) -> bool {
        outer <= inner && inner <= self[outer].last_descendant
    }

    /// The child of `outer` that is or holds `inner`.
    pub fn child_towards(&self, outer: StateId, inner: StateId) -> Option<StateId> {
        if !self.holds(outer, inner) {
            return None;
        }
        let mut state = inner;
        while self[state].parent? != outer {
            state = self[state].parent?;
        }
        Some(state)
    }

    pub fn is_leaf(&self, state: StateId) -> bool {
        self[state].children.is_empty()
    }

    pub fn is_history(&self, state: StateId) -> bool {
        matches!(self[state].kind, Kind::History { .. })
    }

    /// A history's parent; any other state itself.
    pub fn extent(&self, state: StateId) -> StateId {
        match self[state].parent {
            Some(parent) if self.is_history(state) => parent,
            _ => state,
        }
    }

    /// The states that have an id in the generated code: all but the root and histories.
    pub fn named_states(&self) -> impl Iterator<Item = StateId> + '_ {
        let mut at = StateId::ROOT.index();
        std::iter::from_fn(move || {
            while at + 1 < self.states.len() {
                at += 1;
                if !self.is_history(StateId::new(at)) {
                    return Some(StateId::new(at));
                }
            }
            None
        })
    }

    pub fn datum(&self, id: DatumId) -> &Datum {
        &self[id.state].data[id.field]
    }
}

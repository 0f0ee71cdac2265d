//! Questions about the tree of states.

use super::{Chart, Datum, DatumId, Kind, StateId};

impl Chart {
    /// From the parent out to the root.
    pub fn ancestors(&self, state: StateId) -> impl Iterator<Item = StateId> + '_ {
        std::iter::successors(self[state].parent, |&state| self[state].parent)
    }

    /// From the state itself out to the root.
    pub fn lineage(&self, state: StateId) -> impl Iterator<Item = StateId> + '_ {
        std::iter::successors(Some(state), |&state| self[state].parent)
    }

    /// The state and everything in it, histories included, in document order.
    pub fn subtree(&self, state: StateId) -> impl DoubleEndedIterator<Item = StateId> + use<> {
        (state.index()..=self[state].last_descendant.index()).map(StateId::new)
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
        self.lineage(inner)
            .find(|&state| self[state].parent == Some(outer))
    }

    pub fn is_leaf(&self, state: StateId) -> bool {
        self[state].children.is_empty()
    }

    pub fn is_history(&self, state: StateId) -> bool {
        matches!(self[state].kind, Kind::History { .. })
    }

    /// Whether it stands for a state outside a fragment that is read by itself.
    pub fn is_stand_in(&self, state: StateId) -> bool {
        self.outside
            .as_ref()
            .is_some_and(|outside| state > self[outside.state].last_descendant)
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
        self.state_ids()
            .skip(1)
            .filter(|&state| !self.is_history(state))
    }

    /// The names from the outermost state in, as snapshots have them. The root's is empty.
    pub fn path(&self, state: StateId) -> String {
        let mut names: Vec<&str> = self
            .lineage(state)
            .map(|outer| &*self[outer].name.text)
            .collect();
        names.pop();
        names.reverse();
        names.join(".")
    }

    pub fn datum(&self, id: DatumId) -> &Datum {
        &self[id.state].data[id.field]
    }
}

/// The path of something in the state at `outer`.
pub fn joined(outer: &str, name: &str) -> String {
    if outer.is_empty() {
        name.to_owned()
    } else {
        format!("{outer}.{name}")
    }
}

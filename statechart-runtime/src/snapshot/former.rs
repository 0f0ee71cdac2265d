//! Looks up the names in a snapshot, which may be from before the chart was changed.

use super::{Kind, OwnedKind, Schema};

/// Each list has a name that is no longer in use, and the index of what it now means.
pub struct Former {
    pub machine: &'static [&'static str],
    pub states: &'static [(&'static str, usize)],
    pub deferrable: &'static [(&'static str, usize)],
    pub owned: &'static [(&'static str, usize)],
    /// The paths of what is gone.
    pub forgotten: &'static [&'static str],
}

/// The index of the first that `fits` among those that have the name, or else had it.
fn find(
    present: impl Iterator<Item = &'static str>,
    former: &[(&'static str, usize)],
    name: &str,
    fits: impl Fn(usize) -> bool,
) -> Option<usize> {
    let mut all = present.zip(0..).chain(former.iter().copied());
    all.find(|&(known, at)| known == name && fits(at))
        .map(|(_, at)| at)
}

impl Schema {
    pub(super) fn state_at(&self, path: &str, is_history: bool) -> Option<usize> {
        let fits = |at: usize| (self.states[at].kind == Kind::History) == is_history;
        find(
            self.states.iter().map(|state| state.path),
            self.former.states,
            path,
            fits,
        )
    }

    pub(super) fn owned_at(&self, path: &str, is_stopwatch: bool) -> Option<usize> {
        let fits = |at: usize| (self.owned[at].kind == OwnedKind::Stopwatch) == is_stopwatch;
        find(
            self.owned.iter().map(|owned| owned.path),
            self.former.owned,
            path,
            fits,
        )
    }

    pub(super) fn deferrable_named(&self, name: &str) -> Option<usize> {
        find(
            self.deferrable.iter().copied(),
            self.former.deferrable,
            name,
            |_| true,
        )
    }

    /// Whether it is gone, or is inside a state that is.
    pub(super) fn has_forgotten(&self, path: &str) -> bool {
        let is_at_or_in = |gone: &&str| {
            path.strip_prefix(gone)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        self.former.forgotten.iter().any(is_at_or_in)
    }
}

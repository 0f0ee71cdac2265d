//! A question about a chart, in a form that any model of it can be asked.

use crate::model::{Mark, Need};
use crate::search::{Goal, Search, Set, Side};
use rustc_hash::FxHashMap;
use statechart_plan::Cond;
use std::collections::BTreeSet;

/// Picks out some of a search's states.
pub type Picker<'q> = &'q dyn Fn(&mut Search, Side) -> Set;

#[derive(Clone, Copy)]
pub enum Sought<'q> {
    Step(Mark),
    /// States that stay such, however much more is found.
    States(Picker<'q>),
    /// States from which something cannot be reached.
    Traps(Picker<'q>),
}

/// Whether some run comes to what is sought.
pub struct Query<'q> {
    pub sought: Sought<'q>,
    /// What the answer depends on.
    pub about: Vec<Need>,
    /// Only states where this holds count. It may be changed between two askings.
    pub within: Cond,
    /// Whether only a model that follows time can see it.
    pub needs_time: bool,
    /// The index of the assertion whose time the alarm keeps, or whose events are tracked.
    pub watch: Option<usize>,
    /// Whether a sketch can settle it. It must take no more than some run to be there, and the
    /// transitions that the interpreter takes must show that it is.
    pub suits_a_sketch: bool,
    /// Whether a run may be asked of the evidence.
    pub(super) needs_a_run: bool,
    /// By search, by how often that had grown, and by side.
    pub(super) picked: FxHashMap<(usize, usize, Side), Set>,
}

impl<'q> Query<'q> {
    pub fn new(sought: Sought<'q>, about: Vec<Need>) -> Self {
        Self {
            sought,
            about,
            within: Cond::TRUE,
            needs_time: false,
            watch: None,
            suits_a_sketch: matches!(
                sought,
                Sought::Step(Mark::Enter(_) | Mark::Take(_) | Mark::Clamps(..))
            ),
            needs_a_run: true,
            picked: FxHashMap::default(),
        }
    }

    /// Calls `work` with where a run to what was found must end.
    pub(super) fn with_goal<T>(&self, states: Set, work: impl FnOnce(Goal) -> T) -> T {
        match self.sought {
            Sought::Step(mark) => work(Goal::Marks(&BTreeSet::from([mark]))),
            Sought::States(_) | Sought::Traps(_) => work(Goal::Set(states)),
        }
    }

    pub(super) fn is_for_traps(&self) -> bool {
        matches!(self.sought, Sought::Traps(_))
    }
}

//! A chart's shape, as tables. States are indices in document order; zero is the root.

pub struct Schema {
    pub machine: &'static str,
    pub clock: Option<u32>,
    pub states: &'static [State],
    /// Those of outer regions and stacks come first.
    pub vars: &'static [Var],
    pub timers: &'static [Timer],
    pub deferrable: &'static [&'static str],
    /// The types of each deferrable event's fields, in the order that they are saved.
    pub payloads: &'static [&'static str],
    /// The names of those fields, in that order, with commas between. Empty unless there are several.
    pub payload_names: &'static [&'static str],
    pub fields: &'static [Field],
    pub owned: &'static [Owned],
    pub former: super::Former,
}

/// A saved field of a state's data.
pub struct Field {
    pub state: usize,
    /// The name that it is saved by, and then the others that serde takes for it.
    pub names: &'static [&'static str],
    /// As the chart writes it, without spaces.
    pub ty: &'static str,
}

/// A var or a stopwatch of the chart's.
pub struct Owned {
    pub state: usize,
    /// Its state's path, and its name.
    pub path: &'static str,
    pub kind: OwnedKind,
    pub initial: i64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OwnedKind {
    Flag,
    /// Its least and greatest values.
    Number(i64, i64),
    Stopwatch,
}

pub struct State {
    pub path: &'static str,
    pub kind: Kind,
    pub parent: usize,
    pub last_descendant: usize,
    pub has_data: bool,
    /// Where it starts.
    pub initial: &'static [usize],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Plain,
    Parallel,
    Stack,
    Final,
    Choice,
    History,
}

/// A variable, and the state that each of its values stands for; zero stands for none.
pub struct Var(pub Role, pub &'static [usize]);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Region(usize),
    Top(usize),
    /// A stack, and how far beneath its top.
    Beneath(usize, usize),
    LastChild(usize),
    Recorded(usize),
    /// A deep history, and the region that it has a copy of.
    Remembered(usize, usize),
    Finished(usize),
    /// A timer slot.
    Running(usize),
}

#[derive(Clone)]
pub struct Timer {
    pub state: usize,
    /// Its name, or else its trigger.
    pub key: &'static str,
    pub trigger: &'static str,
    /// The keys that it had, each with its length if it is a trigger with a literal time.
    pub was: &'static [(&'static str, Option<u128>)],
    /// For a `pop`, the stack.
    pub target: Option<usize>,
    /// A fingerprint of its actions, and of how it goes to its target.
    pub actions: u32,
    /// A fingerprint of its keyword and its guard.
    pub guard: u32,
    pub leaves: Leaves,
    pub may_fail: bool,
    pub is_stoppable: bool,
    pub live_slot: usize,
    /// The live one, if its state is never suspended.
    pub frozen_slot: usize,
}

/// Whether firing a timer exits its state, unless an action fails.
#[derive(Clone, Copy)]
pub enum Leaves {
    Always,
    /// Whenever its layer has another beneath it.
    ByPop,
    NotAlways,
}

impl Timer {
    pub(super) fn repeats(&self) -> bool {
        self.trigger.starts_with("every")
    }

    /// Whether it can be found to have fired. `can_pop` is whether its layer has another beneath it.
    pub fn outlives_firing(&self, may_have_failed: bool, can_pop: bool) -> bool {
        let leaves = match self.leaves {
            Leaves::Always => true,
            Leaves::ByPop => can_pop,
            Leaves::NotAlways => false,
        };
        !self.repeats() && (may_have_failed || !leaves)
    }
}

impl Schema {
    /// Without histories.
    pub(super) fn children(&self, state: usize) -> impl Iterator<Item = usize> + Clone {
        let next = |&child: &usize| Some(self.states.get(child)?.last_descendant + 1);
        let all = core::iter::successors(Some(state + 1), next);
        all.take_while(move |&child| child <= self.states[state].last_descendant)
            .filter(|&child| self.states[child].kind != Kind::History)
    }

    /// From the state out to the root.
    pub(super) fn lineage(&self, state: usize) -> impl Iterator<Item = usize> {
        core::iter::successors(Some(state), |&state| {
            (state > 0).then(|| self.states[state].parent)
        })
    }

    pub(super) fn running_var(&self, slot: usize) -> Option<usize> {
        self.vars
            .iter()
            .position(|var| var.0 == Role::Running(slot))
    }

    pub(super) fn has_ended(&self, marks: &[bool]) -> bool {
        self.children(0)
            .any(|child| marks[child] && self.states[child].kind == Kind::Final)
    }
}

impl Role {
    pub(super) fn history(self) -> Option<usize> {
        match self {
            Self::LastChild(history) | Self::Recorded(history) | Self::Remembered(history, _) => {
                Some(history)
            }
            _ => None,
        }
    }
}

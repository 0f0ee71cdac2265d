//! Typed indices into a [`Chart`]: `chart[id]` gives the item.

use super::{Chart, Constant, Event, Expansion, Function, Hook, State, Task, Transition, Var};

/// Declares an index type for one of `$owner`'s lists, and an iterator over all of them.
#[macro_export]
macro_rules! index_type {
    ($(#[$doc:meta])* $id:ident => $owner:ident.$list:ident: $item:ty, $all:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $id(u32);

        impl $id {
            pub const fn new(index: usize) -> Self {
                Self(index as u32)
            }

            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl std::ops::Index<$id> for $owner {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$list[id.index()]
            }
        }

        impl std::ops::IndexMut<$id> for $owner {
            fn index_mut(&mut self, id: $id) -> &mut $item {
                &mut self.$list[id.index()]
            }
        }

        impl $owner {
            pub fn $all(&self) -> impl DoubleEndedIterator<Item = $id> + Clone + use<> {
                (0..self.$list.len()).map($id::new)
            }
        }
    };
}

index_type! {
    /// Ids compare in document order, a parent before its children.
    StateId => Chart.states: State, state_ids
}
index_type!(TransitionId => Chart.transitions: Transition, transition_ids);
index_type!(EventId => Chart.events: Event, event_ids);
index_type!(FunctionId => Chart.functions: Function, function_ids);
index_type!(ExpansionId => Chart.expansions: Expansion, expansion_ids);
index_type!(VarId => Chart.vars: Var, var_ids);
index_type!(ConstantId => Chart.constants: Constant, constant_ids);
index_type!(TaskId => Chart.tasks: Task, task_ids);
index_type!(HookId => Chart.hooks: Hook, hook_ids);

impl StateId {
    /// The machine's own body.
    pub const ROOT: Self = Self(0);
}

//! What the ids of every machine's states and events have in common.
//!
//! No pattern here has a repetition inside or after a long one: rustc would copy all that it had
//! matched at each turn, in time that grows with the square of the states.

/// `ALL`, `name`, `Display` and `FromStr`. `$what` is what an id names.
#[doc(hidden)]
#[macro_export]
macro_rules! __statechart_ids {
    ($what:literal, $id:ident of $machine:literal; $count:literal [$($variant:ident = $name:tt),*]) => {
        impl $id {
            /// All of them, in the order they are written.
            pub const ALL: [Self; $count] = [$(Self::$variant),*];

            /// Its name in the chart.
            #[must_use]
            pub const fn name(self) -> &'static ::core::primitive::str {
                $crate::__statechart_ids!(@name self [$($name),*])
            }
        }

        impl ::core::fmt::Display for $id {
            fn fmt(&self, __formatter: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                __formatter.pad(self.name())
            }
        }

        impl ::core::str::FromStr for $id {
            type Err = $crate::UnknownName;

            fn from_str(__name: &::core::primitive::str) -> ::core::result::Result<Self, $crate::UnknownName> {
                let __what = ::core::concat!($what, " of `", $machine, "`");
                $crate::__private::find_by_name(&Self::ALL, Self::name, __name, __what)
            }
        }
    };
    (@name $id:ident []) => { match $id {} };
    (@name $id:ident $names:tt) => {{
        const NAMES: &[&::core::primitive::str] = &$names;
        NAMES[$id as ::core::primitive::usize]
    }};
}

/// As `ids`, with `parent`. A large chart gives the place of each state's parent, since rustc's time
/// for a `match` grows with the square of its arms. A place past the last state is the root's.
#[doc(hidden)]
#[macro_export]
macro_rules! __statechart_state_ids {
    (@parent $id:ident parents [$($variant:ident in $parent:ident),*]) => {{
        use ::core::option::Option::{None, Some};
        match $id {
            $(Self::$variant => Some(Self::$parent),)*
            _ => None,
        }
    }};
    (@parent $id:ident places $places:tt) => {{
        use ::core::option::Option::{None, Some};
        const PLACES: &[::core::primitive::u16] = &$places;
        let __place = PLACES[$id as ::core::primitive::usize] as ::core::primitive::usize;
        let __all = <Self as $crate::__private::StateId>::ALL;
        if __place < __all.len() { Some(__all[__place]) } else { None }
    }};
    ($id:ident of $machine:literal; $count:literal $members:tt $form:ident $parents:tt) => {
        $crate::__statechart_ids!("a state", $id of $machine; $count $members);

        impl $id {
            /// The state that this one is directly inside, unless that is the machine itself.
            #[must_use]
            pub const fn parent(self) -> ::core::option::Option<Self> {
                $crate::__statechart_state_ids!(@parent self $form $parents)
            }
        }

        impl $crate::__private::StateId for $id {
            const ALL: &'static [Self] = &Self::ALL;

            #[inline]
            fn place(self) -> ::core::primitive::usize {
                self as ::core::primitive::usize
            }

            #[inline]
            fn parent(self) -> ::core::option::Option<Self> {
                Self::parent(self)
            }

            #[inline]
            fn name(self) -> &'static ::core::primitive::str {
                Self::name(self)
            }
        }
    };
}

/// `Debug` for enums without fields, from their variants' names or else from their method `name`.
#[doc(hidden)]
#[macro_export]
macro_rules! __statechart_debug_by_name {
    (@name $value:ident name) => { $value.name() };
    (@name $value:ident $names:tt) => { (&$names)[*$value as usize] };
    ($($ty:ident: $names:tt),*) => {
        const _: () = {
            use ::core::fmt::{Debug, Formatter, Result};
            use ::core::primitive::usize;
            $(
                impl Debug for $ty {
                    fn fmt(&self, __out: &mut Formatter<'_>) -> Result {
                        __out.write_str($crate::__statechart_debug_by_name!(@name self $names))
                    }
                }
            )*
        };
    };
}

/// A machine's state ids, as a tree.
pub trait StateId: Copy + PartialEq + 'static {
    const ALL: &'static [Self];

    /// Its index in `ALL`.
    fn place(self) -> usize;

    fn parent(self) -> Option<Self>;

    fn name(self) -> &'static str;
}

/// In a table with an entry for each state, the root's comes last.
#[inline]
pub fn place_of<Id: StateId>(state: Option<Id>) -> usize {
    state.map_or(Id::ALL.len(), Id::place)
}

/// From the state outward, without the root.
#[inline]
pub fn lineage<Id: StateId>(state: Id) -> impl Iterator<Item = Id> {
    core::iter::successors(Some(state), |state| state.parent())
}

pub fn find_by_name<Id: Copy>(
    all: &[Id],
    name_of: fn(Id) -> &'static str,
    name: &str,
    what: &'static str,
) -> Result<Id, crate::UnknownName> {
    let found = all.iter().copied().find(|&id| name_of(id) == name);
    found.ok_or(crate::error::unknown_name(what))
}

/// What SCXML tries when no event has a name: all but its last word, and at last `*`.
pub fn prefix_of(name: &str) -> &str {
    name.rsplit_once('.').map_or("*", |(prefix, _)| prefix)
}

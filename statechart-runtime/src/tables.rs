//! Reads the tables that a large chart answers its queries from.

use crate::debug::filter;
use crate::ids::StateId;

#[inline]
pub fn has_bit(words: &[u32], bit: usize) -> bool {
    words[bit / 32] >> (bit % 32) & 1 == 1
}

/// `spans` has two numbers for each state: the first of its leaves, and how many it has.
#[inline]
pub fn is_within(spans: &[u16], state: usize, leaf: usize) -> bool {
    leaf.wrapping_sub(spans[2 * state].into()) < spans[2 * state + 1].into()
}

/// The active states that have no active one inside them.
#[inline]
pub fn innermost<Id: StateId>(
    is_active: impl Fn(Id) -> bool + Clone,
) -> impl Iterator<Item = Id> + Clone {
    let mut active = filter(Id::ALL, is_active).peekable();
    core::iter::from_fn(move || {
        let mut state = active.next()?;
        while let Some(inner) = active.next_if(|next| next.parent() == Some(state)) {
            state = inner;
        }
        Some(state)
    })
}

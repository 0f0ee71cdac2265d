//! Reads the tables that a large chart has in place of code for each state and transition.

use crate::debug::filter;
use crate::ids::{StateId, lineage, place_of};

/// More than states can be nested. With a bound, the optimiser can drop a loop that does nothing.
const DEEPEST: usize = 128;

/// The transitions of a large chart. A row is a `u32` if it fits one, or else a `u64`.
pub struct Table<Row: 'static> {
    /// From a row's lowest bits: its place in `pieces`, how many states it enters, its target and
    /// its event. With enums here, rustc's time would grow with the square of the states.
    pub rows: &'static [Row],
    /// The bit at which each of those begins, but the first.
    pub shifts: [u32; 3],
    /// Where the rows of each state begin, then the root's, then their end.
    pub firsts: &'static [u32],
    /// Which test a row has, and which work.
    pub pieces: &'static [[u32; 2]],
}

impl<Row: Copy + Into<u64>> Table<Row> {
    /// The rows for an event, from a state outward: each one's test, and then its state, work, target
    /// and how many states it enters.
    #[inline]
    pub fn rows_for<Id: StateId>(
        &self,
        mut state: Option<Id>,
        event: u16,
    ) -> impl Iterator<Item = (u32, (Option<Id>, u32, Id, u8))> {
        let [count_at, target_at, event_at] = self.shifts;
        let rows_of = |state| {
            let place = place_of(state);
            let own = &self.rows[self.firsts[place] as usize..self.firsts[place + 1] as usize];
            own.iter().map(|&row| row.into())
        };
        let mut rows = rows_of(state);
        core::iter::from_fn(move || {
            loop {
                if let Some(row) = rows.find(|row: &u64| row >> event_at == event.into()) {
                    let bits = |from: u32, to: u32| ((row & ((1 << to) - 1)) >> from) as usize;
                    let [test, work] = self.pieces[bits(0, count_at)];
                    let target = Id::ALL[bits(target_at, event_at)];
                    return Some((test, (state, work, target, bits(count_at, target_at) as u8)));
                }
                state = state?.parent();
                rows = rows_of(state);
            }
        })
    }
}

/// What is exited, from `leaf` outward, on the way to entering `count` states that end in `landing`.
#[inline]
pub fn exited<Id: StateId>(leaf: Id, landing: Id, count: u8) -> impl Iterator<Item = Id> {
    let domain = lineage(landing).nth(count.into());
    let depth = if count == 0 { 0 } else { DEEPEST };
    lineage(leaf)
        .take(depth)
        .map_while(move |state| (Some(state) != domain).then_some(state))
}

/// The `count` states that end in `landing`, outermost first.
#[inline]
pub fn entered<Id: StateId>(landing: Id, count: u8) -> impl Iterator<Item = Id> {
    (0..count)
        .rev()
        .filter_map(move |up| lineage(landing).nth(up.into()))
}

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

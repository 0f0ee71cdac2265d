//! Reads the tables that a large chart has in place of code for each state and transition.

use crate::ids::{StateId, lineage, place_of};

/// More than states can be nested. With a bound, the optimiser can drop a loop that does nothing.
const DEEPEST: usize = 128;

/// The transitions of a large chart.
pub struct Table {
    /// In hexadecimal digits: four for the event, four for the target, two for how many states it
    /// enters, and six for its place in `pieces`. With enums here, rustc's time would grow with the
    /// square of the states.
    pub rows: &'static [u64],
    /// Where the rows of each state begin, then the root's, then their end.
    pub firsts: &'static [u32],
    /// Which test a row has, and which work.
    pub pieces: &'static [[u32; 2]],
}

impl Table {
    /// The first row that applies, from a state outward: its state, work, target and how many states it enters.
    #[inline]
    pub fn find<Id: StateId>(
        &self,
        mut state: Option<Id>,
        event: u16,
        mut passes: impl FnMut(u32) -> bool,
    ) -> Option<(Option<Id>, u32, Id, u8)> {
        loop {
            let place = place_of(state);
            let own = &self.rows[self.firsts[place] as usize..self.firsts[place + 1] as usize];
            for &row in own.iter().filter(|&row| row >> 48 == event.into()) {
                let [test, work] = self.pieces[row as usize & 0xFF_FFFF];
                if passes(test) {
                    let target = Id::ALL[(row >> 32) as usize & 0xFFFF];
                    return Some((state, work, target, (row >> 24) as u8));
                }
            }
            state = state?.parent();
        }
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

/// `spans` has two numbers for each state: the first of its leaves, and the one after its last.
#[inline]
pub fn is_within(spans: &[u16], state: usize, leaf: usize) -> bool {
    (spans[2 * state].into()..spans[2 * state + 1].into()).contains(&leaf)
}

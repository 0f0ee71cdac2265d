//! Reads the tables that a large chart has in place of code for each state and transition.

use crate::ids::{StateId, lineage, place_of};

/// More than states can be nested. With a bound, the optimiser can drop a loop that does nothing.
const DEEPEST: usize = 128;

/// Each row is: its event, which test it has, which work, its target, the leaf that it ends in, and
/// how many states it enters.
#[doc(hidden)]
#[macro_export]
macro_rules! __statechart_rows {
    ($events:ident, $states:ident, $leaves:ident; $($event:tt $test:tt $work:tt $target:tt $leaf:tt $entered:tt,)*) => {
        [$(($events::$event, $test, $work, $states::$target, $leaves::$leaf, $entered)),*]
    };
}

/// The first row that applies, from a state outward, and whose it is. `firsts` has where the rows of
/// each state begin, then the root's, then their end.
#[inline]
pub fn find_row<Id: StateId, Row: Copy>(
    rows: &[Row],
    firsts: &[u32],
    mut state: Option<Id>,
    mut applies: impl FnMut(Row) -> bool,
) -> Option<(Option<Id>, Row)> {
    loop {
        let place = place_of(state);
        let own = &rows[firsts[place] as usize..firsts[place + 1] as usize];
        if let Some(&row) = own.iter().find(|&&row| applies(row)) {
            return Some((state, row));
        }
        state = state?.parent();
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

//! Takes a parent's children, and gives their timers in the order in which they fall due.
//!
//! Without a heap there is no room to sort them all. An agenda holds the earliest `N` or so, and only
//! those are given time while it lasts. The others catch up in one pass, and the next agenda begins.

use super::{Member, each, earliest};
use crate::machine::Machine;
use core::ops::{Add, Sub};

/// The longest agenda. A longer one makes fewer passes over a large collection, and takes more stack.
const LONGEST: usize = 128;

/// The length of an agenda for at most so many children, if their number has a bound.
#[must_use]
pub const fn agenda_length(most_children: Option<usize>) -> usize {
    match most_children {
        // An agenda that is full drops some entries.
        Some(most) if most < LONGEST => most + 1,
        _ => LONGEST,
    }
}

/// Which collection a child is in, and where in it.
type Position = (usize, usize);

/// Its times count from the agenda's beginning.
#[derive(Clone, Copy, Default)]
struct Entry<T> {
    due: T,
    position: Position,
    /// How much time the child has been given.
    given: T,
}

/// Holds every child that is due before its `end`.
pub struct Agenda<T, const N: usize> {
    /// Written only once a child is due, so that an idle frame does not fill it.
    entries: Option<[Entry<T>; N]>,
    count: usize,
    /// The entries before this one are not due again.
    next: usize,
    now: T,
    end: T,
    /// Whether it also holds those that are due just at the end, which saves a pass over them all.
    includes_end: bool,
    /// Whether a child that it does not hold may be due just at the end.
    pub is_due_at_end: bool,
}

impl<T: Copy + Ord + Default + Add<Output = T> + Sub<Output = T>, const N: usize> Agenda<T, N> {
    /// It ends after `dt`, or sooner at the parent's `own` timer, which goes first at a tie.
    #[inline]
    pub fn until(own: Option<T>, dt: T) -> Self {
        Self {
            entries: None,
            count: 0,
            next: 0,
            now: T::default(),
            end: own.unwrap_or(dt),
            includes_end: own.is_none(),
            is_due_at_end: false,
        }
    }

    #[inline]
    fn entries(&mut self) -> &mut [Entry<T>] {
        self.entries
            .as_mut()
            .map_or(&mut [], |entries| &mut entries[..self.count])
    }

    /// For children that it does not hold, since a guard may look at them. Call it before `gather`.
    #[inline]
    pub fn end_before<'a, M: Machine<Time = T> + 'a>(
        &mut self,
        children: impl IntoIterator<Item: Member<'a, M, Lent = &'a M>>,
    ) {
        if let Some(due) = earliest(None, children, M::__next_due).filter(|&due| due <= self.end) {
            self.end_sooner(due);
        }
    }

    #[inline]
    pub fn gather<'a, M: Machine<Time = T> + 'a>(
        &mut self,
        group: usize,
        children: impl IntoIterator<Item: Member<'a, M, Lent = &'a M>>,
    ) {
        let mut end = self.end;
        for (at, child) in each(children).enumerate() {
            if let Some(due) = child.__next_due().filter(|&due| due <= end) {
                self.add(due, (group, at));
                end = self.end;
            }
        }
    }

    /// Whether a child that is due then must wait until the agenda is over.
    fn leaves_out(&mut self, due: T) -> bool {
        let is_left_out = due == self.end && !self.includes_end;
        self.is_due_at_end |= is_left_out;
        is_left_out
    }

    fn end_sooner(&mut self, end: T) {
        (self.end, self.includes_end, self.is_due_at_end) = (end, false, true);
    }

    fn add(&mut self, due: T, position: Position) {
        if self.leaves_out(due) {
            return;
        }
        let entries = self.entries.get_or_insert_with(|| [Entry::default(); N]);
        entries[self.count] = Entry {
            due,
            position,
            given: T::default(),
        };
        self.count += 1;
        if self.count == N {
            entries.sort_unstable_by_key(|entry| entry.due);
            let end = entries[N * 3 / 4].due;
            self.count = entries.partition_point(|entry| entry.due < end);
            self.end_sooner(end);
        }
    }

    /// For when all the children have been gathered.
    #[inline]
    pub fn sort(&mut self) {
        self.entries()
            .sort_unstable_by_key(|entry| (entry.due, entry.position));
    }

    /// Moves on to the next child that is due. Gives its collection, and the time that passes.
    #[inline]
    pub fn next_turn(&mut self) -> Option<(usize, T)> {
        let next = self.next;
        let Entry { due, position, .. } = *self.entries().get(next)?;
        Some((position.0, due - core::mem::replace(&mut self.now, due)))
    }

    /// The child whose turn it is, ready for `advance`.
    ///
    /// # Panics
    /// The collection has changed since it was gathered.
    pub fn take<'a, M: Machine<Time = T> + 'a>(
        &mut self,
        children: impl IntoIterator<Item: Member<'a, M, Lent = &'a mut M>>,
    ) -> &'a mut M {
        let next = self.next;
        let entry = &mut self.entries()[next];
        let child = children
            .into_iter()
            .nth(entry.position.1)
            .expect("no action of the parent has run")
            .lent();
        child.__pass(entry.due - core::mem::replace(&mut entry.given, entry.due));
        child.__continue();
        child
    }

    /// Gives the child another turn, if it is due again before the end.
    pub fn put_back(&mut self, child: &impl Machine<Time = T>) {
        let (next, now, rest) = (self.next, self.now, self.end - self.now);
        let again = child.__next_due().filter(|&left| left <= rest);
        let Some(left) = again.filter(|&left| !self.leaves_out(now + left)) else {
            self.next += 1;
            return;
        };
        let waiting = &mut self.entries()[next..];
        waiting[0].due = now + left;
        let key = |entry: &Entry<T>| (entry.due, entry.position);
        let earlier = waiting[1..].partition_point(|entry| key(entry) < key(&waiting[0]));
        waiting[..=earlier].rotate_left(1);
    }

    /// Goes on to the end, unless it `is_cut_short`. Gives the time that passes.
    #[inline]
    pub fn close(&mut self, is_cut_short: bool) -> T {
        self.entries().sort_unstable_by_key(|entry| entry.position);
        let last_turn = self.now;
        self.now = if is_cut_short { last_turn } else { self.end };
        self.now - last_turn
    }

    /// Once it is closed, gives each child the time that it lacks.
    #[inline]
    pub fn catch_up<'a, M: Machine<Time = T> + 'a>(
        &mut self,
        group: usize,
        children: impl IntoIterator<Item: Member<'a, M, Lent = &'a mut M>>,
    ) {
        let (now, mut children, mut at) = (self.now, each(children), 0);
        for entry in self
            .entries()
            .iter()
            .filter(|entry| entry.position.0 == group)
        {
            children
                .by_ref()
                .take(entry.position.1 - at)
                .for_each(|child| child.__pass(now));
            children
                .next()
                .into_iter()
                .for_each(|child| child.__pass(now - entry.given));
            at = entry.position.1 + 1;
        }
        children.for_each(|child| child.__pass(now));
    }
}

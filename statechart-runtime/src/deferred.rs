//! A machine's deferred events, and the order in which a call offers them again.

use crate::Outcome;

/// Oldest first and without gaps, so that equal queues compare equal.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DeferredQueue<T, const N: usize>([Option<T>; N]);

impl<T, const N: usize> DeferredQueue<T, N> {
    #[expect(
        clippy::new_without_default,
        reason = "its callers have no prelude to rely on"
    )]
    pub const fn new() -> Self {
        Self([const { None }; N])
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.0.last().is_none_or(Option::is_some)
    }

    fn len(&self) -> usize {
        self.0.partition_point(Option::is_some)
    }

    /// Puts an event at its old place, or else last. There must be room.
    pub fn insert(&mut self, place: Option<usize>, event: T) {
        let len = self.len();
        self.0[len] = Some(event);
        self.0[place.unwrap_or(len)..=len].rotate_right(1);
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> + Clone {
        self.0.iter().map_while(Option::as_ref)
    }
}

/// How far a call has got with offering the deferred events again.
#[derive(Default)]
pub struct Release {
    /// The next to offer, while they are due another chance.
    next: Option<usize>,
    /// Where the one that is being offered came from.
    offering: Option<usize>,
    /// How many were deferred in this call, at this instant. They are the last in the queue.
    fresh: usize,
}

impl Release {
    /// Makes the oldest the next.
    #[inline]
    pub fn rewind(&mut self) {
        self.next = Some(0);
    }

    #[inline]
    pub fn begin_instant(&mut self) {
        self.fresh = 0;
    }

    #[inline]
    pub fn is_offering(&self) -> bool {
        self.offering.is_some()
    }

    /// There must be room.
    pub fn defer<T, const N: usize>(&mut self, deferred: &mut DeferredQueue<T, N>, event: T) {
        deferred.insert(self.offering, event);
        self.fresh += usize::from(self.offering.is_none());
    }

    #[inline]
    pub fn take<T, const N: usize>(&mut self, deferred: &mut DeferredQueue<T, N>) -> Option<T> {
        let place = self.next.take()?;
        deferred.0.get(place)?.as_ref()?;
        let last = deferred.len() - 1;
        deferred.0[place..=last].rotate_left(1);
        (self.offering, self.next) = (Some(place), Some(place));
        deferred.0[last].take()
    }

    /// Ends the offer of what [`Self::take`] gave. An older event that goes is a step of its own.
    pub fn finish<T, const N: usize>(
        &mut self,
        deferred: &DeferredQueue<T, N>,
        outcome: Outcome,
        steps: &mut u32,
    ) -> Outcome {
        let place = self.offering.take().unwrap_or_default();
        if outcome == Outcome::Deferred {
            self.next = Some(place + 1);
        } else if place + self.fresh <= deferred.len() {
            *steps = 0;
        } else {
            self.fresh -= 1;
        }
        outcome
    }
}

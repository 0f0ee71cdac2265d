//! A machine's deferred events.

/// Oldest first and without gaps, so that equal queues compare equal.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Kept<T, const N: usize>([Option<T>; N]);

impl<T, const N: usize> Default for Kept<T, N> {
    fn default() -> Self {
        Self([const { None }; N])
    }
}

impl<T, const N: usize> Kept<T, N> {
    #[inline]
    pub fn is_full(&self) -> bool {
        self.0.last().is_none_or(Option::is_some)
    }

    /// Puts an event at its old place, or else last. There must be room.
    pub fn insert(&mut self, place: Option<usize>, event: T) {
        let len = self.iter().count();
        self.0[len] = Some(event);
        self.0[place.unwrap_or(len)..=len].rotate_right(1);
    }

    #[inline]
    pub fn remove(&mut self, place: usize) -> Option<T> {
        let event = self.0.get_mut(place)?.take()?;
        self.0[place..].rotate_left(1);
        Some(event)
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> + Clone {
        self.0.iter().map_while(Option::as_ref)
    }
}

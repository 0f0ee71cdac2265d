//! What a machine on the wall clock keeps while `advance` catches up with time that has already passed.

use crate::machine::Time;
use core::cmp::Ordering;
use core::hash::{Hash, Hasher};

/// It means nothing between calls, so it is no part of its machine's value: all are equal.
#[derive(Clone, Copy)]
pub struct Late<T, const N: usize> {
    /// For each timer slot and then each stopwatch, whether it counts from the end of the call.
    pub held: [bool; N],
    /// How much of the call's time has not been given out yet.
    rest: T,
    /// Whether the next `advance` is a part of a parent's.
    continues: bool,
}

impl<T: Time, const N: usize> Late<T, N> {
    #[inline]
    #[expect(
        clippy::new_without_default,
        reason = "its callers have no prelude to rely on"
    )]
    pub fn new() -> Self {
        Self {
            held: [true; N],
            rest: T::default(),
            continues: false,
        }
    }

    /// With the time that has passed, or with `None` to sit out the rest of the call.
    #[inline]
    pub fn begin(&mut self, dt: Option<T>) {
        (self.held, self.rest) = ([dt.is_none(); N], dt.unwrap_or_default());
    }

    #[inline]
    pub fn pass(&mut self, dt: T) {
        self.rest = self.rest - dt.min(self.rest);
    }

    #[inline]
    pub fn go_on(&mut self) {
        self.continues = true;
    }

    /// Whether this `advance` is a call of its own.
    #[inline]
    pub fn is_new(&mut self) -> bool {
        !core::mem::take(&mut self.continues)
    }

    #[inline]
    pub fn counting(&self, slot: usize, left: Option<T>) -> Option<T> {
        left.filter(|_| !self.held[slot])
    }

    /// For a slot that has fired. If an `every` has loaded it again, gives what that has left at the end of the call.
    #[inline]
    pub fn skip_periods(&mut self, slot: usize, period: Option<T>) -> Option<T> {
        let period = self.counting(slot, period)?;
        self.held[slot] = true;
        Some(period - self.rest.__remainder(period))
    }
}

impl<T, const N: usize> PartialEq for Late<T, N> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<T, const N: usize> Eq for Late<T, N> {}

impl<T, const N: usize> PartialOrd for Late<T, N> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T, const N: usize> Ord for Late<T, N> {
    fn cmp(&self, _: &Self) -> Ordering {
        Ordering::Equal
    }
}

impl<T, const N: usize> Hash for Late<T, N> {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

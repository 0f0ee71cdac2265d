//! Timers in a snapshot: how one is stored, and which of a chart's it is.

mod entry;
mod literal;
mod matching;

pub(super) use entry::{Reader, Written};
pub use matching::{Claim, Does, Key, Saved, Status, Target, offer};

use core::time::Duration;

const SECOND: u128 = 1_000_000_000;

/// A machine's time, in ticks or in nanoseconds.
pub trait Units: Copy + Ord {
    const ZERO: Self;

    fn units(self) -> u128;

    /// `None` if it is too long for the type.
    fn of(units: u128) -> Option<Self>;

    /// At least zero.
    fn less(self, other: Self) -> Self;
}

impl Units for u32 {
    const ZERO: Self = 0;

    fn units(self) -> u128 {
        self.into()
    }

    fn of(units: u128) -> Option<Self> {
        units.try_into().ok()
    }

    fn less(self, other: Self) -> Self {
        self.saturating_sub(other)
    }
}

impl Units for Duration {
    const ZERO: Self = Self::ZERO;

    fn units(self) -> u128 {
        self.as_nanos()
    }

    fn of(units: u128) -> Option<Self> {
        Some(Self::new(
            (units / SECOND).try_into().ok()?,
            (units % SECOND) as u32,
        ))
    }

    fn less(self, other: Self) -> Self {
        self.saturating_sub(other)
    }
}

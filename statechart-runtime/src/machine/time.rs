//! A machine's two kinds of time, and how they lie on a clock that counts in `Duration`s.

use core::ops::{Add, Sub};
use core::time::Duration;

const NANOS: u64 = 1_000_000_000;

/// What a machine counts time in: a `Duration`, or a `u32` of ticks.
pub trait Time: Copy + Ord + Default + Add<Output = Self> + Sub<Output = Self> {
    /// What is left after whole periods. Zero if the period is.
    #[doc(hidden)]
    fn __remainder(self, period: Self) -> Self;

    /// What passes from one reading of a clock to a later one, or as much of it as fits.
    #[doc(hidden)]
    fn __between(earlier: Duration, later: Duration, clock: Option<u32>) -> Self;

    /// The first reading at which this much has passed since `earlier`.
    #[doc(hidden)]
    fn __after(self, earlier: Duration, clock: Option<u32>) -> Duration;
}

impl Time for Duration {
    fn __remainder(self, period: Self) -> Self {
        let (nanos, second) = (
            self.as_nanos().checked_rem(period.as_nanos()).unwrap_or(0),
            u128::from(NANOS),
        );
        Self::new((nanos / second) as u64, (nanos % second) as u32)
    }

    fn __between(earlier: Duration, later: Duration, _: Option<u32>) -> Self {
        later.saturating_sub(earlier)
    }

    fn __after(self, earlier: Duration, _: Option<u32>) -> Duration {
        earlier.saturating_add(self)
    }
}

/// Ticks are counted from the clock's zero, so that no part of one is lost between readings.
fn ticks(reading: Duration, rate: u64) -> u64 {
    let whole = reading.as_secs().saturating_mul(rate);
    whole.saturating_add(u64::from(reading.subsec_nanos()) * rate / NANOS)
}

impl Time for u32 {
    fn __remainder(self, period: Self) -> Self {
        self.checked_rem(period).unwrap_or(0)
    }

    fn __between(earlier: Duration, later: Duration, clock: Option<u32>) -> Self {
        let rate = clock.map_or(1, u64::from);
        let passed = ticks(later, rate).saturating_sub(ticks(earlier, rate));
        passed.try_into().unwrap_or(Self::MAX)
    }

    fn __after(self, earlier: Duration, clock: Option<u32>) -> Duration {
        let rate = clock.map_or(1, u64::from);
        let tick = ticks(earlier, rate).saturating_add(self.into());
        Duration::from_secs(tick / rate)
            + Duration::from_nanos((tick % rate * NANOS).div_ceil(rate))
    }
}

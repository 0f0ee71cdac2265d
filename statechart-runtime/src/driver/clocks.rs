//! Where a driver's time comes from.

use core::time::Duration;

/// Tells the time, and waits for it.
pub trait Clock {
    /// The time since any fixed instant. It never goes back.
    fn now(&self) -> Duration;

    /// Is ready once [`now`](Self::now) is at least `time`. It may be dropped before that.
    fn sleep_until(&mut self, time: Duration) -> impl Future<Output = ()>;
}

/// Tokio's time, which a test can pause.
#[cfg(feature = "tokio")]
#[derive(Clone, Copy, Debug)]
pub struct TokioClock(tokio::time::Instant);

#[cfg(feature = "tokio")]
impl Default for TokioClock {
    fn default() -> Self {
        Self(tokio::time::Instant::now())
    }
}

#[cfg(feature = "tokio")]
impl Clock for TokioClock {
    fn now(&self) -> Duration {
        self.0.elapsed()
    }

    fn sleep_until(&mut self, time: Duration) -> impl Future<Output = ()> {
        // Unlike adding to an `Instant`, this copes with a time of centuries.
        tokio::time::sleep(time.saturating_sub(self.now()))
    }
}

/// The time of `embassy-time`.
#[cfg(feature = "embassy-time")]
#[derive(Clone, Copy, Debug, Default)]
pub struct EmbassyClock;

#[cfg(feature = "embassy-time")]
impl Clock for EmbassyClock {
    fn now(&self) -> Duration {
        Duration::from_micros(embassy_time::Instant::now().as_micros())
    }

    fn sleep_until(&mut self, time: Duration) -> impl Future<Output = ()> {
        use embassy_time::{Instant, TICK_HZ, Timer};
        // Rounded up twice, so that `now` has got there when the timer fires.
        let part = (u64::from(time.subsec_nanos().div_ceil(1_000)) * TICK_HZ).div_ceil(1_000_000);
        Timer::at(Instant::from_ticks(
            time.as_secs().saturating_mul(TICK_HZ).saturating_add(part),
        ))
    }
}

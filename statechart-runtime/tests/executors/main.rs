//! The driver on Tokio and on Embassy. On both, the clock jumps ahead only when nothing can run.

mod embassy;
mod fairness;
mod losses;
mod tokio;

use embassy_futures::select::{Either, select};
use statechart_runtime::driver::Clock;
use std::time::Duration;

/// What a test needs of an executor.
trait Executor: Default + 'static {
    fn run<F: Future<Output = ()> + 'static>(test: fn() -> F);

    fn clock() -> impl Clock;

    /// Moves the clock on, even though something can run, and yields.
    async fn skip(time: Duration);

    /// Always has more to do, and returns to the executor only as the executor's own channels make it.
    async fn stay_busy();

    async fn sleep(millis: u64) {
        let mut clock = Self::clock();
        let end = clock.now() + Duration::from_millis(millis);
        clock.sleep_until(end).await;
    }

    /// `None` if `work` is still going after it has returned to the executor this many times.
    /// Each of those takes a millisecond.
    async fn within<T>(millis: u32, work: impl Future<Output = T>) -> Option<T> {
        let limit = async {
            for _ in 0..millis {
                Self::skip(Duration::from_millis(1)).await;
            }
        };
        match select(work, limit).await {
            Either::First(value) => Some(value),
            Either::Second(()) => None,
        }
    }
}

/// Makes two tests of each function.
macro_rules! on_both {
    ($($test:ident),* $(,)?) => {$(
        mod $test {
            use crate::Executor;

            #[test]
            fn on_tokio() {
                crate::tokio::Tokio::run(super::$test::<crate::tokio::Tokio>);
            }

            #[test]
            fn on_embassy() {
                crate::embassy::Embassy::run(super::$test::<crate::embassy::Embassy>);
            }
        }
    )*};
}
use on_both;

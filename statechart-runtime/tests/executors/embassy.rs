use crate::Executor;
use embassy_futures::yield_now;
use embassy_time::MockDriver;
use statechart_runtime::driver::{Clock, EmbassyClock};
use std::cell::Cell;
use std::future::poll_fn;
use std::panic::resume_unwind;
use std::pin::Pin;
use std::rc::Rc;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

/// The mock clock is global.
static CLOCK_IN_USE: Mutex<()> = Mutex::new(());

/// Unwinds out of the executor, which never returns.
struct Passed;

#[derive(Default)]
pub struct Embassy;

/// A task is never freed after unwinding, so the pool has one for each test.
#[embassy_executor::task(pool_size = 64)]
async fn task(future: Pin<Box<dyn Future<Output = ()>>>) {
    future.await;
}

impl Executor for Embassy {
    fn run<F: Future<Output = ()> + 'static>(test: fn() -> F) {
        let _clock = CLOCK_IN_USE.lock().unwrap_or_else(PoisonError::into_inner);
        MockDriver::get().reset();
        let ending = std::panic::catch_unwind(|| {
            let was_polled = Rc::new(Cell::new(true));
            let (mut test, polled) = (Box::pin(test()), Rc::clone(&was_polled));
            let test = async move {
                poll_fn(|context| {
                    polled.set(true);
                    test.as_mut().poll(context)
                })
                .await;
                resume_unwind(Box::new(Passed));
            };
            let clock = async move {
                loop {
                    // The order of the tasks varies from one pass of the executor to the next.
                    yield_now().await;
                    yield_now().await;
                    if !was_polled.replace(false) {
                        MockDriver::get().advance(embassy_time::Duration::from_millis(1));
                    }
                }
            };
            Box::leak(Box::new(embassy_executor::Executor::new())).run(|spawner| {
                spawner.spawn(task(Box::pin(test)).unwrap());
                spawner.spawn(task(Box::pin(clock)).unwrap());
            })
        });
        match ending {
            Err(panic) if !panic.is::<Passed>() => resume_unwind(panic),
            _ => {}
        }
    }

    fn clock() -> impl Clock {
        EmbassyClock
    }

    async fn skip(time: Duration) {
        MockDriver::get().advance(time.try_into().unwrap());
        yield_now().await;
    }

    async fn stay_busy() {
        loop {
            yield_now().await;
        }
    }
}

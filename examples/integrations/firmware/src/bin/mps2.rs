//! The rehearsal on the Cortex-M4 of QEMU's `mps2-an386`, with a clock of its own and no executor.

#![no_std]
#![no_main]

use core::future::poll_fn;
use core::pin::pin;
use core::sync::atomic::{AtomicU32, Ordering};
use core::task::Poll;
use core::time::Duration;
use cortex_m::peripheral::syst::SystClkSource;
use cortex_m_rt::{entry, exception};
use cortex_m_semihosting::{debug, hprintln};
use panic_halt as _;
use statechart_runtime::driver::Clock;

const CYCLES_IN_A_MILLISECOND: u32 = 25_000;

static MILLISECONDS: AtomicU32 = AtomicU32::new(0);

#[exception]
fn SysTick() {
    MILLISECONDS.fetch_add(1, Ordering::Relaxed);
}

#[derive(Clone, Copy)]
struct Ticks;

impl Clock for Ticks {
    fn now(&self) -> Duration {
        Duration::from_millis(MILLISECONDS.load(Ordering::Relaxed).into())
    }

    fn sleep_until(&mut self, time: Duration) -> impl Future<Output = ()> {
        poll_fn(move |context| {
            if self.now() >= time {
                return Poll::Ready(());
            }
            context.waker().wake_by_ref();
            Poll::Pending
        })
    }
}

#[entry]
fn main() -> ! {
    let mut timer = cortex_m::Peripherals::take()
        .expect("they are taken once")
        .SYST;
    timer.set_clock_source(SystClkSource::Core);
    timer.set_reload(CYCLES_IN_A_MILLISECOND - 1);
    timer.enable_interrupt();
    timer.enable_counter();

    let mut rehearsal = pin!(firmware::rehearse(Ticks, |line| hprintln!("{}", line)));
    let rehearsed = embassy_futures::block_on(poll_fn(|context| {
        // Each poll begins with a tick, so none falls between two readings of the clock.
        let polled = rehearsal.as_mut().poll(context);
        if polled.is_pending() {
            cortex_m::asm::wfi();
        }
        polled
    }));
    loop {
        debug::exit(
            rehearsed
                .as_ref()
                .map_or(debug::EXIT_FAILURE, |()| debug::EXIT_SUCCESS),
        );
    }
}

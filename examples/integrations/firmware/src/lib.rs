//! A `no_std`, heap-free device on Embassy. The same task runs on the host and on an nRF52840.

#![no_std]

mod chart;

pub use chart::*;

use embassy_futures::select::{Either, select};
use embassy_time::{Duration, Instant, Timer};

/// The button's contact, bounces and all.
pub trait Button {
    /// Returns once the contact is down, or up: at once if it already is.
    fn wait_until(&mut self, is_down: bool) -> impl Future<Output = ()>;
}

/// Runs the device for ever. Between edges and deadlines, the executor sleeps.
pub async fn run(
    device: &mut Device,
    mut button: impl Button,
    board: &mut impl DeviceActions,
) -> ! {
    let (mut then, mut is_down) = (Instant::now().as_millis(), false);
    loop {
        let deadline = match device.next_deadline() {
            Some(ticks) => Instant::MIN + Duration::from_millis(then + u64::from(ticks)),
            None => Instant::MAX,
        };
        let woken = select(button.wait_until(!is_down), Timer::at(deadline)).await;

        let now = Instant::now().as_millis();
        device.advance((now - then).try_into().unwrap_or(u32::MAX), board);
        then = now;

        if let Either::First(()) = woken {
            is_down = !is_down;
            device.send(
                if is_down {
                    DeviceEvent::Down
                } else {
                    DeviceEvent::Up
                },
                board,
            );
        }
    }
}

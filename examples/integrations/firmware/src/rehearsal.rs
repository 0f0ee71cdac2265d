//! The device with no board: a scripted finger, a battery that runs down, and a printed LED.

use crate::{Device, DeviceActions, DeviceEvent};
use core::fmt;
use core::time::Duration;
use statechart_runtime::driver::{Clock, Drive, Driver, from_fn};

/// The milliseconds at which the contact goes down, up, down…: a bouncing click, a long press, and a click.
const EDGES: [u64; 8] = [100, 102, 103, 350, 1_000, 2_300, 2_600, 2_850];
const BATTERY_LOW: Duration = Duration::from_millis(3_500);
const END: Duration = Duration::from_millis(3_900);

struct Stage<C> {
    clock: C,
    print: fn(fmt::Arguments),
}

impl<C: Clock + Copy> Stage<C> {
    fn say(&self, text: &str) {
        (self.print)(format_args!(
            "{:4} ms  {text}",
            self.clock.now().as_millis()
        ));
    }
}

impl<C: Clock + Copy> DeviceActions for Stage<C> {
    fn set_led(&mut self, is_on: bool) {
        self.say(if is_on { "LED on" } else { "LED off" });
    }

    fn watch_battery(&mut self) -> impl Future<Output = ()> + use<C> {
        let mut stage = Self { ..*self };
        async move {
            stage.clock.sleep_until(BATTERY_LOW).await;
            stage.say("battery low");
        }
    }
}

/// Plays the script on a clock that starts at zero, then saves the device and loads it again.
///
/// # Errors
/// The snapshot does not fit its buffer.
pub async fn rehearse(
    mut clock: impl Clock + Copy,
    print: fn(fmt::Arguments),
) -> postcard::Result<()> {
    let (mut stage, mut driver) = (Stage { clock, print }, Driver::new(clock));
    let mut edges = EDGES
        .into_iter()
        .zip([DeviceEvent::Down, DeviceEvent::Up].into_iter().cycle());
    let finger = from_fn(async || {
        let (millis, edge) = edges.next().unzip();
        clock
            .sleep_until(millis.map_or(END, Duration::from_millis))
            .await;
        edge
    });
    let mut device = Device::start(&mut stage);
    let end = device.drive(&mut driver, finger, &mut stage).await;

    let mut buffer = [0; 1024];
    let snapshot = device.save(&mut buffer)?;
    print(format_args!(
        "{end:?}; the machine takes {} bytes, its snapshot {}",
        size_of::<Device>(),
        snapshot.len()
    ));
    print(format_args!(
        "loaded: {:?}",
        Device::load(snapshot)?.state()
    ));
    Ok(())
}

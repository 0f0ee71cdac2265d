//! The device on an nRF52840 DK. Its first button is the lamp's, and its second stands in for a
//! battery monitor. They and the LED are active low.

#![no_std]
#![no_main]

use embassy_executor::Spawner;
use embassy_nrf::gpio::{Input, Level, Output, OutputDrive, Pull};
use embassy_sync::blocking_mutex::raw::NoopRawMutex;
use embassy_sync::mutex::Mutex;
use firmware::{Device, DeviceActions, DeviceEvent};
use panic_halt as _;
use statechart_runtime::driver::{Drive, Driver, EmbassyClock, from_fn};

struct Board<'a> {
    led: Output<'static>,
    /// Behind a shared reference, which a task's future can take with it.
    battery: &'a Mutex<NoopRawMutex, Input<'static>>,
}

impl<'a> DeviceActions for Board<'a> {
    fn set_led(&mut self, is_on: bool) {
        self.led.set_level(Level::from(!is_on));
    }

    fn watch_battery(&mut self) -> impl Future<Output = ()> + use<'a> {
        let battery = self.battery;
        async move { battery.lock().await.wait_for_low().await }
    }
}

#[embassy_executor::main]
async fn main(_spawner: Spawner) {
    let pins = embassy_nrf::init(Default::default());
    let (mut button, mut is_down) = (Input::new(pins.P0_11, Pull::Up), false);
    let edges = from_fn(async || {
        is_down = !is_down;
        if is_down {
            button.wait_for_low().await;
            Some(DeviceEvent::Down)
        } else {
            button.wait_for_high().await;
            Some(DeviceEvent::Up)
        }
    });
    let mut board = Board {
        led: Output::new(pins.P0_13, Level::High, OutputDrive::Standard),
        battery: &Mutex::new(Input::new(pins.P0_12, Pull::Up)),
    };
    let mut device = Device::start(&mut board);
    _ = device
        .drive(&mut Driver::new(EmbassyClock), edges, &mut board)
        .await;
}

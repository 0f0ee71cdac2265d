//! The device on an nRF52840 DK: its first button and its first LED, both active low.

#![no_std]
#![no_main]

use embassy_executor::Spawner;
use embassy_nrf::gpio::{Input, Level, Output, OutputDrive, Pull};
use firmware::{Button, Device, DeviceActions};
use panic_halt as _;

struct Contact(Input<'static>);

impl Button for Contact {
    async fn wait_until(&mut self, is_down: bool) {
        if is_down {
            self.0.wait_for_low().await;
        } else {
            self.0.wait_for_high().await;
        }
    }
}

struct Led(Output<'static>);

impl DeviceActions for Led {
    fn set_led(&mut self, is_on: bool) {
        self.0.set_level(Level::from(!is_on));
    }
}

#[embassy_executor::main]
async fn main(_spawner: Spawner) {
    let pins = embassy_nrf::init(Default::default());
    let button = Contact(Input::new(pins.P0_11, Pull::Up));
    let mut led = Led(Output::new(pins.P0_13, Level::High, OutputDrive::Standard));
    firmware::run(&mut Device::start(&mut led), button, &mut led).await
}

//! The device on Embassy's executor for the host, with a scripted finger and a printed LED.

use embassy_executor::Spawner;
use embassy_futures::select::select;
use embassy_sync::blocking_mutex::raw::CriticalSectionRawMutex;
use embassy_sync::signal::Signal;
use embassy_time::{Instant, Timer};
use firmware::{Button, Device, DeviceActions};

static CONTACT: Signal<CriticalSectionRawMutex, bool> = Signal::new();

struct Contact;

impl Button for Contact {
    async fn wait_until(&mut self, is_down: bool) {
        while CONTACT.wait().await != is_down {}
    }
}

struct Console;

impl DeviceActions for Console {
    fn set_led(&mut self, is_on: bool) {
        say(if is_on { "LED on" } else { "LED off" });
    }
}

fn say(text: &str) {
    println!("{:4} ms  {text}", Instant::now().as_millis());
}

async fn finger() {
    for (gesture, held) in [("click", 250), ("long press", 1500)] {
        say(gesture);
        for (is_down, millis) in [(true, 2), (false, 1), (true, held), (false, 600)] {
            CONTACT.signal(is_down);
            Timer::after_millis(millis).await;
        }
    }
}

#[embassy_executor::main]
async fn main(_spawner: Spawner) {
    let mut device = Device::start(&mut Console);
    select(firmware::run(&mut device, Contact, &mut Console), finger()).await;

    let mut buffer = [0; 256];
    let snapshot = device.save(&mut buffer).expect("the snapshot fits");
    let loaded = Device::load(snapshot).expect("the snapshot is whole");
    println!(
        "the machine takes {} bytes, its snapshot {}",
        size_of::<Device>(),
        snapshot.len()
    );
    println!("loaded: {:?}", loaded.state());
    std::process::exit(0);
}

//! The rehearsal on Embassy's executor for the host.

use embassy_executor::Spawner;
use statechart_runtime::driver::EmbassyClock;

#[embassy_executor::main]
async fn main(_spawner: Spawner) {
    let rehearsed = firmware::rehearse(EmbassyClock, |line| println!("{line}")).await;
    std::process::exit(rehearsed.is_err().into());
}

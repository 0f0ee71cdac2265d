//! An order service whose machines live in the rows of `orders.db`, for weeks and across restarts.
//!
//! It reads requests from standard input, and wakes the orders that fall due in between.

mod shop;
mod store;
#[cfg(test)]
mod tests;

use shop::{OrderEvent, ShipmentEvent};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, SystemTime};
use store::{Result, Store};

const USAGE: &str = "write `place COUNT`, or an order's id and then `Pay`, `Charged`, `Declined`, `Cancel`, `Picked PARCEL` or `Delivered PARCEL`";

fn now() -> Result<i64> {
    Ok(SystemTime::UNIX_EPOCH.elapsed()?.as_millis().try_into()?)
}

fn answer(store: &mut Store, line: &str) -> Result<String> {
    let (id, event) = match Vec::from_iter(line.split_whitespace())[..] {
        ["place", count] => {
            return Ok(format!(
                "placed order {}",
                store.place(count.parse()?, now()?)?
            ));
        }
        [id, name] => (id, OrderEvent::from_name(name).ok_or(USAGE)?),
        [id, name, parcel] => (
            id,
            OrderEvent::Scan(
                parcel.parse()?,
                ShipmentEvent::from_name(name).ok_or(USAGE)?,
            ),
        ),
        _ => return Err(USAGE.into()),
    };
    let order = store.request(id.parse()?, Some(event), now()?)?;
    Ok(format!("order {id} is {:?}", order.state()))
}

fn main() -> Result<()> {
    let (mut store, (requests, lines)) = (Store::open("orders.db".as_ref())?, channel());
    std::thread::spawn(move || {
        std::io::stdin()
            .lines()
            .try_for_each(|line| requests.send(line))
    });
    println!("{USAGE}");
    loop {
        let (now, next) = (now()?, store.wake(now()?)?);
        store.deliver(|_, order, message| println!("order {order}: {message}"))?;
        // The computer may sleep, and its clock may be set, so no wait is long.
        let wait = next.map_or(i64::MAX, |next| next - now).clamp(0, 1_000);
        match lines.recv_timeout(Duration::from_millis(wait.unsigned_abs())) {
            Ok(line) => println!(
                "{}",
                answer(&mut store, &line?).unwrap_or_else(|error| error.to_string())
            ),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
        }
    }
}

//! The orders' context. An action has no effect of its own: it leaves a message for the outbox.

use std::time::Duration;

statechart_runtime::include_chart!("order");

const STOCK: u32 = 10;

#[derive(Debug)]
pub struct Fault;

impl std::fmt::Display for Fault {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str("there is not enough in stock")
    }
}

impl std::error::Error for Fault {}

#[derive(Default)]
pub struct Shop {
    pub messages: Vec<String>,
}

impl ShipmentActions for Shop {
    fn book_courier(&mut self, id: u32) {
        self.messages
            .push(format!("book a courier for parcel {id}"));
    }
    fn claim(&mut self, id: u32) {
        self.messages.push(format!("claim parcel {id}"));
    }
}

impl OrderActions for Shop {
    fn reserve_stock(&mut self, count: u32) -> Result<(), Fault> {
        if count > STOCK {
            return Err(Fault);
        }
        self.messages.push(format!("reserve {count}"));
        Ok(())
    }
    fn remind(&mut self) {
        self.messages.push("remind".to_owned());
    }
    fn charge(&mut self, tries: u8) {
        self.messages.push(format!("charge, try {tries}"));
    }
    fn backoff(&self, tries: u8) -> Duration {
        Duration::from_secs(5 << tries)
    }
    fn pack(&mut self, count: u32) -> Vec<Shipment> {
        (0..count).map(|id| Shipment::start(id, self)).collect()
    }
    fn pay_seller(&mut self) {
        self.messages.push("pay the seller".to_owned());
    }
}

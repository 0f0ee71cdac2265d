use crate::shop::{OrderEvent, OrderStateId, ShipmentEvent};
use crate::store::Store;

mod previous {
    statechart_runtime::include_chart!("previous");
}

const SECOND: i64 = 1_000;
const DAY: i64 = 86_400 * SECOND;

/// A service with one order and a clock of its own. It opens the file anew for everything, as after a restart.
struct Service {
    folder: tempfile::TempDir,
    now: i64,
}

impl Service {
    fn with_order(count: u32) -> Self {
        let service = Self {
            folder: tempfile::tempdir().unwrap(),
            now: 0,
        };
        service.store().place(count, 0).unwrap();
        service
    }

    fn store(&self) -> Store {
        Store::open(&self.folder.path().join("orders.db")).unwrap()
    }

    fn send(&self, event: OrderEvent) {
        self.store().request(1, Some(event), self.now).unwrap();
    }

    fn is_in(&self, state: OrderStateId) -> bool {
        self.store()
            .request(1, None, self.now)
            .unwrap()
            .is_in(state)
    }

    /// Wakes the order at each of its deadlines.
    fn run_for(&mut self, time: i64) {
        let end = self.now + time;
        while let Some(next) = self
            .store()
            .wake(self.now)
            .unwrap()
            .filter(|&next| next <= end)
        {
            self.now = next;
        }
        self.now = end;
    }

    fn messages(&self) -> Vec<String> {
        let mut messages = Vec::new();
        self.store()
            .deliver(|_, _, message| messages.push(message.to_owned()))
            .unwrap();
        messages
    }
}

#[test]
fn a_deadline_comes_though_the_service_restarts() {
    let mut service = Service::with_order(1);
    service.run_for(3 * DAY - 1);
    assert!(service.is_in(OrderStateId::Unpaid));
    assert_eq!(service.messages(), ["remind", "remind"]);
    service.run_for(1);
    assert!(service.is_in(OrderStateId::Cancelled));
}

#[test]
fn an_outage_during_a_charge_sends_no_other_and_the_answer_still_counts() {
    let mut service = Service::with_order(1);
    service.send(OrderEvent::Pay);
    service.now += 600 * SECOND;
    service.send(OrderEvent::Charged);
    assert_eq!(
        service.messages(),
        ["reserve 1", "charge, try 1", "book a courier for parcel 0"]
    );
}

#[test]
fn a_parcel_is_lost_while_nobody_asks() {
    let mut service = Service::with_order(2);
    let scans = [
        (0, ShipmentEvent::Picked),
        (1, ShipmentEvent::Picked),
        (0, ShipmentEvent::Delivered),
    ];
    for event in [OrderEvent::Pay, OrderEvent::Charged]
        .into_iter()
        .chain(scans.map(|(parcel, news)| OrderEvent::Scan(parcel, news)))
    {
        service.send(event);
    }
    service.messages();
    service.run_for(44 * DAY - 1);
    assert_eq!(service.messages(), ["claim parcel 1"]);
    service.run_for(1);
    assert_eq!(service.messages(), ["pay the seller"]);
}

#[test]
fn an_order_that_is_out_of_stock_stays_unpaid() {
    let service = Service::with_order(11);
    assert!(
        service
            .store()
            .request(1, Some(OrderEvent::Pay), 0)
            .is_err()
    );
    assert!(service.is_in(OrderStateId::Unpaid) && service.messages().is_empty());
}

#[test]
fn a_row_of_the_previous_chart_gets_the_new_deadline() {
    let mut old = previous::Order::start(1, &mut ());
    old.advance(std::time::Duration::from_secs(2 * 86_400), &mut ());
    let mut service = Service::with_order(1);
    service
        .store()
        .0
        .execute(
            "UPDATE orders SET snapshot = ?1",
            [serde_json::to_string(&old).unwrap()],
        )
        .unwrap();
    service.run_for(DAY - 1);
    assert!(service.is_in(OrderStateId::Unpaid));
    service.run_for(1);
    assert!(service.is_in(OrderStateId::Cancelled));
}

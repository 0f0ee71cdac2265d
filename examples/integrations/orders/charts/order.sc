const PAY_WINDOW = 3d;
const TRIES: u8 = 3;

/// One parcel.
#[derive(serde::Serialize, serde::Deserialize)]
pub machine Shipment(id: u32) {
    clock wall;
    events { Picked, Delivered }

    state Packing { enter do book_courier(id); on Picked => InTransit; }
    state InTransit { on Delivered => Arrived; after 14d => Lost; }
    final Arrived;
    final Lost { enter do claim(id); }
}

/// An order, kept in a database row between requests.
#[derive(serde::Serialize, serde::Deserialize)]
pub machine Order(count: u32) {
    clock wall;
    events { Pay, Charged, Declined, Cancel, Scan(usize, ShipmentEvent) }
    error Fault;

    assert handled Charged if in(Charging);
    assert never in(Charging) for more than TRIES * 2min;
    assert never in(Unpaid) for more than PAY_WINDOW;

    #[statechart(was = "Placed")]
    state Unpaid {
        on Pay => Charging do reserve_stock(count)?;
        on Cancel => Cancelled;
        every 1d do remind;
        after PAY_WINDOW => Cancelled;
    }
    state Charging {
        var tries: 0..=TRIES;
        on Charged => Fulfilling;
        state Calling {
            enter do tries += 1, charge(tries);
            on Declined => Resting;
            after 30s => Resting;
        }
        state Resting {
            if tries == TRIES => Cancelled;
            after backoff(tries).clamp(1s, 1min) => Calling;
        }
    }
    state Fulfilling {
        children parcels: Vec<Shipment> = pack(count);
        on Scan(index, news) if index < parcels.len() do send news to parcels[index];
        if done(parcels) => Returnable;
    }
    state Returnable { after 30d => Completed do pay_seller; }
    final Completed;
    final Cancelled;
}

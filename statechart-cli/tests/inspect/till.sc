machine Till {
    events { Buy, Set(u8), Roll }
    internal events { Sold }
    error Fault;
    action charge() -> Result<u8, Declined>;
    var level: 0..=5;

    state Open {
        var is_busy: bool;
        stopwatch since;
        on Set(n) do level = n.min(5), is_busy = true;
        on Roll do level = roll()?.min(5);
        on Buy => Charging;
    }
    choice Charging match charge() {
        Err(Declined::Busy) if may_retry => Open;
        Ok(paid) => Paid do level = paid.min(5), raise Sold;
        Err(_) => Refused;
    }
    state Paid { on Sold => Open; }
    state Refused { on Buy => Open; }
}

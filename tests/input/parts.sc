/// Tries again, and gives up.
fragment Retry(attempt, pause, limit, GaveUp) {
    events { Failed(u8), Got { seg: Segment } }
    internal events { Tired }
    action log(code: u8);
    var tries: 0..=limit = 1;
    assert never in(Waiting) && tries > limit;

    state Trying {
        stopwatch spent;
        enter do attempt, restart watchdog;
        on Failed(limit) if spent >= 2s => GaveUp do raise Tired;
        on Failed(code) if tries < limit => Waiting do tries += 1, log(code);
        on Got { seg } if seg.flags.rst && !in(GaveUp) do log(seg.code), stop watchdog;
    }
    state Waiting { after pause => Trying; }
}

fragment Paying(Paid) {
    action charge(order: &Order) -> Result<Receipt, u8>;

    state Shopping { let order: Order; on Buy => Charging(order); }
    choice Charging(order: Order) match charge(&order) {
        Ok(_) => Paid do level = next(level).min(9), is_new = !is_new;
        Err(why @ 1..=3) if may_retry(why) => Shopping do level = why.min(9);
        Err(_) => Shopping;
    }
}

machine Shop {
    var level: 0..=9;
    var is_new: bool = true;
    assert on Failed(0) if in(Open) && level - 1 != -(2 + level) => in(Closed) || Dialling.tries == 0;

    state Open {
        timer watchdog every 5s if is_new => Closed;
        first on Failed(0) | Tired => Closed;
        state Dialling { include Retry(dial, 250ms, 3, Till); }
        state Till { include Paying(Closed); }
    }
    state Closed { on Buy if { level > 2 } => Open; }
}

use crate::Log;
use statechart_runtime::statechart;
use std::time::Duration;

statechart! {
    #[allow(statechart::all)]
    machine Charge {
        clock wall;
        var tries: 0..=3;
        state Calling { enter do tries += 1, charge; after 30s => Resting; }
        state Resting { if tries == 3 => Cancelled; after 1s => Calling; }
        final Cancelled;
    }

    #[allow(statechart::all)]
    machine Lease {
        clock wall 1hz;
        stopwatch age;
        stack Modes {
            parallel Leased {
                state Asking { every 10s do ask; }
                state Life {
                    state Fresh { after 25s => Old do grow_old; after 26s do never; }
                    state Old { stopwatch old; after 1s => Fresh; }
                }
                after 100s do expire;
                on Pause => push Paused;
            }
            state Paused { after 5s => pop; }
        }
    }
}

impl ChargeActions for Log {
    fn charge(&mut self) {
        self.say("charge");
    }
}

impl LeaseActions for Log {
    fn ask(&mut self) {
        self.say("ask");
    }
    fn grow_old(&mut self) {
        self.say("old");
    }
    fn never(&mut self) {
        self.say("never");
    }
    fn expire(&mut self) {
        self.say("expire");
    }
}

#[test]
fn an_outage_times_out_one_call_and_makes_no_other() {
    let mut log = Log::default();
    let mut charge = Charge::start(&mut log);
    _ = charge.advance(Duration::from_secs(601), &mut log);
    assert_eq!(
        (log.take(), charge.state()),
        ("charge".to_owned(), ChargeState::Resting)
    );
    assert_eq!(charge.next_deadline(), Some(Duration::from_secs(1)));
}

#[test]
fn timers_fire_once_in_order_and_every_keeps_its_phase() {
    let mut log = Log::default();
    let mut lease = Lease::start(&mut log);
    _ = lease.advance(1_003, &mut log);
    assert_eq!(log.take(), "ask old expire");
    assert_eq!(lease.time_left(LeaseStateId::Asking), Some(7));
    assert_eq!((lease.age(), lease.old_old()), (1_003, Some(0)));
}

#[test]
fn a_resumed_timer_counts_from_the_end_of_the_call() {
    let mut log = Log::default();
    let mut lease = Lease::start(&mut log);
    _ = lease.advance(4, &mut log);
    _ = lease.send(LeaseEvent::Pause, &mut log);
    _ = lease.advance(u32::MAX, &mut log);
    assert_eq!(
        (log.take(), lease.next_deadline()),
        (String::new(), Some(6))
    );
}

#[test]
fn machines_in_the_same_situation_are_equal_however_they_got_there() {
    let mut log = Log::default();
    let mut lease = Lease::start(&mut log);
    let started = lease.clone();
    _ = lease.advance(0, &mut log);
    assert_eq!(lease, started);
}

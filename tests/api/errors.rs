use crate::Log;
use statechart_runtime::{Error, Outcome, statechart};

#[derive(Debug, PartialEq)]
enum Fault {
    Minor,
    Major(u8),
}

statechart! {
    machine Motor {
        context log: Log;
        error Fault;
        events { Start, Break, Coast }
        state Off {
            exit do { log.say("left"); };
            on Start => On do { log.say("before"); Err(Fault::Minor) }?, { log.say("skipped"); };
            on Break => On do { Err(Fault::Major(1))?; Ok(()) }?;
            on Coast => On do { log.say("tried"); Ok(()) }?, { log.say("rest"); };
            on error(Fault::Minor) do { log.say("caught"); };
        }
        state On {
            enter do { log.say("on"); Err(Fault::Major(2)) }?, { log.say("skipped"); };
            enter do { log.say("still"); Err(Fault::Major(3)) }?;
            on Break => Off;
        }
    }
}

#[test]
fn a_failed_attempt_stops_its_transition_and_the_source_hears_of_it() {
    let mut log = Log::default();
    let mut motor = Motor::start(&mut log).unwrap();
    assert_eq!(
        motor.send(MotorEvent::Start, &mut log),
        Ok(Outcome::Handled)
    );
    assert_eq!(
        (&*log.take(), motor.state()),
        ("before caught", MotorState::Off)
    );
    assert_eq!(
        motor.send(MotorEvent::Break, &mut log),
        Err(Error::Action(Fault::Major(1)))
    );
    assert_eq!((&*log.take(), motor.state()), ("", MotorState::Off));
}

#[test]
fn a_failure_on_entry_skips_its_own_list_and_the_first_is_returned() {
    let mut log = Log::default();
    let mut motor = Motor::start(&mut log).unwrap();
    assert_eq!(
        motor.send(MotorEvent::Coast, &mut log),
        Err(Error::Action(Fault::Major(2)))
    );
    assert_eq!(
        (&*log.take(), motor.state()),
        ("tried left rest on still", MotorState::On)
    );
}

#[test]
fn an_error_comes_before_eventless_transitions_and_raised_events() {
    statechart! {
        #[allow(statechart::all)]
        machine Probe {
            error ();
            state Idle { on Start => Measure; }
            state Measure {
                enter do raise Stop;
                enter do { Err(()) }?;
                on error => Failed;
                if { true } => Report;
                on Stop => Idle;
            }
            final Report;
            final Failed;
        }
    }
    let mut probe = Probe::start(&mut ()).unwrap();
    probe.send(ProbeEvent::Start, &mut ()).unwrap();
    assert_eq!(probe.state(), ProbeState::Failed);
}

#[test]
fn a_source_keeps_its_data_and_timers_and_a_timer_that_fails_has_fired() {
    statechart! {
        machine Order {
            context tries: u32;
            clock 1hz;
            error ();
            state Unpaid {
                let name: String = { "kept".to_owned() };
                on Pay => Paid(name) do { Err(()) }?;
                after 2s => Paid(name) do { *tries += 10; Err(()) }?;
                every 3s => Paid(name) do { *tries += 1; Err(()) }?;
                on error;
            }
            final Paid(name: String);
        }
    }
    let mut tries = 0;
    let mut order = Order::start(&mut tries).unwrap();
    order.advance(1, &mut tries).unwrap();
    order.send(OrderEvent::Pay, &mut tries).unwrap();
    assert_eq!(
        (&*order.unpaid_data().unwrap().name, order.next_deadline()),
        ("kept", Some(1))
    );
    order.advance(9, &mut tries).unwrap();
    assert_eq!((tries, order.next_deadline()), (13, Some(2)));
}

#[test]
fn an_eventless_attempt_is_tried_once_a_call_unless_a_timer_leads_back_to_it() {
    statechart! {
        #[allow(statechart::all)]
        machine Link(backs_off: bool) {
            context tries: u32;
            clock 1hz;
            error ();
            state Trying {
                always => Up do { *tries += 1; Err(()) }?;
                on error if { *backs_off } => Resting;
                on error => Trying;
                every 1s;
            }
            state Resting { after 1s => Trying; }
            final Up;
        }
    }
    for (backs_off, expected) in [(false, 2), (true, 6)] {
        let mut tries = 0;
        let mut link = Link::start(backs_off, &mut tries).unwrap();
        link.advance(5, &mut tries).unwrap();
        assert_eq!(tries, expected);
    }
}

#[test]
fn in_regions_attempts_come_first_and_one_that_fails_drops_out() {
    struct Ticket(u8);
    statechart! {
        #[allow(statechart::all)]
        machine Desk {
            context log: Log;
            error ();
            events { Sell(Ticket, Ticket), Count(u8) }
            parallel Open {
                state Till {
                    state Empty {
                        exit do { log.say("left"); };
                        on Sell(spent, kept) => Sold(kept) do { let _moved = spent; log.say("sold"); Ok(()) }?;
                        on Count(mut n) => Empty do { n += 1; Ok(()) }?, { log.say(n); };
                    }
                    state Sold(ticket: Ticket);
                }
                state Door {
                    state Shut {
                        on Sell(..) => Ajar do { log.say("stuck"); Err(()) }?;
                        on Count(n) do { log.say(n); };
                    }
                    state Ajar;
                }
            }
        }
    }
    let mut log = Log::default();
    let mut desk = Desk::start(&mut log).unwrap();
    desk.send(DeskEvent::Count(1), &mut log).unwrap();
    assert_eq!(log.take(), "left 2 1");
    let reply = desk.send(DeskEvent::Sell(Ticket(1), Ticket(2)), &mut log);
    assert_eq!(
        (reply, &*log.take()),
        (Err(Error::Action(())), "sold stuck left")
    );
    assert_eq!(desk.sold_data().unwrap().ticket.0, 2);
    assert!(desk.is_in(DeskStateId::Shut));
}

#[test]
fn an_error_is_returned_from_the_start_and_from_the_end() {
    statechart! {
        machine Fragile {
            context cx: bool;
            error u8;
            enter do { if *cx { Err(1) } else { Ok(()) } }?;
            exit do { Err(2) }?;
            state A { on Stop => End; on error(9); }
            final End;
        }
    }
    assert_eq!(Fragile::start(&mut true).unwrap_err(), 1);
    let mut fragile = Fragile::start(&mut false).unwrap();
    assert_eq!(
        fragile.send(FragileEvent::Stop, &mut false),
        Err(Error::Action(2))
    );
    assert_eq!(
        fragile.send(FragileEvent::Stop, &mut false),
        Ok(Outcome::Ignored)
    );
}

statechart! {
    #[allow(statechart::all)]
    machine Crowded(at_once: bool) {
        error u8;
        queue 2;
        defer Later;
        state Idle { if { *at_once } => Busy; on Go => Busy; }
        state Busy {
            enter do raise Later, raise Second;
            on Second do raise Later, raise Third;
            on Third do raise Later, raise Last;
            on Last do { Err(7) }?;
        }
    }
}

#[test]
fn an_actions_error_is_not_hidden_by_a_queue_that_filled_first() {
    assert_eq!(Crowded::start(true, &mut ()).err(), Some(7));
    let mut crowded = Crowded::start(false, &mut ()).unwrap();
    assert_eq!(
        crowded.send(CrowdedEvent::Go, &mut ()),
        Err(Error::Action(7))
    );
}

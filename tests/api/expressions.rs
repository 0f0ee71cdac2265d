use crate::Log;
use statechart_runtime::{Outcome, statechart};
use std::cell::Cell;
use std::time::Duration;

/// It cannot be cloned.
#[derive(Debug, PartialEq)]
struct Ticket(u32);

statechart! {
    #[allow(statechart::all)]
    machine Gate(prices: [u32; 2]) {
        events { Code(u32), Paid(Result<u32, ()>), Span(Duration, Duration), Nudge }
        guard look_up(code: u32) -> Option<Ticket>;
        guard double(number: u32) -> u32;
        action note(number: u64);
        action keep(ticket: Ticket);
        var visits: 0..=9;

        state Shut {
            stopwatch shut;
            after 10s => Shut;
            on Code(code) if code > 10 && let Some(ticket) = look_up(double(code)) && ticket.0 != 40
                => Open(ticket) do visits += 1;
            on Code(0) if let Some(ticket) = look_up(8) do keep(ticket);
            on Paid(paid) if paid.is_ok() && paid.unwrap_or(0) >= prices[usize::from(visits)]
                do note(u64::from(prices[1] + 1) << visits);
            on Span(first, last) => Waiting(last - first);
            on Nudge do restart shut;
        }
        state Open(ticket: Ticket) { on Nudge => Shut; }
        state Waiting(length: Duration) { after length * 2 + 1s => Shut; }
    }
}

#[derive(Default)]
struct Desk(Log, Cell<u32>);

impl GateActions for Desk {
    fn look_up(&self, code: u32) -> Option<Ticket> {
        self.1.set(self.1.get() + 1);
        code.is_multiple_of(4).then_some(Ticket(code))
    }
    fn double(&self, number: u32) -> u32 {
        2 * number
    }
    fn note(&mut self, number: u64) {
        self.0.say(number);
    }
    fn keep(&mut self, ticket: Ticket) {
        self.0.say(ticket.0);
    }
}

fn gate() -> (Gate, Desk) {
    let mut desk = Desk::default();
    (Gate::start([5, 7], &mut desk), desk)
}

#[test]
fn an_if_let_is_evaluated_once_and_its_binding_moves() {
    let (mut gate, mut desk) = gate();
    gate.send(GateEvent::Code(0), &mut desk);
    assert_eq!((desk.0.take(), desk.1.take()), ("8".to_owned(), 1));
    gate.send(GateEvent::Code(12), &mut desk);
    assert_eq!(
        (&gate.open_data().unwrap().ticket, desk.1.get()),
        (&Ticket(24), 1)
    );
}

#[test]
fn an_if_let_that_does_not_match_leaves_the_state_untouched() {
    let (mut gate, mut desk) = gate();
    gate.advance(Duration::from_secs(3), &mut desk);
    for code in [4, 11, 20] {
        assert_eq!(
            gate.send(GateEvent::Code(code), &mut desk),
            Outcome::Ignored
        );
    }
    assert_eq!(
        (gate.next_deadline(), desk.1.get()),
        (Some(Duration::from_secs(7)), 2)
    );
}

#[test]
fn data_vars_and_bindings_mean_their_values() {
    let (mut gate, mut desk) = gate();
    for event in [
        GateEvent::Paid(Ok(5)),
        GateEvent::Code(12),
        GateEvent::Nudge,
    ] {
        gate.send(event, &mut desk);
    }
    for paid in [Ok(5), Err(()), Ok(7)] {
        gate.send(GateEvent::Paid(paid), &mut desk);
    }
    assert_eq!(desk.0.take(), "8 16");
    gate.send(
        GateEvent::Span(Duration::from_secs(2), Duration::from_secs(5)),
        &mut desk,
    );
    assert_eq!(gate.next_deadline(), Some(Duration::from_secs(7)));
}

#[test]
fn restart_sets_a_stopwatch_to_zero() {
    let (mut gate, mut desk) = gate();
    gate.advance(Duration::from_secs(3), &mut desk);
    gate.send(GateEvent::Nudge, &mut desk);
    gate.advance(Duration::from_secs(1), &mut desk);
    assert_eq!(gate.shut_shut(), Some(Duration::from_secs(1)));
}

#[test]
fn a_pattern_inside_an_expression_hides_the_charts_names() {
    statechart! {
        #[allow(statechart::all)]
        machine Shade(k: u8) {
            events { E(Option<u8>) }
            action note(number: u8);
            action twice(number: u8) -> u8;
            var n: 0..=9 = 4;
            state A {
                on E(v) if matches!(v, Some(k) if k != n) || k == 0 do
                    note(match v { Some(k @ 1..=5) if k > 1 => twice(k) + n, Some(n) => { n + k } None => k }),
                    note(if let Some(k) = v.map(|x| x + k) { k } else { k }),
                    note(match v { Some(_) => { let k = k + 1; k * 2 } None => 0 });
            }
        }
    }
    impl ShadeActions for Vec<u8> {
        fn note(&mut self, number: u8) {
            self.push(number);
        }
        fn twice(&mut self, number: u8) -> u8 {
            2 * number
        }
    }
    let mut notes = Vec::new();
    let mut shade = Shade::start(100, &mut notes);
    for number in [3, 4, 7] {
        shade.send(ShadeEvent::E(Some(number)), &mut notes);
    }
    assert_eq!(notes, [10, 103, 202, 107, 107, 202]);
}

#[test]
fn an_if_let_is_tried_on_each_alternative_beside_other_regions() {
    statechart! {
        #[allow(statechart::all)]
        machine Pair {
            events { T(u8, u8) }
            action note(number: u8);
            parallel P {
                state R { on T(a, _) | T(_, a) if let Some(less) = a.checked_sub(5) do note(a), note(less); }
                state S { on T(..) do note(0); }
            }
        }
    }
    impl PairActions for Vec<u8> {
        fn note(&mut self, number: u8) {
            self.push(number);
        }
    }
    let mut notes = Vec::new();
    Pair::start(&mut notes).send(PairEvent::T(1, 7), &mut notes);
    assert_eq!(notes, [7, 2, 0]);
}

#[test]
#[deny(unreachable_patterns)]
fn alternatives_may_overlap_under_a_guard_that_always_holds() {
    statechart! {
        #[allow(statechart::all)]
        machine Sure {
            events { I(Option<(u8, u8)>), T(u8, u8) }
            var n: 0..=255;
            parallel P {
                state R {
                    on I(Some((a, _) | (_, a))) if a > 1 || in(R);
                    on T(a, _) | T(_, a) if a > 1 || in(R) do n = a;
                }
                state Q;
            }
        }
    }
    let mut sure = Sure::start(&mut ());
    assert!(sure.can(&SureEvent::I(Some((0, 0))), &()) && !sure.can(&SureEvent::I(None), &()));
    sure.send(SureEvent::T(3, 2), &mut ());
    assert_eq!(sure.n(), 3);
}

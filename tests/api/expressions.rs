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

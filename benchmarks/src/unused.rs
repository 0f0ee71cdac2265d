//! A turnstile that uses no feature but actions. A host that also calls `advance` and `poll` should
//! run no more instructions for it.

use crate::tally::Tally;
use crate::work::{Contender, Work, pass};
use std::time::Duration;

statechart_runtime::statechart! {
    machine Turnstile {
        events { Coin, Push }
        state Locked { on Coin => Open do unlock; }
        state Open { on Push => Locked do lock; }
    }
}
crate::noting!(TurnstileActions: unlock = 1, lock = 2);

use TurnstileEvent::{Coin, Push};

fn event(number: u8) -> TurnstileEvent {
    [Coin, Push][usize::from(number)]
}

fn sending(events: &[TurnstileEvent]) -> u64 {
    let mut tally = Tally::default();
    let mut turnstile = Turnstile::start(&mut tally);
    for &event in events {
        turnstile.send(event, &mut tally);
    }
    tally.0
}

fn also_advancing(events: &[TurnstileEvent]) -> u64 {
    let mut tally = Tally::default();
    let mut turnstile = Turnstile::start(&mut tally);
    for &event in events {
        turnstile.send(event, &mut tally);
        turnstile.advance(Duration::from_millis(16), &mut tally);
        turnstile.poll(&mut tally);
    }
    tally.0
}

/// It has the same job as the generated `send`: to say whether it took the event.
#[inline]
fn send(state: &mut TurnstileState, event: TurnstileEvent, tally: &mut Tally) -> bool {
    use TurnstileState::{Locked, Open};
    match (*state, event) {
        (Locked, Coin) => {
            tally.note(1);
            *state = Open;
        }
        (Open, Push) => {
            tally.note(2);
            *state = Locked;
        }
        _ => return false,
    }
    true
}

fn hand_written(events: &[TurnstileEvent]) -> u64 {
    let (mut tally, mut state) = (Tally::default(), TurnstileState::Locked);
    for &event in events {
        send(&mut state, event, &mut tally);
    }
    tally.0
}

pub fn work() -> Work {
    let contenders = vec![
        Contender("hand-written", |stream| pass(stream, event, hand_written)),
        Contender("statechart", |stream| pass(stream, event, sending)),
        Contender("with advance, poll", |stream| {
            pass(stream, event, also_advancing)
        }),
    ];
    Work {
        name: "unused",
        length: 300_000,
        steps_per_item: 1,
        events: 2,
        cycle: &[0, 1, 1, 0, 0, 1],
        contenders,
    }
}

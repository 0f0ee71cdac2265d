//! A recogniser of number literals: states and transitions with no actions at all.

use crate::work::{Contender, Work, pass};

statechart_runtime::statechart! {
    machine Number {
        events { Digit, Sign, Point, Exponent, Space }
        state Start { on Digit => Whole; on Sign => Signed; on Point => Dot; }
        state Signed { on Digit => Whole; on Point => Dot; on _ => Start; }
        state Whole { on Digit; on Point => Fraction; on Exponent => Power; on _ => Start; }
        state Dot { on Digit => Fraction; on _ => Start; }
        state Fraction { on Digit; on Exponent => Power; on _ => Start; }
        state Power { on Digit => Scaled; on Sign => Scaled; on _ => Start; }
        state Scaled { on Digit; on _ => Start; }
    }
}

use NumberEvent::{Digit, Exponent, Point, Sign, Space};
use NumberState::{Dot, Fraction, Power, Scaled, Signed, Start, Whole};

fn event(number: u8) -> NumberEvent {
    [Digit, Sign, Point, Exponent, Space][usize::from(number)]
}

/// Counts the events after which it is in a fraction.
fn ours(events: &[NumberEvent]) -> u64 {
    let mut number = Number::start(&mut ());
    let after = |&event| {
        number.send(event, &mut ());
        u64::from(number.state() == Fraction)
    };
    events.iter().map(after).sum()
}

fn hand_written(events: &[NumberEvent]) -> u64 {
    let mut state = Start;
    let after = |&event| {
        state = match (state, event) {
            (Start | Signed | Whole, Digit) => Whole,
            (Start, Sign) => Signed,
            (Start | Signed, Point) => Dot,
            (Whole, Point) | (Dot | Fraction, Digit) => Fraction,
            (Whole | Fraction, Exponent) => Power,
            (Power | Scaled, Digit) | (Power, Sign) => Scaled,
            _ => Start,
        };
        u64::from(state == Fraction)
    };
    events.iter().map(after).sum()
}

pub fn work() -> Work {
    let contenders = vec![
        Contender("hand-written", |stream| pass(stream, event, hand_written)),
        Contender("statechart", |stream| pass(stream, event, ours)),
    ];
    Work {
        name: "table",
        length: 300_000,
        steps_per_item: 1,
        events: 5,
        cycle: &[1, 0, 0, 2, 0, 0, 3, 1, 0, 4],
        contenders,
    }
}

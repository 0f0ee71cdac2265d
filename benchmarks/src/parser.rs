//! A protocol's parser, a byte at a time: a mark, a length, that many bytes, and a mark.

use crate::tally::Tally;
use crate::work::{Contender, Work, pass};

statechart_runtime::statechart! {
    machine Parser {
        events { Byte(u8) }
        var left: 0..=127;
        action store(byte: u8);

        state Idle { on Byte(0xFE) => Length; }
        state Length {
            on Byte(length @ 1..=127) => Body do left = length.min(127);
            on Byte(_) => Idle do reject;
        }
        state Body {
            on Byte(byte) if left > 1 do left -= 1, store(byte);
            on Byte(byte) => Ending do store(byte);
        }
        state Ending {
            on Byte(0xFF) => Idle do accept;
            on Byte(_) => Idle do reject;
        }
    }
}

impl ParserActions for Tally {
    #[inline]
    fn store(&mut self, byte: u8) {
        self.note(byte.into());
    }

    #[inline]
    fn accept(&mut self) {
        self.note(256);
    }

    #[inline]
    fn reject(&mut self) {
        self.note(257);
    }
}

fn byte(number: u8) -> u8 {
    [0xFE, 0xFE, 0xFF, 0xFF, 0, 2, 5, 9][usize::from(number)]
}

fn generated(bytes: &[u8]) -> u64 {
    let mut tally = Tally::default();
    let mut parser = Parser::start(&mut tally);
    for &byte in bytes {
        parser.send(ParserEvent::Byte(byte), &mut tally);
    }
    tally.0
}

struct ByHand {
    state: ParserState,
    left: u8,
}

impl ByHand {
    #[inline]
    fn send(&mut self, byte: u8, tally: &mut Tally) -> bool {
        use ParserState::{Body, Ending, Idle, Length};
        self.state = match (self.state, byte) {
            (Idle, 0xFE) => Length,
            (Idle, _) => return false,
            (Length, 1..=127) => {
                self.left = byte;
                Body
            }
            (Body, _) if self.left > 1 => {
                self.left -= 1;
                tally.store(byte);
                return true;
            }
            (Body, _) => {
                tally.store(byte);
                Ending
            }
            (Ending, 0xFF) => {
                tally.accept();
                Idle
            }
            (Length | Ending, _) => {
                tally.reject();
                Idle
            }
        };
        true
    }
}

fn hand_written(bytes: &[u8]) -> u64 {
    let mut tally = Tally::default();
    let mut parser = ByHand {
        state: ParserState::Idle,
        left: 0,
    };
    for &byte in bytes {
        parser.send(byte, &mut tally);
    }
    tally.0
}

pub fn work() -> Work {
    let contenders = vec![
        Contender("hand-written", |stream| pass(stream, byte, hand_written)),
        Contender("statechart", |stream| pass(stream, byte, generated)),
    ];
    Work {
        name: "parser",
        length: 300_000,
        steps_per_item: 1,
        events: 8,
        cycle: &[0, 6, 4, 5, 1, 7, 3, 2, 0, 5, 7, 7, 3, 4],
        contenders,
    }
}

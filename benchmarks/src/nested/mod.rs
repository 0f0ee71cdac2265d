//! A robot four levels deep, with entry and exit actions and an event taken at every level.

mod hand_written;
mod ours;
mod with_statig;

use crate::tally::Tally;
use crate::work::{Contender, Work, pass};
use hand_written::Event;
use ours::RobotEvent;

fn event(number: u8) -> Event {
    [Event::Toggle, Event::Shift, Event::Switch, Event::Power][usize::from(number)]
}

fn our_event(number: u8) -> RobotEvent {
    [
        RobotEvent::Toggle,
        RobotEvent::Shift,
        RobotEvent::Switch,
        RobotEvent::Power,
    ][usize::from(number)]
}

macro_rules! run {
    ($robot:ty) => {
        |events| {
            let mut tally = Tally::default();
            let mut robot = <$robot>::start(&mut tally);
            for &event in events {
                robot.send(event, &mut tally);
            }
            tally.0
        }
    };
}

pub fn work() -> Work {
    let contenders = vec![
        Contender("hand-written", |stream| {
            pass(stream, event, run!(hand_written::Robot))
        }),
        Contender("statechart", |stream| {
            pass(stream, our_event, run!(ours::Robot))
        }),
        Contender("statig", |stream| pass(stream, event, with_statig::run)),
    ];
    Work {
        name: "nested",
        length: 300_000,
        steps_per_item: 1,
        events: 4,
        cycle: &[0, 1, 0, 0, 2, 0, 2, 1, 1, 3, 3],
        contenders,
    }
}

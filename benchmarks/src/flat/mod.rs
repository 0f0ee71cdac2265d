//! A CD player: five states, six events, twelve transitions with an action each.

mod peers;

use crate::tally::Tally;
use crate::work::{Contender, Work, pass};

statechart_runtime::statechart! {
    machine Player {
        events { OpenClose, Detected, Play, Stop, Pause, Resume }
        state Empty { on OpenClose => Open do open; on Detected => Stopped do store; }
        state Open { on OpenClose => Empty do close; }
        state Stopped { on Play => Playing do start; on OpenClose => Open do open; on Stop do idle; }
        state Playing { on Stop => Stopped do stop; on Pause => Paused do pause; on OpenClose => Open do eject; }
        state Paused { on Resume => Playing do resume; on Stop => Stopped do stop; on OpenClose => Open do eject; }
    }
}
crate::noting!(PlayerActions: open = 1, store = 2, close = 3, start = 4, idle = 5, stop = 6, pause = 7, eject = 8, resume = 9);

use PlayerEvent as Event;

fn event(number: u8) -> Event {
    [
        Event::OpenClose,
        Event::Detected,
        Event::Play,
        Event::Stop,
        Event::Pause,
        Event::Resume,
    ][usize::from(number)]
}

fn ours(events: &[Event]) -> u64 {
    let mut tally = Tally::default();
    let mut player = Player::start(&mut tally);
    for &event in events {
        player.send(event, &mut tally);
    }
    tally.0
}

fn hand_written(events: &[Event]) -> u64 {
    use PlayerState::{Empty, Open, Paused, Playing, Stopped};
    let (mut tally, mut state) = (Tally::default(), Empty);
    for &event in events {
        let mut go = |action, next| {
            tally.note(action);
            next
        };
        state = match (state, event) {
            (Empty | Stopped, Event::OpenClose) => go(1, Open),
            (Empty, Event::Detected) => go(2, Stopped),
            (Open, Event::OpenClose) => go(3, Empty),
            (Stopped, Event::Play) => go(4, Playing),
            (Stopped, Event::Stop) => go(5, Stopped),
            (Playing | Paused, Event::Stop) => go(6, Stopped),
            (Playing, Event::Pause) => go(7, Paused),
            (Playing | Paused, Event::OpenClose) => go(8, Open),
            (Paused, Event::Resume) => go(9, Playing),
            _ => state,
        };
    }
    tally.0
}

pub fn work() -> Work {
    let mut contenders = vec![
        Contender("hand-written", |stream| pass(stream, event, hand_written)),
        Contender("statechart", |stream| pass(stream, event, ours)),
    ];
    contenders.extend(peers::contenders());
    Work {
        name: "flat",
        length: 300_000,
        steps_per_item: 1,
        events: 6,
        cycle: &[0, 0, 1, 2, 4, 5, 4, 3, 3, 0, 0],
        contenders,
    }
}

//! 100,000 ghosts with `Duration` timers, advanced by a frame's time. The stream says what happens to each one first.

use crate::tally::Tally;
use crate::work::{Contender, Work, pass};
use std::hint::black_box;
use std::time::Duration;

statechart_runtime::statechart! {
    machine Ghost {
        state Hunting {
            history Mode;
            state Scatter { after 7s => Chase do reverse; }
            state Chase { after 20s => Scatter do reverse; }
            on Energizer => Frightened do reverse;
        }
        state Frightened { after 6s => Hunting.Mode; }
    }
}
crate::noting!(GhostActions: reverse = 1);

const FRAME: Duration = Duration::from_micros(16_667);
/// Long enough for a fright and the first wave to end.
const FRAMES: usize = 450;

struct HandWritten {
    is_frightened: bool,
    is_chasing: bool,
    left: Duration,
}

impl HandWritten {
    fn start(_: &mut Tally) -> Self {
        Self {
            is_frightened: false,
            is_chasing: false,
            left: Duration::from_secs(7),
        }
    }

    fn send(&mut self, _: GhostEvent, tally: &mut Tally) {
        if !self.is_frightened {
            tally.note(1);
            (self.is_frightened, self.left) = (true, Duration::from_secs(6));
        }
    }

    /// What is left of a frame counts towards the next timer, as it does in the chart.
    #[inline]
    fn advance(&mut self, mut dt: Duration, tally: &mut Tally) {
        while self.left <= dt {
            dt -= self.left;
            if !std::mem::take(&mut self.is_frightened) {
                tally.note(1);
                self.is_chasing = !self.is_chasing;
            }
            self.left = Duration::from_secs(if self.is_chasing { 20 } else { 7 });
        }
        self.left -= dt;
    }
}

macro_rules! run {
    ($ghost:ty) => {
        |fates| {
            let mut tally = Tally::default();
            let place = |&fate: &u8| {
                let mut ghost = <$ghost>::start(&mut tally);
                ghost.advance(Duration::from_millis(900) * u32::from(fate / 2), &mut tally);
                if fate % 2 == 1 {
                    ghost.send(GhostEvent::Energizer, &mut tally);
                }
                ghost
            };
            let mut agents: Vec<$ghost> = fates.iter().map(place).collect();
            for _ in 0..FRAMES {
                let dt = black_box(FRAME);
                for ghost in black_box(&mut agents) {
                    ghost.advance(dt, &mut tally);
                }
            }
            tally.0
        }
    };
}

pub fn work() -> Work {
    let contenders = vec![
        Contender("hand-written", |stream| {
            pass(stream, |fate| fate, run!(HandWritten))
        }),
        Contender("statechart", |stream| {
            pass(stream, |fate| fate, run!(Ghost))
        }),
    ];
    Work {
        name: "agents",
        length: 100_000,
        steps_per_item: FRAMES,
        events: 64,
        cycle: &[0, 5, 10, 3],
        contenders,
    }
}

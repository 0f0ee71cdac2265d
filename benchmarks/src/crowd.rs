//! 100,000 ghosts, advanced a tick at a time. The stream says what happens to each one first.

use crate::tally::Tally;
use crate::work::{Contender, Work, pass};

statechart_runtime::include_chart!("ghost");

/// Long enough for the first wave and a fright to end.
const TICKS: usize = 450;
const SCATTER: u32 = 7 * 60;
const CHASE: u32 = 20 * 60;
const FRIGHT: u32 = 6 * 60;

impl GhostActions for Tally {
    fn scatter_time(&self) -> u32 {
        SCATTER
    }
    fn chase_time(&self) -> u32 {
        CHASE
    }
    fn fright_time(&self) -> u32 {
        FRIGHT
    }
    fn has_waves_left(&self) -> bool {
        true
    }
    fn can_be_frightened(&self) -> bool {
        true
    }
    fn reverse(&mut self) {
        self.note(1);
    }
    fn next_wave(&mut self) {
        self.note(2);
    }
}

#[derive(Clone, Copy)]
enum Mode {
    Hunting,
    Frightened,
    Eaten,
}

struct HandWritten {
    mode: Mode,
    is_chasing: bool,
    wave_left: u32,
    fright_left: u32,
}

impl HandWritten {
    fn start(_: &mut Tally) -> Self {
        Self {
            mode: Mode::Hunting,
            is_chasing: false,
            wave_left: SCATTER,
            fright_left: 0,
        }
    }

    fn send(&mut self, event: GhostEvent, tally: &mut Tally) {
        match (self.mode, event) {
            (Mode::Hunting | Mode::Frightened, GhostEvent::Energizer) => {
                tally.note(1);
                (self.mode, self.fright_left) = (Mode::Frightened, FRIGHT);
            }
            (Mode::Frightened, GhostEvent::Caught) => self.mode = Mode::Eaten,
            (Mode::Eaten, GhostEvent::ReachedHouse) => self.mode = Mode::Hunting,
            _ => {}
        }
    }

    /// It counts single ticks only, as a game's own code would.
    #[inline]
    fn advance(&mut self, _: u32, tally: &mut Tally) {
        match self.mode {
            Mode::Hunting => {
                self.wave_left -= 1;
                if self.wave_left == 0 {
                    if self.is_chasing {
                        tally.note(2);
                    }
                    tally.note(1);
                    self.is_chasing = !self.is_chasing;
                    self.wave_left = if self.is_chasing { CHASE } else { SCATTER };
                }
            }
            Mode::Frightened => {
                self.fright_left -= 1;
                if self.fright_left == 0 {
                    self.mode = Mode::Hunting;
                }
            }
            Mode::Eaten => {}
        }
    }
}

macro_rules! run {
    ($ghost:ty) => {
        |fates| {
            let mut tally = Tally::default();
            let place = |&fate: &u8| {
                let mut ghost = <$ghost>::start(&mut tally);
                for _ in 0..fate / 4 {
                    _ = ghost.advance(1, &mut tally);
                }
                for &event in &[GhostEvent::Energizer, GhostEvent::Caught]
                    [..usize::from(fate % 4).saturating_sub(1)]
                {
                    _ = ghost.send(event, &mut tally);
                }
                ghost
            };
            let mut crowd: Vec<$ghost> = fates.iter().map(place).collect();
            for _ in 0..TICKS {
                for ghost in std::hint::black_box(&mut crowd) {
                    _ = ghost.advance(1, &mut tally);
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
        name: "crowd",
        length: 100_000,
        steps_per_item: TICKS,
        events: 16,
        cycle: &[0, 5, 10, 3],
        contenders,
    }
}

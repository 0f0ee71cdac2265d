//! A job for a state machine, those who compete at it, and the streams of events they are given.

use std::hint::black_box;

pub const STREAMS: [&str; 2] = ["random", "repeating"];

/// Runs a fresh machine over a prepared stream, and gives its tally.
pub type Pass = Box<dyn Fn() -> u64>;

pub struct Contender(pub &'static str, pub fn(&[u8]) -> Pass);

pub struct Work {
    pub name: &'static str,
    /// The length of each stream.
    pub length: usize,
    /// How many steps one item of a stream makes.
    pub steps_per_item: usize,
    /// The random stream picks evenly among this many events.
    pub events: u8,
    pub cycle: &'static [u8],
    /// The others are measured against the first.
    pub contenders: Vec<Contender>,
}

impl Work {
    pub fn steps(&self) -> usize {
        self.length * self.steps_per_item
    }

    /// `name` is one of [`STREAMS`].
    pub fn stream(&self, name: &str) -> Vec<u8> {
        let mut rng = fastrand::Rng::with_seed(1);
        (0..self.length)
            .map(|at| match name {
                "random" => rng.u8(..self.events),
                "repeating" => self.cycle[at % self.cycle.len()],
                _ => panic!("no stream is named {name}"),
            })
            .collect()
    }
}

/// The stream is turned into the contender's own events before the clock starts.
pub fn pass<E: 'static>(stream: &[u8], event: impl Fn(u8) -> E, run: fn(&[E]) -> u64) -> Pass {
    let events: Vec<E> = stream.iter().copied().map(event).collect();
    Box::new(move || black_box(run)(black_box(&events)))
}

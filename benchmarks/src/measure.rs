//! Times contenders against the first, and counts their instructions with callgrind.

use std::hint::black_box;
use std::process::Command;
use std::time::{Duration, Instant};

pub const ONE_PASS: &str = "--one-pass";
/// Each contender takes about this many steps in all, over at least thirty rounds.
const STEPS: f64 = 6e7;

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
    pub contenders: Vec<Contender>,
}

/// The stream is turned into the contender's own events before the clock starts.
pub fn pass<E: 'static>(stream: &[u8], event: impl Fn(u8) -> E, run: fn(&[E]) -> u64) -> Pass {
    let events: Vec<E> = stream.iter().copied().map(event).collect();
    Box::new(move || black_box(run)(black_box(&events)))
}

fn stream(work: &Work, is_random: bool) -> Vec<u8> {
    let mut rng = fastrand::Rng::with_seed(1);
    (0..work.length)
        .map(|at| {
            if is_random {
                rng.u8(..work.events)
            } else {
                work.cycle[at % work.cycle.len()]
            }
        })
        .collect()
}

pub fn report(work: &Work) {
    let steps = (work.length * work.steps_per_item) as f64;
    for (is_random, title) in [(true, "random"), (false, "repeating")] {
        let stream = stream(work, is_random);
        let passes: Vec<Pass> = work
            .contenders
            .iter()
            .map(|contender| contender.1(&stream))
            .collect();
        for (pass, Contender(name, _)) in passes.iter().zip(&work.contenders) {
            assert_eq!(
                pass(),
                passes[0](),
                "{name} calls other actions than {}",
                work.contenders[0].0
            );
        }
        // Taking turns, and keeping the best, leaves out what else the machine was doing.
        let mut best = vec![Duration::MAX; passes.len()];
        for _ in 0..30.max((STEPS / steps) as usize) {
            for (pass, best) in passes.iter().zip(&mut best) {
                let start = Instant::now();
                black_box(pass());
                *best = start.elapsed().min(*best);
            }
        }
        let counts: Vec<Option<f64>> = work
            .contenders
            .iter()
            .map(|contender| instructions(work, is_random, contender.0))
            .collect();
        println!(
            "\n{:<28}{:>9}{:>8}{:>14}{:>8}",
            format!("{}, {title}", work.name),
            "ns/step",
            "ratio",
            "instructions",
            "ratio"
        );
        for ((Contender(name, _), time), count) in work.contenders.iter().zip(&best).zip(&counts) {
            let counted = count
                .zip(counts[0])
                .map_or("   (needs valgrind)".to_owned(), |(count, first)| {
                    format!("{:>14.1}{:>8.2}", count / steps, count / first)
                });
            println!(
                "  {name:<26}{:>9.2}{:>8.2}{counted}",
                time.as_secs_f64() * 1e9 / steps,
                time.div_duration_f64(best[0])
            );
        }
    }
}

fn instructions(work: &Work, is_random: bool, contender: &str) -> Option<f64> {
    let output = Command::new("valgrind")
        .args([
            "--tool=callgrind",
            "--callgrind-out-file=/dev/null",
            "--toggle-collect=*counted_pass*",
        ])
        .arg(std::env::current_exe().ok()?)
        .args([ONE_PASS, work.name, &is_random.to_string(), contender])
        .output()
        .ok()?;
    String::from_utf8_lossy(&output.stderr)
        .split("Collected :")
        .nth(1)?
        .split_whitespace()
        .next()?
        .parse()
        .ok()
}

pub fn one_pass(work: &Work, is_random: bool, name: &str) {
    let contender = work
        .contenders
        .iter()
        .find(|contender| contender.0 == name)
        .unwrap();
    black_box(counted_pass(&contender.1(&stream(work, is_random))));
}

#[inline(never)]
fn counted_pass(pass: &Pass) -> u64 {
    black_box(pass())
}

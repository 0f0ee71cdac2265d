//! Runs contenders in this process, wherever the linker has put their code.

use crate::work::{Contender, Pass, Work};
use std::hint::black_box;
use std::time::{Duration, Instant};

/// Each contender takes about this many steps in all.
const STEPS: usize = 1_500_000;

/// Prints the seconds that each contender takes for a pass, a line each.
pub fn time_all(work: &str, stream: &str) {
    let work = find(work);
    let stream = work.stream(stream);
    let passes: Vec<Pass> = work
        .contenders
        .iter()
        .map(|contender| contender.1(&stream))
        .collect();
    let expected = passes[0]();
    for (pass, Contender(name, _)) in passes.iter().zip(&work.contenders).skip(1) {
        let first = work.contenders[0].0;
        assert_eq!(pass(), expected, "{name} calls other actions than {first}");
    }
    // Taking turns, and keeping the best, leaves out what else the machine was doing.
    let mut best = vec![Duration::MAX; passes.len()];
    for _ in 0..STEPS.div_ceil(work.steps()) {
        for (pass, best) in passes.iter().zip(&mut best) {
            let start = Instant::now();
            black_box(pass());
            *best = start.elapsed().min(*best);
        }
    }
    for time in best {
        println!("{}", time.as_secs_f64());
    }
}

/// Makes one pass inside `counted_pass`, for callgrind to count.
pub fn run_once(work: &str, stream: &str, contender: &str) {
    let work = find(work);
    let found = work.contenders.iter().find(|other| other.0 == contender);
    black_box(counted_pass(&found.unwrap().1(&work.stream(stream))));
}

#[inline(never)]
fn counted_pass(pass: &Pass) -> u64 {
    black_box(pass())
}

fn find(name: &str) -> Work {
    let found = crate::works().into_iter().find(|work| work.name == name);
    found.unwrap_or_else(|| panic!("no work is named {name}"))
}

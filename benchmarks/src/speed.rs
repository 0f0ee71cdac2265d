//! Reports each contender's time and instructions as ratios to the first's.
//!
//! A step takes a few cycles, and the same loop can take twice as long at another address. So
//! `contest` is linked many times with its functions in another order, and a time is the mean.

use crate::statistics::{mean, ratio_of_means};
use crate::tool;
use crate::work::{STREAMS, Work};
use std::process::Command;

const PLACEMENTS: usize = 48;
/// The machine can be slow for seconds on end, so each placement keeps the best of visits far apart.
const VISITS: usize = 4;

/// One work on one stream.
struct Race<'a> {
    work: &'a Work,
    stream: &'static str,
    /// For each contender, the seconds of a pass at each placement.
    times: Vec<[f64; PLACEMENTS]>,
}

pub fn report(is_wanted: impl Fn(&str) -> bool) {
    let works = crate::works();
    let mut races: Vec<Race> = (works.iter().filter(|work| is_wanted(work.name)))
        .flat_map(|work| STREAMS.map(|stream| Race::new(work, stream)))
        .collect();
    if races.is_empty() {
        return;
    }
    let contests = link_contests();
    for _ in 0..VISITS {
        for (placement, contest) in contests.iter().enumerate() {
            for race in &mut races {
                race.run(placement, contest);
            }
        }
    }
    for race in &races {
        race.print(&contests[0]);
    }
}

/// Gives the path of each. Shuffling is an option of lld, which Rust links with on x86-64 Linux.
fn link_contests() -> Vec<String> {
    let build = ["rustc", "--release", "--bin", "contest", "--"];
    let linked = std::env::current_exe().unwrap().with_file_name("contest");
    let linked = linked.to_str().unwrap();
    let shuffled = |seed| {
        let shuffle = format!("-Clink-arg=-Wl,--shuffle-sections=.text*={seed}");
        tool::try_output(env!("CARGO"), &[&build[..], &[&shuffle]].concat()).ok()?;
        let kept = format!("{linked}-{seed}");
        std::fs::copy(linked, &kept).unwrap();
        Some(kept)
    };
    let all: Option<_> = (1..=PLACEMENTS).map(shuffled).collect();
    all.unwrap_or_else(|| {
        tool::output(env!("CARGO"), &build);
        println!("This linker cannot shuffle, so the times are those of one placement.");
        vec![linked.to_owned(); PLACEMENTS]
    })
}

impl<'a> Race<'a> {
    fn new(work: &'a Work, stream: &'static str) -> Self {
        let times = vec![[f64::MAX; PLACEMENTS]; work.contenders.len()];
        Self {
            work,
            stream,
            times,
        }
    }

    fn run(&mut self, placement: usize, contest: &str) {
        let printed = tool::output(contest, &[self.work.name, self.stream]);
        for (times, line) in self.times.iter_mut().zip(printed.lines()) {
            times[placement] = times[placement].min(line.parse().unwrap());
        }
    }

    fn print(&self, contest: &str) {
        println!(
            "\n{:<22}{:>9}{:>14}{:>8}{:>9}{:>14}{:>8}",
            format!("{}, {}", self.work.name, self.stream),
            "ns/step",
            "range",
            "ratio",
            "± 95%",
            "instructions",
            "ratio"
        );
        let steps = self.work.steps() as f64;
        let nanos = |seconds: f64| seconds * 1e9 / steps;
        let names = self.work.contenders.iter().map(|contender| contender.0);
        let counts: Vec<Option<f64>> = (names.clone())
            .map(|name| self.instructions(contest, name))
            .collect();
        for ((name, times), count) in names.zip(&self.times).zip(&counts) {
            let least = times.iter().copied().fold(f64::MAX, f64::min);
            let most = times.iter().copied().fold(0.0, f64::max);
            let (ratio, margin) = ratio_of_means(times, &self.times[0]);
            let counted = count
                .zip(counts[0])
                .map_or("   (needs valgrind)".to_owned(), |(count, first)| {
                    format!("{:>14.1}{:>8.2}", count / steps, count / first)
                });
            println!(
                "  {name:<20}{:>9.2}{:>14}{ratio:>8.2}{margin:>9.2}{counted}",
                nanos(mean(times)),
                format!("{:.2}-{:.2}", nanos(least), nanos(most)),
            );
        }
    }

    fn instructions(&self, contest: &str, contender: &str) -> Option<f64> {
        let output = Command::new("valgrind")
            .args([
                "--tool=callgrind",
                "--callgrind-out-file=/dev/null",
                "--toggle-collect=*counted_pass*",
            ])
            .args([contest, self.work.name, self.stream, contender])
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
}

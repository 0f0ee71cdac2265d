//! Records a million steps, and times the commands on them:
//! `cargo bench -p statechart-cli --bench traces`. Memory is shown on Linux.

use serde_json::json;
use statechart_tests::served::Served;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const STEPS: usize = 1_000_000;
const PROGRAM: &str = env!("CARGO_BIN_EXE_statechart");

statechart_runtime::statechart! {
    #[statechart(trace)]
    machine Guard {
        clock 60hz;
        var alarms: 0..=200;
        parallel Duty {
            state Beat {
                state Patrolling { on Noise if is_near && alarms < 200 => Searching do alarms += 1; }
                state Searching { after patience() => Patrolling; on Sighting => Chasing; }
                state Chasing { if is_near => Patrolling do alarms = 0; }
            }
            state Lamp {
                state Dark { on Flip => Lit; }
                state Lit { on Flip => Dark; }
            }
        }
    }
}

impl GuardActions for Dice {
    fn is_near(&self) -> bool {
        self.0.is_multiple_of(3)
    }

    fn patience(&self) -> u32 {
        self.0 % 20
    }
}

struct Dice(u32);

fn play(steps: usize) -> Duration {
    let (mut random, start) = (fastrand::Rng::with_seed(1), Instant::now());
    let mut guard = Guard::start(&mut Dice(0));
    for _ in 1..steps {
        let dice = &mut Dice(random.u32(..));
        match random.u8(..6) {
            0 => guard.send(GuardEvent::Noise, dice),
            1 => guard.send(GuardEvent::Sighting, dice),
            2 => guard.send(GuardEvent::Flip, dice),
            _ => guard.advance(1, dice),
        };
    }
    std::hint::black_box(guard);
    start.elapsed()
}

fn peak_memory(process: u32) -> String {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    peak.unwrap_or("unknown").trim().to_owned()
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let (chart, trace) = (
        Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/traces.rs"),
        folder.path().join("t"),
    );
    println!(
        "a call, with no trace open  {:?}",
        play(STEPS) / STEPS as u32
    );
    statechart_runtime::trace::to_file(&trace).unwrap();
    println!(
        "a call, to a file           {:?}",
        play(STEPS) / STEPS as u32
    );
    let bytes = std::fs::read(&trace).unwrap();
    println!("the trace                   {} MB", bytes.len() / 1_000_000);

    let start = Instant::now();
    let served = Served::with_trace(PROGRAM.as_ref(), &chart, &trace);
    served.ask(&json!({"ask": "chart"}));
    let opened = served.wait_for_steps("Guard", STEPS);
    println!(
        "serve: all of it is open    {:?}, in {}",
        start.elapsed(),
        peak_memory(served.process.id())
    );
    let mut random = fastrand::Rng::with_seed(2);
    let timed = |question| {
        let start = Instant::now();
        served.ask(&question);
        start.elapsed()
    };
    let look = |rank: usize, filter| {
        let place = json!({"instance": 0, "rank": rank, "filter": filter});
        timed(json!({"ask": "trace", "machine": "Guard", "place": place}))
    };
    let count = opened["view"]["count"].as_u64().unwrap() as usize;
    let mut scrubs: Vec<_> = (0..500)
        .map(|_| look(random.usize(..count), json!({})))
        .collect();
    scrubs.sort();
    println!(
        "serve: a scrub              {:?}, and at worst {:?}",
        scrubs[250], scrubs[499]
    );
    println!(
        "serve: a new filter         {:?}",
        look(0, json!({"state": "Chasing"}))
    );
    let place = json!({"instance": 0});
    let export =
        timed(json!({"ask": "export", "machine": "Guard", "place": place, "brief": false}));
    println!("serve: exporting all of it  {export:?}");

    let (mut command, start) = (Command::new(PROGRAM), Instant::now());
    let command = command
        .arg("coverage")
        .arg(&chart)
        .arg("-")
        .stdout(Stdio::null());
    let mut coverage = command.stdin(Stdio::piped()).spawn().unwrap();
    for (part, tenth) in bytes.chunks(bytes.len().div_ceil(10)).zip(1..) {
        coverage.stdin.as_ref().unwrap().write_all(part).unwrap();
        if tenth == 1 || tenth == 10 {
            println!(
                "coverage: after {:3}%        {}",
                tenth * 10,
                peak_memory(coverage.id())
            );
        }
    }
    assert!(coverage.wait().unwrap().success());
    println!("coverage: all of it         {:?}", start.elapsed());
}

//! Times the checker alone on large charts: `cargo bench -p statechart-tests --bench checker`.
//!
//! With `--profile dev` it is as unoptimised as in the macro. After `--`, name some of the groups
//! `large`, `vars`, `timed`, `devices`, `classics`, `examples` and `dense` to run only those.

use statechart_dsl::__private::chart::Chart;
use statechart_dsl::__private::check::{self, Engine};
use statechart_dsl::__private::finding::Code;
use statechart_dsl::__private::passes::{self, Goal};
use statechart_dsl::__private::plan::Plan;
use statechart_tests::large::{self, Coupling};
use statechart_tests::random::{self, Features};
use statechart_tests::{classics, devices, planned, timed};
use std::cell::Cell;
use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

fn best_of_three(chart: &Chart, plan: &Plan) -> Duration {
    let once = || {
        let start = Instant::now();
        assert_eq!(
            check::run(chart, plan),
            [],
            "{} is not proved clean",
            chart.name.text
        );
        start.elapsed()
    };
    once().min(once()).min(once())
}

fn report(name: &str, time: Duration) {
    println!("{name:<48} {:>9.1} ms", time.as_secs_f64() * 1e3);
}

fn time(name: &str, text: &str) -> Duration {
    let (chart, plan) = planned(text);
    let best = best_of_three(&chart, &plan);
    report(name, best);
    best
}

/// Makes the benchmark check the one chart on its standard input.
const ALONE: &str = "--alone";

/// Of one check, in a process of its own.
#[derive(Clone, Copy, Default)]
struct Cost {
    /// On a processor, where the system says that; else by the clock.
    microseconds: u64,
    /// The process's peak. Zero where the system does not say.
    kibibytes: u64,
    /// The most that one search kept.
    zones: u64,
    findings: u64,
}

fn processor_time() -> Option<Duration> {
    let figures = std::fs::read_to_string("/proc/self/schedstat").ok()?;
    Some(Duration::from_nanos(
        figures.split(' ').next()?.parse().ok()?,
    ))
}

impl Cost {
    fn of(text: &str) -> Self {
        let mut child = Command::new(std::env::current_exe().unwrap())
            .arg(ALONE)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        child
            .stdin
            .take()
            .unwrap()
            .write_all(text.as_bytes())
            .unwrap();
        let output = child.wait_with_output().unwrap().stdout;
        let [microseconds, kibibytes, zones, findings] = serde_json::from_slice(&output).unwrap();
        Self {
            microseconds,
            kibibytes,
            zones,
            findings,
        }
    }

    fn measure_input() {
        let (chart, plan) = planned(&io::read_to_string(io::stdin()).unwrap());
        let (start, before, zones) = (Instant::now(), processor_time(), Cell::new(0));
        let findings = check::run_reporting(&chart, &plan, Engine::Fitting, &|progress| {
            zones.set(progress.zones.max(zones.get()));
        });
        let time = processor_time()
            .zip(before)
            .map_or(start.elapsed(), |(now, before)| now - before);
        let (time, findings) = (time.as_micros(), findings.len());
        let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
        let peak = status
            .lines()
            .find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next());
        println!(
            "[{time}, {}, {}, {findings}]",
            peak.unwrap_or("0"),
            zones.get()
        );
    }

    fn report(self, name: &str) {
        println!(
            "{name:<48} {:>9.1} ms {:>5} MiB {:>7} zones",
            self.microseconds as f64 / 1e3,
            self.kibibytes / 1024,
            self.zones
        );
    }
}

fn main() {
    if std::env::args().any(|argument| argument == ALONE) {
        return Cost::measure_input();
    }
    let wanted: Vec<String> = std::env::args()
        .skip(1)
        .filter(|argument| !argument.starts_with('-'))
        .collect();
    let groups: [(&str, fn()); 7] = [
        ("large", large_charts),
        ("vars", vars),
        ("timed", timers),
        ("devices", ordinary_devices),
        ("classics", classic_models),
        ("examples", examples),
        ("dense", dense),
    ];
    for (name, group) in groups {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            group();
        }
    }
}

fn large_charts() {
    for (regions, states) in [(4, 12), (20, 5), (100, 5)] {
        for coupling in [Coupling::None, Coupling::SharedEvent, Coupling::Chain] {
            let name = format!("{regions} regions of {states}, coupling {coupling:?}");
            time(&name, &large::regions(regions, states, coupling));
        }
    }
    let [small, large] = [1_000, 10_000]
        .map(|states| time(&format!("{states} plain states"), &large::plain(states)));
    println!(
        "ten times the states take {:.1} times as long",
        large.div_duration_f64(small)
    );
}

fn vars() {
    time(
        "50 states that count in 0..=65535",
        &large::counting(50, 65_535),
    );
}

fn timers() {
    time(
        "20 regions with timers of unrelated lengths",
        &timed::independent(20),
    );
    for states in [200, 5_000] {
        let cost = Cost::of(&large::timed(states));
        assert_eq!(cost.findings, 0);
        cost.report(&format!("{states} plain states, each with two timers"));
    }
}

fn ordinary_devices() {
    const CHARTS: u64 = 20;
    for parts in [3, devices::PARTS] {
        let mut costs =
            Vec::from_iter((0..CHARTS).map(|seed| Cost::of(&devices::device(seed, parts))));
        costs.sort_by_key(|cost| cost.microseconds);
        let open = costs.iter().filter(|cost| cost.findings > 0).count();
        println!("{CHARTS} devices with a link and {parts} more regions, {open} not proved clean");
        costs[costs.len() / 2].report("  the median");
        costs[costs.len() - 1].report("  the slowest");
    }
}

fn classic_models() {
    const ONLY_THE_ASSERTION: &str = "#[statechart(budget = 100_000_000_000)]
        #[allow(statechart::all)] #[deny(statechart::assertion, statechart::not_proven)]";
    let locks = [6, 9, 12].map(|n| {
        (
            format!("Fischer, {n} processes"),
            [10, 9].map(|wait| classics::fischer(n, wait)),
        )
    });
    let wires = [6, 8, 12].map(|n| {
        (
            format!("CSMA/CD, {n} stations"),
            [26, 27].map(|time| classics::csma(n, time)),
        )
    });
    for (name, twins) in locks.into_iter().chain(wires) {
        let [sound, broken] = twins.map(|text| Cost::of(&format!("{ONLY_THE_ASSERTION} {text}")));
        assert_eq!((sound.findings, broken.findings), (0, 1), "{name}");
        sound.report(&name);
        broken.report("  its broken twin");
    }
    for (name, text) in [
        ("Fischer, 6 uneven processes", classics::uneven_fischer(6)),
        ("Fischer, 7 uneven processes", classics::uneven_fischer(7)),
        ("CSMA/CD, 6 uneven stations", classics::uneven_csma(6)),
        ("CSMA/CD, 8 uneven stations", classics::uneven_csma(8)),
    ] {
        let cost = Cost::of(&format!("{ONLY_THE_ASSERTION} {text}"));
        assert_eq!(cost.findings, 0, "{name}");
        cost.report(name);
    }
}

/// Every machine in the project's examples, whether in a file of its own or in a macro.
fn examples() {
    let project = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let mut folders = vec![project.join("examples"), project.join("tests/charts")];
    let mut times = Vec::new();
    while let Some(path) = folders.pop() {
        if path.is_dir() && !path.ends_with("target") {
            folders.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if path
            .extension()
            .is_some_and(|extension| extension == "sc" || extension == "rs")
        {
            let syntax = passes::read(&path, &std::fs::read(&path).unwrap());
            for machine in passes::run(syntax, &Goal::Plan, None).machines {
                times.push((
                    best_of_three(&machine.chart, &machine.plan),
                    machine.chart.name.text,
                ));
            }
        }
    }
    let (slowest, name) = times.iter().max().unwrap();
    report(
        &format!("the slowest of {} examples, {name}", times.len()),
        *slowest,
    );
}

/// Random charts in which many regions raise events for each other. They have findings.
fn dense() {
    const CHARTS: u64 = 60;
    let start = Instant::now();
    let is_open = |&seed: &u64| {
        let text = random::chart(seed, 30, Features::some(seed));
        let (chart, plan) = planned(&text.replace("#[allow(statechart::all)]", ""));
        check::run(&chart, &plan)
            .iter()
            .any(|finding| finding.code == Code::NotProven)
    };
    let open = (0..CHARTS).filter(is_open).count();
    report(
        &format!("{CHARTS} dense random charts, {open} not proven"),
        start.elapsed(),
    );
}

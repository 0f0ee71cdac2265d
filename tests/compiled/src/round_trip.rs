//! Records generated code, has `statechart serve` export each run, and gives that to `statechart run`.

use crate::charts::TRACED;
use crate::subject::{Call, Case};
use crate::world::World;
use serde_json::{Value, json};
use statechart_tests::{planned, served::Served};
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

const RUNS: u64 = 6;

thread_local! {
    /// Other tests run the same machines, on threads of their own.
    static TRACE: RefCell<String> = const { RefCell::new(String::new()) };
}

struct OfThisThread;

impl std::fmt::Write for OfThisThread {
    fn write_str(&mut self, text: &str) -> std::fmt::Result {
        TRACE.with_borrow_mut(|trace| trace.write_str(text))
    }
}

/// The active leaves after the start and each call that is a step, as the machine itself gives them.
fn configurations(case: &Case, salt: u64) -> Option<Vec<Vec<String>>> {
    let (chart, mut world) = (planned(case.text).0, World::salted(salt));
    let mut machine = (case.start)(&mut world)?;
    let (mut rng, mut seen) = (
        fastrand::Rng::with_seed(salt),
        vec![machine.look(&world).leaves],
    );
    let calls = (0..40).map(|_| Call::random(&chart, &mut rng));
    for call in calls.filter(|call| !matches!(call, Call::Draw)) {
        let reply = machine.call(&call, &mut world).unwrap();
        seen.push(machine.look(&world).leaves);
        if reply == "Livelock" {
            break;
        }
    }
    Some(seen)
}

#[test]
fn an_exported_run_gives_the_same_configurations_in_statechart_run() {
    let test = std::env::current_exe().unwrap();
    let folder = test.parent().unwrap().parent().unwrap();
    let program = folder.join(format!("statechart{}", std::env::consts::EXE_SUFFIX));
    if !program.is_file() {
        return statechart_tests::skip("`statechart` is not built; test the whole workspace");
    }
    let scratch = folder.join("round-trip");
    std::fs::create_dir_all(&scratch).unwrap();
    statechart_runtime::trace::to_fmt(Box::leak(Box::new(OfThisThread)));
    let scripts: String = TRACED
        .iter()
        .map(|case| round_trip(case, &program, &scratch))
        .collect();
    statechart_runtime::trace::stop();
    let words: BTreeSet<_> = scripts.split_whitespace().collect();
    for wanted in ["then", "over", "fail", "outcome", "update", "poll", "ticks"] {
        assert!(words.contains(wanted), "no script had `{wanted}`");
    }
}

/// Gives the scripts.
fn round_trip(case: &Case, program: &Path, scratch: &Path) -> String {
    let runs: Vec<_> = (0..RUNS).map(|salt| configurations(case, salt)).collect();
    let (trace, chart, file) = (TRACE.take(), scratch.join("chart.sc"), scratch.join("run"));
    std::fs::write(&chart, case.text).unwrap();
    std::fs::write(&file, &trace).unwrap();
    let served = Served::with_trace(program, &chart, &file);
    let steps = trace
        .lines()
        .filter(|line| line.contains(r#","outcome":"#))
        .count();
    served.wait_for_steps("M", steps);

    let mut scripts = String::new();
    for (instance, expected) in runs.into_iter().enumerate() {
        let Some(expected) = expected else { continue };
        for brief in [false, true] {
            let place = json!({"instance": instance});
            let export = served
                .ask(&json!({"ask": "export", "machine": "M", "place": place, "brief": brief}));
            let lines = export["script"].as_array().into_iter().flatten();
            let script: String = lines
                .map(|line| format!("{}\n", line.as_str().unwrap()))
                .collect();
            let context = format!("{}, run {instance}:\n{}\n{script}", case.name, case.text);
            let caveat = export["caveat"].as_str();
            if brief && caveat.is_some_and(|why| why.contains("too long for the simulator")) {
                continue;
            }
            assert_eq!(caveat, None, "{context}");

            let found = run(program, &chart, &script);
            if brief {
                assert_eq!(found.last(), expected.last(), "{context}");
            } else {
                assert_eq!(found, expected, "{context}");
            }
            scripts += &script;
        }
    }
    scripts
}

fn run(program: &Path, chart: &Path, script: &str) -> Vec<Vec<String>> {
    let file = chart.with_extension("script");
    std::fs::write(&file, script).unwrap();
    let mut command = Command::new(program);
    let command = command.args(["run", "--json"]).arg(chart);
    let output = command
        .stdin(std::fs::File::open(file).unwrap())
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    let lines = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
    lines
        .map(|line| serde_json::from_value(line.unwrap()["active"].take()).unwrap())
        .collect()
}

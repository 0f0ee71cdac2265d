//! What the checker and the interpreter make of random patterns, against what compiled Rust does.

use crate::cases::{seeds, verdict};
use fastrand::Rng;
use statechart_dsl::__private::check;
use statechart_dsl::__private::interpret::Session;
use statechart_tests::patterns::{PRELUDE, Type};
use statechart_tests::planned;
use std::fmt::Write;
use std::process::Command;

const MOST_VALUES: usize = 200;
const CASES_IN_A_PROGRAM: usize = 300;

struct Case {
    ty: String,
    patterns: [String; 3],
    values: Vec<String>,
}

impl Case {
    fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let mut types = std::iter::repeat_with(|| Type::random(&mut rng, seed as usize % 3));
        let ty = types.find(|ty| ty.values().len() <= MOST_VALUES).unwrap();
        Self {
            patterns: [(); 3].map(|()| ty.pattern(&mut rng, true)),
            ty: ty.name(),
            values: ty.values(),
        }
    }

    /// An error may rest on two constants being different. A proof may not.
    fn has_equal_constants(&self) -> bool {
        let patterns = self.patterns.concat();
        [["SEVEN", "LUCKY"], ["HOME", "FIRST"]]
            .iter()
            .any(|pair| pair.iter().all(|name| patterns.contains(name)))
    }

    /// A region for each pattern, and an assertion against each way that the three could fall out.
    fn chart(&self) -> String {
        let mut text = format!(
            "#[allow(statechart::dead_end)] machine M {{ events {{ E({}) }}\n",
            self.ty
        );
        for way in 0..8 {
            let states = [0, 1, 2]
                .map(|n| format!("in({}{n})", if way >> n & 1 == 1 { "Yes" } else { "No" }));
            let _ = writeln!(text, "assert never {};", states.join(" && "));
        }
        text += "parallel P {\n";
        for (n, pattern) in self.patterns.iter().enumerate() {
            let _ = writeln!(
                text,
                "state R{n} {{ state A{n} {{ on E({pattern}) => Yes{n}; on E(_) => No{n}; }} state Yes{n}; state No{n}; }}"
            );
        }
        text + "} }"
    }
}

/// For each case and each of its values, a bit for each pattern that matches.
fn judged_by_rust(cases: &[Case]) -> Vec<Vec<u8>> {
    let mut program = format!("#![allow(warnings)] {PRELUDE} fn main() {{\n");
    for Case {
        ty,
        patterns: [a, b, c],
        values,
    } in cases
    {
        let _ = writeln!(
            program,
            r#"{{ const VALUES: &[{ty}] = &[{}]; for &value in VALUES {{
                print!("{{}}", matches!(value, {a}) as u8 + 2 * matches!(value, {b}) as u8 + 4 * matches!(value, {c}) as u8);
            }} println!(); }}"#,
            values.join(", ")
        );
    }
    let folder = tempfile::tempdir().unwrap();
    let (source, binary) = (
        folder.path().join("judge.rs"),
        folder.path().join("judge.exe"),
    );
    std::fs::write(&source, program + "}").unwrap();
    let built = Command::new("rustc")
        .arg("--edition=2024")
        .arg(source)
        .arg("-o")
        .arg(&binary)
        .output()
        .unwrap();
    assert!(
        built.status.success(),
        "{}",
        String::from_utf8_lossy(&built.stderr)
    );
    let printed = String::from_utf8(Command::new(binary).output().unwrap().stdout).unwrap();
    let digits = |line: &str| line.bytes().map(|digit| digit - b'0').collect();
    let ways: Vec<Vec<u8>> = printed.lines().map(digits).collect();
    assert_eq!(ways.len(), cases.len());
    ways
}

#[test]
fn no_verdict_and_no_step_contradicts_compiled_code() {
    let cases = Vec::from_iter(seeds(300).map(Case::new));
    let (mut proved, mut refuted, mut open, mut steps, mut doubts) = (0, 0, 0, 0, 0);
    for (case, ways) in cases
        .iter()
        .zip(cases.chunks(CASES_IN_A_PROGRAM).flat_map(judged_by_rust))
    {
        let text = case.chart();
        let (chart, plan) = planned(&text);
        let findings = check::run(&chart, &plan);
        for (way, assertion) in (0..).zip(&chart.assertions) {
            let holds = verdict(&findings, assertion);
            assert!(
                holds != Some(ways.contains(&way))
                    || holds == Some(false) && case.has_equal_constants(),
                "`{}` in {text}\n{findings:#?}",
                assertion.text
            );
            *match holds {
                Some(true) => &mut proved,
                Some(false) => &mut refuted,
                None => &mut open,
            } += 1;
        }
        let start = Session::start(&chart, &plan).0;
        for (value, way) in case.values.iter().zip(ways) {
            let report = start
                .clone()
                .run_line(&chart, &plan, &format!("send E({value})"))
                .unwrap()
                .unwrap();
            let said = report.active.iter().rev().fold(0, |way, &leaf| {
                2 * way + u8::from(chart[leaf].label.starts_with("Yes"))
            });
            assert!(
                said == way || !report.warnings.is_empty(),
                "`{value}` in {text}"
            );
            steps += 1;
            doubts += usize::from(!report.warnings.is_empty());
        }
    }
    println!(
        "{proved} assertions proved, {refuted} refuted and {open} left open; {doubts} of {steps} steps in doubt"
    );
    assert!(proved > open && refuted > open / 2 && doubts < steps / 2);
}

#[test]
fn no_error_rests_on_a_variant_that_a_constant_may_be() {
    let (chart, plan) = planned(
        "machine M { events { E(Key) } assert never in(Away) && in(Plain) && in(Heard);
        parallel P {
            state R0 { state A0 { on E(Key::HOME) => Home; on E(_) => Away; } state Home; state Away; }
            state R1 { state A1 { on E(Key::Code(..)) => Coded; on E(_) => Plain; } state Coded; state Plain; }
            state R2 { state A2 { on E(Key::Up | Key::BELL) => Heard; } state Heard; }
        } }",
    );
    let findings = check::run(&chart, &plan);
    assert_eq!(
        verdict(&findings, &chart.assertions[0]),
        None,
        "{findings:?}"
    );
}

#[test]
fn no_error_rests_on_a_negative_number_in_a_field_of_unknown_type() {
    let (chart, plan) = planned(
        "machine M { events { E(Pin) } assert never in(Missed);
        state A { on E(Pin { high: false, line: SEVEN } | Pin { line: 0.., .. }); on E(_) => Missed; }
        state Missed; }",
    );
    let findings = check::run(&chart, &plan);
    assert_eq!(
        verdict(&findings, &chart.assertions[0]),
        None,
        "{findings:?}"
    );
}

//! Whatever is done to a file, every pass ends without a panic, and every finding can be shown.

use fastrand::Rng;
use statechart_dsl::__private::interpret::Session;
use statechart_dsl::__private::passes::{self, Goal};
use statechart_dsl::__private::{chart, finding, picture, scxml};
use statechart_tests::mutation::{mutate, seeds};
use statechart_tests::planned;
use statechart_tests::random::{self, Features};
use std::panic::AssertUnwindSafe;

pub fn survives(file: &str, text: &str) {
    survives_to(&Goal::code_for_a_file(), file, text);
}

fn survives_to(goal: &Goal, file: &str, text: &str) {
    let result = std::panic::catch_unwind(AssertUnwindSafe(|| {
        let compilation = passes::run(passes::read(file.as_ref(), text.as_bytes()), goal, None);
        finding::render(&compilation.findings, &compilation.syntax.sources, false);
        for machine in &compilation.machines {
            scxml::export(&machine.chart);
            picture::dot(&machine.chart);
        }
    }));
    assert!(result.is_ok(), "{file}:\n{text}");
}

#[test]
fn a_damaged_chart_never_panics() {
    let written = [
        include_str!("../charts/link.sc"),
        include_str!("../charts/screens.sc"),
        include_str!("everything.sc"),
    ];
    for seed in seeds(300) {
        let text = written.get(seed as usize % 4).map_or_else(
            || random::chart(seed, 6, Features::some(seed)),
            |&text| text.to_owned(),
        );
        survives("m.sc", &mutate(&text, &mut Rng::with_seed(seed)));
    }
}

#[test]
fn damaged_fragments_never_panic_in_a_machine_or_by_themselves() {
    let whole = include_str!("parts.sc");
    assert_eq!(chart::from_text(whole).1, []);
    let (fragments, _) = whole.split_once("machine").unwrap();
    for seed in seeds(200) {
        let mut rng = Rng::with_seed(seed);
        survives("m.sc", &mutate(whole, &mut rng));
        survives_to(&Goal::Check, "m.sc", &mutate(fragments, &mut rng));
    }
}

#[test]
fn a_chart_cut_short_anywhere_never_panics() {
    let text = include_str!("everything.sc");
    assert_eq!(chart::from_text(text).1, []);
    for (end, _) in text.char_indices().step_by(11) {
        survives("m.sc", &text[..end]);
    }
}

#[test]
fn damaged_scxml_never_panics() {
    for seed in seeds(200) {
        let text = match seed % 2 {
            0 => include_str!("everything.scxml").to_owned(),
            _ => {
                scxml::export(&chart::from_text(&random::chart(seed, 5, Features::default())).0[0])
                    .0
            }
        };
        survives("m.scxml", &mutate(&text, &mut Rng::with_seed(seed)));
    }
}

#[test]
fn a_damaged_script_is_run_or_refused_line_by_line() {
    let (chart, plan) = planned(
        "machine M {
            events { Go, Press(Key), Move { x: i32, y: i32 } }
            error Fault;
            hook update();
            state A { on Go if ready => B do work?; on Press(Key::Enter); on Move { x: 1..=3, .. }; }
            state B { after nap() => A; }
        }",
    );
    let script = "set ready true\nset work fail\nset nap 1.5s\nsend Go # now\nadvance 250ms\n\
        Press(Key::Enter)\nsend Move { x: 2, y: -1 }\nupdate\npoll\n";
    let (mut ran, mut refused) = (0, 0);
    for seed in seeds(500) {
        let (mut session, _) = Session::start(&chart, &plan);
        for line in mutate(script, &mut Rng::with_seed(seed)).lines() {
            match session.run_line(&chart, &plan, line) {
                Ok(_) => ran += 1,
                Err(error) => {
                    assert!(
                        !error.message.is_empty() && !error.help.is_empty(),
                        "{line}"
                    );
                    refused += 1;
                }
            }
        }
    }
    assert!(ran > 100 && refused > 100, "{ran} ran, {refused} refused");
}

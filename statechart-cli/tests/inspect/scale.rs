//! Charts of shapes that once cost the tools far too much. Their times are in `benches/`.

use crate::Scratch;
use statechart_tests::large;

#[test]
fn a_state_with_a_thousand_transitions_is_explained_and_covered() {
    let scratch = Scratch::new(&large::hub(1_000));
    assert_eq!(
        scratch
            .text("explain Hub")
            .matches("exit Hub, enter S")
            .count(),
        1_000
    );
    let scripts = scratch.text("paths");
    assert!(scripts.starts_with("# script 1 of 1\n") && scripts.lines().count() == 2_001);
}

#[test]
fn one_script_of_two_laps_covers_a_ring_of_histories() {
    let scripts = Scratch::new(&large::histories(40)).text("paths");
    assert_eq!(scripts.matches('#').count(), 1, "{scripts}");
    assert!((120..=160).contains(&scripts.matches("send").count()));
}

#[test]
fn nested_deep_histories_are_proved_and_their_code_stays_on_the_page() {
    let scratch = Scratch::new(&large::deep_histories(16));
    assert_eq!(scratch.text("check --json"), "{\"findings\":[]}\n");
    let code = scratch.text("gen");
    let restoring = code
        .split(" fn ")
        .filter(|function| function.starts_with("restore_"));
    let margins = restoring
        .flat_map(str::lines)
        .map(|line| line.len() - line.trim_start().len());
    assert!((20..=64).contains(&margins.max().unwrap()));
}

#[test]
fn a_deep_history_restores_every_level_of_a_deep_chart() {
    let chart = large::deep_histories(24);
    for depth in [1, 5, 6, 7, 18, 24] {
        let script = "In\n".repeat(depth) + "Out0\nIn\n";
        let output = crate::run::run(&Scratch::new(&chart), "run", script).stdout;
        let ending = format!("active: Off\nIn: handled\n  active: A{}\n", depth - 1);
        assert!(
            String::from_utf8(output).unwrap().ends_with(&ending),
            "{depth}"
        );
    }
}

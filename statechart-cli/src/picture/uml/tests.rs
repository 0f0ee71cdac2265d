//! A chart that is drawn and read back does what it did.

use super::{to_mermaid, to_plantuml};
use statechart_dsl::__private::chart::{self, Chart, Role};
use statechart_dsl::__private::interpret::Session;
use statechart_dsl::__private::picture::{Picture, View};
use statechart_dsl::__private::{finding, passes, plan};
use statechart_tests::mutation::seeds;
use statechart_tests::random::{self, Features};

/// The drawing in each format, and the chart that it is read as.
fn drawn_and_read(chart: &Chart) -> [(String, Chart); 2] {
    let picture = Picture::new(chart, &View::default());
    [
        ("m.mmd", to_mermaid(&picture, chart)),
        ("m.puml", to_plantuml(&picture, chart)),
    ]
    .map(|(file, text)| {
        let syntax = passes::read(file.as_ref(), text.as_bytes());
        let (mut charts, findings) = chart::resolve(&syntax);
        let report = finding::render(&findings, &syntax.sources, false);
        let text = format!("{text}\n{}", syntax.translations.concat());
        assert!(
            findings.iter().all(|finding| !finding.is_error()),
            "{report}\n{text}"
        );
        (text, charts.remove(0))
    })
}

fn trace(chart: &Chart, script: &[String]) -> Vec<String> {
    let plan = plan::build(chart).0;
    let (mut session, start) = Session::start(chart, &plan);
    let steps = script
        .iter()
        .filter_map(|line| session.run_line(chart, &plan, line).unwrap());
    let shown = [start].into_iter().chain(steps).map(|report| {
        let active: Vec<_> = report
            .active
            .iter()
            .map(|&state| &chart[state].label)
            .collect();
        format!("{} {:?} {active:?}", report.outcome(), report.actions)
    });
    shown.collect()
}

/// A drawing declares nothing, so the script has only the events and functions that it uses.
fn random_script(chart: &Chart, seed: u64) -> Vec<String> {
    let mut steps = vec![
        "advance 100ms".to_owned(),
        "advance 700ms".to_owned(),
        "poll".to_owned(),
    ];
    steps.extend(
        chart
            .events
            .iter()
            .map(|event| format!("send {}", event.name.text)),
    );
    steps.extend(chart.hooks.iter().map(|hook| hook.name.text.clone()));
    for function in &chart.functions {
        let values: &[&str] = match function.role {
            Role::Guard => &["true", "false"],
            Role::Time => &["200ms"],
            _ => &[],
        };
        steps.extend(
            values
                .iter()
                .map(|value| format!("set {} {value}", function.name.text)),
        );
    }
    let mut rng = fastrand::Rng::with_seed(seed);
    (0..60)
        .map(|_| steps[rng.usize(..steps.len())].clone())
        .collect()
}

fn assert_round_trip(text: &str, seed: u64) {
    let original = chart::from_text(text).0.remove(0);
    for (drawing, again) in drawn_and_read(&original) {
        let script = random_script(&again, seed);
        assert_eq!(again.name.text, original.name.text);
        assert_eq!(
            trace(&again, &script),
            trace(&original, &script),
            "{text}\n{drawing}\n{script:?}"
        );
    }
}

#[test]
fn recorded_charts_behave_the_same() {
    for (case, seed) in statechart_tests::traces::all().iter().zip(0..) {
        assert_round_trip(&case.chart, seed);
    }
}

#[test]
fn random_charts_behave_the_same() {
    for seed in seeds(50) {
        let some = Features::some(seed);
        let features = Features {
            stacks: some.stacks,
            clock: some.clock,
            computed_times: some.computed_times,
            fragments: some.fragments,
            defer: some.defer,
            small_queue: some.small_queue,
            firsts: some.firsts,
            named_timers: some.named_timers,
            ..Features::default()
        };
        assert_round_trip(&random::chart(seed, 12, features), seed);
    }
}

#[test]
fn vars_hooks_names_and_priorities_behave_the_same() {
    let text = r#"machine Till {
        hook tick();
        var coins: 0..=3 = 1;
        on Reset => Idle do coins = 0;
        #[name = "waiting: for <coins>"]
        state Idle {
            var warned: bool;
            stopwatch waited;
            during tick do blink;
            on Coin if coins + 1 < 3 && !warned => Far.Off do coins += 1;
            on Coin if waited >= 700ms do warned = true, a_very_long_name_of_an_action, another_of_them_;
            on Coin if !(coins == 0) || jammed => Check do raise r#done;
            on r#done | Reset if in(Idle) do note;
        }
        choice Check { if coins > 1 => Near.Off do coins -= 2; else => Over; }
        state Near { state Off { on Coin => Idle; } }
        state Far { state Off { on Coin => Near; } }
        final Over;
    }"#;
    assert_eq!(chart::from_text(text).1, []);
    seeds(5).for_each(|seed| assert_round_trip(text, seed));
}

#[test]
fn what_a_drawing_cannot_say_still_reads_as_a_valid_chart() {
    let hostile = include_str!("../../../tests/inspect/hostile.sc").to_owned();
    let charts = seeds(40).map(|seed| random::chart(seed, 10, Features::some(seed)));
    for text in charts.chain([hostile]) {
        let original = chart::from_text(&text).0.remove(0);
        let labels = |chart: &Chart| -> Vec<String> {
            chart
                .states
                .iter()
                .map(|state| state.name.text.clone())
                .collect()
        };
        for (drawing, again) in drawn_and_read(&original) {
            assert_eq!(labels(&again), labels(&original), "{text}\n{drawing}");
        }
    }
}

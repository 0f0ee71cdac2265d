use crate::reference::Reference;
use statechart_dsl::__private::chart::{Chart, EventId, StateId};
use statechart_dsl::__private::interpret::{Failure, Outcome, Report, Session, Topic};
use statechart_tests::planned;
use statechart_tests::random::{self, Features};
use statechart_tests::wide;

#[test]
fn every_random_chart_is_valid() {
    for seed in 0..200 {
        planned(&random::chart(
            seed,
            4 + seed as usize % 20,
            Features::some(seed),
        ));
    }
}

#[test]
fn the_plan_does_what_the_literal_algorithm_does() {
    let effort: u64 =
        std::env::var("STATECHART_EFFORT").map_or(1, |effort| effort.parse().unwrap());
    let steps: usize = (0..400 * effort)
        .map(|seed| compare(seed, &any_chart(seed)))
        .sum();
    assert!(steps > 4_000, "only {steps} steps were compared");
}

#[test]
fn conflicts_among_nested_regions_are_settled_in_the_literal_order() {
    let steps: usize = (0..400)
        .map(|seed| compare(seed, &random::rivalry(seed)))
        .sum();
    assert!(steps > 10_000, "only {steps} steps were compared");
}

#[test]
fn conflicts_among_many_regions_are_settled_as_among_few() {
    let steps: usize = (0..200)
        .map(|seed| compare(seed, &random::crowding(seed)))
        .sum();
    assert!(steps > 5_000, "only {steps} steps were compared");
}

#[test]
fn many_layers_and_many_regions_are_entered_as_few_are() {
    let charts = [
        wide::layers(8).replace("resumed(from, to)", "resumed"),
        wide::regions(11),
    ];
    let steps: usize = (0..20)
        .flat_map(|seed| charts.iter().map(move |chart| compare(seed, chart)))
        .sum();
    assert!(steps > 1_000, "only {steps} steps were compared");
}

fn any_chart(seed: u64) -> String {
    let features = Features {
        stacks: seed.is_multiple_of(2),
        defer: seed.is_multiple_of(3),
        firsts: seed % 5 < 2,
        internal_events: seed % 7 < 2,
        named_timers: seed % 11 < 5,
        parts: seed.is_multiple_of(13),
        vars: seed % 17 < 8,
        wide_vars: true,
        results: seed % 19 < 12,
        errors: seed % 23 < 12,
        data: seed % 29 < 10,
        awaits: seed % 31 < 6,
        expressions: seed % 37 < 18,
        ..Features::default()
    };
    random::chart(seed, 5 + seed as usize % 22, features)
}

/// Gives how many steps it compared.
fn compare(seed: u64, text: &str) -> usize {
    let (chart, plan) = planned(text);
    let ((mut session, mut report), mut reference) =
        (Session::start(&chart, &plan), Reference::start(&chart));
    let (mut rng, mut script) = (fastrand::Rng::with_seed(seed), String::new());
    for step in 0..40 {
        let has_run_away = matches!(report.reply, Ok(Outcome::Livelock | Outcome::Overflow));
        assert!(
            plan.runaways.are_possible() || !has_run_away && !reference.ran_away(),
            "seed {seed}\n{text}{script}"
        );
        // Only a queue of the default length may be too short: any other was proven enough.
        let is_full =
            reference.most_queued.0.max(reference.most_queued.1) >= 16 || reference.ran_away();
        if is_full || report.reply == Ok(Outcome::Overflow) && plan.raised_capacity >= 16 {
            return step;
        }
        assert_agree(
            &chart,
            &report,
            &mut reference,
            &format!("seed {seed}\n{text}{script}"),
        );

        for var in chart.var_ids() {
            if let Some(value) = session.machine.var(&chart, &plan, var) {
                assert_eq!(
                    value, reference.vars[&var],
                    "{}, seed {seed}\n{text}{script}",
                    chart[var].label
                );
            }
        }

        let guard = format!("g{}", rng.u8(..3));
        if rng.u8(..3) == 0 && !session.vocabulary.spelt(Topic::Guard, &guard).is_empty() {
            let value = !reference.guards.remove(&guard);
            reference.guards.extend(value.then(|| guard.clone()));
            script += &format!("set {guard} {value}\n");
            session
                .run_line(&chart, &plan, script.lines().last().unwrap())
                .unwrap();
        }
        if rng.u8(..3) == 0 && !session.vocabulary.spelt(Topic::Result, "finds").is_empty() {
            let finds = !reference.guards.remove("finds");
            reference.guards.extend(finds.then(|| "finds".to_owned()));
            script += if finds {
                "set finds Some(_)\n"
            } else {
                "set finds None\n"
            };
            session
                .run_line(&chart, &plan, script.lines().last().unwrap())
                .unwrap();
        }
        let fallible = chart
            .functions
            .iter()
            .filter(|function| function.is_fallible);
        if let Some(function) = rng.choice(Vec::from_iter(fallible)) {
            let name = &function.name.text;
            let fails = !reference.failing.remove(name);
            reference.failing.extend(fails.then(|| name.clone()));
            script += &format!("set {name} {}\n", if fails { "fail" } else { "ok" });
            session
                .run_line(&chart, &plan, script.lines().last().unwrap())
                .unwrap();
        }
        let outcome = if rng.u8(..5) == 0 {
            let millis = 50 * rng.u128(..14);
            script += &format!("advance {millis}ms\n");
            reference.advance(millis * 1_000_000);
            None
        } else {
            let public: Vec<EventId> = chart
                .event_ids()
                .filter(|&event| !chart[event].is_internal)
                .collect();
            let event = rng.choice(public).unwrap();
            script += &format!("send {}\n", chart[event].label);
            Some(reference.send(event))
        };
        report = session
            .run_line(&chart, &plan, script.lines().last().unwrap())
            .unwrap()
            .unwrap();
        if let (Some(outcome), Ok(Outcome::Handled | Outcome::Ignored | Outcome::Deferred)) =
            (outcome, &report.reply)
        {
            assert_eq!(report.outcome(), outcome, "seed {seed}\n{text}{script}");
        }
    }
    40
}

fn assert_agree(chart: &Chart, report: &Report, reference: &mut Reference, context: &str) {
    let leaves: Vec<StateId> = reference
        .active
        .iter()
        .copied()
        .filter(|&state| chart.is_leaf(state))
        .collect();
    assert_eq!(
        (&report.actions, &report.active),
        (&std::mem::take(&mut reference.actions), &leaves),
        "{context}"
    );
    assert!(
        !matches!(report.reply, Ok(Outcome::Livelock | Outcome::Overflow)),
        "{context}"
    );
    let untaken = reference.untaken_error.take().map(Failure::Action);
    assert_eq!(report.reply.clone().err(), untaken, "{context}");
    reference.microsteps = 0;
}

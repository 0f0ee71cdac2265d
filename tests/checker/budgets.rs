//! A smaller budget or more padding may leave a question open, but never changes its answer.

use crate::cases::{Case, seeds, verdict};
use statechart_dsl::__private::chart::Chart;
use statechart_dsl::__private::check::{self, Answer, Engine, Reachability};
use statechart_dsl::__private::finding::Code;
use std::collections::BTreeMap;

/// Each question that was settled, with its answer.
fn settled(case: &Case, chart: &Chart, engine: Engine) -> Vec<(String, bool)> {
    let findings = check::run_on(chart, &case.plan, engine);
    for finding in findings
        .iter()
        .filter(|finding| finding.code == Code::Assertion)
    {
        case.replays(finding);
    }
    let assertions = chart.assertions.iter().enumerate();
    let verdicts = assertions.filter_map(|(at, assertion)| {
        Some((format!("assertion {at}"), verdict(&findings, assertion)?))
    });
    let reachability = Reachability::new(chart, &case.plan, engine);
    let own_states = chart
        .named_states()
        .filter(|&state| chart[state].label.starts_with('S'));
    let states = own_states.filter_map(|state| {
        let answer = reachability.states[state.index()];
        (answer != Answer::Open).then(|| (chart[state].label.clone(), answer == Answer::Yes))
    });
    verdicts.chain(states).collect()
}

#[test]
fn no_budget_and_no_padding_changes_an_answer() {
    let (mut runs, mut answers, mut shortfalls) = (0, 0, 0);
    for seed in seeds(24) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (mut known, mut counts) = (BTreeMap::new(), Vec::new());
        for regions in [0, rng.usize(1..6), rng.usize(6..=24)] {
            let case = Case::padded(seed + 3_000_000, regions);
            for most in [1_000, 5_000, 30_000, 200_000] {
                let budget = rng.u64(most / 5..most);
                let engine = [Engine::Fitting, Engine::Graph, Engine::Symbolic][rng.usize(..3)];
                let settled = settled(&case, &case.with_budget(budget), engine);
                counts.push(settled.len());
                for (question, answer) in settled {
                    let here = (answer, regions, budget, engine);
                    let first = *known.entry(question.clone()).or_insert(here);
                    assert_eq!(
                        first.0, answer,
                        "{question}: {first:?}, but {here:?} in {}",
                        case.text
                    );
                }
            }
        }
        runs += counts.len();
        answers += counts.iter().sum::<usize>();
        shortfalls += counts.iter().filter(|&&count| count < known.len()).count();
    }
    println!(
        "{runs} runs gave {answers} answers, and {shortfalls} of them left open what another settled"
    );
    assert!(answers > 4 * runs && shortfalls > runs / 10);
}

#[test]
fn a_state_behind_a_signal_that_a_full_queue_always_drops_is_never_called_reachable() {
    let text = "machine M { queue 1; internal events { Note } parallel P {
        state Own {
            state Job { enter do raise Note; on done => Lost; final Over; }
            state Lost;
            on Tick; every 300ms do work;
        }
        state Other { state A { after 1s => B; on Note; } state B { after 2s => A; } }
    } }";
    for budget in (1..40).map(|thousands| thousands * 500) {
        let (chart, plan) =
            statechart_tests::planned(&format!("#[statechart(budget = {budget})] {text}"));
        let lost = chart.state_ids().find(|&id| chart[id].label == "Lost");
        for engine in [Engine::Graph, Engine::Symbolic] {
            let answers = Reachability::new(&chart, &plan, engine).states;
            assert_ne!(answers[lost.unwrap().index()], Answer::Yes, "{budget}");
        }
    }
}

#[test]
fn no_error_rests_on_where_a_model_stops_a_loop() {
    let charts = [
        "assert on Go if in(B) => !in(A); state A { after 200ms => B; }
         state B { stopwatch held; on Go => A; every 0ms if held != 300ms => A; }",
        "assert never in(B) for more than 200ms; state A { after 400ms => B; }
         state B { if !in(A) => C; } state C { if ready => B; after 300ms do work; }",
    ];
    for body in charts {
        let case = Case::of(0, format!("machine M {{ clock 10hz; {body} }}"));
        for engine in [Engine::Fitting, Engine::Sketches] {
            let findings = check::run_on(&case.chart, &case.plan, engine);
            let holds = verdict(&findings, &case.chart.assertions[0]);
            assert_ne!(holds, Some(false), "{findings:?}");
        }
    }
}

#[test]
fn a_goal_that_only_an_overflow_rests_in_is_never_called_lost() {
    let text =
        "machine M { queue 1; internal events { Note } assert recoverable in(Over); parallel P {
        state Own {
            state Job { on done => Rest; final Over { exit do raise Note; } }
            state Rest { exit do raise Note; on Go => Over; }
        }
        state Other { state A { on Flip => B; } state B { on Flip => A; } }
    } }";
    for budget in (1..40).map(|step| step * 500) {
        let case = Case::of(0, format!("#[statechart(budget = {budget})] {text}"));
        for engine in [Engine::Graph, Engine::Symbolic] {
            let findings = check::run_on(&case.chart, &case.plan, engine);
            let holds = verdict(&findings, &case.chart.assertions[0]);
            assert_ne!(holds, Some(false), "{budget}: {findings:?}");
        }
    }
}

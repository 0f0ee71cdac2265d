//! What leaves timing, regions or the identity of copies out of a search: it is sound, and it pays.

use crate::brute_force::Explored;
use crate::cases::{Case, seeds, verdict};
use crate::findings::{NONE, only, summary};
use statechart_dsl::__private::check::{self, Answer, Engine, Reachability};
use statechart_dsl::__private::finding::Code;
use statechart_tests::{classics, copies, devices, large, planned, timed};

const ASSERTIONS_ONLY: &str =
    "#[allow(statechart::all)] #[deny(statechart::assertion, statechart::not_proven)]";

/// Gives whether the search of every tick came to its end.
fn agrees_with_brute_force(case: &Case) -> bool {
    let (chart, plan) = (&case.chart, &case.plan);
    let explored = Explored::new(chart, plan);
    let is_exact = !explored.is_partial && !explored.defers_more;
    let reachability = Reachability::new(chart, plan, Engine::Sketches);
    case.compare_reachability(&explored, &reachability, is_exact && !explored.runs_away);
    let findings = check::run_on(chart, plan, Engine::Sketches);
    findings
        .iter()
        .for_each(|finding| _ = case.replays(finding));
    case.compare_proofs(&explored, &findings);
    if is_exact {
        case.compare_verdicts(&explored, &findings);
    }
    is_exact
}

#[test]
fn sketches_agree_with_a_search_of_every_tick() {
    let cases = seeds(40).map(|seed| Case::of(seed, timed::random(seed + 4_000_000, true)));
    let exact = cases.filter(agrees_with_brute_force).count();
    assert!(exact > seeds(40).count() / 2);
}

#[test]
fn copies_agree_with_a_search_of_every_tick() {
    let cases = seeds(16).map(|seed| Case::of(seed, copies::random(seed)));
    let exact = cases.filter(agrees_with_brute_force).count();
    println!("{exact} charts were compared exactly");
    assert!(exact > seeds(16).count() / 2);
}

#[test]
fn what_is_reached_beside_harmless_timers_is_reached_in_a_search_of_every_tick() {
    let cases = seeds(40).map(|seed| Case::of(seed, timed::supervised(seed)));
    let exact = cases.filter(agrees_with_brute_force).count();
    assert!(exact > seeds(40).count() / 2);
}

/// Zones reach charts that are too large for brute force.
#[test]
fn sketches_agree_with_exact_zones() {
    let mut compared = 0;
    for seed in seeds(12) {
        let case = match seed % 2 {
            0 => Case::of(seed, copies::random(seed + 5_000_000)),
            _ => Case::of(seed, timed::random(seed + 5_000_000, false)),
        };
        let Case { chart, plan, text } = &case;
        let [exact, sketched] = [Engine::Fitting, Engine::Sketches].map(|engine| {
            let findings = check::run_on(chart, plan, engine);
            let verdicts = chart
                .assertions
                .iter()
                .map(|assertion| verdict(&findings, assertion));
            let taken = Reachability::new(chart, plan, engine)
                .transitions
                .into_iter();
            // The interpreter goes on past a step that never ends, and a search does not.
            let is_endless = findings.iter().any(|one| one.code == Code::Livelock);
            let taken = taken.map(|answer| {
                (answer != Answer::Open && !is_endless).then_some(answer == Answer::Yes)
            });
            Vec::from_iter(verdicts.chain(taken))
        });
        for (at, pair) in exact.into_iter().zip(sketched).enumerate() {
            if let (Some(exact), Some(sketched)) = pair {
                assert_eq!(exact, sketched, "question {at} in {text}");
                compared += 1;
            }
        }
    }
    assert!(compared > 10 * seeds(12).count());
}

#[test]
fn ordinary_devices_are_settled_with_a_fraction_of_the_budget() {
    for seed in seeds(8) {
        let text = devices::device(seed, 1 + seed as usize % 4);
        assert_eq!(
            summary(&format!("#[statechart(budget = 4_000_000)] {text}")),
            NONE,
            "{text}"
        );
    }
}

#[test]
fn a_region_that_always_moves_rules_out_a_dead_end_whatever_runs_beside_it() {
    let chart =
        "#[statechart(budget = 200_000)] machine M { assert recoverable in(Lit); parallel P {
        state Led { state Dark { after 100ms => Lit; } state Lit { after 100ms => Dark; } }
        state Link { state Off { on Up => On; } state On { after 90s => Off; } }
        state Sensor {
            var misses: 0..=3;
            state Good { every 10s if misses < 3 do misses += 1; if misses == 3 => Bad; }
            state Bad { on Sample => Good do misses = 0; }
        }
    } }";
    assert_eq!(summary(chart), NONE);
}

#[test]
fn waiting_does_not_help_if_a_timer_that_is_due_together_leads_away_again() {
    let chart = |period| {
        format!(
            "assert recoverable in(B);
            parallel P {{
                state L {{ state A {{ after 2s => B; }} state B {{ on Back => A; }} }}
                state R {{ every {period} do raise Back; }}
            }}"
        )
    };
    assert_eq!(
        summary(&format!("internal events {{ Back }} {}", chart("3s"))),
        NONE
    );
    only(
        Code::Assertion,
        &format!("internal events {{ Back }} {}", chart("2s")),
    );
}

fn is_proved(text: &str) -> bool {
    let (chart, plan) = planned(text);
    verdict(&check::run(&chart, &plan), &chart.assertions[0]) == Some(true)
}

#[test]
fn a_timeout_leads_back_beside_a_poll_that_rust_can_decline() {
    let chart = |guard| {
        format!(
            "#[statechart(budget = 200_000)] machine M {{
                internal events {{ Key }}
                assert recoverable in(Off);
                parallel P {{
                    state Lamp {{
                        state Off {{ on Key => On; }}
                        state On {{ timer idle after 30s => Off; on Key do restart idle; }}
                    }}
                    state Keys {{ every 5ms if {guard} do raise Key; }}
                }}
            }}"
        )
    };
    assert_eq!(summary(&chart("pressed")), NONE);
    assert!(!is_proved(&chart("pressed || !pressed")));
}

#[test]
fn a_timer_that_a_firing_starts_is_not_due_with_it_unless_it_has_no_length() {
    let chart = |time| {
        format!(
            "#[statechart(budget = 400_000)] machine M {{
                internal events {{ Click, Blocked }}
                assert recoverable in(Open);
                parallel P {{
                    state Door {{
                        state Open {{ timer auto after 10min => Stuck; on Blocked do restart auto; }}
                        state Stuck {{ on Click => Opening; }}
                        state Opening {{ on Top => Open; after {time} => Stuck; }}
                    }}
                    state Beam {{ every 20ms if broken do raise Blocked; }}
                    state Remote {{ state Up {{ on Down => Held; }} state Held {{ after 30ms => Up do raise Click; }} }}
                }}
            }}"
        )
    };
    assert_eq!(summary(&chart("20s")), NONE);
    assert!(!is_proved(&chart("0s")));
}

#[test]
fn a_deadline_is_proved_without_the_polls_that_raise_its_events() {
    let chart = |deadline| {
        format!(
            "#[statechart(budget = 1_000_000)] machine M {{
                internal events {{ Trip }}
                assert never in(Siren) for more than {deadline};
                parallel P {{
                    state Panel {{
                        state Armed {{ on Trip => Entry; }}
                        state Entry {{ after 30s => Siren; }}
                        state Siren {{ after 3min => Armed; }}
                    }}
                    state Sensor {{
                        state Quiet {{ every 50ms if motion => Seen do raise Trip; }}
                        state Seen {{ after 2s => Quiet; }}
                    }}
                }}
            }}"
        )
    };
    assert_eq!(summary(&chart("3min")), NONE);
    assert!(!is_proved(&chart("179s")));
}

#[test]
fn a_flat_chart_with_timers_takes_work_in_proportion_to_its_size() {
    for states in [200, 1_000] {
        let text = format!(
            "#[statechart(budget = {})] {}",
            2_000 * states,
            large::timed(states)
        );
        let (chart, plan) = planned(&text);
        assert_eq!(check::run(&chart, &plan), []);
    }
}

#[test]
fn the_classics_are_proved_and_their_broken_twins_refuted_with_a_run() {
    let twins = [
        [10, 9].map(|wait| classics::fischer(6, wait)),
        [26, 27].map(|detection| classics::csma(6, detection)),
    ];
    for [sound, broken] in twins {
        let (chart, plan) = planned(&format!("{ASSERTIONS_ONLY} {sound}"));
        assert_eq!(check::run(&chart, &plan), []);
        let case = Case::of(
            0,
            format!("#[statechart(budget = 20_000_000)] {ASSERTIONS_ONLY} {broken}"),
        );
        let [finding] = &check::run(&case.chart, &case.plan)[..] else {
            panic!("not one finding in {broken}")
        };
        assert!(
            finding.code == Code::Assertion && case.replays(finding),
            "{finding:?}"
        );
    }
}

#[test]
fn one_hasty_process_among_copies_breaks_the_lock() {
    let text = classics::fischer(5, 10).replace("x > 10ms && id == 4", "x > 9ms && id == 4");
    let case = Case::of(
        0,
        format!("#[statechart(budget = 40_000_000)] {ASSERTIONS_ONLY} {text}"),
    );
    let [finding] = &check::run(&case.chart, &case.plan)[..] else {
        panic!("not one finding")
    };
    assert!(case.replays(finding) && finding.witness.contains(&"send Enter4".to_owned()));
}

/// Whether each assertion holds, as sketches alone see it.
pub fn sketched_verdicts(text: &str) -> Vec<Option<bool>> {
    let (chart, plan) = planned(&format!("{ASSERTIONS_ONLY} {text}"));
    let findings = check::run_on(&chart, &plan, Engine::Sketches);
    let assertions = chart.assertions.iter();
    assertions
        .map(|assertion| verdict(&findings, assertion))
        .collect()
}

#[test]
fn copies_on_either_side_of_a_region_differ_if_an_ancestor_acts_in_their_turn() {
    let copy = |name| {
        format!(
            "state {name} {{
                state {name}0 {{ on Go{name} if !busy => {name}1 do busy = true; }}
                state {name}1 {{ on Tick => {name}2; after 1s => {name}2; }}
                state {name}2;
            }}"
        )
    };
    let text = format!(
        "machine M {{
            var last: 0..=2; var busy: bool; internal events {{ Tick }}
            assert never in(Seen) && last == 1;
            assert never in(Seen) && last == 2;
            parallel P {{
                on Tick do last = 1;
                {}
                state Hub {{
                    state Idle {{ on Kick if busy => Armed; }}
                    state Armed {{ after 500ms => Ticking do raise Tick; }}
                    state Ticking {{ on Tick => Seen do last = 2; }}
                    state Seen;
                }}
                {}
            }}
        }}",
        copy("A"),
        copy("B")
    );
    assert_eq!(sketched_verdicts(&text), [Some(false); 2]);
}

#[test]
fn copies_differ_if_assertions_cut_their_vars_into_other_bands() {
    let copy = |name| {
        format!(
            "state {name} {{
                var n: 0..=9 = 3;
                state {name}0 {{ after 1s if n == 3 => {name}1 do raise Up; }}
                state {name}1;
            }}"
        )
    };
    let text = format!(
        "machine M {{
            internal events {{ Up }}
            assert never in(Both);
            assert never A.n > 7;
            assert never B.n < 1;
            parallel P {{
                {} {}
                state Hub {{ state Zero {{ on Up => One; }} state One {{ on Up => Both; }} state Both; }}
            }}
        }}",
        copy("A"),
        copy("B")
    );
    assert_eq!(
        sketched_verdicts(&text),
        [Some(false), Some(true), Some(true)]
    );
}

#[test]
fn a_long_timer_has_its_turn_beside_short_ones_that_can_be_kept_from_mattering() {
    let chart = |short| {
        format!(
            "#[statechart(budget = 200_000)] machine M {{
                state Busy {{ {short} after 1h => Late; }}
                state Early {{ on Go => Busy; }}
                state Late {{ on Go => Busy; }}
            }}"
        )
    };
    for harmless in [
        "every 10ms if done => Early;",
        "timer dog after 10ms => Early; on Feed do restart dog;",
    ] {
        assert_eq!(summary(&chart(harmless)), NONE, "{harmless}");
    }
    for pressing in [
        "every 10ms if done || !done => Early;",
        "timer dog after 1ns => Early; on Feed do restart dog;",
        "timer dog after 10ms => Early; on Feed => Early; on Feed do restart dog;",
    ] {
        let findings = summary(&chart(pressing));
        assert!(
            findings.contains(&"unreachable_state(Late)".to_owned()),
            "{pressing}: {findings:?}"
        );
    }
}

#[test]
fn what_is_left_open_names_the_timers_and_vars_that_cost_most() {
    let (chart, plan) = planned(
        "#[statechart(budget = 300_000)] machine M {
            var ticks: 0..=60000;
            assert never in(Busy) && ticks == 60000;
            state Idle { on Go => Busy do ticks = 0; }
            state Busy { after 1min => Idle; every 1ms do ticks = (ticks + 1).min(60000); }
        }",
    );
    let findings = check::run(&chart, &plan);
    let open = findings
        .iter()
        .find(|finding| finding.code == Code::NotProven);
    let help = open.and_then(|finding| finding.help.as_ref()).unwrap();
    for name in ["`every 1ms` in `Busy`", "`after 1min` in `Busy`", "`ticks`"] {
        assert!(help.contains(name), "{help}");
    }
}

#[test]
fn an_assertion_that_is_too_hard_leaves_budget_for_the_next() {
    let (chart, plan) = planned(&format!(
        "#[statechart(budget = 300_000)] {ASSERTIONS_ONLY} machine M {{
            var ticks: 0..=60000;
            assert never in(Busy) && ticks == 60000;
            assert never in(Lit) for more than 1s;
            parallel P {{
                state Work {{
                    state Idle {{ on Go => Busy do ticks = 0; }}
                    state Busy {{ after 1min => Idle; every 1ms do ticks = (ticks + 1).min(60000); }}
                }}
                state Led {{ state Dark {{ after 1s => Lit; }} state Lit {{ after 1s => Dark; }} }}
            }}
        }}"
    ));
    let findings = check::run(&chart, &plan);
    let verdicts = chart
        .assertions
        .iter()
        .map(|assertion| verdict(&findings, assertion));
    assert_eq!(Vec::from_iter(verdicts), [None, Some(true)]);
}

#[test]
fn a_long_search_reports_how_far_it_has_got() {
    let (chart, plan) = planned(&format!("{ASSERTIONS_ONLY} {}", classics::fischer(4, 10)));
    let reports = std::cell::RefCell::new(Vec::new());
    check::run_reporting(&chart, &plan, Engine::Fitting, &|progress| {
        reports.borrow_mut().push(progress)
    });
    let reports = reports.into_inner();
    assert!(reports.len() > 2 && reports.is_sorted_by_key(|progress| progress.work));
    assert!(
        reports
            .iter()
            .all(|progress| progress.zones > 0 && progress.work <= progress.budget)
    );
}

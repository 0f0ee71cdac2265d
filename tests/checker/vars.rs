//! What follows from vars, stopwatches and the results that choices match.

use crate::findings::{NONE, only, summary};
use crate::replay;
use statechart_dsl::__private::check;
use statechart_dsl::__private::finding::{Code, Finding};
use statechart_tests::{large, planned};
use std::collections::BTreeSet;

const DIALLER: &str = "machine M {
    var tries: 0..=2;
    assert never in(Online) && tries > 0;
    assert recoverable in(Online);
    state Dialling {
        on Answer => Online do tries = 0, greet;
        on Busy do tries += 1;
        if tries == 2 => Resting;
    }
    state Online { after 5s => Dialling; }
    state Resting { after 1min => Dialling do tries = 0; }
}";

/// The default engine's, since the two may choose different runs.
fn findings(text: &str) -> Vec<Finding> {
    let (chart, plan) = planned(text);
    check::run(&chart, &plan)
}

/// The run of the one failed assertion, which must end where the finding says.
fn run_of(body: &str) -> Vec<String> {
    let finding = only(Code::Assertion, body);
    let (chart, plan) = planned(&format!("machine M {{ {body} }}"));
    let (session, _) = replay(&chart, &plan, &finding.witness);
    let active = session.machine.active(&chart, &plan);
    assert!(
        active
            .iter()
            .map(|&state| &chart[state].label)
            .eq(&finding.states)
    );
    finding.witness
}

#[test]
fn a_counter_is_followed_into_assertions() {
    assert_eq!(summary(DIALLER), NONE);
    let forgetful = DIALLER.replace("tries = 0, greet", "greet");
    assert_eq!(
        only(Code::Assertion, &forgetful).witness,
        ["send Busy", "send Answer"]
    );
}

#[test]
fn a_counter_that_nothing_stops_is_out_of_range() {
    let endless = DIALLER.replace("if tries == 2 => Resting;", "on Rest => Resting;");
    let finding = only(Code::OutOfRange, &endless);
    assert_eq!(
        finding.message,
        "`tries += 1` can take `tries` above 2, and it is then clamped"
    );
    assert_eq!(finding.witness, ["send Busy"; 3]);
    for place in ["var tries", "on Busy", "state Dialling"] {
        let allowed = format!("#[allow(statechart::out_of_range)] {place}");
        assert_eq!(summary(&endless.replace(place, &allowed)), NONE);
    }
}

#[test]
fn a_var_that_no_guard_reads_is_still_kept_in_range() {
    let chart = |leave| {
        format!(
            "var depth: 0..=1;
        state Out {{ on Go => In do depth += 1; }}
        state In {{ on Back => Out do {leave}; }}"
        )
    };
    assert_eq!(summary(&chart("depth -= 1")), NONE);
    assert_eq!(
        only(Code::OutOfRange, &chart("leave")).witness,
        ["send Go", "send Back", "send Go"]
    );
}

#[test]
fn a_counter_can_be_kept_in_range_by_time_alone() {
    let chart = |most| {
        format!("state Ringing {{ var rings: 0..={most}; every 1s do rings += 1; after 3500ms => Quiet; }}
        state Quiet {{ on Call => Ringing; }}")
    };
    assert_eq!(summary(&chart(3)), NONE);
    assert_eq!(only(Code::OutOfRange, &chart(2)).witness, ["advance 3s"]);
}

#[test]
fn a_comparison_in_an_assertion_is_false_while_the_var_is_gone() {
    let states = "state A { var n: 0..=1; on Go => B; } state B { on Go => A; }";
    assert_eq!(
        summary(&format!("assert never in(B) && A.n == 0; {states}")),
        NONE
    );
    assert_eq!(
        run_of(&format!("assert never !(A.n == 0); {states}")),
        ["send Go"]
    );
}

#[test]
fn a_region_is_checked_with_the_regions_that_assign_its_vars() {
    let chart = |wait| {
        format!("var armed: bool;
        assert never in(Fired);
        parallel P {{
            state Arming {{ state Safe {{ after {wait}s => Live; }} state Live {{ enter do armed = true; on Reset => P; exit do armed = false; }} }}
            state Firing {{ state Ready {{ after 2s if armed => Fired; }} state Fired; }}
        }}")
    };
    assert!(summary(&chart(3)).contains(&"unreachable_state(Fired)".to_owned()));
    assert_eq!(run_of(&chart(1)), ["advance 2s"]);
}

#[test]
fn a_run_sets_the_values_that_come_from_rust() {
    let chart = |action| {
        format!(
            "events {{ Read(u32), Back }} var level: 0..=4_000_000_000;
        assert never in(High);
        state Low {{ on Read(n) do {action}; if level > 3_000_000_000 => High; }}
        state High {{ on Back => Low do level = 0; }}"
        )
    };
    assert_eq!(
        run_of(&chart("level = measure(n).min(4_000_000_000)")),
        ["set measure 3000000001", "send Read"]
    );
    assert_eq!(
        run_of(&chart("level = n.min(4_000_000_000)")),
        ["set n 3000000001", "send Read"]
    );
}

#[test]
fn a_wide_reading_beside_timers_that_race_is_settled() {
    let chart = "assert never in(Late);
        var level: 0..=65535;
        state Sampling {
            every 1s do level = measure();
            after 500ms if level > 1000 => Late;
            after 2500ms if level > 1000 => Alarm;
            on Again => Sampling do level = 0;
        }
        state Alarm { on Again => Sampling do level = 0; }
        state Late { on Again => Sampling; }";
    assert_eq!(
        summary(chart),
        ["dead_transition(Sampling)", "unreachable_state(Late)"]
    );
}

#[test]
fn two_values_in_one_microstep_may_differ() {
    let chart = "var first: bool; var last: bool;
        assert never first && !last;
        state A { on Go => B do last = ask(), first = last, last = ask_again(); }
        state B { on Go => A; }";
    assert_eq!(run_of(chart), ["set ask true", "send Go"]);
}

#[test]
fn many_states_can_take_a_value_for_one_var() {
    let states = (0..40).map(|n| format!("state S{n} {{ on Read do step = read(); on Go if sum + step <= 1000 => S{} do sum += step; }}", (n + 1) % 40));
    let text = format!(
        "machine M {{ var sum: 0..=1000; var step: 0..=255; {} }}",
        Vec::from_iter(states).concat()
    );
    assert_eq!(findings(&text), []);
}

#[test]
fn a_choice_takes_any_arm_and_its_run_sets_the_result() {
    let chart = |state| {
        format!(
            "action charge() -> Result<u8, u8>;
        assert never in({state});
        state Idle {{ on Pay => Charging; }}
        choice Charging match charge() {{
            Ok(_) => Paid;
            Err(0 | 1) if may_retry => Retrying;
            Err(_) => Refused;
        }}
        final Paid; final Retrying; final Refused;"
        )
    };
    assert_eq!(run_of(&chart("Paid")), ["send Pay"]);
    assert_eq!(run_of(&chart("Refused")), ["set charge Err(0)", "send Pay"]);
    assert_eq!(run_of(&chart("Retrying"))[0], "set may_retry true");
}

#[test]
fn a_stopwatch_is_followed_to_the_nanosecond() {
    let chart = |relation, timeout| {
        format!("assert never in(Long);
        state Up {{ on Press => Down; }}
        state Down {{ stopwatch held; on Release if held {relation} 2s => Long; on Release => Up; {timeout} }}
        state Long {{ on Press => Down; }}")
    };
    let never = ["dead_transition(Down)", "unreachable_state(Long)"];
    assert_eq!(
        run_of(&chart(">=", "")),
        ["send Press", "advance 2s", "send Release"]
    );
    assert_eq!(summary(&chart(">=", "after 2s => Up;")), never);
    assert_eq!(summary(&chart(">", "after 2000000001ns => Up;")), never);
    run_of(&chart("==", "after 2000000001ns => Up;"));
}

#[test]
fn a_stopwatch_stands_still_while_its_state_is_suspended() {
    let chart = |time| {
        format!("assert never in(Late);
        stack S {{
            state Playing {{ stopwatch played; on Pause => push Menu; on Check if played >= {time} => Late; after 3s => Playing; }}
            state Menu {{ after 10s => pop; }}
        }}
        final Late;")
    };
    assert_eq!(
        summary(&chart("3s")),
        ["dead_transition(Playing)", "unreachable_state(Late)"]
    );
    run_of(&chart("2s"));
}

#[test]
fn a_timer_whose_guard_is_false_by_then_is_no_way_out() {
    let chart = |time| {
        format!(
            "state A {{ stopwatch waited; every 1s if waited < {time} => B; }} state B {{ on Go => A; }}"
        )
    };
    assert_eq!(summary(&chart("2s")), NONE);
    assert!(summary(&chart("1s")).contains(&"dead_end(A)".to_owned()));
}

#[test]
fn a_loop_that_counts_is_a_fault_only_if_it_does_not_end_in_time() {
    let chart = |most, step| {
        format!(
            "machine M {{ state A {{ on Go => B; }} state B {{ var n: 0..={most}; if n < {most} do n += {step}; on Go => A; }} }}"
        )
    };
    let faults = |text: String| {
        Vec::from_iter(
            findings(&text)
                .iter()
                .map(|finding| (finding.code, finding.is_error())),
        )
    };
    assert_eq!(faults(chart(10, 1)), []);
    assert_eq!(faults(chart(10, 0)), [(Code::Livelock, true)]);
    assert_eq!(faults(chart(2_000, 1)), [(Code::Livelock, false)]);
}

#[test]
fn a_wide_counter_beside_many_states_is_settled() {
    assert_eq!(findings(&large::counting(50, 65_535)), []);
    let unguarded = large::counting(50, 65_535).replacen("if laps < 65535", "", 1);
    let codes = Vec::from_iter(findings(&unguarded).iter().map(|finding| finding.code));
    assert_eq!(codes, [Code::OutOfRange]);
}

/// Against plain arithmetic over every pair of values that can be reached.
#[test]
fn just_the_sums_that_can_leave_their_range_are_reported() {
    let (mut reported, mut cleared) = (0, 0);
    for seed in crate::cases::seeds(60) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let ranges = [(); 2].map(|()| {
            let least = rng.i64(-6..3);
            (least, least + rng.choice([1, 4, 7, 20, 70]).unwrap())
        });
        // The signs of `a` and `b`, and a constant.
        let mut sum = || [rng.i64(-1..=1), rng.i64(-1..=1), rng.i64(-3..=3)];
        let rules = [0, 1, 0, 1].map(|var| (var, sum(), sum()));
        let spell = |[a, b, constant]: [i64; 3]| {
            let term = |sign, name| match sign {
                0 => String::new(),
                1 => format!(" + {name}"),
                _ => format!(" - {name}"),
            };
            format!("{constant}{}{}", term(a, "a"), term(b, "b"))
        };
        let relation = ["<", "==", ">="][seed as usize % 3];
        let mut text = "#[allow(statechart::all)] #[warn(statechart::out_of_range, statechart::not_proven)] machine M {".to_owned();
        for (name, (least, most)) in ["a", "b"].iter().zip(ranges) {
            text += &format!(" var {name}: {least}..={most};");
        }
        text += " state S {";
        let rules = Vec::from_iter(rules.into_iter().filter(|rule| rule.2[..2] != [0, 0]));
        for (at, &(var, guard, value)) in rules.iter().enumerate() {
            text += &format!(
                "\non E{at} if {} {relation} 0 do {} = {};",
                spell(guard),
                ["a", "b"][var],
                spell(value)
            );
        }
        text += "} }";

        let (mut met, mut ahead) = (BTreeSet::new(), vec![ranges.map(|range| range.0)]);
        let mut expected = BTreeSet::new();
        while let Some(values) = ahead.pop() {
            let value = |[a, b, constant]: [i64; 3]| a * values[0] + b * values[1] + constant;
            for (at, &(var, guard, sum)) in rules.iter().enumerate() {
                if [value(guard) < 0, value(guard) == 0, value(guard) >= 0][seed as usize % 3] {
                    let mut next = values;
                    next[var] = value(sum).clamp(ranges[var].0, ranges[var].1);
                    expected.extend((next[var] != value(sum)).then_some(at));
                    ahead.extend(met.insert(next).then_some(next));
                }
            }
        }
        let (chart, plan) = planned(&text);
        for engine in [check::Engine::Graph, check::Engine::Symbolic] {
            let rule =
                |finding: &Finding| text[..finding.span.start as usize].matches('\n').count() - 1;
            let found: BTreeSet<usize> = check::run_on(&chart, &plan, engine)
                .iter()
                .map(rule)
                .collect();
            assert_eq!(found, expected, "{text}");
        }
        reported += expected.len();
        cleared += rules.len() - expected.len();
    }
    assert!(reported > 20 && cleared > 20, "{reported}, {cleared}");
}

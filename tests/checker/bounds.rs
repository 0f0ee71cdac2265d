//! What the checker makes of constants, and of times and values with bounds.

use crate::cases::verdict;
use crate::findings::{NONE, only, summary};
use statechart_dsl::__private::check::{self, Engine};
use statechart_dsl::__private::finding::Code;
use statechart_tests::planned;

fn stun(time: &str, most: &str) -> String {
    format!(
        "const STUN = 3s; assert never in(Stunned) for more than {most};
        state Idle {{ on Hit => Stunned; }} state Stunned {{ after {time} => Idle; }}"
    )
}

#[test]
fn a_deadline_holds_up_to_the_constant_or_the_upper_bound() {
    for time in [
        "2 * STUN",
        "wait().clamp(1s, 6s)",
        "wait().min(2 * STUN)",
        "WAIT.max(1s).min(6s)",
    ] {
        assert_eq!(summary(&stun(time, "2 * STUN")), NONE);
        assert_eq!(
            summary(&stun(time, "2 * STUN - 1ns")),
            ["assertion(Stunned)"]
        );
    }
}

#[test]
fn a_lower_bound_decides_a_race() {
    let chart = |least| {
        format!(
            "assert never in(C); state A {{ after 2s => End; state B {{ after wait().max({least}) => C; }} state C; }} final End;"
        )
    };
    assert_eq!(
        summary(&chart("2s")),
        ["dead_transition(B)", "unreachable_state(C)"]
    );
    assert_eq!(only(Code::Assertion, &chart("1999ms")).states, ["C"]);
}

#[test]
fn a_failure_by_a_time_that_cannot_be_seen_names_it_and_both_fixes() {
    let help = only(Code::Assertion, &stun("STUN_TIME", "5s"))
        .help
        .unwrap();
    assert!(
        help.contains("`const STUN_TIME = ") && help.contains("`STUN_TIME.clamp("),
        "{help}"
    );
    assert_eq!(only(Code::Assertion, &stun("STUN", "1s")).help, None);
}

#[test]
fn a_value_from_rust_is_followed_within_its_bounds() {
    let chart = |claim| {
        format!(
            "events {{ Hit(u8) }} var hp: 0..=9 = 5; assert {claim}; #[allow(statechart::dead_end)] state A {{ on Hit(damage) do hp = (hp - damage).max(2); }}"
        )
    };
    let failures = |claim| {
        summary(&chart(claim))
            .into_iter()
            .filter(|finding| finding.starts_with("assertion"))
            .count()
    };
    assert_eq!(
        [
            "never hp > 5 || hp < 2",
            "reachable hp == 3",
            "never hp == 2"
        ]
        .map(failures),
        [0, 0, 1]
    );
}

#[test]
fn the_help_of_out_of_range_offers_a_bound() {
    let chart = "var n: 0..=3; state A { on Up => A do n += 1; }";
    let help = only(Code::OutOfRange, chart).help.unwrap();
    assert!(help.contains("(n + 1).min(3)"), "{help}");
    assert!(
        !summary(&chart.replace("n += 1", "n = (n + 1).min(3)"))
            .concat()
            .contains("out_of_range")
    );
}

#[test]
fn a_stopwatch_that_is_restarted_in_time_never_gets_there() {
    let chart = |period| {
        format!(
            "state A {{ stopwatch idle; every {period} do restart idle; on Go if idle > 2s => B; on Quit => B; }} final B;"
        )
    };
    assert_eq!(summary(&chart("2s")), ["dead_transition(A)"]);
    assert_eq!(summary(&chart("3s")), NONE);
}

#[test]
fn a_value_outside_its_bounds_is_no_way_on_in_either_kind_of_space() {
    let (chart, plan) = planned(
        "#[allow(statechart::all)] #[deny(statechart::assertion)] machine M {
            var n: 0..=3;
            assert reachable n == 3;
            assert never n == 3;
            assert on Go => in(B);
            state A { on Go => B do n = pick().clamp(0, 2); }
            state B { on Go => reenter B do n = (n - pick()).clamp(0, 1); }
        }",
    );
    for engine in [Engine::Graph, Engine::Symbolic] {
        let findings = check::run_on(&chart, &plan, engine);
        let verdicts = chart.assertions.iter().map(|one| verdict(&findings, one));
        assert!(
            verdicts.eq([false, true, true].map(Some)),
            "{engine:?}: {findings:?}"
        );
    }
}

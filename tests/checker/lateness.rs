//! Proofs under `clock wall`.

use crate::findings::{NONE, only, summary};
use crate::sketches::sketched_verdicts;
use statechart_dsl::__private::finding::Code;

fn relay(clock: &str, assertion: &str) -> String {
    format!(
        "#[allow(statechart::dead_end)] machine M {{ {clock} {assertion}
        parallel P {{
            state Steps {{ state A {{ after 1s => B; }} state B {{ after 1s => C; }} state C; }}
            state Limit {{ state Early {{ after 3s => Over; }} state Over; }}
        }} }}"
    )
}

#[test]
fn an_assertion_that_needs_punctual_timers_fails_with_a_long_advance() {
    let assertion = "assert never in(B) && in(Over);";
    assert_eq!(summary(&relay("", assertion)), NONE);
    assert_eq!(
        only(Code::Assertion, &relay("clock wall;", assertion)).witness,
        ["advance 3s"]
    );
}

#[test]
fn timers_that_fell_due_keep_their_order_however_late_the_host_is() {
    assert_eq!(
        summary(&relay("clock wall;", "assert never in(A) && in(Over);")),
        NONE
    );
}

#[test]
fn a_deadline_is_judged_on_a_punctual_host() {
    assert_eq!(
        summary(&relay(
            "clock wall;",
            "assert never !in(C) for more than 2s;"
        )),
        NONE
    );
    assert_eq!(
        summary(&relay(
            "clock wall;",
            "assert never !in(C) for more than 1999ms;"
        ))
        .len(),
        1
    );
}

#[test]
fn an_every_may_miss_its_periods() {
    let chart = |clock| {
        format!(
            "{clock} var beats: 0..=3; assert never in(End) && beats < 3; state A {{ every 1s if beats < 3 do beats += 1; after 10s => End; }} final End;"
        )
    };
    assert_eq!(summary(&chart("")), NONE);
    assert_eq!(
        only(Code::Assertion, &chart("clock wall;"))
            .witness
            .last()
            .unwrap(),
        "advance 10s"
    );
}

#[test]
fn a_sketch_does_not_break_a_deadline_by_sleeping_through_what_keeps_it() {
    let chart = |deadline| {
        format!(
            "machine M {{ clock wall; internal events {{ Timeout }}
            assert never in(Busy) for more than {deadline};
            parallel P {{
                state Work {{ state Busy {{ on Timeout => Idle; }} state Idle; }}
                state Watch {{ state A {{ after 1s => B; }} state B {{ after 1s => A do raise Timeout; }} }}
            }} }}"
        )
    };
    assert_eq!(sketched_verdicts(&chart("2s")), [Some(true)]);
    assert_eq!(sketched_verdicts(&chart("1999ms")), [Some(false)]);
}

#[test]
fn a_deadline_is_not_proved_by_a_timer_that_lets_no_time_pass() {
    let chart = |target| {
        format!(
            "machine M {{ clock wall; assert never !in(Done) for more than 1s;
            state A {{ after 0s => {target}; }} state B {{ after 0s => A; }} state Done; }}"
        )
    };
    assert_ne!(sketched_verdicts(&chart("B")), [Some(true)]);
    assert_eq!(sketched_verdicts(&chart("Done")), [Some(true)]);
}

//! Proofs under `clock wall`.

use crate::findings::{NONE, only, summary};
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

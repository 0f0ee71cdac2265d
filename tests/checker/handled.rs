//! `assert handled`.

use crate::findings::{only, summary};
use statechart_dsl::__private::finding::Code;

fn holds(body: &str) -> bool {
    let findings = summary(body).concat();
    assert!(!findings.contains("not_proven"), "{body}");
    !findings.contains("assertion")
}

#[test]
fn an_event_that_is_ignored_while_the_condition_holds_fails_with_a_run() {
    let chart = |guard| {
        format!(
            "assert handled Paid if in(B); state A {{ on Go => B; }} state B {{ on Paid {guard} => A; }}"
        )
    };
    assert!(holds(&chart("")));
    let finding = only(Code::Assertion, &chart("if is_valid"));
    assert_eq!(finding.witness, ["send Go", "send Paid"]);
    assert!(finding.message.contains("be ignored"));
}

#[test]
fn only_payloads_that_match_the_pattern_count() {
    let chart = |pattern| {
        format!(
            "events {{ Hit(u8) }} assert handled Hit({pattern}); state A {{ on Hit(1..) => A; }}"
        )
    };
    assert!(holds(&chart("5..")) && !holds(&chart("_")));
}

#[test]
fn a_raised_event_counts_where_it_is_offered() {
    let chart = |target| {
        format!(
            "events {{ Go }} internal events {{ Died }} assert handled Died; state A {{ on Go => {target} do raise Died; on Died => A; }} state B {{ on Go => A; }}"
        )
    };
    assert!(holds(&chart("A")) && !holds(&chart("B")));
}

#[test]
fn a_deferred_event_must_be_taken_when_it_comes_back() {
    let chart = |ready| {
        format!(
            "events {{ Job, Go }} assert handled Job if in(Busy); state Busy {{ defer Job; on Go => Ready; }} state Ready {{ {ready} on Go => Busy; }}"
        )
    };
    assert!(holds(&chart("on Job;")) && !holds(&chart("")));
    let stuck = "assert handled Job; state Busy { defer Job; on Go => Busy; }";
    assert!(only(Code::Assertion, stuck).message.contains("for ever"));
}

#[test]
fn an_event_that_a_full_queue_drops_is_lost() {
    let chart = |queue| {
        format!(
            "queue {queue}; events {{ Go }} internal events {{ Note }} assert handled Note; state A {{ on Go => A do raise Note, raise Note; on Note; }}"
        )
    };
    assert!(holds(&chart(2)) && !holds(&chart(1)));
}

#[test]
fn a_machine_that_has_ended_is_exempt() {
    assert!(holds(
        "assert handled Quit; state A { on Quit => End; } final End;"
    ));
}

#[test]
fn a_call_that_is_stopped_somewhere_in_a_loop_shows_no_event_that_stays_deferred() {
    let chart = "assert handled Job; internal events { Again } defer Job;
        state Waiting { if ready => Working; }
        state Working { on Job do work; on Again => Waiting; state Inner { exit do raise Again; } }";
    let findings = summary(chart);
    assert!(
        findings.iter().all(|one| !one.starts_with("assertion")),
        "{findings:?}"
    );
}

#[test]
fn an_event_is_lost_in_a_loop_of_choices_that_only_another_loop_leads_to() {
    let chart = "events { Job, Go } internal events { Again } assert handled Job if in(A);
        state A { enter do raise Again; on Again => reenter A; on Job; on Go => C; }
        choice C { else => C; }";
    let chart = format!("#[allow(statechart::livelock)] machine M {{ {chart} }}");
    assert!(
        summary(&chart)
            .iter()
            .any(|one| one.starts_with("assertion") || one.starts_with("not_proven"))
    );
}

//! A `start` that returns an error gives no machine, and so no run.

use crate::findings::summary;

fn holds(body: &str) -> bool {
    let findings = summary(&format!("error E; {body}")).concat();
    assert!(
        !findings.contains("not_proven") && !findings.contains("livelock"),
        "{body}"
    );
    !findings.contains("assertion")
}

#[test]
fn where_a_failed_start_ends_is_not_reached() {
    for elsewhere in ["", "on error;"] {
        let states = format!("state A {{ always => B do f?; }} state B {{ {elsewhere} }}");
        assert!(holds(&format!("assert never in(A); {states}")));
        assert!(!holds(&format!("assert reachable in(A); {states}")));
    }
    assert!(holds(
        "var n: 0..=1; assert never n == 0; state A { enter do f?, n = 1; }"
    ));
}

#[test]
fn nothing_follows_a_failed_start() {
    assert!(holds(
        "var n: 0..=1; assert never in(B); state A { enter do f?, n = 1; on Go if n == 0 => B; after 1s if n == 0 => B; after 2s => C; } state B; state C;"
    ));
}

#[test]
fn an_error_that_another_region_takes_leaves_a_machine() {
    assert!(!holds(
        "assert never in(A); parallel P { state R { state A { always => B do f?; } state B; } state S { on error; } }"
    ));
}

#[test]
fn an_error_in_a_later_call_leaves_the_machine() {
    for trigger in ["on Go", "after 1s"] {
        assert!(!holds(&format!(
            "assert never in(A); state S {{ {trigger} => A; }} state A {{ always => B do f?; }} state B;"
        )));
    }
}

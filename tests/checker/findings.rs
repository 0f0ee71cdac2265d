//! Each finding, on the smallest chart that has it and on the nearest that does not.

use crate::replay;
use statechart_dsl::__private::check::{self, Engine};
use statechart_dsl::__private::finding::{Code, Finding};
use statechart_tests::planned;

/// Both kinds of space must agree on them, and each must have its code's default level.
fn findings(body: &str) -> Vec<Finding> {
    let text = if body.contains("machine ") {
        body.to_owned()
    } else {
        format!("machine M {{ {body} }}")
    };
    let (chart, plan) = planned(&text);
    let [graph, symbolic] =
        [Engine::Graph, Engine::Symbolic].map(|engine| check::run_on(&chart, &plan, engine));
    assert_eq!(graph, symbolic);
    for finding in &graph {
        replay(&chart, &plan, &finding.witness);
        if !text.contains("#[deny") {
            let is_error = matches!(
                finding.code,
                Code::Livelock | Code::Assertion | Code::Invalid
            );
            assert_eq!(finding.is_error(), is_error, "{finding:?}");
        }
    }
    graph
}

/// `code(states)` for each, in the order written.
pub fn summary(body: &str) -> Vec<String> {
    let spell =
        |finding: &Finding| format!("{}({})", finding.code.name(), finding.states.join(" "));
    findings(body).iter().map(spell).collect()
}

pub fn only(code: Code, body: &str) -> Finding {
    let mut all = findings(body);
    all.retain(|finding| finding.code == code);
    assert_eq!(all.len(), 1, "{all:#?}");
    all.remove(0)
}

pub const NONE: [&str; 0] = [];

#[test]
fn the_example_charts_have_no_findings() {
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/charts")).unwrap() {
        let (chart, plan) = planned(&std::fs::read_to_string(file.unwrap().path()).unwrap());
        assert_eq!(check::run(&chart, &plan), []);
    }
}

#[test]
fn an_unreachable_parent_is_reported_without_what_is_inside_it() {
    let chart =
        "state A { on Go => End; } state Lost { state B { on Go => C; } state C; } final End;";
    assert_eq!(summary(chart), ["unreachable_state(Lost)"]);
}

#[test]
fn a_state_whose_only_arrow_is_shadowed_is_unreachable() {
    let chart = "state A { on Go => End; on Go if g => B; } state B { on Go => A; } final End;";
    assert_eq!(
        summary(chart),
        ["dead_transition(A)", "unreachable_state(B)"]
    );
    assert!(
        only(Code::DeadTransition, chart)
            .message
            .ends_with("an earlier transition always wins")
    );
}

#[test]
fn guards_spelt_alike_agree() {
    let chart = |second| {
        format!(
            "state A {{ on Go if g => End; on Go if {second} => End; on Go => End; }} final End;"
        )
    };
    assert_eq!(summary(&chart("!g")), ["dead_transition(A)"]);
    assert_eq!(summary(&chart("!h")), NONE);
}

#[test]
fn guards_on_different_data_or_parts_of_a_payload_may_differ() {
    let guns = "fragment Gun {
            let ammo: u8 = load();
            state Ready { on Fire if has(ammo) => Shot; }
            state Shot;
        }
        machine Guns {
            assert never in(Left.Shot) && in(Right.Ready);
            on Reset => Both;
            parallel Both { state Left { include Gun; } state Right { include Gun; } }
        }";
    assert_eq!(summary(guns), ["assertion(Left.Shot Right.Ready)"]);
    let chart = |second| {
        format!(
            "events {{ Hit(u8, u8) }} state A {{ on Hit(n, _) if big(n) => End; on {second} => End; }} final End;"
        )
    };
    assert_eq!(summary(&chart("Hit(_, n) if big(n)")), NONE);
    assert_eq!(
        summary(&chart("Hit(m, _) if big(m)")),
        ["dead_transition(A)"]
    );
}

#[test]
fn a_dead_transition_says_why() {
    for (chart, reason) in [
        (
            "state A { state B { on Go => End; } on Go => A; } final End;",
            "take its trigger first",
        ),
        (
            "state A { on Go if in(End) => A; on Go => End; } final End;",
            "never holds while `A` is active",
        ),
        (
            "state A { always => End; on Go => A; } final End;",
            "as soon as it is entered",
        ),
        (
            "state A { state B; final F; on done => A; on Go => End; } final End;",
            "`done(A)` is never raised",
        ),
        (
            "parallel P { state L { on Go => End; } state R { on Go => End; } } final End;",
            "in another region is too, and wins",
        ),
    ] {
        let message = only(Code::DeadTransition, chart).message;
        assert!(message.ends_with(reason), "{message}");
    }
}

#[test]
fn a_choice_may_have_an_else_that_it_does_not_need() {
    assert_eq!(
        summary("choice C { if g => End; if !g => End; else => End; } final End;"),
        NONE
    );
}

#[test]
fn regions_that_wait_for_each_other_are_a_dead_end() {
    let finding = only(
        Code::DeadEnd,
        "state Off { on Start => On; }
        parallel On {
            state L { state L1 { on Go if in(R2) => L2; } state L2; }
            state R { state R1 { on Go if in(L2) => R2; } state R2; }
        }",
    );
    assert_eq!(finding.states, ["L1", "R1"]);
    assert_eq!(finding.witness, ["send Start"]);
}

#[test]
fn a_state_that_only_returns_to_itself_is_a_dead_end_unless_allowed() {
    let chart = |lint| {
        format!("state A {{ on Go => B; }} {lint} state B {{ on Go => B; every 1s do tick; }}")
    };
    assert_eq!(summary(&chart("")), ["dead_end(B)"]);
    assert_eq!(summary(&chart("#[allow(statechart::dead_end)]")), NONE);
}

#[test]
fn a_timer_that_fires_in_vain_can_leave_a_dead_end() {
    let finding = only(
        Code::DeadEnd,
        "state A { after 2s if ready => End; } final End;",
    );
    assert_eq!(finding.witness, ["advance 2s"]);
    assert!(finding.help.unwrap().contains("`every` tries again"));
    assert_eq!(
        summary("state A { every 2s if ready => End; } final End;"),
        NONE
    );
}

#[test]
fn an_event_that_is_only_deferred_is_unused() {
    let chart = "events { Go, Later } state A { defer Later; on Go => End; } final End;";
    assert!(only(Code::UnusedEvent, chart).message.contains("`Later`"));
    assert_eq!(
        summary("events { Go, Other } state A { on _ => End; } final End;"),
        NONE
    );
}

#[test]
fn only_document_order_makes_a_conflict() {
    let chart = |left, right| {
        format!(
            "events {{ Key(u8) }}
            parallel P {{ state L {{ {left} }} state R {{ {right} }} on Key(0) => End; }} final End;"
        )
    };
    let finding = only(
        Code::Conflict,
        &chart("on Key(1) if g => End;", "on Key(1) => End;"),
    );
    assert_eq!(finding.states, ["R", "L"]);
    assert_eq!(finding.witness, ["set g true", "send Key(1)"]);
    assert_eq!(
        summary(&chart("on Key(1) => End;", "on Key(2) => End;")),
        NONE
    );
    assert_eq!(
        summary(&chart("on Key(1) if g => End;", "on Key(1) if !g => End;")),
        NONE
    );
    assert_eq!(summary(&chart("", "on Key(0) if g => End;")), NONE);
}

#[test]
fn crossing_regions_restarts_them_unless_it_says_reenter() {
    let chart = |word| {
        format!(
            "parallel P {{ state L {{ on Go => {word} B; }} state R {{ state A; state B; }} on Quit => End; }} final End;"
        )
    };
    assert_eq!(summary(&chart("")), ["restarts_regions(L P)"]);
    assert_eq!(summary(&chart("reenter")), NONE);
}

#[test]
fn a_pop_of_the_last_layer_is_one_finding() {
    let chart = "stack S { state A { on Go => B; } state B { on Back => pop; on Go => A; } }";
    assert_eq!(summary(chart), ["stack_misuse(B)"]);
    assert_eq!(
        only(Code::StackMisuse, chart).witness,
        ["send Go", "send Back"]
    );
}

#[test]
fn a_second_push_is_misuse_unless_the_layer_takes_the_event_itself() {
    let chart = |event| {
        format!("stack S {{ on Menu => push B; state A; state B {{ on {event} => pop; }} }}")
    };
    assert_eq!(
        only(Code::StackMisuse, &chart("Back")).witness,
        ["send Menu", "send Menu"]
    );
    assert_eq!(summary(&chart("Menu")), NONE);
}

#[test]
fn an_eventless_transition_must_disable_itself() {
    let chart = |item| {
        format!("state Outer {{ {item} state A {{ on Go => B; }} state B {{ on Go => A; }} }}")
    };
    assert_eq!(summary(&chart("if hot do cool;")), ["busy_loop(Outer)"]);
    assert_eq!(summary(&chart("if hot => B;")), ["busy_loop(Outer)"]);
    assert_eq!(summary(&chart("if hot && !in(B) => B;")), NONE);
    assert_eq!(
        summary(&chart("child job: Job; if done(job) => Outer;")),
        NONE
    );
}

#[test]
fn a_livelock_is_one_error_whatever_lies_past_it() {
    let chart = |guard| {
        format!(
            "state Idle {{ on Go => A; }}
            state A {{ enter do raise Ping; on Ping => B; }}
            state B {{ always {guard} => A; on Go => End; }} final End;"
        )
    };
    assert_eq!(summary(&chart("")), ["livelock(A B)"]);
    let finding = only(Code::Livelock, &chart(""));
    assert!(finding.is_error());
    assert_eq!(finding.witness, ["send Go"]);
    assert_eq!(summary(&chart("if again")), NONE);
}

#[test]
fn a_witness_has_the_guards_times_and_failures_that_it_assumes() {
    let finding = only(
        Code::Assertion,
        "error E; assert never in(Bad);
        state A { on Go if armed && !safe => B; }
        state B { after delay() => C; }
        state C { enter do open()?; on error => Bad; on Go => A; }
        final Bad;",
    );
    assert_eq!(
        finding.witness,
        [
            "set armed true",
            "send Go",
            "set delay 1s",
            "set open fail",
            "advance 1s"
        ]
    );
}

#[test]
fn a_witness_answers_in_turn_and_before_the_start() {
    for (chart, expected) in [
        (
            "state A { on Go if g => C; } choice C { if g => Good; else => Bad; }",
            ["set g true then false", "send Go"],
        ),
        (
            "choice C { if g => Bad; else => Good; }",
            ["set g true", "start over"],
        ),
    ] {
        let chart = format!("assert never in(Bad); {chart} final Good; final Bad;");
        assert_eq!(only(Code::Assertion, &chart).witness, expected);
    }
}

#[test]
fn assertions_look_only_between_calls() {
    let chart =
        |kind| format!("assert {kind} in(B); state A {{ on Go => B; }} state B {{ always => A; }}");
    assert_eq!(summary(&chart("never")), NONE);
    assert_eq!(summary(&chart("reachable")), ["assertion(B)"]);
}

#[test]
fn a_deferred_event_is_taken_before_the_call_returns() {
    let chart = |entry| {
        format!(
            "assert never in(Open);
            state Shut {{ {entry} defer Close; on Go => Open; }}
            state Open {{ on Close => Shut; }}"
        )
    };
    assert_eq!(summary(&chart("enter do raise Close;")), NONE);
    assert_eq!(summary(&chart("")), ["assertion(Open)"]);
}

#[test]
fn a_history_can_make_a_state_unrecoverable() {
    let chart = |way_back| {
        format!(
            "assert recoverable in(First);
            state Game {{ history Last; state First {{ on Next => Second; }} state Second; on Pause => Menu; }}
            state Menu {{ on Back => {way_back}; }}"
        )
    };
    assert_eq!(only(Code::Assertion, &chart("Last")).witness, ["send Next"]);
    assert_eq!(summary(&chart("Game")), NONE);
}

#[test]
fn without_budget_only_what_the_arrows_show_is_claimed() {
    let (chart, plan) = planned(
        "#[statechart(budget = 1)] machine M {
            assert never in(A) && in(Lost);
            state A { on Go => End; } state Lost; final End;
        }",
    );
    let findings = check::run(&chart, &plan);
    let codes: Vec<Code> = findings.iter().map(|finding| finding.code).collect();
    assert_eq!(
        codes,
        [Code::NotProven, Code::NotProven, Code::UnreachableState]
    );
    assert!(!findings.iter().any(Finding::is_error));
    assert_eq!(findings[0].states, ["A", "End"]);
    assert_eq!(findings[1].span, chart.assertions[0].span);
}

#[test]
fn a_lint_denied_on_a_state_is_checked_though_the_machine_allows_all() {
    let chart = "#[allow(statechart::all)] machine M { state A; #[deny(statechart::unreachable_state)] state B; state C; }";
    assert_eq!(summary(chart), ["unreachable_state(B)"]);
    assert!(only(Code::UnreachableState, chart).is_error());
}

#[test]
fn patterns_spelt_alike_agree_and_others_may_go_either_way() {
    let chart = |second| {
        format!(
            "events {{ Key(u8) }} state A {{ on Key(ONE) => End; on Key({second}) => End; }} final End;"
        )
    };
    assert_eq!(summary(&chart("ONE")), ["dead_transition(A)"]);
    assert_eq!(summary(&chart("UNITY")), NONE);
}

#[test]
fn different_patterns_do_not_ask_for_one_push() {
    let chart = |key| {
        format!(
            "events {{ Key(u8) }} stack S {{ on Key(1) => push B; state A; state B {{ on Key({key}) => pop; }} }}"
        )
    };
    assert_eq!(summary(&chart("1")), NONE);
    assert_eq!(
        only(Code::StackMisuse, &chart("2")).witness,
        ["send Key(1)", "send Key(1)"]
    );
}

#[test]
fn a_lint_on_a_transition_covers_it_alone() {
    let chart = |lint| {
        format!(
            "state A {{ on Go => End; {lint} on Go if g => End; on Go if h => End; }} final End;"
        )
    };
    let errors = |lint| -> Vec<bool> {
        findings(&chart(lint))
            .iter()
            .map(Finding::is_error)
            .collect()
    };
    assert_eq!(errors(""), [false, false]);
    assert_eq!(errors("#[allow(statechart::dead_transition)]"), [false]);
    assert_eq!(errors("#[deny(statechart::all)]"), [true, false]);
}

#[test]
fn a_raise_that_only_an_impossible_signal_leads_to_is_searched() {
    for body in [
        "state A { state X; final F; on done do raise Go, raise Go; }",
        "error E; state A { on error do raise Go; } state F { enter do f?; }",
    ] {
        let codes = Vec::from_iter(findings(body).iter().map(|finding| finding.code));
        assert!(codes.contains(&Code::UnreachableState), "{body}: {codes:?}");
    }
}

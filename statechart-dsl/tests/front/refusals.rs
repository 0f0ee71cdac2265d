//! Invalid charts that `messages` does not show: those that only later passes refuse, and the
//! other cases of a rule.

use statechart_dsl::__private::finding::Code;
use statechart_dsl::__private::passes::{self, Goal};

/// The text that the one error points at, and its message.
#[track_caller]
fn refusal(body: &str) -> String {
    let text = format!("machine M {{ {body} }}");
    let syntax = passes::read("m.sc".as_ref(), text.as_bytes());
    let findings = passes::run(syntax, &Goal::Check, None).findings;
    let [finding] = &findings[..] else {
        panic!("{findings:#?}")
    };
    assert_eq!(finding.code, Code::Invalid);
    format!("{}: {}", &text[finding.span.range()], finding.message)
}

#[test]
fn generated_names_that_collide_are_shown_at_the_users() {
    let refusals = [
        "state State { state A; }",
        "state ALL;",
        "events { ALL } state A;",
        "state Alarm { state Off; } state Off; state AlarmOff;",
        "parallel P { state GameOver { state A; } state GAME_OVER { state B; } }",
    ];
    insta::assert_snapshot!(refusals.map(refusal).join("\n"), @r"
    State: `MState` would be the name of both the type for the states of `State` and the type for the states of `M`
    ALL: `ALL` would be the name of both the id of `ALL` and the list of all state ids
    ALL: `ALL` would be the name of both the event `ALL` and an item of the events' own types
    AlarmOff: `AlarmOff` would be the name of both the id of `AlarmOff` and the id of `Alarm.Off`
    GAME_OVER: `game_over` would be the name of both the field for `GAME_OVER` and the field for `GameOver`
    ");
}

#[test]
fn every_way_into_a_state_with_parameters_must_hand_them() {
    let refusals = [
        "state B(n: u8);",
        "state A { on Go => B; } state B(n: u8);",
        "state A { on Go => Inner; } state B(n: u8) { state Inner; }",
        "state A { on Go => P; } parallel P { state L; state B(n: u8); }",
        "state P { history H; state A { on Go => B(1); } state B(n: u8); on Leave => Q; } state Q { on Back => H; }",
        "stack S { state A { on Go => push B; } state B(n: u8); }",
        "stack S { state A { on Go => reset B; } state B(n: u8); }",
        "choice C { else => B; } state B(n: u8);",
    ];
    insta::assert_snapshot!(refusals.map(refusal).join("\n"), @r"
    M: this enters `B` without handing it `n`
    B: this enters `B` without handing it `n`
    Inner: this enters `B` without handing it `n`
    P: this enters `B` without handing it `n`
    H: this enters `B` without handing it `n`
    B: this enters `B` without handing it `n`
    B: this enters `B` without handing it `n`
    B: this enters `B` without handing it `n`
    ");
}

#[test]
fn neither_a_final_nor_a_choice_is_a_region_or_a_layer() {
    let refusals = [
        "stack S { state A; final F; }",
        "parallel P { state A; choice C { else => A; } }",
    ];
    insta::assert_snapshot!(refusals.map(refusal).join("\n"), @r"
    final: a `final` cannot stand directly in a `stack`
    choice: a `choice` cannot stand directly in a `parallel`
    ");
}

#[test]
fn neither_a_time_nor_a_view_awaits() {
    let text = "async machine M { view draw(); state A { after wait().await; during draw do paint().await; } }";
    assert_eq!(
        crate::messages(&crate::read("m.sc", text).1),
        ["a time cannot await", "a view cannot await"]
    );
}

#[test]
fn self_would_mean_a_generated_item() {
    let refusals = [
        "state A { let next: Option<Box<Self>>; }",
        "state A { let count: u8 = Self::START; }",
        "events { E { next: Box<Self> } } state A;",
        "events { E(u8) } state A { on E(Self::N); }",
        "state A { enter do { self.reset(); }; }",
    ];
    for body in refusals {
        assert!(
            refusal(body)
                .to_lowercase()
                .starts_with("self: `self` has no meaning"),
            "{body}"
        );
    }
}

#[test]
fn cfg_cannot_hide_in_cfg_attr() {
    assert!(
        refusal("#[cfg_attr(all(), cfg(any()))] state A;").ends_with("only on a whole machine")
    );
}

#[test]
fn a_child_that_has_been_stopped_is_sent_nothing() {
    for item in [
        "exit do send Cut to fuse;",
        "on Go => B do send Cut to fuse;",
    ] {
        let body = format!("state A {{ child fuse: Fuse; on Stop => B; {item} }} final B;");
        assert!(refusal(&body).contains("has been stopped"), "{item}");
    }
}

#[test]
fn a_pattern_has_one_rest() {
    let body = "events { E(u8, u8, u8) } state A { on E(.., 1, ..); }";
    assert_eq!(
        refusal(body),
        "(.., 1, ..): `E` cannot be matched with `..` twice"
    );
}

#[test]
fn a_timers_was_that_could_not_be_heeded_is_refused() {
    let refusals = [
        r#"state A { #[statechart(was = "after 1min")] after 1s; #[statechart(was = "after 60s")] after 2s; }"#,
        r#"state A { #[statechart(was = "t")] after 1s; #[statechart(was = "t")] every 2s; }"#,
        r#"state A { #[statechart(was = "after {N*2}")] after 1s; after { N * 2 }; }"#,
        r#"state A { #[statechart(was = "B.t")] timer t after 1s; }"#,
        r#"state A { #[statechart(was = "after ")] after 1s; }"#,
    ];
    insta::assert_snapshot!(refusals.map(refusal).join("\n"), @r#"
    was = "after 60s": in a snapshot, `after 60s` would have two meanings
    was = "t": in a snapshot, `t` would have two meanings
    was = "after {N*2}": in a snapshot, `after {N*2}` would have two meanings
    was = "B.t": this timer cannot have been "B.t"
    was = "after ": this timer cannot have been "after "
    "#);
}

#[test]
fn a_stopwatch_or_a_var_is_not_taken_for_a_missing_timer() {
    for (body, help) in [
        ("stopwatch w; state A { on E do stop w; }", "is a stopwatch"),
        ("var n: 0..=3; state A { on E do restart n; }", "is a var"),
    ] {
        let text = format!("machine M {{ {body} }}");
        let syntax = passes::read("m.sc".as_ref(), text.as_bytes());
        let findings = passes::run(syntax, &Goal::Check, None).findings;
        assert!(findings[0].help.as_ref().unwrap().contains(help));
    }
}

//! Charts on which a careless checker proves what is false, or refutes what is true.

use crate::cases::{Case, verdict};
use crate::findings::only;
use statechart_dsl::__private::check::{self, Engine};
use statechart_dsl::__private::finding::Code;

const HOLDS: Option<bool> = Some(true);
const FAILS: Option<bool> = Some(false);
const OPEN: Option<bool> = None;

/// Of the chart's one assertion. Its run is replayed.
fn answer(body: &str) -> Option<bool> {
    let text = if body.contains("machine ") {
        body.to_owned()
    } else {
        format!("machine M {{ {body} }}")
    };
    let case = Case::of(0, text);
    let [graph, symbolic] = [Engine::Graph, Engine::Symbolic].map(|engine| {
        let findings = check::run_on(&case.chart, &case.plan, engine);
        findings
            .iter()
            .for_each(|finding| _ = case.replays(finding));
        verdict(&findings, &case.chart.assertions[0])
    });
    assert_eq!(graph, symbolic);
    graph
}

/// Of the claim that one event never takes both of two transitions, which are in different regions.
fn never_both(declarations: &str, one: &str, other: &str) -> Option<bool> {
    answer(&format!(
        "{declarations} assert never in(Took1) && in(Took2); parallel P {{
            state R1 {{ state Wait1 {{ on {one} => Took1; on _ => Left1; }} state Took1; state Left1; }}
            state R2 {{ state Wait2 {{ on {other} => Took2; on _ => Left2; }} state Took2; state Left2; }}
        }}"
    ))
}

/// Of the claim that the patterns take every value of the type.
fn covers(ty: &str, patterns: &[&str]) -> Option<bool> {
    let transitions: String = patterns
        .iter()
        .map(|pattern| format!("on E({pattern}) => Done;"))
        .collect();
    answer(&format!(
        "events {{ E({ty}) }} assert on E(_) => in(Done); state Waiting {{ {transitions} }} final Done;"
    ))
}

#[test]
fn a_call_that_the_model_cuts_short_proves_nothing() {
    let chart = |actions: &str| {
        format!(
            "internal events {{ Echo }} queue 200; var level: 0..=9; assert on Knock => in(Open);
            state Shut {{ on Knock do {actions}; on Echo; on Key if level < 3 => Open; }} final Open;"
        )
    };
    for (action, times) in [
        ("level = read().min(9)", 7),
        ("level = read().min(9)", 40),
        ("raise Echo", 65),
        ("raise Echo", 150),
    ] {
        assert_eq!(
            answer(&chart(&vec![action; times].join(", "))),
            FAILS,
            "{times} of {action}"
        );
    }
}

#[test]
fn a_guard_is_tried_once_for_each_case_of_an_or_pattern() {
    let events = "events { Pair(u8, u8) }";
    let either = "Pair(n, _) | Pair(_, n)";
    assert_eq!(
        never_both(
            events,
            &format!("{either} if is_odd(n)"),
            &format!("{either} if !is_odd(n)")
        ),
        FAILS
    );
    let events = "events { Pair((u8, u8)) } guard is_odd(n: u8);";
    let either = "Pair((n, _) | (_, n))";
    assert_eq!(
        never_both(
            events,
            &format!("{either} if is_odd(n)"),
            &format!("{either} if !is_odd(n)")
        ),
        FAILS
    );
}

#[test]
fn guards_agree_when_their_names_stand_for_the_same_things() {
    let events = "events { Hit(u8, u8), Key(Option<u8>), Aim { x: u8, y: u8 } } guard big(n: u8);";
    for (one, other, expected) in [
        ("Hit(n, _) if big(n)", "Hit(m @ 1.., ..) if !big(m)", HOLDS),
        ("Hit(_, n) if big(n)", "Hit(.., last) if !big(last)", HOLDS),
        ("Key(Some(n)) if big(n)", "Key(Some(m)) if !big(m)", HOLDS),
        (
            "Aim { y: n, .. } | Hit(_, n) if big(n)",
            "Hit(_, n) if !big(n)",
            HOLDS,
        ),
        ("Hit(n, _) if big(n)", "Hit(_, n) if !big(n)", FAILS),
        ("Hit(n, _) if big(n)", "Hit(..) if !big(1)", FAILS),
        (
            "Aim { x: n, .. } if big(n)",
            "Aim { y: n, .. } if !big(n)",
            FAILS,
        ),
    ] {
        assert_eq!(
            never_both(events, one, other),
            expected,
            "{one} and {other}"
        );
    }
    let guns = |ammo: &str| {
        answer(&format!(
            "fragment Gun {{ let ammo: u8; state Ready {{ on Fire if has({ammo}) => Shot; on Fire => Click; }} state Shot; state Click; }}
            machine M {{ let spare: u8; assert never in(L.Shot) && in(R.Click);
                parallel P {{ state L {{ include Gun; }} state R {{ include Gun; }} }} }}"
        ))
    };
    assert_eq!((guns("spare"), guns("ammo")), (HOLDS, FAILS));
}

#[test]
fn a_value_has_many_spellings() {
    assert_eq!(covers("f32", &["..=1f32", "2f32.."]), FAILS);
    assert_eq!(
        never_both(
            "events { E(Option<u8>) }",
            "E(Some::<u8>(1))",
            "E(Some(0x1))"
        ),
        FAILS
    );
    assert_ne!(never_both("events { E(u8) }", "E(one!())", "E(2)"), HOLDS);
}

#[test]
fn patterns_that_cover_their_declared_type_leave_nothing() {
    assert_eq!(
        covers("Option<u8>", &["None", "Some(0)", "Some(1..)"]),
        HOLDS
    );
    assert_eq!(
        covers("Option<i8>", &["None", "Some(0)", "Some(1..)"]),
        FAILS
    );
    assert_eq!(covers("(u8, bool)", &["(0, _)", "(1.., _)"]), HOLDS);
    assert_eq!(covers("u128", &["0", "1.."]), HOLDS);
    assert_eq!(
        covers("Led", &["Led { is_on: true }", "Led { is_on: false }"]),
        HOLDS
    );
    assert_eq!(
        covers("Result<u8, u8>", &["Result::Ok(_)", "Result::Err(_)"]),
        HOLDS
    );
    assert_eq!(
        covers("Option<u8>", &["Some(STOP)", "Some(_)", "None"]),
        HOLDS
    );
}

#[test]
fn what_only_rust_knows_is_left_open() {
    assert_eq!(covers("Side", &["Side::Left", "Side::Right"]), OPEN);
    assert_eq!(covers("Count", &["0", "1.."]), OPEN);
}

#[test]
fn a_run_goes_on_after_the_queue_of_deferred_events_has_overflowed() {
    let chart = "events { Work, Flush } internal events { Note, Rest } queue 3; assert never in(Working);
        state Offline { defer Note; on Flush => Online;
            state Resting { on Work => Working do raise Note, raise Rest; } state Working { on Rest => Resting; } }
        state Online { on Note; on Work => Offline; }";
    assert_eq!(answer(chart), FAILS);
}

#[test]
fn a_run_goes_on_after_a_livelock() {
    let chart = "assert never in(Ping) || in(Pong);
        state Idle { on Go => Ping; } state Ping { if again => Pong; if !again => Idle; } state Pong { if again => Ping; if !again => Idle; }";
    assert_ne!(answer(chart), HOLDS);
}

#[test]
fn a_choice_that_could_keep_the_machine_is_refused() {
    let chart = |entry: &str| {
        format!(
            "stack Screens {{ state Game {{ on Leave => Away; on Ask => Which; }} state Menu {{ on Back => pop; }} }}
            state Away {{ on Ask => {entry}; }} choice Which {{ if is_done => Away; else => push Menu; }}"
        )
    };
    let finding = only(Code::Invalid, &chart("Which"));
    assert!(
        finding.message.contains("stay in the choice `Which`"),
        "{finding:?}"
    );
}

#[test]
fn a_run_starts_over_if_the_start_needs_an_answer() {
    let chart = "clock 1hz; assert never in(Slow) for more than 2 ticks;
        state Slow { if !is_cold => Done; after 5 ticks => Done; } final Done;";
    let finding = only(Code::Assertion, chart);
    assert_eq!(finding.witness[..2], ["set is_cold true", "start over"]);
    assert_eq!(finding.states, ["Slow"]);
}

#[test]
fn namesakes_are_told_apart_in_a_run() {
    for chart in [
        "events { Count(u8), Flag(bool) } var count: 0..=255; var flag: bool; assert never in(End);
        state Start { on Count(x) do count = x; on Flag(x) do flag = x; if count == 9 && flag => End; } final End;",
        "machine M(pause: Duration) { assert never in(End); state Start { on Go if pause() => End; after pause => Start; } final End; }",
        r#"events { #[name = "a b"] Up, #[name = "Up"] Down } assert never in(End);
        state Start { on Up => End; on Down; } state End { on Down => Start; }"#,
    ] {
        assert_eq!(answer(chart), FAILS, "{chart}");
    }
}

#[test]
fn timers_with_the_same_constant_fall_due_together() {
    let chart = |second: &str| {
        format!(
            "assert never in(B); state S {{ after WAIT => A; after {second} => B; }} final A; final B;"
        )
    };
    assert_eq!(
        (answer(&chart("WAIT")), answer(&chart("DELAY"))),
        (HOLDS, FAILS)
    );
}

//! A script's payloads, against rustc's own matching.

use statechart_dsl::__private::interpret::{Report, Session};
use statechart_tests::planned;

fn report(body: &str, line: &str) -> Report {
    let (chart, plan) = planned(&format!("machine M {{ {body} }}"));
    let (mut session, _) = Session::start(&chart, &plan);
    session.run_line(&chart, &plan, line).unwrap().unwrap()
}

/// `None` if the script warns that it cannot tell.
fn judge(value: &str, pattern: &str) -> Option<bool> {
    let body = format!("events {{ E(T) }} state A {{ on E({pattern}) do hit; }}");
    let report = report(&body, &format!("E({value}) # a comment"));
    report
        .warnings
        .is_empty()
        .then(|| report.actions == ["hit"])
}

/// Tries each value on each pattern.
macro_rules! agree {
    ([$($value:expr),*] $patterns:tt) => { $(agree!(@one $value, $patterns);)* };
    (@one $value:expr, [$($pattern:pat),*]) => {$(
        let (value, pattern) = (stringify!($value), stringify!($pattern));
        assert_eq!(judge(value, pattern), Some(matches!($value, $pattern)), "{value} on {pattern}");
    )*};
}

#[test]
#[allow(
    unused_parens,
    clippy::redundant_pattern_matching,
    clippy::manual_range_patterns
)]
fn a_payload_matches_what_it_matches_in_rust() {
    use Key::Enter;
    #[allow(dead_code)]
    enum Key {
        Enter,
        F1,
        Char(char),
        Move { x: i8, y: i8 },
    }

    agree!([0u8, 16, 0b1_0000, b'5', 53, u8::MAX] [0x10, 0o20_u8, b'0'..=b'9', (..16), 16.., 1..=u8::MAX, 0 | 255, _n @ 17..53]);
    agree!([-128, -1, 0, i128::MAX] [-1, -0x80..0, (..=-2), 1.., i128::MIN..=0]);
    agree!([0, 0xffff_ffff_ffff_ffff_ffff_ffff_ffff_ffff_u128] [u128::MAX, (..5)]);
    agree!([1.0, 1e0, -0.5, 2.50f64] [1., 2.5, -1.0..1.0]);
    agree!(['m', '\x6d', '#', '"', '\'', 'é'] ['a'..='z', '\u{6d}', '#', '\u{e9}']);
    agree!(["a", r#"a"#, "\\", "a # b"] ["\x61", r"\", "a # b"]);
    agree!([true, false] [true, false]);
    agree!([b"ab", &[97, 99]] [b"ab", [b'a', ..], &[_, 99]]);
    agree!([(1, 2, 3), (3, 2, 1)] [(1, ..), (.., 0x1), (_, 2, 2..)]);
    agree!([None::<u8>, Some(3), Some(0x10)] [None, Some(_), Option::Some(16), Some(1 | 3)]);
    agree!(
        [Key::Enter, Enter, Key::F1, Key::Char('x'), Key::Move { y: -1, x: 2 }]
        [Key::Enter, Enter, Key::F1, Key::Char('a'..='z'), Key::Move { x: 2, .. }, Key::Move { x: _, y: 0.. }]
    );
}

#[test]
fn what_only_rust_can_tell_gets_a_warning() {
    for (value, pattern) in [
        ("3", "LIMIT"),
        ("LIMIT", "3"),
        ("LIMIT", "OTHER"),
        ("3", "0..LIMIT"),
        ("_", "Some(1)"),
        ("Some(x)", "Some(1)"),
        ("Key::new(1)", "Key::Enter"),
        ("3", "digit!()"),
        ("1..=9", "5"),
    ] {
        assert_eq!(judge(value, pattern), None, "{value} on {pattern}");
    }
    assert_eq!(judge("LIMIT", "LIMIT"), Some(true));
    assert_eq!(judge("1..=9", "1..=9"), Some(true));
    assert_eq!(judge("3", "LIMIT | 3"), Some(true));
    assert_eq!(judge("3", "5..LIMIT"), Some(false));
    assert_eq!(judge("(_, 1)", "(5, 2)"), Some(false));
    let left_out = report("events { E(u8) } state A { on E(1); }", "E");
    assert_eq!(left_out.warnings.len(), 1);
}

#[test]
fn raise_passes_on_what_a_pattern_bound() {
    let outcome = |raising: &str, line| {
        let report = report(
            &format!(
                "events {{ Go(u8, Option<u8>), Two((u8, u8)), Aim {{ x: u8 }}, K(Option<u8>), N {{ x: u8 }} }}
                let count: u8;
                parallel P {{
                    state Other {{ on Go(_, other) do note(other); }}
                    state Raising {{ {raising} }}
                    state Taking {{ on K(Some(3)) | N {{ x: 3 }} do hit; }}
                }}"
            ),
            line,
        );
        report
            .warnings
            .is_empty()
            .then(|| report.actions.contains(&"hit".to_owned()))
    };
    for (raising, line, wanted) in [
        ("on Go(_, k) do raise K(k);", "Go(1, Some(3))", Some(true)),
        ("on Go(_, k) do raise K(k);", "Go(3, Some(1))", Some(false)),
        (
            "on Go(k, _) do raise K(Some(k));",
            "Go(0x3, None)",
            Some(true),
        ),
        (
            "on Go(0, Some(x)) | Go(x, _) do raise N { x };",
            "Go(0, Some(3))",
            Some(true),
        ),
        (
            "on Go(0, Some(x)) | Go(x, _) do raise N { x };",
            "Go(1, Some(3))",
            Some(false),
        ),
        (
            "on Aim { x } do raise Go(x, None); on Go(y, _) do raise N { x: { y } };",
            "Aim { x: 3 }",
            Some(true),
        ),
        (
            "on Aim { x } do raise N { x: { x + 1 } };",
            "Aim { x: 2 }",
            None,
        ),
        (
            "on Two((x, LIMIT) | (_, x)) do raise N { x };",
            "Two((1, 3))",
            None,
        ),
        ("on Aim do raise N { x: count };", "Aim { x: 3 }", None),
    ] {
        assert_eq!(outcome(raising, line), wanted, "{raising} after {line}");
    }
}

#[test]
fn a_guard_is_tried_on_each_alternative_that_matches() {
    let hits = |handler: &str, settings: &[&str]| {
        let (chart, plan) = planned(&format!(
            "machine M {{ events {{ T(u8, u8), P((u8, u8)), Got(u8) }} guard g(a: u8); var n: 0..=255;
                state A {{ {handler} do n = a, raise Got(a); on Got(1) if n == 1 do hit; }} }}"
        ));
        let (mut session, _) = Session::start(&chart, &plan);
        let send = if handler.contains("T(") {
            "T(7, 1)"
        } else {
            "P((7, 1))"
        };
        let lines = settings.iter().chain([&send]);
        let reports = lines.filter_map(|line| session.run_line(&chart, &plan, line).unwrap());
        reports.last().unwrap().actions == ["hit"]
    };
    for trigger in ["on T(a, _) | T(_, a)", "on P((a, _) | (_, a))"] {
        assert!(hits(
            &format!("{trigger} if g(a)"),
            &["set g false then true"]
        ));
        assert!(!hits(&format!("{trigger} if g(a)"), &["set g true"]));
        assert!(hits(&format!("{trigger} if let 1 = a"), &[]));
    }
    assert!(hits("on T(a, _) | T(_, a) if a == 1", &[]));
    assert!(!hits(
        "on T(a, 0) | T(_, a) if g(a)",
        &["set g false then true"]
    ));
}

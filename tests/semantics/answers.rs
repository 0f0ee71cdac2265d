//! A script's answers in turn, its answers for patterns, and `start over`.

use statechart_dsl::__private::interpret::Session;
use statechart_tests::planned;

/// The actions of the whole script, or its first error.
fn actions(body: &str, script: &str) -> String {
    let (chart, plan) = planned(&format!("machine M {{ {body} }}"));
    let (mut session, _) = Session::start(&chart, &plan);
    let mut actions = Vec::new();
    for line in script.split(';') {
        match session.run_line(&chart, &plan, line) {
            Ok(report) => actions.extend(report.into_iter().flat_map(|report| report.actions)),
            Err(error) => return error.message,
        }
    }
    actions.join(" ")
}

const TICKING: &str = "state A { every 1s if g do tick; on Look if g do look; }";

#[test]
fn each_question_takes_the_next_answer_and_the_last_stays() {
    let script = "set g true then false then false then true; advance 3s; Look; Look";
    assert_eq!(actions(TICKING, script), "tick look look");
}

#[test]
fn a_later_set_takes_the_place_of_the_answers_to_come() {
    let script = "set g true then true then true; Look; set g false; advance 5s";
    assert_eq!(actions(TICKING, script), "look");
}

#[test]
fn blocks_of_one_text_share_their_answers() {
    let body = "state A { on Go if { x() } do first; on Go if { x() } do second; }";
    assert_eq!(actions(body, "set { x() } false then true; Go"), "second");
}

#[test]
fn times_failures_values_and_results_come_in_turn_too() {
    let body = "state A { every wait() do tick; }";
    let script = "set wait 1s then 2s then never; advance 1min";
    assert_eq!(actions(body, script), "tick tick");

    let body = "error E; var n: 0..=9; state A { on Go do n = f()?.min(9), n = f()?.min(9); if n == 7 => B; } state B { enter do seven; }";
    let script = "set f ok then fail; set f 7 then 1; Go";
    assert_eq!(actions(body, script), "f f seven");

    let body = r#"action say() -> &'static str; state A { on Go => C; }
        choice C match say() { "a then b" => C do again; _ => A do done; }"#;
    let script = r#"set say "a then b" then "c"; Go"#;
    assert_eq!(actions(body, script), "say again say done");
}

#[test]
fn a_pattern_is_answered_only_where_its_payload_does_not_tell() {
    let body = "events { Key(u8) } state A { on Key(1) do one; }";
    assert_eq!(actions(body, "set Key(1) true; Key; Key(2)"), "one");
    let body = "error E; state A { on Go do f()?; on error(E::Full) do full; }";
    let script = "set f fail; Go; set error(E::Full) true; Go";
    assert_eq!(actions(body, script), "f f full");
}

#[test]
fn starting_over_keeps_the_settings() {
    let body = "choice C { if g => A do yes; else => A do no; } state A;";
    assert_eq!(
        actions(body, "start over; set g true; start over"),
        "no yes"
    );
}

#[test]
fn a_faulty_answer_among_several_is_refused() {
    assert_eq!(actions(TICKING, "set g true then 3s"), "`g` is a guard");
    let body = "error E; var n: 0..=9; state A { on Go do n = f()?.min(9); }";
    assert_eq!(
        actions(body, "set f 1 then fail"),
        "these answers for `f` are of different kinds"
    );
}

#[test]
fn a_start_that_replaces_the_usual_one_gets_the_first_answer_for_a_time() {
    let body = "state A { every wait() do tick; }";
    for start in ["start over", "start in A", "restore in A"] {
        let script = format!("set wait 1s then 2s then never; {start}; advance 1min");
        assert_eq!(actions(body, &script), "tick tick", "{start}");
    }
    let script = "set wait 1s then 2s then never; poll; start over; advance 1min";
    assert_eq!(actions(body, script), "tick");
}

use crate::{Edit, SAVED, list};
use serde_json::{Value, json};

fn saves(old: &str, new: &str) -> Value {
    let [old, new] = [old, new].map(|body| format!("{SAVED} machine M {{ {body} }}"));
    Edit::new(&old, &new).json()["saves"].take()
}

#[test]
fn a_refusal_has_its_run_and_its_mend() {
    let edit = Edit::new(
        &format!(
            "{SAVED} machine M {{ state A {{ after 1h => B; }} state B {{ after 9h => A; }} }}"
        ),
        &format!(
            "{SAVED} machine M {{ state A {{ after 2min => C; }} state C {{ after 9h => A; }} }}"
        ),
    );
    let output = edit.run(&[]);
    assert_eq!(output.status.code(), Some(1));
    insta::assert_snapshot!(String::from_utf8(output.stdout).unwrap());
}

#[test]
fn the_order_service_can_be_upgraded() {
    let edit = Edit::new(
        include_str!("../../../examples/integrations/orders/charts/previous.sc"),
        include_str!("../../../examples/integrations/orders/charts/order.sc"),
    );
    assert_eq!(verdicts(&edit, &[]), "0 Shipment:null Order:true");
}

/// The exit code, and whether each machine's saves load.
fn verdicts(edit: &Edit, options: &[&str]) -> String {
    let output = edit.run(&[&["--json"], options].concat());
    let diffs = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
    diffs.fold(output.status.code().unwrap().to_string(), |text, diff| {
        let diff = diff.unwrap();
        let name = diff["machine"].as_str().unwrap();
        format!("{text} {name}:{}", diff["saves"]["all_load"])
    })
}

#[test]
fn every_machine_of_a_file_is_compared() {
    let edit = Edit::new(
        &format!(
            "{SAVED} machine A {{ state S; }} {SAVED} machine B {{ state S; }} {SAVED} machine C {{ state S; }}"
        ),
        &format!(
            "{SAVED} #[statechart(was = \"B\")] machine D {{ state S; }} {SAVED} machine A {{ state T; }}"
        ),
    );
    assert_eq!(verdicts(&edit, &[]), "1 D:true A:false C:false");
    assert_eq!(verdicts(&edit, &["--machine", "D"]), "0 D:true");
    assert_eq!(verdicts(&edit, &["--machine", "C"]), "2");
    assert_eq!(verdicts(&edit, &["-o", "both.svg"]), "2");
}

#[test]
fn a_machine_that_is_not_saved_gets_no_verdict() {
    let edit = Edit::new("machine M { state A; }", "machine M { state B; }");
    assert_eq!(edit.json()["saves"], Value::Null);
}

#[test]
fn each_other_cause_of_refusal_is_found() {
    let deferring = |fields: &str| {
        format!("events {{ E{fields}, Go }} state A {{ defer E; on Go => B; }} state B {{ on E; }}")
    };
    for (old, new, cause) in [
        (
            "clock 1hz; state A;",
            "clock 2hz; state A;",
            "another clock",
        ),
        (
            "state A { let x: u8; }",
            "state A { let x: i8; }",
            "had the type `u8`",
        ),
        (
            "state A { var x: 0..=1 = 0; }",
            "state A { var x: bool = false; }",
            "between a `bool` and a number",
        ),
        (
            "state A; state B;",
            "choice A { else => B; } state B;",
            "into the choice `A`",
        ),
        (
            "state A { let x: u8; }",
            "state A { #[serde(with = \"hex\")] let x: u8; }",
            "now has `u8 with hex`",
        ),
        (
            "state A { history H; state X; on Go => B; } state B { on Go => A.H; }",
            "state A { state X; on Go => B; } state B { on Go => A; }",
            "the history `A.H` is gone",
        ),
        (&deferring("(u8)"), &deferring("(u16)"), "other types"),
        (
            &deferring(" { a: u8, b: u8 }"),
            &deferring(" { b: u8, c: u8 }"),
            "renamed fields",
        ),
    ] {
        let found = saves(old, new);
        assert!(
            found["refused"][0]["cause"].to_string().contains(cause),
            "{cause}: {found}"
        );
    }
    let renamed = Edit::new(
        &format!("{SAVED} machine M {{ state A; }}"),
        &format!("{SAVED} machine N {{ state A; }}"),
    );
    assert_eq!(
        renamed.json()["saves"]["refused"][0]["cause"],
        "the machine was called `M`"
    );
}

#[test]
fn what_no_run_saves_is_only_noted() {
    let found = saves(
        "state A { after 1s => A; after 2s => B; } state B;",
        "state A;",
    );
    assert_eq!(
        (&found["all_load"], &found["unreached"]),
        (&json!(true), &json!(["the state `B` is gone"]))
    );
}

#[test]
fn timers_that_do_not_simply_go_on_are_named() {
    let found = saves(
        "state A { after 72h do remind; after 168h => B; after 9h do log; after 1h do same; } state B;",
        "state A { after 24h do remind; after 200h => B; every 9h do log; after 1h do same; after 5s do fresh; } state B;",
    );
    let fates = list(&found, "timers")
        .iter()
        .map(|fate| json!([fate["timer"], fate["kind"]]));
    assert_eq!(
        Value::from_iter(fates),
        json!([
            ["after 24h", "due_at_once"],
            ["every 9h", "runs_again"],
            ["after 5s", "starts_afresh"]
        ])
    );
}

#[test]
fn a_name_that_is_still_in_use_is_not_offered_to_forget_alone() {
    for (old, new) in [
        ("var x: 0..=3;", "stopwatch x;"),
        ("var x: 0..=3;", "let x: u8;"),
        ("let x: u8;", "#[serde(skip)] let x: u8;"),
    ] {
        let [old, new] = [old, new].map(|item| format!("state A {{ {item} }}"));
        assert_eq!(
            saves(&old, &new)["refused"][0]["help"],
            "give the new `x` another name, and put `#[statechart(forget = \"A.x\")]` on the machine"
        );
    }
}

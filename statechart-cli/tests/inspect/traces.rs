//! `serve --trace`, and `render --trace`.

use crate::serve::Server;
use crate::{KIOSK, KIOSK_TRACE, Scratch};
use serde_json::{Value, json};
use std::io::Write;

/// It has read `steps` steps from its standard input.
fn server(chart: &str, trace: &str, steps: usize) -> Server {
    let mut server = Server::with(chart, "serve --port 0 --trace -");
    server
        .served
        .process
        .stdin
        .take()
        .unwrap()
        .write_all(trace.as_bytes())
        .unwrap();
    server.wait_for_steps("Kiosk", steps);
    server
}

fn look(server: &Server, place: Value) -> Value {
    server.ask(&json!({"ask": "trace", "machine": "Kiosk", "place": place}))
}

fn export(server: &Server, place: Value, brief: bool) -> Vec<String> {
    let answer =
        server.ask(&json!({"ask": "export", "machine": "Kiosk", "place": place, "brief": brief}));
    serde_json::from_value(answer["script"].clone()).unwrap_or_else(|_| panic!("{answer}"))
}

fn without(unwanted: &[usize]) -> String {
    let lines = KIOSK_TRACE.split_inclusive('\n').enumerate();
    lines
        .filter(|(at, _)| !unwanted.contains(at))
        .map(|(_, line)| line)
        .collect()
}

#[test]
fn the_stored_trace_opens_whole() {
    let server = server(KIOSK, KIOSK_TRACE, 17);
    let answer = look(&server, json!({}));
    assert_eq!(answer["notes"], json!([]));
    assert_eq!(
        answer["view"]["instances"],
        json!([
            {"index": 0, "name": "Hall <b>1</b>", "steps": 12, "leaves": ["Idle"]},
            {"index": 1, "name": "Kiosk 2", "steps": 5, "leaves": ["Closed"]},
        ])
    );
    assert_eq!(
        export(&server, json!({"instance": 0}), false).join("; "),
        "set Coin(0) false; send Coin; send Back; set is_real true; set patience 30s; set value 5; send Coin; \
         set glow true; update; advance 1s; send Help; send Buy; send Back; advance 40s; poll; \
         set error(Jam::Hard) false; set serve fail; set charge Ok(_); send Buy"
    );
}

#[test]
fn a_brief_script_leaves_out_the_frames_in_which_nothing_happened() {
    let idle = |step: usize, call: &str| {
        let head = KIOSK_TRACE.split_once(r#""step""#).unwrap().0;
        format!(r#"{head}"step":{step},"call":{call},"outcome":"ignored","active":["Idle"]}}"#)
            + "\n"
    };
    let calls = [r#""advance","by":500000000"#, r#""hook","name":"update""#]
        .into_iter()
        .cycle();
    let frames: String = (1..=100)
        .zip(calls)
        .map(|(step, call)| idle(step, call))
        .collect();
    let start = KIOSK_TRACE.split_inclusive('\n').next().unwrap();
    let server = server(KIOSK, &(start.to_owned() + &frames), 101);
    assert_eq!(
        export(&server, json!({"instance": 0}), true),
        ["advance 25s"]
    );
    assert_eq!(export(&server, json!({"instance": 0}), false).len(), 100);
}

#[test]
fn after_a_gap_a_script_begins_in_the_recorded_states_and_says_so() {
    for (unwanted, steps, instance, first, why) in [
        (
            &[0][..],
            16,
            1,
            "restore in Idle",
            "the trace does not have the machine's start",
        ),
        (&[5], 16, 0, "restore in Ready", "the trace has a gap"),
        // The first part of a call.
        (&[16], 17, 0, "restore in Idle", "the trace has a gap"),
    ] {
        let server = server(KIOSK, &without(unwanted), steps);
        let script = export(&server, json!({"instance": instance}), false);
        assert!(
            script[0].starts_with("# It begins") && script[0].contains(why),
            "{script:?}"
        );
        assert!(script.contains(&first.to_owned()), "{script:?}");
        let run = server.ask(&json!({"ask": "run", "machine": "Kiosk", "script": script}));
        assert_eq!(
            (&run["fault"], &run["now"]["leaves"]),
            (&json!(null), &json!(["Idle"]))
        );
    }
}

#[test]
fn a_restarted_program_has_new_instances_which_take_over_by_name_or_by_turn() {
    let server = server(KIOSK, &KIOSK_TRACE.repeat(2), 34);
    let chosen = |place| look(&server, place)["view"]["instance"].clone();
    assert_eq!(
        look(&server, json!({}))["view"]["instances"][2]["name"],
        "Hall <b>1</b> (2)"
    );
    assert_eq!(chosen(json!({"instance": 0, "known": 2})), 2);
    assert_eq!(chosen(json!({"instance": 0, "known": 4})), 0);
    assert_eq!(chosen(json!({"instance": 0, "known": 2, "at": 3})), 0);
    assert_eq!(chosen(json!({"instance": 1, "known": 2})), 3);
}

#[test]
fn programs_that_run_side_by_side_are_no_restart() {
    let both = |line: &str| format!("{line}{}", line.replace("\"process\":", "\"process\":1"));
    let server = server(
        KIOSK,
        &String::from_iter(KIOSK_TRACE.split_inclusive('\n').map(both)),
        34,
    );
    let answer = look(&server, json!({}));
    assert_eq!(answer["notes"], json!([]));
    let unnamed = answer["view"]["instances"]
        .as_array()
        .unwrap()
        .iter()
        .position(|instance| instance["name"] == "Kiosk 3");
    assert_eq!(
        look(&server, json!({"instance": unnamed.unwrap()}))["view"]["instance"],
        json!(unnamed)
    );
}

#[test]
fn a_script_never_starts_in_only_some_of_the_recorded_states() {
    let chart = "machine Kiosk { parallel P { state A { state A1; state A2; } state B { state B1; state Renamed; } } }";
    let line = r#"{"statechart":1,"machine":"Kiosk","chart":"","id":1,"step":7,"call":"poll","outcome":"ignored","active":["A2","B2"]}"#;
    let question =
        json!({"ask": "export", "machine": "Kiosk", "place": {"instance": 0}, "brief": true});
    assert_eq!(
        server(chart, line, 1).ask(&question),
        json!({"script": null, "caveat": "The run up to here cannot be repeated, and this chart has no state `B2`."})
    );
}

#[test]
fn an_action_that_runs_at_another_moment_makes_another_version() {
    use statechart_dsl::__private::chart::traced::{fingerprint, is_same_version};
    let moments = [
        "enter",
        "exit",
        "suspend",
        "resume",
        "during update",
        "during draw",
        "initial X",
    ];
    let fingerprints = moments.map(|moment| {
        let initial = if moment.starts_with("initial") { "" } else { "initial X;" };
        let chart = format!(
            "machine M {{ hook update(); hook draw();
             stack S {{ state A {{ {moment} do beep; {initial} state X; on Go => push B; }} state B; }} }}"
        );
        fingerprint(&statechart_tests::planned(&chart).0)
    });
    for (chart, own) in fingerprints.iter().enumerate() {
        for (trace, recorded) in fingerprints.iter().enumerate() {
            assert_eq!(is_same_version(own, recorded), chart == trace);
        }
    }
}

#[test]
fn a_file_that_is_written_anew_is_noticed_even_if_it_is_no_shorter() {
    let server = Server::with(KIOSK, "serve --port 0 --trace t");
    server.write("t", &without(&[19]));
    server.wait_for_steps("Kiosk", 16);
    let anew = KIOSK_TRACE
        .replace("\"process\":", "\"process\":1")
        .replace("Hall", "Shed");
    let mut file = std::fs::File::options()
        .write(true)
        .open(server.scratch.path("t"))
        .unwrap();
    file.write_all(anew.as_bytes()).unwrap();
    server.wait_for("Kiosk", |reply| {
        reply["total"] == 17 && reply["view"]["instances"][0]["name"] == "Shed <b>1</b>"
    });
}

#[test]
fn the_page_is_told_of_what_could_not_be_read() {
    let trace = format!(
        "{{\"statechart\":1,\"mach\n{{\"statechart\":2}}\n{}",
        KIOSK_TRACE.replace("Kiosk", "Booth")
    );
    let server = server(KIOSK, &trace, 17);
    assert_eq!(
        look(&server, json!({}))["notes"],
        json!([
            "The trace has steps of `Booth`, but none of `Kiosk`.",
            "In the trace, some lines are in format 2, and this `statechart` reads format 1; install a newer one.",
            "In the trace, 1 damaged line was skipped.",
        ])
    );
    assert!(
        server
            .scratch
            .usage_error("serve --trace .")
            .contains("is a folder")
    );
}

#[test]
fn a_picture_is_shaded_by_the_sum_of_its_traces() {
    let scratch = Scratch::new(KIOSK);
    std::fs::write(scratch.path("t"), KIOSK_TRACE).unwrap();
    let svg = scratch.text("render --trace t --trace t --format svg");
    let svg = roxmltree::Document::parse(&svg).unwrap();
    let group = |text: &str| {
        let row = svg
            .descendants()
            .find(|node| node.is_text() && node.text() == Some(text));
        let group = row
            .unwrap_or_else(|| panic!("no `{text}`"))
            .ancestors()
            .nth(2)
            .unwrap();
        let last = group
            .descendants()
            .rfind(|node| node.has_tag_name("text"))
            .unwrap();
        (group.attribute("class").unwrap(), last.text().unwrap())
    };
    assert_eq!(
        group("Idle ×8"),
        ("sc-state sc-most", "Coin(0) / complain ×2")
    );
    assert_eq!(group("Buy"), ("sc-edge sc-most", "×4"));
    assert_eq!(group("Close"), ("sc-edge sc-often", "×2"));
    assert_eq!(group("error(Jam::Hard)"), ("sc-edge sc-never", "×0"));

    for format in ["dot", "mermaid", "plantuml"] {
        assert!(
            scratch
                .text(&format!("render --trace t --format {format}"))
                .contains("Idle ×4")
        );
    }
    assert!(
        scratch
            .usage_error("render --trace t --format dot -o t")
            .contains("would replace `t`")
    );
}

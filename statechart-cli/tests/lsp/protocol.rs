//! The life of a session, and editors that differ in what they send and understand.

use crate::editor::Editor;
use crate::{BLINK, DOOR};
use serde_json::{Value, json};
use statechart_tests::large;
use std::io::Write;

const USER: &str = "import \"blink.sc\"; machine M { events { Tick } include $Blink; }";

impl Editor {
    fn send_raw(&mut self, body: &[u8]) {
        write!(self.input, "Content-Length: {}\r\n\r\n", body.len()).unwrap();
        self.input.write_all(body).unwrap();
    }
}

/// Its check takes far longer than reading a message or compiling a small file does.
fn slow_chart(last_state: &str) -> String {
    let text = large::regions(80, 5, large::Coupling::Chain);
    format!(
        "{} state {last_state}; }}",
        text.trim_end().strip_suffix('}').unwrap()
    )
}

#[test]
fn a_burst_of_edits_gives_the_findings_of_its_last_and_holds_up_no_request() {
    let mut editor = Editor::start();
    editor.open("slow.sc", &slow_chart("Lost"));
    for edit in 0..30 {
        editor.change("slow.sc", &slow_chart(&format!("Lost{edit}")));
    }
    let marked = DOOR.replace("=> Open", "=> $Open");
    for method in ["completion", "hover"] {
        assert!(
            !editor
                .ask("m.sc", &marked, method, json!({}))
                .unwrap()
                .is_null()
        );
    }
    assert_eq!(editor.published, [Value::Null; 0]);
    let found = editor.findings("slow.sc");
    assert!(
        found[0]["message"].as_str().unwrap().contains("`Lost29`"),
        "{found:?}"
    );
}

#[test]
fn chart_files_are_watched_by_an_editor_that_can() {
    let mut editor = Editor::start();
    editor.ask("m.sc", DOOR, "hover", json!({})).unwrap();
    let registration = &editor.asked[0].params["registrations"][0];
    assert_eq!(registration["method"], "workspace/didChangeWatchedFiles");
    assert_eq!(
        registration["registerOptions"]["watchers"],
        json!([{ "globPattern": "**/*.sc" }])
    );
    assert_eq!(
        editor.offer["capabilities"]["renameProvider"]["prepareProvider"],
        true
    );
}

#[test]
fn an_import_that_appears_or_changes_is_noticed_though_the_editor_says_nothing() {
    let mut editor = Editor::spawn();
    editor.initialize(json!({}), "");
    editor.open("m.sc", &USER.replace('$', ""));
    assert_eq!(editor.findings("m.sc")[0]["code"], "invalid");
    editor.save("blink.sc", BLINK);
    while !editor.findings("m.sc").is_empty() {}
    editor.save("blink.sc", "fragment Other { state A; }");
    while editor.findings("m.sc").is_empty() {}
    assert!(editor.asked.is_empty());
}

#[test]
fn a_plain_editor_gets_only_what_every_editor_understands() {
    let mut editor = Editor::spawn();
    editor.initialize(json!({}), "");
    assert_eq!(editor.offer["capabilities"]["renameProvider"], true);
    let twice = "machine M {\nstate A { on E => $A; }\nstate A; }";
    let symbols = editor
        .ask("m.sc", twice, "documentSymbol", json!({}))
        .unwrap();
    assert_eq!(
        [&symbols[1]["containerName"], &symbols[1]["kind"]],
        [&json!("M"), &json!(14)]
    );
    let finding = editor.findings("m.sc").remove(0);
    assert!(
        finding["message"].as_str().unwrap().contains("\nm.sc:2: "),
        "{finding}"
    );
    assert!(finding.get("relatedInformation").is_none());
    let offers = editor.ask("m.sc", twice, "completion", json!({})).unwrap();
    assert!(
        offers
            .as_array()
            .unwrap()
            .iter()
            .all(|offer| offer["kind"].as_u64().unwrap() <= 18)
    );
}

#[test]
fn a_request_out_of_turn_is_refused_with_the_protocols_code() {
    let mut editor = Editor::spawn();
    let refusal = |editor: &mut Editor, method| editor.request(method, json!({})).unwrap_err();
    assert!(refusal(&mut editor, "textDocument/hover").ends_with("(-32002)"));
    editor.initialize(json!({}), "");
    assert!(refusal(&mut editor, "initialize").ends_with("(-32600)"));
    editor.request("shutdown", Value::Null).unwrap();
    editor.open("m.sc", DOOR);
    for method in ["textDocument/hover", "shutdown"] {
        assert!(refusal(&mut editor, method).ends_with("(-32600)"));
    }
    assert_eq!(editor.quit(false), Some(0));
}

#[test]
fn a_lone_surrogate_is_one_character_and_a_garbled_message_is_only_refused() {
    let mut editor = Editor::start();
    for garbled in [&b"{"[..], b"\xff", b"[1]", b"\"\\"] {
        editor.send_raw(garbled);
    }
    let text = r"/* \ud83d \udc00\ud83d\ude00 \\ud83d */ machine M { state A { on E => B; } }";
    let uri = editor.uri("m.sc");
    let document =
        format!(r#"{{"uri":"{uri}","languageId":"statechart","version":0,"text":"{text}"}}"#);
    let open =
        format!(r#"{{"method":"textDocument/didOpen","params":{{"textDocument":{document}}}}}"#);
    editor.send_raw(open.as_bytes());
    let before = "/* ? ??? \\ud83d */ machine M { state A { on E => ";
    assert_eq!(
        editor.findings("m.sc")[0]["range"]["start"]["character"],
        before.len()
    );
}

#[test]
fn a_uri_is_served_and_given_back_however_little_of_it_is_escaped() {
    let mut editor = Editor::start();
    let name = "[slug]/{ü}^ 100%.sc";
    let marked = DOOR.replace("=> Open", "=> $Open");
    let edit = editor
        .ask(name, &marked, "rename", json!({ "newName": "Ajar" }))
        .unwrap();
    assert!(edit["changes"][editor.uri(name)].is_array(), "{edit}");
    let place = editor.ask(name, &marked, "definition", json!({})).unwrap();
    assert_eq!(place[0]["uri"], editor.uri(name));
}

#[cfg(unix)]
#[test]
fn answers_stay_inside_a_workspace_that_was_opened_through_a_link() {
    for root in ["link", "elsewhere"] {
        let mut editor = Editor::spawn();
        editor.save("real/blink.sc", BLINK);
        std::os::unix::fs::symlink("real", editor.folder.path().join("link")).unwrap();
        editor.initialize(json!({}), root);
        let place = editor
            .ask("link/m.sc", USER, "definition", json!({}))
            .unwrap();
        assert_eq!(place[0]["uri"], editor.uri("link/blink.sc"));
        assert!(editor.findings("link/blink.sc").is_empty());
    }
}

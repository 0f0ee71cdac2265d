//! The language server, through the real protocol. In a chart here, `$` marks the cursor.

mod editor;
mod protocol;

use editor::Editor;
use serde_json::{Value, json};

const DOOR: &str = "machine Door {
    events { Push, Lock }
    /// Shut <b>tight</b>.
    state Closed { on Push => Open; on Lock => Closed; }
    state Open { after 5s => Closed; }
}
";

const BLINK: &str =
    "fragment Blink { state Lit { on Tick => Dark; } state Dark { on Tick => Lit; } }";

fn position(before: &str) -> Value {
    let line = before.rsplit('\n').next().unwrap();
    json!({ "line": before.matches('\n').count(), "character": line.encode_utf16().count() })
}

impl Editor {
    fn save(&self, name: &str, text: &str) {
        let path = self.folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }

    /// Opens the text and asks at its cursor.
    fn ask(
        &mut self,
        name: &str,
        marked: &str,
        method: &str,
        mut params: Value,
    ) -> Result<Value, String> {
        self.open(name, &marked.replace('$', ""));
        params["textDocument"] = json!({ "uri": self.uri(name) });
        params["position"] = position(marked.split('$').next().unwrap());
        self.request(&format!("textDocument/{method}"), params)
    }
}

fn ask(marked: &str, method: &str) -> Value {
    Editor::start()
        .ask("m.sc", marked, method, json!({}))
        .unwrap()
}

/// `LINE:FROM-TO`
fn range(range: &Value) -> String {
    let (start, end) = (&range["start"], &range["end"]);
    format!(
        "{}:{}-{}",
        start["line"], start["character"], end["character"]
    )
}

fn file_name(uri: &str) -> &str {
    uri.rsplit('/').next().unwrap()
}

fn locations(list: &Value) -> Vec<String> {
    let location = |place: &Value| {
        format!(
            "{} {}",
            file_name(place["uri"].as_str().unwrap()),
            range(&place["range"])
        )
    };
    list.as_array().unwrap().iter().map(location).collect()
}

/// Makes the edits as an editor does: in UTF-16 units.
fn edited(text: &str, edits: &Value) -> String {
    let mut units: Vec<u16> = text.encode_utf16().collect();
    for edit in edits.as_array().unwrap().iter().rev() {
        let [start, end] = ["start", "end"].map(|side| {
            let [line, character] = ["line", "character"]
                .map(|key| edit["range"][side][key].as_u64().unwrap() as usize);
            units
                .split_inclusive(|&unit| unit == 10)
                .take(line)
                .map(<[u16]>::len)
                .sum::<usize>()
                + character
        });
        units.splice(start..end, edit["newText"].as_str().unwrap().encode_utf16());
    }
    String::from_utf16(&units).unwrap()
}

fn renamed(marked: &str, name: &str) -> Result<String, String> {
    let mut editor = Editor::start();
    let edit = editor.ask("m.sc", marked, "rename", json!({ "newName": name }))?;
    Ok(edited(
        &marked.replace('$', ""),
        &edit["changes"][editor.uri("m.sc")],
    ))
}

fn completions(marked: &str) -> String {
    labels(&ask(marked, "completion"))
}

fn labels(list: &Value) -> String {
    let labels = list
        .as_array()
        .into_iter()
        .flatten()
        .map(|item| item["label"].as_str().unwrap());
    labels.collect::<Vec<_>>().join(" ")
}

#[test]
fn findings_come_and_go_as_the_text_changes() {
    let mut editor = Editor::start();
    editor.open("m.sc", &DOOR.replace("=> Open", "=> Opn"));
    let found = editor.findings("m.sc");
    assert_eq!(
        found[0]["message"],
        "there is no state `Opn`\nhelp: did you mean `Open`?"
    );
    assert_eq!(
        (range(&found[0]["range"]), &found[0]["severity"]),
        ("3:30-33".to_owned(), &json!(1))
    );

    editor.change("m.sc", &DOOR.replace("=> Open", "=> Closed"));
    let found = editor.findings("m.sc");
    assert!(
        found
            .iter()
            .any(|diagnostic| diagnostic["code"] == "unreachable_state"
                && diagnostic["severity"] == 2)
    );

    editor.notify(
        "textDocument/didClose",
        json!({ "textDocument": { "uri": editor.uri("m.sc") } }),
    );
    assert!(editor.findings("m.sc").is_empty());
}

#[test]
fn an_unsaved_fragment_is_checked_in_the_machine_that_imports_it() {
    let mut editor = Editor::start();
    editor.save("blink.sc", BLINK);
    editor.open(
        "m.sc",
        "import \"blink.sc\"; machine M { events { Tick } include Blink; }",
    );
    assert!(editor.findings("blink.sc").is_empty());
    editor.open("blink.sc", &BLINK.replacen("Tick", "Tock", 1));
    assert_eq!(range(&editor.findings("blink.sc")[0]["range"]), "0:32-36");
    editor.change("blink.sc", BLINK);
    assert!(editor.findings("blink.sc").is_empty());
}

#[test]
fn definition_follows_the_rules_of_scope() {
    let chart = "machine M {\nstate A { state Off; }\nstate B { state Off; on Go => O$ff; }\n}";
    assert_eq!(locations(&ask(chart, "definition")), ["m.sc 2:16-19"]);
    assert_eq!(
        locations(&ask(&chart.replace("O$ff", "A.Off$"), "definition")),
        ["m.sc 1:16-19"]
    );
    assert_eq!(
        locations(&ask(&DOOR.replace("on Lock", "on $Lock"), "definition")),
        ["m.sc 1:19-23"]
    );
}

#[test]
fn references_list_each_use_and_the_declaration_if_asked() {
    let chart = DOOR.replace("state Closed", "state Clo$sed");
    let all = ["m.sc 3:10-16", "m.sc 3:47-53", "m.sc 4:29-35"];
    for (with, expected) in [(true, &all[..]), (false, &all[1..])] {
        let params = json!({ "context": { "includeDeclaration": with } });
        let found = Editor::start()
            .ask("m.sc", &chart, "references", params)
            .unwrap();
        assert_eq!(locations(&found), expected);
    }
}

#[test]
fn positions_count_utf_16_units_whatever_the_line_ends() {
    let chart = "\u{feff}machine M { /* 🚪é */ state Tür { on Go => 𝒜; }\r\n/* 🚪🚪 */ state 𝒜 { on Go => Tü$r; } }";
    assert_eq!(range(&ask(chart, "prepareRename")), "1:31-34");
    assert_eq!(
        renamed(chart, "门"),
        Ok(chart.replace('$', "").replace("Tür", "门"))
    );
}

#[test]
fn rename_leaves_namesakes_and_comments_alone() {
    let chart = "machine M { state A { state Off; } state B { state $Off; on Go if in(A.Off) => Off; } } // Off";
    let expected = "machine M { state A { state Off; } state B { state Idle; on Go if in(A.Off) => Idle; } } // Off";
    assert_eq!(renamed(chart, "Idle").unwrap(), expected);
    assert_eq!(ask("mach$ine M { state A; }", "prepareRename"), Value::Null);
}

#[test]
fn rename_refuses_what_would_break_the_chart_or_change_its_meaning() {
    let door = DOOR.replace("state Open", "state $Open");
    let hidden = "machine M { state A { state $B; on Go => C; } state C; }";
    let undeclared = "machine M { state A { on $Go => B; } state B { on Stop => A; } }";
    let broken = door.replace("after 5s", "after after");
    for (chart, name, reason) in [
        (&*door, "", "not a name"),
        (&door, "9lives", "not a name"),
        (&door, "A; state B", "not a name"),
        (&door, "Closed", "twice"),
        (&door, "ALL", "cannot rename"),
        (&door, "pop", "cannot rename"),
        (hidden, "C", "already means something else"),
        (undeclared, "Stop", "already means something else"),
        (&broken, "Ajar", "fix it first"),
    ] {
        let refusal = renamed(chart, name).unwrap_err();
        assert!(refusal.contains(reason), "{name}: {refusal}");
    }
}

#[test]
fn rename_reaches_through_a_fragment_to_every_file_that_includes_it() {
    let mut editor = Editor::start();
    let lamp = "import \"../blink.sc\"; machine Lamp { events { Tick } include Blink; }";
    editor.save("blink.sc", BLINK);
    editor.save("my café/lamp.sc", lamp);
    editor.save(
        "other.sc",
        "fragment F { state A { on Tick => A; } } machine O { include F; }",
    );
    let own = "import \"blink.sc\"; machine M { events { $Tick } include Blink; }";
    let edit = editor
        .ask("m.sc", own, "rename", json!({ "newName": "Beat" }))
        .unwrap();
    let changes = edit["changes"].as_object().unwrap();
    assert_eq!(changes.len(), 3);
    for (name, text) in [
        ("blink.sc", BLINK),
        ("caf%C3%A9/lamp.sc", lamp),
        ("m.sc", &own.replace('$', "")),
    ] {
        let (_, edits) = changes.iter().find(|(uri, _)| uri.ends_with(name)).unwrap();
        assert_eq!(edited(text, edits), text.replace("Tick", "Beat"));
    }
}

#[test]
fn names_lead_into_a_fragments_file_and_out_of_it() {
    let mut editor = Editor::start();
    let machine = "import \"blink.sc\"; machine M { events { Tick, Reset } include Blink; }";
    editor.save("blink.sc", BLINK);
    let found = editor.ask(
        "m.sc",
        &machine.replace("Blink", "Bl$ink"),
        "definition",
        json!({}),
    );
    assert_eq!(locations(&found.unwrap()), ["blink.sc 0:9-14"]);
    let inside = BLINK.replacen("Tick", "T$ick", 1);
    let found = editor.ask("blink.sc", &inside, "definition", json!({}));
    assert_eq!(locations(&found.unwrap()), ["m.sc 0:40-44"]);
    let found = editor.ask("blink.sc", &inside, "completion", json!({}));
    assert_eq!(labels(&found.unwrap()), "Reset Tick");
}

#[test]
fn completion_offers_what_can_stand_at_the_cursor_in_an_unfinished_item() {
    let states = "A A.Off B B.Off";
    for (item, expected) in [
        ("on $", "Go Stop"),
        ("on G$", "Go Stop"),
        ("on Go | $", "Go Stop"),
        ("on Go do raise $", "Go Stop"),
        ("on Go => $", "A A.Off B B.Off pop push reenter reset"),
        ("on Go => push O$", states),
        ("on Go => A & $", states),
        ("on Go if in($", states),
        ("on Go if in($)", states),
        ("on Go => B.$", "Off"),
        ("on Go => B(1).$", "Off"),
        ("include $", "F"),
        ("on Go do f(&$)", ""),
        ("on Go if a || $", ""),
        ("on // then $", ""),
        ("on /* now */ $", "Go Stop"),
    ] {
        let chart = format!(
            "fragment F {{}} machine Other {{ state Z; }}
machine M {{
    events {{ Go, Stop }}
    state A {{
        state Off;
        {item}
    }}
    state B {{ state Off; }}
}}"
        );
        assert_eq!(completions(&chart), expected, "{item}");
    }
    assert_eq!(
        completions("machine M { state A { on Go => A; on St$; } }"),
        "Go"
    );
    assert_eq!(
        completions("machine M { state A; state B { on Go => reset $"),
        "A B"
    );
}

#[test]
fn the_outline_nests_as_the_chart_does_even_while_it_is_broken() {
    fn names(list: &Value) -> String {
        let name = |symbol: &Value| match names(&symbol["children"]) {
            inner if inner.is_empty() => symbol["name"].as_str().unwrap().to_owned(),
            inner => format!("{}({inner})", symbol["name"].as_str().unwrap()),
        };
        list.as_array()
            .into_iter()
            .flatten()
            .map(name)
            .collect::<Vec<_>>()
            .join(" ")
    }
    let chart = "machine M { events { /** Doc. */ Go(u8), Stop } state A { let n: u8; on => ; state B; } final C;";
    assert_eq!(
        names(&ask(chart, "documentSymbol")),
        "M(events(Go Stop) A(n B) C)"
    );
}

#[test]
fn formatting_replaces_the_text_unless_it_is_tidy_or_broken() {
    let untidy = "machine M {\r\nstate   A;\r\n} // 🚪";
    assert_eq!(
        edited(untidy, &format(untidy)),
        "machine M {\r\n    state A;\r\n} // 🚪\r\n"
    );
    assert_eq!(format(DOOR), json!([]));
    assert_eq!(format("machine M {"), Value::Null);

    fn format(text: &str) -> Value {
        let params = json!({ "options": { "tabSize": 4, "insertSpaces": true } });
        Editor::start()
            .ask("m.sc", text, "formatting", params)
            .unwrap()
    }
}

#[test]
fn hover_lists_a_states_ways_and_an_events_takers() {
    let hover = |chart: String| ask(&chart, "hover")["contents"].clone();
    let door = DOOR.replace("5s => Closed", "5s => $Closed");
    let text = "Door.Closed\nShut <b>tight</b>.

Ways in
  the machine starts
  Closed: on Lock => Closed
  Open: after 5s => Closed

Ways out
  Closed: on Push => Open
  Closed: on Lock => Closed";
    assert_eq!(
        hover(door.clone()),
        json!({ "kind": "plaintext", "value": text })
    );
    assert_eq!(
        hover(DOOR.replace("{ Push", "{ $Push"))["value"],
        "event Push\n\nTaken by\n  Closed: on Push => Open"
    );

    let broken = hover(door.replace("on Lock => Closed;", "on =>"));
    assert!(
        broken["value"]
            .as_str()
            .unwrap()
            .contains("Written to it\n  Open: after 5s => Closed")
    );
}

#[test]
fn every_request_is_answered_wherever_a_chart_is_cut_short_or_has_a_gap() {
    let chart = "fragment F { state Ü { on Go(x) | Stop if in(A.Ü) => A(1).Ü & B do f(&x); } }\n\
                 machine M { events { Go(u8), Stop } state A { include F; history H; } /* 🚪 */ state B; }";
    let mut editor = Editor::start();
    for (at, character) in chart.char_indices() {
        let (before, after) = (&chart[..at], &chart[at + character.len_utf8()..]);
        for marked in [format!("{before}$"), format!("{before}${after}")] {
            for method in [
                "completion",
                "hover",
                "definition",
                "prepareRename",
                "documentSymbol",
            ] {
                let answer = editor.ask("m.sc", &marked, method, json!({}));
                assert!(answer.is_ok(), "{method} at {marked}: {answer:?}");
            }
        }
    }
}

#[test]
fn a_bad_message_is_refused_and_the_server_goes_on() {
    let mut editor = Editor::start();
    editor.notify("textDocument/didOpen", json!({ "textDocument": 1 }));
    assert!(
        editor
            .request("no/such", json!({}))
            .unwrap_err()
            .contains("not supported")
    );
    assert!(
        editor
            .request("textDocument/hover", json!({}))
            .unwrap_err()
            .contains("missing field")
    );
    editor.open("m.sc", DOOR);
    for name in ["m.sc", "absent.sc"] {
        let at = json!({ "textDocument": { "uri": editor.uri(name) }, "position": { "line": 99, "character": 99 } });
        assert_eq!(editor.request("textDocument/hover", at), Ok(Value::Null));
    }
    assert_eq!(editor.quit(true), Some(0));
    assert_eq!(Editor::start().quit(false), Some(1));
}

const DIAL: &str = "fragment Wait(pause, Next) { after pause => Next; }
machine M {
    var tries: 0..=3;
    assert never A.own && tries > 2;
    state A {
        var own: bool;
        timer resend every 1s if tries < 3 do tries += 1, note(tries), { println!(\"{tries}\", x.tries) };
        on Ack do restart resend, own = true;
        include Wait(1s, B);
    }
    state B { stopwatch held; on Ack => A; }
}";

#[test]
fn vars_timers_and_parameters_are_renamed_wherever_they_are_meant() {
    for (at, old, new) in [
        ("var $tries", "tries", "count"),
        ("A.$own", "own", "mine"),
        ("restart $resend", "resend", "again"),
        ("after $pause", "pause", "length"),
        ("1s, $B", "B", "Other"),
    ] {
        let marked = DIAL.replace(&at.replace('$', ""), at);
        let expected = DIAL.replace(old, new).replace("x.count", "x.tries");
        assert_eq!(renamed(&marked, new), Ok(expected), "{at}");
    }
    let refusal = renamed(&DIAL.replace("var own", "var $own"), "tries").unwrap_err();
    assert!(refusal.contains("cannot rename"), "{refusal}");
}

#[test]
fn a_field_that_is_named_by_a_var_keeps_its_name() {
    // `@` is the var by itself, and `%` is the var as a field.
    for action in [
        "{ f(P { % }); }",
        "{ f(a::P::<u8> { x: @, %, ..p }); }",
        "{ let p = timespec { % }; if p.ok() { g() } P { % }.run(); }",
        "{ let v = vec![P { %, y }, Q(1, @, 2)]; }",
        "{ f(if READY { @ } else { @ }); f(unsafe { @ }); }",
        "{ f(if let P { x } = LAST { @ } else { 0 }); }",
        "{ f(match x { A if y => P { % }, B => { @ } }); }",
        "{ f(|| -> Count { @ }); }",
        "raise Moved { % }",
    ] {
        let chart = |declared: &str, alone: &str, field: &str| {
            let action = action.replace('@', alone).replace('%', field);
            format!(
                "machine M {{ events {{ Go, Moved {{ n: u8 }} }} var {declared}: 0..=3;
                 state A {{ on Go if ready do {action}; }} }}"
            )
        };
        assert_eq!(
            renamed(&chart("$n", "n", "n"), "k"),
            Ok(chart("k", "k", "n: k"))
        );
    }
}

#[test]
fn a_var_is_renamed_only_in_the_strings_that_are_formatted() {
    let chart = |declared: &str, block: &str| {
        format!("machine M {{ var {declared}: 0..=3; state A {{ on Go do {{ {block} }}; }} }}")
    };
    // `@` is the var.
    for block in [
        r#"println!("{@} {}", "{n}");"#,
        r#"assert_eq!(f("{n}"), "{n}", "at {@}"); debug_assert!(@ == 1, "{@}");"#,
        r#"f(vec!["/users/{n}", &format!("{@}")], "{n}"); write!(out, "{@}{}", "{k}");"#,
        r#"log::info!("{@}"); my_log!("{}", @);"#,
    ] {
        assert_eq!(
            renamed(&chart("$n", &block.replace('@', "n")), "k"),
            Ok(chart("k", &block.replace('@', "k")))
        );
    }
    for (block, name, reason) in [
        (r#"route!("/users/{n}");"#, "k", "only the macro"),
        (r#"tracing::info!(n = n, "x");"#, "k", "only the macro"),
        ("f(n);", "type", "keyword"),
    ] {
        let refusal = renamed(&chart("$n", block), name).unwrap_err();
        assert!(refusal.contains(reason), "{refusal}");
    }
}

#[test]
fn hover_tells_what_changes_a_var_or_a_timer_and_what_a_parameter_is() {
    for (at, line) in [
        (
            "A.$own",
            "A: var own: bool\n\nAssigned by\n  A: on Ack do own = true",
        ),
        (
            "timer $resend",
            "Restarted or stopped by\n  A: on Ack do restart resend",
        ),
        ("=> $Next", "Next = B, in A"),
    ] {
        let hover = ask(&DIAL.replace(&at.replace('$', ""), at), "hover");
        assert!(
            hover["contents"]["value"].as_str().unwrap().ends_with(line),
            "{hover}"
        );
    }
}

#[test]
fn completion_offers_the_vars_and_timers_in_scope() {
    for (old, new, expected) in [
        ("on Ack => A;", "on Ack if $", "held tries"),
        ("own = true", "stop $", "resend"),
        ("own = true", "tries = 1 + t$", "own tries"),
        ("A.own &&", "A.$ &&", "own"),
        ("=> Next;", "do $", "Next pause"),
    ] {
        assert_eq!(completions(&DIAL.replace(old, new)), expected, "{new}");
    }
}

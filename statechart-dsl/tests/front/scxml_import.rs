use crate::encodings::utf16;
use crate::{labels, messages, read};
use statechart_dsl::__private::chart::{Chart, Written};
use statechart_dsl::__private::passes;

fn import(body: &str) -> (Chart, Vec<String>) {
    let (mut charts, findings) = read("m.scxml", format!("<scxml>{body}</scxml>"));
    assert!(
        findings.iter().all(|finding| !finding.is_error()),
        "{findings:#?}"
    );
    (
        charts.remove(0),
        findings
            .into_iter()
            .map(|finding| finding.message)
            .collect(),
    )
}

fn transitions(chart: &Chart) -> Vec<String> {
    let text = |Written {
                    trigger,
                    guard,
                    target,
                    ..
                }: &Written| format!("{trigger} [{guard}] {target}");
    chart
        .transitions
        .iter()
        .map(|transition| text(&transition.written))
        .collect()
}

#[test]
fn a_file_gives_the_same_machine_however_it_was_saved() {
    let plain = r#"<scxml xmlns="http://www.w3.org/2005/07/scxml"><state id="Tür"/></scxml>"#;
    let declared =
        |encoding: &str| format!("<?xml version='1.0' encoding='{encoding}'?>\r\n{plain}");
    let variants = [
        format!("\u{feff}{plain}").into_bytes(),
        utf16(&format!("\u{feff}{}", declared("UTF-16")), u16::to_be_bytes),
        utf16(&declared("UTF-16"), u16::to_le_bytes),
        declared("UTF-16").into_bytes(),
        declared("ISO-8859-1").chars().map(|letter| letter as u8).collect(),
        format!("<!-- first -->\n{}", declared("UTF-8")).into_bytes(),
        r#"<!DOCTYPE scxml SYSTEM "scxml.dtd" [<!ENTITY id "Tür">]><scxml><state id="&id;"/></scxml>"#.into(),
        r#"<s:scxml xmlns:s="http://www.w3.org/2005/07/scxml" xmlns:e="urn:editor">
            <e:state id="no"/><s:state e:id="no" x="1" id="Tür"><![CDATA[ <state> ]]></s:state></s:scxml>"#.into(),
    ];
    for bytes in variants {
        let (charts, findings) = read("DOOR.XML", bytes);
        assert_eq!(messages(&findings), [""; 0]);
        assert_eq!(
            (&*charts[0].name.text, labels(&charts[0])),
            ("Door", vec!["Tür"])
        );
    }
}

#[test]
fn any_id_keeps_its_spelling() {
    let ids = [
        "a.b", "a_b", "ab", "1", "self", "pop", "do", "State", "&quot;\\", "-",
    ];
    let states: String = ids
        .iter()
        .map(|id| format!(r#"<state id="{id}"><transition event="{id}" target="{id}"/></state>"#))
        .collect();
    let (chart, _) = import(&(states + "<state/><state/>"));
    let ids = ids.map(|id| id.replace("&quot;", "\""));
    assert_eq!(labels(&chart)[..ids.len()], ids);
    assert!(chart.events.iter().map(|event| &event.label).eq(&ids));
}

#[test]
fn a_descriptor_takes_every_event_that_it_is_a_prefix_of() {
    let (chart, _) = import(
        r#"<state id="a">
            <transition event="door.open doors"/><transition event="door.*"/><transition event="done.state"/>
            <state id="b"><final id="f"/></state><final id="g"/>
        </state>"#,
    );
    assert_eq!(
        transitions(&chart),
        [
            "on door_open | doors [] ",
            "on door | door_open [] ",
            "on done | done(b) [] "
        ]
    );
    assert!(chart.matches_event_prefixes);
}

#[test]
fn in_is_taken_out_of_any_script() {
    let conds = [
        "!(In('a') || In(&quot;a&quot;))",
        "not In('a') and ready",
        "n == 1 &amp;&amp; In('a')",
        "!n == In('a')",
        "x ? In('a') : y || z",
    ];
    let written: String = conds
        .iter()
        .map(|cond| format!(r#"<transition event="e" cond="{cond}"/>"#))
        .collect();
    let (chart, _) = import(&format!(r#"<state id="a">{written}</state>"#));
    let guards: Vec<_> = chart
        .transitions
        .iter()
        .map(|transition| &transition.written.guard)
        .collect();
    assert_eq!(
        guards,
        [
            "!(in(a) || in(a))",
            "!in(a) && ready",
            "n_is_1 && in(a)",
            "not_n_is_in_a",
            "x_in_a_y_or_z"
        ]
    );
}

const TIMEOUT: &str = r#"<onentry><send id="t" event="late" delay="1.5s"/></onentry><onexit><cancel sendid="t"/></onexit>"#;

#[test]
fn a_cancelled_timeout_silently_becomes_after() {
    let (chart, warnings) = import(&format!(
        r#"<state id="a">{TIMEOUT}<transition event="late stop" target="b"/></state>
        <state id="b">{TIMEOUT}<transition event="late" target="a"/></state>"#
    ));
    assert_eq!(
        transitions(&chart),
        ["after 1.5s [] b", "on stop [] b", "after 1.5s [] a"]
    );
    assert_eq!(
        (warnings.len(), chart.functions.len(), chart.events.len()),
        (0, 0, 1)
    );
}

#[test]
fn a_timeout_that_is_sent_again_becomes_every() {
    let again = r#"<transition event="late"><send id="t" event="late" delay="1.5s"/></transition>"#;
    let (chart, warnings) = import(&format!(r#"<state id="a">{TIMEOUT}{again}</state>"#));
    assert_eq!(
        (transitions(&chart), warnings.len()),
        (vec!["every 1.5s [] ".to_owned()], 0)
    );
}

#[test]
fn a_timeout_that_another_state_takes_stays_an_action() {
    let take = r#"<transition event="late" target="a"/>"#;
    let (chart, _) = import(&format!(
        r#"<state id="a">{TIMEOUT}{take}<state id="b">{take}</state></state>"#
    ));
    let names: Vec<_> = chart
        .functions
        .iter()
        .map(|function| &function.name.text)
        .collect();
    assert_eq!(names, ["send_late", "cancel_t"]);
}

/// The chart that the file becomes, on one line and without its events and signatures.
fn translated(body: &str) -> String {
    let xml = format!("<scxml>{body}</scxml>");
    import(body);
    let text = passes::read("m.scxml".as_ref(), xml.as_bytes())
        .translations
        .remove(0);
    let states = text.split("\n\n").nth(1).unwrap();
    states.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn a_cancel_while_the_state_stays_active_stops_or_restarts_its_timer() {
    const CANCEL: &str = r#"<cancel sendid="t"/>"#;
    const SEND: &str = r#"<send id="t" event="late" delay="1.5s"/>"#;
    let on_key = |content: &str| format!(r#"<transition event="key">{content}</transition>"#);
    let cases = [
        (on_key(CANCEL), "on key do stop late;"),
        (
            on_key(r#"<cancel sendidexpr="'t'"/>"#),
            "on key do stop late;",
        ),
        (on_key(&[CANCEL, SEND].concat()), "on key do restart late;"),
        (
            on_key(&[CANCEL, SEND, CANCEL].concat()),
            "on key do stop late;",
        ),
        (
            on_key(&[CANCEL, &SEND.replace(r#"id="t""#, "")].concat()),
            "on key do restart late;",
        ),
        (
            format!("<onentry>{CANCEL}</onentry>"),
            "enter do stop late;",
        ),
        (
            format!("<state id='in'><onexit>{CANCEL}{SEND}</onexit></state>"),
            "state r#in { exit do restart late; }",
        ),
    ];
    for (written, expected) in cases {
        assert_eq!(
            translated(&format!(
                r#"<state id="a">{TIMEOUT}<transition event="late" target="b"/>{written}</state><final id="b"/>"#
            )),
            format!("state a {{ timer late after 1.5s => b; {expected} }} final b; }}"),
        );
    }
    let two_takers =
        r#"<transition event="late" cond="In('a')" target="a"/><transition event="late"/>"#;
    assert_eq!(
        translated(&format!(
            r#"<state id="a">{TIMEOUT}{two_takers}{}</state>"#,
            on_key(CANCEL)
        )),
        "state a { timer late after 1.5s if in(a) => a; timer late_2 after 1.5s; on key do stop late, stop late_2; } }"
    );
    let repeating = format!(
        r#"<transition event="late">{SEND}</transition>{}"#,
        on_key(CANCEL)
    );
    assert_eq!(
        translated(&format!(r#"<state id="a">{TIMEOUT}{repeating}</state>"#)),
        "state a { timer late every 1.5s; on key do stop late; } }"
    );
}

#[test]
fn a_timeout_that_is_cancelled_where_no_action_can_name_it_stays_an_action() {
    let state = |more: &str| {
        format!(r#"<state id="a">{TIMEOUT}<transition event="late" target="a"/>{more}</state>"#)
    };
    let key = r#"<transition event="key"><cancel sendid="t"/></transition>"#;
    for body in [
        format!("<state id='outer'>{key}{}</state>", state("")),
        format!(
            "<parallel id='p'>{}<state id='b'>{key}</state></parallel>",
            state("")
        ),
        state(r#"<transition event="key"><if cond="x"><cancel sendid="t"/></if></transition>"#),
        state(r#"<transition event="key"><cancel sendidexpr="which"/></transition>"#),
    ] {
        let text = translated(&body);
        assert!(
            text.contains("enter do send_late; exit do cancel_t; on late => a;"),
            "{text}"
        );
    }
    let harmless = translated(&format!("{}<state id='b'>{key}</state>", state("")));
    assert!(harmless.contains("after 1.5s => a;"), "{harmless}");
}

#[test]
fn a_delay_is_any_time_of_css() {
    for (delay, time) in [("500MS", "500ms"), ("+2s", "2s"), ("+.5S", "0.5s")] {
        let timeout = TIMEOUT.replace("1.5s", delay);
        let (chart, _) = import(&format!(
            r#"<state id="a">{timeout}<transition event="late"/></state>"#
        ));
        assert_eq!(transitions(&chart), [format!("after {time} [] ")]);
    }
}

#[test]
fn a_declared_encoding_is_read_or_named() {
    let file = |encoding: &str, id: &[u8]| {
        let head = format!("<?xml version='1.0' encoding='{encoding}'?><scxml><state id='");
        read("m.scxml", [head.as_bytes(), id, b"'/></scxml>"].concat())
    };
    for (encoding, bytes, id) in [
        ("KOI8-R", &b"\xc4\xc1"[..], "да"),
        ("Shift_JIS", b"\x82\xa0", "あ"),
        ("ISO-2022-JP", b"\x1b$B$\"\x1b(B", "あ"),
    ] {
        assert_eq!(labels(&file(encoding, bytes).0[0]), [id]);
    }
    assert_eq!(
        messages(&file("IBM437", b"\x81").1),
        ["the encoding \"IBM437\" cannot be read"]
    );
}

#[test]
fn a_script_stays_text_in_its_doc_comment() {
    let (chart, _) =
        import("<state id='a'><onentry><script>\n  ``` */ }\n</script></onentry></state>");
    assert_eq!(
        chart.functions[0].docs[2..],
        [
            " ````text",
            " <script>",
            "   ``` */ }",
            " </script>",
            " ````"
        ]
    );
}

#[test]
fn a_chart_inside_invoke_adds_no_states() {
    let (chart, _) = import(
        r#"<state id="a"><invoke id="child"><content><scxml><state id="a"/></scxml></content></invoke></state>"#,
    );
    assert_eq!(labels(&chart), ["a"]);
    assert_eq!(chart.states[1].enter[0][0].text, "invoke_child");
    assert_eq!(chart.states[1].exit[0][0].text, "stop_invoke_child");
}

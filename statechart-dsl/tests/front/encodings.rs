use crate::{labels, messages, read};

const CHART: &str =
    "/// Tür\nmachine M {\n    state Geöffnet { on Zu => 閉; } // auf\n    state 閉;\n}\n";

pub fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn a_file_gives_the_same_machine_however_it_was_saved() {
    let marked = format!("\u{feff}{CHART}");
    let variants = [
        marked.clone().into_bytes(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        CHART.replace('\n', "\r\n").into_bytes(),
        CHART.replace('\n', "\r").into_bytes(),
        CHART.replace("    ", "\t").into_bytes(),
        CHART.replace("state ", "state\u{a0}").into_bytes(),
        CHART.trim_end().into(),
    ];
    for bytes in variants {
        let (charts, findings) = read("my charts/DOOR.SC", bytes);
        assert_eq!(findings, []);
        assert_eq!(labels(&charts[0]), ["Geöffnet", "閉"]);
        assert_eq!(charts[0].docs, [" Tür"]);
        assert_eq!(charts[0].transitions.len(), 1);
    }
}

#[test]
fn another_encoding_is_refused_where_it_shows() {
    let (_, findings) = read("chart.sc", b"machine M { state Ge\xf6ffnet; }");
    assert_eq!(messages(&findings), ["the file is not UTF-8 text"]);
    assert_eq!(findings[0].span.start, 20);
}

#[test]
fn an_empty_file_says_so() {
    for bytes in [&b""[..], b" \r\n", b"\xef\xbb\xbf", b"\xff\xfe"] {
        assert_eq!(messages(&read("chart.sc", bytes).1), ["the chart is empty"]);
    }
}

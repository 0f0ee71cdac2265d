//! How long the language server takes to answer, over real pipes, at a usual size and at ten times
//! it: `cargo bench -p statechart-cli --bench lsp`.

#[path = "../tests/lsp/editor.rs"]
mod editor;

use serde_json::json;
use statechart_tests::large::{self, Coupling};
use std::time::{Duration, Instant};

fn main() {
    for scale in [1, 10] {
        report(
            &format!("{} nested states", 100 * scale),
            &large::plain(100 * scale),
        );
        let regions = large::regions(10 * scale, 9, Coupling::Chain);
        report(&format!("{} regions of 9 states", 10 * scale), &regions);
        report(
            &format!("{} transitions of one state", 500 * scale),
            &large::hub(500 * scale),
        );
    }
}

fn timed(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

fn report(title: &str, text: &str) {
    let mut editor = editor::Editor::start();
    editor.open("m.sc", text);
    assert!(editor.findings("m.sc").is_empty());
    let body = text.trim_end().strip_suffix('}').unwrap();
    let edited = |edit| format!("{body} state Lost{edit}; }}");
    let mut times: Vec<_> = (0..11)
        .map(|edit| {
            timed(|| {
                editor.change("m.sc", &edited(edit));
                assert_eq!(editor.findings("m.sc")[0]["code"], "unreachable_state");
            })
        })
        .collect();
    times.sort();

    let before = &text[..text.find("state ").unwrap() + "state ".len()];
    let position = json!({ "line": before.matches('\n').count(), "character": before.rsplit('\n').next().unwrap().len() });
    let at = json!({ "textDocument": { "uri": editor.uri("m.sc") }, "position": position });
    let hover = timed(|| {
        assert!(
            editor
                .request("textDocument/hover", at.clone())
                .unwrap()
                .is_object()
        )
    });
    let mut completion = Duration::ZERO;
    let burst = timed(|| {
        (0..30).for_each(|edit| editor.change("m.sc", &edited(edit)));
        completion = timed(|| _ = editor.request("textDocument/completion", at).unwrap());
        while !editor.findings("m.sc")[0]["message"]
            .to_string()
            .contains("Lost29")
        {}
    });
    println!(
        "{title}: findings {:.0?}, hover {hover:.0?}; after 30 edits, completion {completion:.0?} and findings {burst:.0?}",
        times[5]
    );
    editor.quit(true);
}

//! How long the language server takes from an edit to its findings, over real pipes.

#[path = "../tests/lsp/editor.rs"]
mod editor;

use statechart_tests::large::{self, Coupling};
use std::time::Instant;

fn main() {
    let charts = [
        ("200 nested states", large::plain(200)),
        (
            "200 states in 10 regions",
            large::regions(10, 19, Coupling::None),
        ),
    ];
    for (title, text) in charts {
        let mut editor = editor::Editor::start();
        editor.open("m.sc", &text);
        assert!(editor.findings("m.sc").is_empty());
        let body = text.trim_end().strip_suffix('}').unwrap();
        let mut times: Vec<_> = (0..41)
            .map(|edit| {
                let start = Instant::now();
                editor.change("m.sc", &format!("{body} state Lost{edit}; }}"));
                assert_eq!(editor.findings("m.sc")[0]["code"], "unreachable_state");
                start.elapsed()
            })
            .collect();
        times.sort();
        println!(
            "{title}: median {:.1?}, slowest {:.1?}",
            times[20], times[40]
        );
        editor.quit(true);
    }
}

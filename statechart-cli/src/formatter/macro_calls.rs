//! Takes a Rust file, and gives it with each `statechart!` laid out and every other byte as it was.

use super::page::{Before, Page};
use super::with_line_ends_of;
use statechart_dsl::__private::source;
use statechart_dsl::__private::syntax::{Item, Run, Syntax};
use std::path::Path;

/// With a syntax error in a chart, gives the syntax that holds it.
pub fn format_macro_calls(path: &Path, bytes: &[u8]) -> Result<String, Box<Syntax>> {
    let (syntax, calls) = Syntax::calls_without_imports(path, bytes);
    let old = match source::decode(bytes) {
        Ok(old) if calls.is_empty() || syntax.findings.is_empty() => old,
        _ => return Err(Box::new(syntax)),
    };
    // Spans count neither a byte order mark nor the CR of a CRLF.
    let start = old.len() - old.strip_prefix('\u{feff}').unwrap_or(&old).len();
    let mut offsets = (start..old.len()).filter(|&at| !old.as_bytes()[at..].starts_with(b"\r\n"));
    let (mut new, mut copied, mut counted) = (String::new(), 0, 0);
    for (call, items) in calls.iter().filter(|(_, items)| !items.is_empty()) {
        let span = syntax.tokens.span(*call).range();
        let [open, close] = [span.start, span.end - 1].map(|at| {
            let skipped = at - std::mem::replace(&mut counted, at + 1);
            offsets.nth(skipped).expect("a bracket is in the text")
        });
        new += &old[copied..open];
        new += &with_line_ends_of(&old[open..], laid_out(&syntax, *call, items));
        copied = close + 1;
    }
    Ok(new + &old[copied..])
}

/// From bracket to bracket, a step further in than the line that the call begins on.
fn laid_out(syntax: &Syntax, call: Run, items: &[Item]) -> String {
    let file = &syntax.sources.files()[0];
    let start = syntax.tokens[call.start].span.start;
    let line = &file.text[file.line_around(start)];
    let margin = &line[..line.len() - line.trim_start_matches([' ', '\t']).len()];
    let mut page = Page::within(file, &syntax.tokens, start as usize, margin);
    page.token(call.start, Before::Nothing, 0);
    page.items(items, 1);
    page.closer(call.end - 1, 0);
    page.into_text()
}

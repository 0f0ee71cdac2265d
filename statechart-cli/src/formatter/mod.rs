//! Takes the text of a `.sc` file, and gives it laid out in the one standard way.
//!
//! The tree says where lines end; the tokens, and the comments between them, are copied. So the
//! meaning cannot change, and nothing is lost.

mod items;
mod macro_calls;
mod page;

pub use macro_calls::format_macro_calls;

use statechart_dsl::__private::syntax::Syntax;
use std::path::Path;

/// Lines end in `\n`. With syntax errors, gives the syntax that holds them; other errors, and
/// missing imports, do not matter.
pub fn format(path: &Path, bytes: &[u8]) -> Result<String, Box<Syntax>> {
    let syntax = Syntax::without_imports(path, bytes);
    if !syntax.findings.is_empty() {
        return Err(Box::new(syntax));
    }
    let mut page = page::Page::new(&syntax.sources.files()[0], &syntax.tokens);
    page.items(&syntax.documents[0].items, 0);
    Ok(page.finish())
}

/// `new`, with CRLF line endings if the first line of `old` has one.
pub fn with_line_ends_of(old: &str, new: String) -> String {
    match old.split_once('\n') {
        Some((first, _)) if first.ends_with('\r') => new.replace('\n', "\r\n"),
        _ => new,
    }
}

#[cfg(test)]
mod tests;

//! Takes generated tokens, and gives the text of a file: formatted, with a blank line between
//! items, and on each line of the user's Rust a comment that says where to edit it.

mod lines;
mod origins;

use lines::{Line, lines};
use origins::Origins;
use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};
use statechart_syntax::Syntax;
use std::collections::BTreeSet;

/// A few thousand states' worth. Nobody reads more, and the formatter needs several times the memory of the tokens.
const MOST_NAMES_FORMATTED: usize = 1_000_000;

const ITEM_STARTS: &[&str] = &[
    "///",
    "#[",
    "async fn ",
    "const _",
    "enum ",
    "fn ",
    "impl",
    "mod ",
    "pub ",
    "pub(",
    "struct ",
    "trait ",
];

pub fn text(code: TokenStream, syntax: &Syntax) -> String {
    let mut origins = Origins::new(syntax);
    let code = origins.read(code, None);
    let formatted = if origins.count() > MOST_NAMES_FORMATTED {
        unformatted(code)
    } else {
        format(code)
    };
    let (mut text, mut ends_item) = (String::new(), false);
    for Line { code, words } in lines(&formatted) {
        let start = code.trim_start();
        if ends_item && ITEM_STARTS.iter().any(|item| start.starts_with(item)) {
            text.push('\n');
        }
        ends_item = code.ends_with(['}', ';']) && !start.starts_with("//");
        text += code;
        let own: BTreeSet<_> = words
            .into_iter()
            .filter_map(|word| origins.next(word))
            .collect();
        for (at, (file, number)) in own.into_iter().enumerate() {
            let before = if at == 0 { " //" } else { "," };
            let file = syntax.sources.short_name(file);
            text += &format!("{before} {}:{number}", file.escape_debug());
        }
        text.push('\n');
    }
    text
}

/// If a user's block is not Rust, the code stays as it is, for rustc to say why.
fn format(code: TokenStream) -> String {
    #[cfg(feature = "pretty")]
    if let Ok(file) = syn::parse2(code.clone()) {
        return prettyplease::unparse(&file);
    }
    unformatted(code)
}

fn unformatted(code: TokenStream) -> String {
    let mut text = String::new();
    write_lines(code, &mut text);
    text
}

/// Ends a line after each `}`: on one line, clippy takes `if a {} if b {}` for a missing `else`.
fn write_lines(code: TokenStream, text: &mut String) {
    for tree in code {
        match tree {
            TokenTree::Group(group) => {
                let (open, close) = match group.delimiter() {
                    Delimiter::Brace => ("{ ", "}\n"),
                    Delimiter::Parenthesis => ("(", ") "),
                    Delimiter::Bracket => ("[", "] "),
                    Delimiter::None => ("", ""),
                };
                text.push_str(open);
                write_lines(group.stream(), text);
                text.push_str(close);
            }
            TokenTree::Punct(mark) if mark.spacing() == Spacing::Joint => text.push(mark.as_char()),
            other => text.push_str(&format!("{other} ")),
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn unformatted_code_has_a_line_for_each_block() {
        let mut text = String::new();
        super::write_lines(quote::quote!(if a >= b { f("} x") } if c {}), &mut text);
        assert_eq!(text, "if a >= b { f (\"} x\" ) }\nif c { }\n");
    }
}

//! Takes a name's place, and tells whether it also names a field, as the `n` of `P { n }` does.

use statechart_dsl::__private::source::Span;
use statechart_dsl::__private::syntax::{TokenKind, Tokens};

pub fn is_shorthand(tokens: &Tokens, span: Span) -> bool {
    let Some(at) = tokens.position(span).filter(|&at| at > 0) else {
        return false;
    };
    let around = (0..at).rev().find(|&open| tokens[open].last > at);
    match (tokens.text(at - 1), tokens.text(at + 1), around) {
        ("{" | ",", "}" | ",", Some(open)) => {
            tokens.text(open) == "{" && open > 1 && has_fields(tokens, open)
        }
        _ => false,
    }
}

/// Whether the brace at `open` follows the name of a struct, and so does not begin a block.
fn has_fields(tokens: &Tokens, open: usize) -> bool {
    let name = tokens.text(open - 1);
    let is_name = match tokens[open - 1].kind {
        TokenKind::Word if name.starts_with(char::is_uppercase) => true,
        TokenKind::Word => {
            matches!(tokens.text(open - 2), "(" | "[" | "," | "=" | ":" | "&")
                && !matches!(
                    name,
                    "async" | "const" | "loop" | "match" | "move" | "unsafe" | "if"
                )
        }
        // The end of `P::<u8>`.
        _ => name == ">" && !tokens.is_pair(open - 2, "=>"),
    };
    let is_pattern = matches!(tokens.text(tokens[open].last + 1), "=" | "in");
    is_name && (is_pattern || !ends_head(tokens, open))
}

/// Whether the tokens before `open` are the head of an `if`, a loop, a `match` or a function.
fn ends_head(tokens: &Tokens, open: usize) -> bool {
    let mut at = open;
    while at > 1 {
        at -= 1;
        match tokens.text(at) {
            "if" | "while" | "match" | "for" => return true,
            ">" if tokens.is_pair(at - 1, "->") => return true,
            ">" if tokens.is_pair(at - 1, "=>") => return false,
            "(" | "[" | "{" | ";" | "," | "do" => return false,
            // It ends a statement, unless it is the pattern of an `if let`.
            "}" if tokens.text(at + 1) != "=" => return false,
            ")" | "]" | "}" => {
                at = (0..at)
                    .rev()
                    .find(|&open| tokens[open].last == at)
                    .unwrap_or(0)
            }
            _ => {}
        }
    }
    false
}

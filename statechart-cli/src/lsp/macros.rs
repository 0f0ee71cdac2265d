//! Takes a place where a var seems to be named, and tells what the macro around it makes of it.

use statechart_dsl::__private::source::Span;
use statechart_dsl::__private::syntax::{Run, TokenKind, Tokens};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reading {
    Name,
    /// It is in a string that is not formatted.
    Text,
    /// Only the macro's author knows.
    Unknown,
}

/// Macros that format their first string, wherever it stands among their arguments.
const LOGGERS: [&str; 6] = ["trace", "debug", "info", "warn", "error", "log"];

pub fn reading(tokens: &Tokens, span: Span) -> Reading {
    let Some(at) = tokens.position(span) else {
        return Reading::Name;
    };
    let is_string = tokens[at].kind == TokenKind::Quoted;
    let is_key =
        tokens.text(at + 1) == "=" && !["==", "=>"].iter().any(|pair| tokens.is_pair(at + 1, pair));
    if !is_string && !is_key {
        return Reading::Name;
    }
    let mut opens = (2..at).rev().filter(|&open| tokens[open].last > at);
    let Some(open) = opens
        .find(|&open| tokens.text(open - 1) == "!" && tokens[open - 2].kind == TokenKind::Word)
    else {
        return Reading::Name;
    };
    let name = tokens.text(open - 2);
    let trees = Vec::from_iter(tokens.trees(Run::new(open + 1, tokens[open].last)));
    let commas = trees
        .iter()
        .filter(|&&tree| tree < at && tokens.text(tree) == ",");
    let argument = trees.contains(&at).then(|| commas.count());
    let format = match name.trim_start_matches("debug_") {
        "format" | "format_args" | "print" | "println" | "eprint" | "eprintln" | "panic"
        | "todo" | "unimplemented" | "unreachable" => Some(0),
        "write" | "writeln" | "assert" => Some(1),
        "assert_eq" | "assert_ne" => Some(2),
        "vec" | "matches" | "dbg" | "concat" | "stringify" => None,
        _ => {
            let first_string = trees
                .iter()
                .find(|&&tree| tokens[tree].kind == TokenKind::Quoted);
            return match LOGGERS.contains(&name) && first_string == Some(&at) {
                true => Reading::Name,
                false => Reading::Unknown,
            };
        }
    };
    match !is_string || argument.is_some() && argument == format {
        true => Reading::Name,
        false => Reading::Text,
    }
}

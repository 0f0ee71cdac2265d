//! Spells the user's names the way Rust spells types, fields and identifiers.

use crate::lean::{Container, Gather};
use proc_macro2::{Ident, Span};

/// `GAME_OVER`, `game_over` and `GameOver` all give `GameOver`.
pub fn upper_camel(name: &str) -> String {
    let mut camel = String::new();
    for word in name.split('_') {
        let is_shouted = !has_lowercase(word);
        for (at, letter) in word.char_indices() {
            match at {
                0 => camel.add_all(letter.to_uppercase()),
                _ if is_shouted => camel.add_all(letter.to_lowercase()),
                _ => camel.push(letter),
            }
        }
    }
    camel
}

/// `GAME_OVER`, `game_over` and `GameOver` all give `game_over`; `HTTPServer` gives `http_server`.
pub fn snake(name: &str) -> String {
    let letters: Vec<char> = name.chars().gather();
    let has_lowercase = has_lowercase(name);
    let mut snake = String::new();
    for at in 0..letters.len() {
        let letter = letters[at];
        if letter.is_uppercase() && at > 0 {
            let before = letters[at - 1];
            let ends_acronym = before.is_uppercase()
                && matches!(letters.get(at + 1), Some(next) if next.is_lowercase());
            if before.is_lowercase() || (before.is_numeric() && has_lowercase) || ends_acronym {
                snake.push('_');
            }
        }
        snake.add_all(letter.to_lowercase());
    }
    snake
}

pub(crate) fn has_lowercase(text: &str) -> bool {
    text.chars().any(char::is_lowercase)
}

const KEYWORDS: &[&str] = &[
    "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "do", "dyn",
    "else", "enum", "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in", "let",
    "loop", "macro", "match", "mod", "move", "mut", "override", "priv", "pub", "ref", "return",
    "static", "struct", "trait", "true", "try", "type", "typeof", "unsafe", "unsized", "use",
    "virtual", "where", "while", "yield",
];

/// An identifier for `text`: raw if it is a keyword, with an underscore if it cannot be raw.
pub fn ident(text: &str, span: Span) -> Ident {
    if KEYWORDS.contains(&text) {
        Ident::new_raw(text, span)
    } else if matches!(text, "" | "_" | "self" | "Self" | "super" | "crate") {
        Ident::new(
            &format!("{}_", if text.is_empty() { "_" } else { text }),
            span,
        )
    } else if matches!(text.chars().next(), Some(first) if first.is_numeric()) {
        Ident::new(&format!("_{text}"), span)
    } else {
        Ident::new(text, span)
    }
}

/// The name of a type generated for `machine`, such as `PlayerStateId`.
pub fn machine_type(machine: &str, suffix: &str) -> String {
    format!("{}{suffix}", upper_camel(machine))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_case_style_gives_the_same_names() {
        for name in ["GAME_OVER", "game_over", "GameOver", "gameOver"] {
            assert_eq!(upper_camel(name), "GameOver");
            assert_eq!(snake(name), "game_over");
        }
        assert_eq!(snake("HTTPServer"), "http_server");
    }

    #[test]
    fn keywords_stay_usable() {
        let spell = |text| ident(text, Span::call_site()).to_string();
        assert_eq!(spell("loop"), "r#loop");
        assert_eq!(spell("self"), "self_");
        assert_eq!(spell("1st"), "_1st");
    }
}

//! Spells the user's names the way Rust spells types, fields and identifiers.

use proc_macro2::{Ident, Span};

/// `GAME_OVER`, `game_over` and `GameOver` all give `GameOver`.
pub fn upper_camel(name: &str) -> String {
    let mut camel = String::new();
    for word in name.split('_') {
        let shouted = !word.chars().any(char::is_lowercase);
        let mut letters = word.chars();
        camel.extend(letters.next().into_iter().flat_map(char::to_uppercase));
        if shouted {
            camel.extend(letters.flat_map(char::to_lowercase));
        } else {
            camel.extend(letters);
        }
    }
    camel
}

/// `GAME_OVER`, `game_over` and `GameOver` all give `game_over`; `HTTPServer` gives `http_server`.
pub fn snake(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let has_lowercase = letters.iter().any(|letter| letter.is_lowercase());
    let mut snake = String::new();
    for (at, letter) in letters.iter().enumerate() {
        if letter.is_uppercase() && at > 0 {
            let before = letters[at - 1];
            let ends_acronym =
                before.is_uppercase() && letters.get(at + 1).is_some_and(|c| c.is_lowercase());
            if before.is_lowercase() || (before.is_numeric() && has_lowercase) || ends_acronym {
                snake.push('_');
            }
        }
        snake.extend(letter.to_lowercase());
    }
    snake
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
    if text.starts_with(char::is_lowercase) && KEYWORDS.contains(&text) {
        Ident::new_raw(text, span)
    } else if matches!(text, "" | "_" | "self" | "Self" | "super" | "crate") {
        Ident::new(
            &format!("{}_", if text.is_empty() { "_" } else { text }),
            span,
        )
    } else if text.starts_with(char::is_numeric) {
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

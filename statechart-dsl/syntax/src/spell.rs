//! Takes tokens, and gives them as one line, spaced the same way whatever the source's layout.

use crate::token::{Run, TokenKind, Tokens};

/// Characters that make one operator when they touch.
const OPERATORS: &[&str] = &[
    "::", "=>", "->", "&&", "||", "==", "!=", "<=", ">=", "..", ".=", "+=", "-=", "*=", "/=", "%=",
    "^=", "&=", "|=", "<<", ">>",
];

/// Words after which a value begins, in order.
const KEYWORDS: &[&str] = &[
    "after",
    "as",
    "do",
    "dyn",
    "else",
    "every",
    "if",
    "impl",
    "let",
    "match",
    "mut",
    "never",
    "reachable",
    "recoverable",
    "return",
    "where",
    "while",
];

impl Tokens {
    pub fn spell(&self, run: Run) -> String {
        self.spell_with(run, &|_| None)
    }

    /// With each token that has a `substitute` replaced by it.
    pub fn spell_with(&self, run: Run, substitute: &dyn Fn(usize) -> Option<Run>) -> String {
        if run.len() == 1
            && self[run.start].kind == TokenKind::Word
            && substitute(run.start).is_none()
        {
            return self.text(run.start).to_owned();
        }
        let mut text = String::new();
        for (at, is_spaced) in run.indices().zip(self.spacing(run)) {
            if self[at].kind != TokenKind::Doc || run.len() == 1 {
                if is_spaced {
                    text.push(' ');
                }
                match substitute(at) {
                    Some(other) if run.len() > 1 && self.needs_parentheses(other, at) => {
                        text.push_str(&format!("({})", self.spell_with(other, substitute)))
                    }
                    Some(other) => text.push_str(&self.spell_with(other, substitute)),
                    None => text.push_str(self.text(at)),
                }
            }
        }
        if text.contains('\n') {
            text.replace('\n', "\\n")
        } else {
            text
        }
    }

    /// Whether `argument` is an operation, and an operator next to `parameter` could take it apart.
    pub fn needs_parentheses(&self, argument: Run, parameter: usize) -> bool {
        let is_operator = |at: usize| {
            matches!(
                self.text(at),
                "+" | "-" | "*" | "/" | "%" | "!" | "&" | "|" | "^" | "<" | ">" | "as"
            )
        };
        let is_before = is_operator(parameter - 1) && !self.is_pair(parameter - 2, "=>");
        let is_after = is_operator(parameter + 1) || matches!(self.text(parameter + 1), "." | "[");
        self.trees(argument).skip(1).any(is_operator) && (is_before || is_after)
    }

    /// For each token of `run`, whether a space goes before it.
    pub fn spacing(&self, run: Run) -> Vec<bool> {
        let mut spaces = Vec::with_capacity(run.len());
        let mut open_angles = 0;
        let (mut wants_space, mut after_value) = (false, false);
        // A block's spelling is stored in saves and traces, so a closure in one stays as it was spelt.
        let (mut block_end, mut is_in_parameters) = (run.start, false);
        let mut at = run.start;
        while at < run.end {
            let closes_angle = open_angles > 0 && self.text(at) == ">";
            // As in `Vec<<T as Trait>::Item>`.
            let opens_two = self.is_pair(at, "<<")
                && at > run.start
                && self.takes_generics(at - 1)
                && self.nth(Run::new(at, run.end), 3) == "as";
            let end = if closes_angle || opens_two {
                at + 1
            } else {
                self.operator_end(at, run.end)
            };
            let text = self.text(at);
            let second = if end > at + 1 { self.text(at + 1) } else { "" };
            // Whether a space may go before it and after it, and whether it ends a value.
            let (before, after, is_value) = match (text, second) {
                _ if self[at].kind == TokenKind::Word => (true, true, !self.is_keyword(at)),
                (":", ":") | (".", _) => (!after_value, false, false),
                ("," | ";" | ":", _) => (false, true, false),
                ("?", _) if !after_value && at > run.start => (true, false, false),
                (")" | "]" | "?", _) => (false, true, true),
                ("(" | "[", _) => (!after_value, false, false),
                ("{", _) => {
                    block_end = block_end.max(self[at].last);
                    (true, self[at].last > at + 1, false)
                }
                ("|", "")
                    if at >= block_end
                        && (is_in_parameters
                            || at > run.start
                                && matches!(self.text(at - 1), "(" | "," | "move")) =>
                {
                    is_in_parameters = !is_in_parameters;
                    (is_in_parameters, !is_in_parameters, false)
                }
                ("}", _) => {
                    wants_space = at > run.start && self.text(at - 1) != "{";
                    (true, true, true)
                }
                ("!", "") => (!after_value, false, false),
                ("#" | "'" | "$", _) => (true, false, false),
                ("&", "" | "&") | ("*" | "-", "") if !after_value => (true, false, false),
                ("<", "") if !after_value || self.takes_generics(at - 1) => {
                    open_angles += 1;
                    (!after_value, false, false)
                }
                _ if closes_angle => {
                    open_angles -= 1;
                    (false, true, true)
                }
                _ => (true, true, self[at].kind != TokenKind::Punct),
            };
            let would_fuse = at > run.start && self.would_fuse(at - 1);
            spaces.push(wants_space && before || would_fuse);
            spaces.extend((at + 1..end).map(|_| false));
            (wants_space, after_value, at) = (after, is_value, end);
        }
        spaces
    }

    fn operator_end(&self, start: usize, limit: usize) -> usize {
        let mut end = start + 1;
        while end < limit.min(start + 3)
            && self[end - 1].is_joint
            && OPERATORS.iter().any(|pair| self.is_pair(end - 1, pair))
        {
            end += 1;
        }
        end
    }

    /// Whether this token and the next, apart in the source, would be read as one if they touched.
    fn would_fuse(&self, at: usize) -> bool {
        let pair = (self.text(at), self.text(at + 1));
        let is_operator = |operator: &&str| operator.split_at(1) == pair;
        // Two `>` that close generics mean the same together.
        let is_one_token = self[at].kind == TokenKind::Punct
            && pair != (">", ">")
            && OPERATORS.iter().any(is_operator);
        !self[at].is_joint && (is_one_token || matches!(pair, ("/", "/" | "*")))
            || self[at].kind == TokenKind::Number && pair.0.ends_with('.') && pair.1 == "."
    }

    fn is_keyword(&self, at: usize) -> bool {
        let word = self.text(at);
        word.starts_with(char::is_lowercase) && KEYWORDS.binary_search(&word).is_ok()
            || at > 0 && matches!((self.text(at - 1), word), ("'", _) | ("more", "than"))
    }

    fn takes_generics(&self, at: usize) -> bool {
        let text = self.text(at);
        let is_constant = text.len() > 1 && !text.contains(char::is_lowercase);
        matches!(text, ":" | "events" | "for")
            || text.starts_with(char::is_uppercase) && !is_constant
            || at > 0 && self.text(at - 1) == "machine"
    }
}

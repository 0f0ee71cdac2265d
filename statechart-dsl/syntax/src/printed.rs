//! Takes tokens, and gives the text that the grammar reads.

use crate::token::{Run, TokenKind, Tokens};

/// Tokens in the form that the grammar reads.
pub struct Printed {
    pub text: String,
    /// The token at each offset, and one past the last at the end.
    token_at: Vec<u32>,
}

impl Printed {
    pub fn token_at(&self, offset: usize) -> usize {
        self.token_at[offset] as usize
    }
}

pub fn print(tokens: &Tokens, run: Run) -> Printed {
    let (mut text, mut token_at) = (String::new(), Vec::new());
    let mut is_second_half = false;
    for at in run.indices() {
        text.push_str(match tokens[at].kind {
            TokenKind::Number => "0",
            TokenKind::Quoted => "\"",
            TokenKind::Doc => "///",
            _ => &tokens[at].text,
        });
        is_second_half = !is_second_half && at + 1 < run.end && is_operator(tokens, at);
        if !is_second_half {
            text.push(' ');
        }
        token_at.resize(text.len(), at as u32);
    }
    token_at.push(run.end as u32);
    Printed { text, token_at }
}

/// Whether one of the grammar's two-character operators begins at `at`.
pub fn is_operator(tokens: &Tokens, at: usize) -> bool {
    tokens[at].is_joint
        && matches!(
            (tokens.text(at), tokens.text(at + 1)),
            ("=" | "-", ">") | (":", ":") | ("&", "&") | ("|", "|")
        )
}

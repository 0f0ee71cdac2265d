//! The Rust tokens of every text in a compilation, in one flat list.

use proc_macro2::{Group, TokenTree};
use statechart_source::Span;
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Word,
    Number,
    /// A string or a character.
    Quoted,
    /// One character. A lifetime is a `'` and a word.
    Punct,
    Open,
    Close,
    /// A doc comment in a file. In a macro it arrives as an attribute.
    Doc,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: TokenKind,
    pub text: Box<str>,
    pub span: Span,
    /// Punctuation that touches the next token.
    pub is_joint: bool,
    /// For an opening bracket, the index of its closing one. Otherwise the token's own.
    pub last: usize,
}

/// The tokens from `start` up to `end`, with their brackets balanced.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Run {
    pub start: usize,
    pub end: usize,
}

impl Run {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    pub fn single(at: usize) -> Self {
        Self::new(at, at + 1)
    }

    pub fn len(self) -> usize {
        self.end - self.start
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }

    /// Without its outer brackets.
    #[must_use]
    pub fn inside(self) -> Self {
        Self::new(self.start + 1, self.end - 1)
    }

    #[must_use]
    pub fn skip(self, count: usize) -> Self {
        Self::new((self.start + count).min(self.end), self.end)
    }

    pub fn indices(self) -> std::ops::Range<usize> {
        self.start..self.end
    }
}

#[derive(Default)]
pub struct Tokens {
    pub(super) list: Vec<Token>,
    /// What rustc gave for each token of a macro's input, which comes first in the list. Both
    /// brackets have their group.
    pub(super) originals: Vec<TokenTree>,
    /// The groups without brackets that `macro_rules!` makes, by the run they hold.
    pub(super) invisible: BTreeMap<(usize, usize), Group>,
}

impl std::ops::Index<usize> for Tokens {
    type Output = Token;

    fn index(&self, at: usize) -> &Token {
        &self.list[at]
    }
}

impl Tokens {
    pub(super) fn push(&mut self, kind: TokenKind, text: &str, span: Span) -> usize {
        let at = self.list.len();
        self.list.push(Token {
            kind,
            text: text.into(),
            span,
            is_joint: false,
            last: at,
        });
        at
    }

    /// The text of a token, or nothing past the end of the list.
    pub fn text(&self, at: usize) -> &str {
        self.list.get(at).map_or("", |token| &token.text)
    }

    /// A word without its `r#`.
    pub fn word(&self, at: usize) -> &str {
        let text = self.text(at);
        text.strip_prefix("r#").unwrap_or(text)
    }

    /// The text of the `index`th token of `run`, or nothing past its end.
    pub fn nth(&self, run: Run, index: usize) -> &str {
        if index < run.len() {
            self.text(run.start + index)
        } else {
            ""
        }
    }

    /// Whether the token at `at` and the next spell the two characters of `operator`.
    pub fn is_pair(&self, at: usize, operator: &str) -> bool {
        self.list.get(at).is_some_and(|token| token.is_joint)
            && self.text(at) == &operator[..1]
            && self.text(at + 1) == &operator[1..]
    }

    /// An empty run has the span of the token before it.
    pub fn span(&self, run: Run) -> Span {
        let last = self[run.end - 1].span;
        self[run.start.min(run.end - 1)].span.to(last)
    }

    /// The token at `at`, or all of the brackets that it opens.
    pub fn tree(&self, at: usize) -> Run {
        Run::new(at, self[at].last + 1)
    }

    /// The first token of each tree in `run`.
    pub fn trees(&self, run: Run) -> impl Iterator<Item = usize> + '_ {
        let within = move |at: usize| (at < run.end).then_some(at);
        std::iter::successors(within(run.start), move |&at| within(self[at].last + 1))
    }

    /// The first `mark` that is outside all brackets, `<…>` included. In a value, only `::<`
    /// opens those.
    pub fn find(&self, run: Run, mark: &str, is_value: bool) -> Option<usize> {
        let mut depth = 0_usize;
        self.trees(run).find(|&at| {
            let is_first = at == run.start;
            match self.text(at) {
                "<" if !is_value || depth > 0 || is_first || self.text(at - 1) == ":" => depth += 1,
                ">" if !is_first && self.is_pair(at - 1, "->") => return false,
                ">" => depth = depth.saturating_sub(1),
                _ => {}
            }
            depth == 0 && self.text(at) == mark
        })
    }

    /// The parts between commas. A last comma adds none.
    pub fn split(&self, mut run: Run, are_values: bool) -> Vec<Run> {
        let mut parts = Vec::new();
        while !run.is_empty() {
            let end = self.find(run, ",", are_values).unwrap_or(run.end);
            parts.push(Run::new(run.start, end));
            run.start = (end + 1).min(run.end);
        }
        parts
    }

    /// The attributes and doc comments that `run` begins with, and the rest.
    pub fn split_attributes(&self, mut run: Run) -> (Vec<Run>, Run) {
        let mut attributes = Vec::new();
        loop {
            let end = match (self.nth(run, 0), self.nth(run, 1)) {
                ("#", "[") => self[run.start + 1].last + 1,
                ("", _) => break,
                _ if self[run.start].kind == TokenKind::Doc => run.start + 1,
                _ => break,
            };
            attributes.push(Run::new(run.start, end));
            run.start = end;
        }
        (attributes, run)
    }
}

impl Tokens {
    /// The token that `span` is in.
    pub fn position(&self, span: Span) -> Option<usize> {
        let is_before = |own: Span| (own.file, own.start) <= (span.file, span.start);
        let at = (self.list.partition_point(|token| is_before(token.span))).checked_sub(1)?;
        let own = self.list[at].span;
        (own.file == span.file && span.end <= own.end).then_some(at)
    }

    /// The tokens that begin inside `span`.
    pub fn within(&self, span: Span) -> &[Token] {
        let first_from = |offset| {
            self.list
                .partition_point(|token| (token.span.file, token.span.start) < (span.file, offset))
        };
        self.list
            .get(first_from(span.start)..first_from(span.end))
            .unwrap_or_default()
    }
}

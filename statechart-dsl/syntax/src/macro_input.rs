//! Takes a macro's input, and gives it as text with a way back from each offset to rustc's token.

use crate::lex::check_limits;
use crate::token::{TokenKind, Tokens};
use proc_macro2::{Delimiter, Group, Spacing, TokenStream, TokenTree};
use statechart_source::finding::Finding;
use statechart_source::{FileId, Span};

/// Fills the empty `tokens`, and gives the text that their spans point into.
pub fn print(input: TokenStream, tokens: &mut Tokens) -> (String, Option<Finding>) {
    let mut printer = Printer {
        tokens,
        text: String::new(),
    };
    let refusal = printer.stream(input, 0).err();
    (printer.text, refusal.map(|refusal| *refusal))
}

struct Printer<'a> {
    tokens: &'a mut Tokens,
    text: String,
}

impl Printer<'_> {
    fn stream(&mut self, stream: TokenStream, depth: usize) -> Result<(), Box<Finding>> {
        for tree in stream {
            check_limits(self.tokens, depth, Span::default())?;
            match &tree {
                TokenTree::Group(group) => self.group(group, depth + 1)?,
                TokenTree::Ident(ident) => {
                    // `$crate` is one word.
                    let word = ident.to_string();
                    self.push(
                        TokenKind::Word,
                        if word == "$crate" { "crate" } else { &word },
                        tree,
                    );
                }
                TokenTree::Punct(punct) => {
                    self.push(
                        TokenKind::Punct,
                        punct.as_char().encode_utf8(&mut [0; 4]),
                        tree,
                    );
                }
                TokenTree::Literal(literal) => {
                    let text = literal.to_string();
                    if text.starts_with(|first: char| first.is_ascii_digit() || first == '-') {
                        self.push(TokenKind::Number, &text, tree);
                    } else {
                        self.push(TokenKind::Quoted, &text.replace('\r', " "), tree);
                    }
                }
            }
        }
        Ok(())
    }

    fn group(&mut self, group: &Group, depth: usize) -> Result<(), Box<Finding>> {
        let start = self.tokens.list.len();
        let (opener, closer) = match group.delimiter() {
            Delimiter::Parenthesis => ("(", ")"),
            Delimiter::Brace => ("{", "}"),
            Delimiter::Bracket => ("[", "]"),
            Delimiter::None => {
                self.stream(group.stream(), depth)?;
                let end = self.tokens.list.len();
                if end > start {
                    self.tokens.invisible.insert((start, end), group.clone());
                }
                return Ok(());
            }
        };
        self.push(TokenKind::Open, opener, group.clone().into());
        self.stream(group.stream(), depth)?;
        self.tokens.list[start].last = self.push(TokenKind::Close, closer, group.clone().into());
        Ok(())
    }

    fn push(&mut self, kind: TokenKind, text: &str, original: TokenTree) -> usize {
        let span = Span::new(FileId(0), self.text.len()..self.text.len() + text.len());
        self.text.push_str(text);
        self.text.push(if text == ";" { '\n' } else { ' ' });
        let at = self.tokens.push(kind, text, span);
        self.tokens.list[at].is_joint =
            matches!(&original, TokenTree::Punct(punct) if punct.spacing() == Spacing::Joint);
        self.tokens.originals.push(original);
        at
    }
}

impl Tokens {
    /// Where rustc saw the token; the call site if it came from a file.
    pub fn rust_span(&self, at: usize) -> proc_macro2::Span {
        match self.originals.get(at) {
            Some(TokenTree::Group(group)) if self[at].kind == TokenKind::Open => group.span_open(),
            Some(TokenTree::Group(group)) => group.span_close(),
            Some(tree) => tree.span(),
            None => proc_macro2::Span::call_site(),
        }
    }

    /// Where rustc saw the first and the last token of `span`, if that is in a macro's input.
    pub fn rust_spans(&self, span: Span) -> Option<[proc_macro2::Span; 2]> {
        let printed = &self.list[..self.originals.len()];
        let first = printed.partition_point(|token| token.span.end < span.start);
        let end = printed.partition_point(|token| token.span.start < span.end);
        (span.file == FileId(0) && first < printed.len()).then(|| {
            [
                self.rust_span(first),
                self.rust_span(end.max(first + 1) - 1),
            ]
        })
    }
}

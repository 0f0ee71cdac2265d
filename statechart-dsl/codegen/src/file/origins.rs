//! Takes generated tokens, and says where in the chart each of their names was written.
//!
//! The formatter gives only text, but it keeps the names and their order. So the third `x` in the
//! text is the third `x` among the tokens.

use crate::output::noted;
use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use quote::quote;
use rustc_hash::FxHashMap;
use statechart_source::{FileId, Span};
use statechart_syntax::{Syntax, Token};
use std::collections::VecDeque;

pub struct Origins<'a> {
    syntax: &'a Syntax,
    /// For each use of a name, in order: its file and line, if it is the user's.
    uses: FxHashMap<String, VecDeque<Option<(FileId, usize)>>>,
}

/// The piece of a chart that some tokens stand for, and those of its own that are still to come.
pub struct Piece<'a> {
    span: Span,
    rest: &'a [Token],
}

impl<'a> Origins<'a> {
    pub fn new(syntax: &'a Syntax) -> Self {
        Self {
            syntax,
            uses: FxHashMap::default(),
        }
    }

    /// Gives the tokens without their notes.
    pub fn read(&mut self, tokens: TokenStream, mut piece: Option<&mut Piece<'a>>) -> TokenStream {
        let mut plain = Vec::new();
        for tree in tokens {
            match tree {
                TokenTree::Group(group) => match noted(&group) {
                    Some((span, inside)) => {
                        let rest = self.syntax.tokens.within(span);
                        plain.extend(self.read(inside, Some(&mut Piece { span, rest })));
                    }
                    None => {
                        let (delimiter, inside) = (group.delimiter(), group.stream());
                        // With one owner left, the tokens are moved and not copied.
                        drop(group);
                        let inside = self.read(inside, piece.as_deref_mut());
                        plain.push(Group::new(delimiter, inside).into());
                    }
                },
                TokenTree::Ident(name) => {
                    self.add(&name, piece.as_deref_mut());
                    plain.push(name.into());
                }
                other => plain.push(other),
            }
        }
        plain.into_iter().collect()
    }

    fn add(&mut self, name: &Ident, piece: Option<&mut Piece<'a>>) {
        let text = name.to_string();
        let origin = piece.filter(|_| is_always_printed(name)).map(|piece| {
            if let Some(at) = piece.rest.iter().position(|token| *token.text == text) {
                (piece.span, piece.rest) = (piece.rest[at].span, &piece.rest[at + 1..]);
            }
            (piece.span.file, self.syntax.sources.position(piece.span).0)
        });
        self.uses.entry(text).or_default().push_back(origin);
    }

    /// How many uses of names are still to come.
    pub fn count(&self) -> usize {
        self.uses.values().map(VecDeque::len).sum()
    }

    /// The file and line of the next use of a name, if that use is the user's.
    pub fn next(&mut self, name: &str) -> Option<(FileId, usize)> {
        self.uses.get_mut(name)?.pop_front()?
    }
}

/// The formatter may leave out a keyword, and prints `#[doc]` as a comment.
fn is_always_printed(word: &Ident) -> bool {
    word != "doc" && syn::parse2::<Ident>(quote!(#word)).is_ok()
}

//! Makes and tests token trees.

use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};

/// A group that rustc reports at `span`.
pub fn group(delimiter: Delimiter, span: Span, inside: TokenStream) -> Group {
    let mut group = Group::new(delimiter, inside);
    group.set_span(span);
    group
}

/// The same brackets, in the same place, round other tokens.
pub fn refilled(old: &Group, inside: TokenStream) -> TokenTree {
    group(old.delimiter(), old.span(), inside).into()
}

pub fn is_mark(tree: Option<&TokenTree>, mark: char) -> bool {
    matches!(tree, Some(TokenTree::Punct(punct)) if punct.as_char() == mark)
}

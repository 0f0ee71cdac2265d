//! Finds and replaces the test in a field's `#[serde(skip_serializing_if = "…")]`, inside `cfg_attr` too.

use proc_macro2::{Literal, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use statechart_syntax::trees::refilled;

const KEY: &str = "skip_serializing_if";

pub struct Skipping {
    pub test: syn::ExprPath,
}

impl Skipping {
    pub fn of(attributes: &[syn::Attribute]) -> Option<Self> {
        let test = Self::find(quote!(#(#attributes)*))?.parse().ok()?;
        Some(Self { test })
    }

    fn find(tokens: TokenStream) -> Option<syn::LitStr> {
        let mut trees = tokens.into_iter();
        loop {
            match trees.next()? {
                TokenTree::Ident(key) if key == KEY => {
                    return syn::parse2(trees.nth(1).into_token_stream()).ok();
                }
                TokenTree::Group(group) => match Self::find(group.stream()) {
                    None => {}
                    found => return found,
                },
                _ => {}
            }
        }
    }

    /// Whether a field that is left out was `None`.
    pub fn is_of_none(&self) -> bool {
        let mut names = self.test.path.segments.iter().rev();
        ["is_none", "Option"]
            .iter()
            .all(|name| names.next().is_some_and(|segment| segment.ident == name))
    }

    pub fn replaced(attributes: TokenStream, test: &str) -> TokenStream {
        let mut follows_key = false;
        let replace = |tree| match tree {
            TokenTree::Group(group) => refilled(&group, Self::replaced(group.stream(), test)),
            TokenTree::Literal(_) if std::mem::take(&mut follows_key) => {
                Literal::string(test).into()
            }
            other => {
                follows_key |= matches!(&other, TokenTree::Ident(key) if key == KEY);
                other
            }
        };
        attributes.into_iter().map(replace).collect()
    }
}

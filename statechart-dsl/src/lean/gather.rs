//! `collect` and `extend`, as plain loops.

use proc_macro2::{TokenStream, TokenTree};
use std::collections::HashSet;
use std::hash::Hash;
use syn::punctuated::Punctuated;

pub trait Container<T>: Default {
    fn add(&mut self, item: T);

    /// `extend`.
    fn add_all(&mut self, items: impl IntoIterator<Item = T>) {
        for item in items {
            self.add(item);
        }
    }
}

pub trait Gather: Iterator + Sized {
    /// `collect`.
    #[expect(clippy::while_let_on_iterator, reason = "`for` is one more function")]
    fn gather<C: Container<Self::Item>>(mut self) -> C {
        let mut container = C::default();
        while let Some(item) = self.next() {
            container.add(item);
        }
        container
    }
}

impl<I: Iterator> Gather for I {}

impl<T> Container<T> for Vec<T> {
    fn add(&mut self, item: T) {
        self.push(item);
    }
}

impl Container<char> for String {
    fn add(&mut self, item: char) {
        self.push(item);
    }
}

impl Container<&str> for String {
    fn add(&mut self, item: &str) {
        self.push_str(item);
    }
}

impl Container<String> for String {
    fn add(&mut self, item: String) {
        self.push_str(&item);
    }
}

impl Container<TokenStream> for TokenStream {
    #[expect(
        clippy::disallowed_methods,
        reason = "`quote!` brings this one anyway, but clones first"
    )]
    fn add(&mut self, item: TokenStream) {
        self.extend(std::iter::once(item));
    }
}

impl Container<TokenTree> for TokenStream {
    fn add(&mut self, item: TokenTree) {
        quote::TokenStreamExt::append(self, item);
    }
}

impl<T: Eq + Hash> Container<T> for HashSet<T> {
    fn add(&mut self, item: T) {
        self.insert(item);
    }
}

impl<T, P: Default> Container<T> for Punctuated<T, P> {
    fn add(&mut self, item: T) {
        self.push(item);
    }
}

//! Sorts the user's attributes, `cfg_attr` and all, by where each belongs.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use statechart_syntax::trees::is_mark;
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::{Attribute, Meta, Path, Token};

/// The standard derives that reach every part of a machine.
pub const STRUCTURAL: &[&str] = &[
    "Clone",
    "Copy",
    "PartialEq",
    "Eq",
    "PartialOrd",
    "Ord",
    "Hash",
];
pub const SERDE: &[&str] = &["Serialize", "Deserialize"];

/// The predicates of the `cfg_attr`s around something.
#[derive(Clone, Default)]
pub struct Condition(Vec<TokenStream>);

impl Condition {
    pub fn predicate(&self) -> Option<TokenStream> {
        match &self.0[..] {
            [] => None,
            [only] => Some(only.clone()),
            several => Some(quote!(all(#(#several),*))),
        }
    }

    pub fn or(&self, other: &Self) -> Self {
        match (self.predicate(), other.predicate()) {
            (Some(one), Some(other)) => Self(vec![quote!(any(#one, #other))]),
            _ => Self::default(),
        }
    }

    /// `#[meta]`, under this condition.
    pub fn attribute(&self, meta: &dyn quote::ToTokens) -> TokenStream {
        self.predicate().map_or_else(
            || quote!(#[#meta]),
            |predicate| quote!(#[cfg_attr(#predicate, #meta)]),
        )
    }

    /// `#[cfg(…)]`, or nothing.
    pub fn cfg(&self) -> TokenStream {
        self.predicate()
            .map(|predicate| quote!(#[cfg(#predicate)]))
            .unwrap_or_default()
    }
}

#[derive(Default)]
pub struct Attributes {
    /// Each with its last segment.
    derives: Vec<(Condition, Path, String)>,
    others: Vec<(Condition, Meta)>,
    /// When the machine is traced.
    pub trace: Option<Condition>,
}

impl Attributes {
    pub fn new(attributes: &[Attribute]) -> Self {
        let mut sorted = Self::default();
        for attribute in attributes {
            sorted.add(&Condition::default(), &attribute.meta);
        }
        sorted
    }

    fn add(&mut self, condition: &Condition, meta: &Meta) {
        let Meta::List(list) = meta else {
            return self.others.push((condition.clone(), meta.clone()));
        };
        let mut tokens = list.tokens.clone().into_iter();
        let mut inner = condition.clone();
        let is_conditional = list.path.is_ident("cfg_attr");
        if is_conditional {
            let predicate = tokens.by_ref().take_while(|tree| !is_mark(Some(tree), ','));
            inner.0.push(predicate.collect());
        }
        match Punctuated::<Meta, Token![,]>::parse_terminated.parse2(tokens.collect()) {
            Ok(metas) if is_conditional => {
                for meta in &metas {
                    self.add(&inner, meta);
                }
            }
            Ok(metas) if list.path.is_ident("derive") => {
                for meta in &metas {
                    self.add_derive(condition, meta.path());
                }
            }
            _ if list.path.is_ident("statechart") && list.tokens.to_string() == "trace" => {
                let before = self.trace.take();
                self.trace =
                    Some(before.map_or_else(|| condition.clone(), |other| other.or(condition)));
            }
            _ => self.others.push((condition.clone(), meta.clone())),
        }
    }

    /// One that is repeated is derived once, under any of its conditions.
    fn add_derive(&mut self, condition: &Condition, path: &Path) {
        let Some(last) = path.segments.last() else {
            return;
        };
        let name = last.ident.to_string();
        match self.derives.iter_mut().find(|(.., other)| *other == name) {
            Some((before, ..)) => *before = before.or(condition),
            None => self.derives.push((condition.clone(), path.clone(), name)),
        }
    }

    /// Under which condition something is derived, if it is.
    pub fn derived(&self, name: &str) -> Option<&Condition> {
        self.derives
            .iter()
            .find(|(.., other)| other == name)
            .map(|(condition, ..)| condition)
    }

    /// Names the derives that generated code stands in for, so that their imports count as used.
    pub fn mention(&self, names: &[&str], private: &Ident) -> TokenStream {
        let derives = self
            .derives
            .iter()
            .filter(|(.., name)| names.contains(&name.as_str()));
        let mention = |(condition, path, _): &(Condition, Path, String)| {
            let cfg = condition.cfg();
            quote!(#cfg #private::mention!(use #path);)
        };
        derives.map(mention).collect()
    }

    /// Derives `always`, and those of the user's that are `wanted` and not among them.
    pub fn derive(&self, always: &[&str], wanted: &dyn Fn(&str) -> bool) -> TokenStream {
        let mut paths: Vec<Path> = always.iter().map(|name| bare_path(name)).collect();
        let mut conditional = TokenStream::new();
        for (condition, path, name) in &self.derives {
            match condition.0[..] {
                _ if !wanted(name) || always.contains(&name.as_str()) => {}
                [] => paths.push(path.clone()),
                _ => conditional.extend(condition.attribute(&quote!(derive(#path)))),
            }
        }
        let first = (!paths.is_empty()).then(|| quote!(#[derive(#(#paths),*)]));
        quote!(#first #conditional)
    }

    /// As [`Self::derive`], for the hidden module, where the user's paths mean nothing.
    pub fn derive_by_name(&self, always: &[&str], wanted: &[&str]) -> TokenStream {
        let mut by_name = Self::default();
        for (condition, _, name) in &self.derives {
            if wanted.contains(&name.as_str()) {
                by_name.add_derive(condition, &bare_path(name));
            }
        }
        by_name.derive(always, &|_| true)
    }

    /// The attributes other than derives whose name is `wanted`.
    pub fn others(&self, wanted: &dyn Fn(&str) -> bool) -> TokenStream {
        let name = |meta: &Meta| {
            meta.path()
                .get_ident()
                .map(ToString::to_string)
                .unwrap_or_default()
        };
        let others = self.others.iter().filter(|(_, meta)| wanted(&name(meta)));
        others
            .map(|(condition, meta)| condition.attribute(meta))
            .collect()
    }

    /// What a machine's attributes say of all that is generated for it.
    pub fn for_every_item(&self) -> TokenStream {
        self.others(&|name| matches!(name, "cfg" | "allow"))
    }
}

fn bare_path(name: &str) -> Path {
    quote::format_ident!("{name}").into()
}

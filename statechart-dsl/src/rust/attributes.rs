//! Sorts the user's attributes, `cfg_attr` and all, by where each belongs.

use proc_macro2::TokenStream;
use quote::quote;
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
    fn predicate(&self) -> Option<TokenStream> {
        match &self.0[..] {
            [] => None,
            [only] => Some(only.clone()),
            several => Some(quote!(all(#(#several),*))),
        }
    }

    pub fn any(conditions: &[&Self]) -> Self {
        let predicates: Option<Vec<TokenStream>> = conditions
            .iter()
            .map(|condition| condition.predicate())
            .collect();
        Self(
            predicates
                .map(|predicates| quote!(any(#(#predicates),*)))
                .into_iter()
                .collect(),
        )
    }

    /// `#[meta]`, under this condition.
    pub fn attribute(&self, meta: &impl quote::ToTokens) -> TokenStream {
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
pub struct Sorted {
    /// Each with its last segment.
    derives: Vec<(Condition, Path, String)>,
    others: Vec<(Condition, Meta)>,
}

impl Sorted {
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
        let is_derive = list.path.is_ident("derive");
        match list.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated) {
            Ok(inner) if list.path.is_ident("cfg_attr") && !inner.is_empty() => {
                let mut condition = condition.clone();
                condition
                    .0
                    .push(quote::ToTokens::to_token_stream(&inner[0]));
                inner
                    .iter()
                    .skip(1)
                    .for_each(|meta| self.add(&condition, meta));
            }
            Ok(inner) if is_derive => {
                for path in inner.iter().map(Meta::path) {
                    let name = path
                        .segments
                        .last()
                        .map(|segment| segment.ident.to_string())
                        .unwrap_or_default();
                    if condition.0.is_empty() {
                        self.derives.retain(|(.., other)| *other != name);
                    }
                    if !self
                        .derives
                        .iter()
                        .any(|(always, _, other)| always.0.is_empty() && *other == name)
                    {
                        self.derives.push((condition.clone(), path.clone(), name));
                    }
                }
            }
            _ => self.others.push((condition.clone(), meta.clone())),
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
    pub fn mention(&self, names: &[&str]) -> TokenStream {
        let derives = self.derives.iter();
        let chosen = derives.filter(|(.., name)| names.contains(&name.as_str()));
        let uses = chosen.map(|(condition, path, _)| {
            let cfg = condition.cfg();
            quote!(#cfg #[allow(unused_imports)] use #path as _;)
        });
        quote!(const _: () = { #(#uses)* };)
    }

    /// Derives `always`, and those of the user's that are `wanted` and not among them.
    pub fn derive(&self, always: &[&str], wanted: impl Fn(&str) -> bool) -> TokenStream {
        let chosen = self
            .derives
            .iter()
            .filter(|(.., name)| wanted(name) && !always.contains(&name.as_str()));
        let (plain, conditional): (Vec<_>, Vec<_>) =
            chosen.partition(|(condition, ..)| condition.0.is_empty());
        let always = always
            .iter()
            .map(|name| Path::from(quote::format_ident!("{name}")));
        let paths: Vec<Path> = always
            .chain(plain.into_iter().map(|(_, path, _)| path.clone()))
            .collect();
        let first = (!paths.is_empty()).then(|| quote!(#[derive(#(#paths),*)]));
        let conditional = conditional
            .into_iter()
            .map(|(condition, path, _)| condition.attribute(&quote!(derive(#path))));
        quote!(#first #(#conditional)*)
    }

    /// As [`Self::derive`], for the hidden module, where the user's paths mean nothing.
    pub fn derive_by_name(&self, always: &[&str], wanted: &[&str]) -> TokenStream {
        let by_name = |(condition, _, name): &(Condition, Path, String)| {
            (
                condition.clone(),
                quote::format_ident!("{name}").into(),
                name.clone(),
            )
        };
        let derives = self
            .derives
            .iter()
            .filter(|(.., name)| wanted.contains(&name.as_str()))
            .map(by_name)
            .collect();
        Self {
            derives,
            others: Vec::new(),
        }
        .derive(always, |_| true)
    }

    /// The attributes other than derives whose name is `wanted`.
    pub fn others(&self, wanted: impl Fn(&str) -> bool) -> TokenStream {
        let name = |meta: &Meta| {
            meta.path()
                .get_ident()
                .map(ToString::to_string)
                .unwrap_or_default()
        };
        let chosen = self.others.iter().filter(|(_, meta)| wanted(&name(meta)));
        chosen
            .map(|(condition, meta)| condition.attribute(meta))
            .collect()
    }

    pub fn cfg(&self) -> TokenStream {
        self.others(|name| name == "cfg")
    }
}

//! Takes the machine's generics and some of the user's types, and gives the generics that those need.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use statechart_syntax::trees::is_mark;
use std::collections::BTreeSet;
use syn::{GenericArgument, GenericParam, Generics, PathArguments, TypeParamBound, WherePredicate};

/// A lifetime is spelt with its quote.
fn name(param: &GenericParam) -> String {
    match param {
        GenericParam::Lifetime(param) => param.lifetime.to_string(),
        GenericParam::Type(param) => param.ident.to_string(),
        GenericParam::Const(param) => param.ident.to_string(),
    }
}

/// The names in some Rust that could be generic parameters.
#[derive(Default)]
pub struct Mentioned {
    names: BTreeSet<String>,
    /// Each `T::Item`.
    pub projections: Vec<(Ident, Ident)>,
}

impl Mentioned {
    pub fn of(rust: &dyn ToTokens) -> Self {
        let mut mentioned = Self::default();
        mentioned.add(rust.to_token_stream());
        mentioned
    }

    fn add(&mut self, tokens: TokenStream) {
        let trees: Vec<TokenTree> = tokens.into_iter().collect();
        let is = |at: usize, mark| is_mark(trees.get(at), mark);
        for (at, tree) in trees.iter().enumerate() {
            match tree {
                TokenTree::Group(group) => self.add(group.stream()),
                TokenTree::Ident(word) if at > 0 && is(at - 1, '\'') => {
                    self.names.insert(format!("'{word}"));
                }
                // A later segment of a path, or the `Item` of `Item = u8`.
                TokenTree::Ident(_) if at > 1 && is(at - 2, ':') && is(at - 1, ':') => {}
                TokenTree::Ident(_) if is(at + 1, '=') && !is(at + 2, '=') => {}
                TokenTree::Ident(word) => {
                    self.names.insert(word.to_string());
                    if let Some(TokenTree::Ident(item)) = trees.get(at + 3)
                        && is(at + 1, ':')
                        && is(at + 2, ':')
                        && !is(at + 4, '<')
                    {
                        self.projections.push((word.clone(), item.clone()));
                    }
                }
                _ => {}
            }
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.names.contains(name)
    }

    /// Whether it names one of `all` that is not among `kept`.
    #[cfg(feature = "serde")]
    pub fn goes_beyond(&self, kept: &Generics, all: &Generics) -> bool {
        let is_kept = |param: &String| kept.params.iter().any(|own| name(own) == *param);
        all.params
            .iter()
            .map(name)
            .any(|own| self.has(&own) && !is_kept(&own))
    }
}

/// The parameters that `types` mention, with the bounds that mention no others.
pub fn subset(all: &Generics, types: &dyn ToTokens) -> Generics {
    if all.params.is_empty() {
        return Generics::default();
    }
    let mut wanted = Mentioned::of(types);
    let first = Pruner::new(all, &wanted).generics(all);
    // `T::Output` of `T: Add<U>` mentions `U` without a word.
    for (param, _) in wanted.projections.clone() {
        if bounds_on(&param, &first).is_empty() {
            wanted.add(bounds_on(&param, all));
        }
    }
    Pruner::new(all, &wanted).generics(all)
}

/// Those that could give the parameter an associated type.
fn bounds_on(param: &Ident, generics: &Generics) -> TokenStream {
    const BARE: &[&str] = &[
        "Clone",
        "Copy",
        "Debug",
        "Default",
        "Display",
        "Eq",
        "Hash",
        "Ord",
        "PartialEq",
        "PartialOrd",
        "Send",
        "Sized",
        "Sync",
        "Unpin",
    ];
    let declared = generics
        .type_params()
        .filter(|declared| declared.ident == *param)
        .map(|declared| &declared.bounds);
    let predicates = generics
        .where_clause
        .iter()
        .flat_map(|clause| &clause.predicates);
    let in_clause = predicates.filter_map(|predicate| match predicate {
        WherePredicate::Type(predicate)
            if *param == predicate.bounded_ty.to_token_stream().to_string() =>
        {
            Some(&predicate.bounds)
        }
        _ => None,
    });
    let may_have_types = |bound: &&TypeParamBound| matches!(bound, TypeParamBound::Trait(bound) if bound.path.segments.last().is_some_and(|last| !BARE.iter().any(|bare| last.ident == bare)));
    let bounds = declared.chain(in_clause).flatten().filter(may_have_types);
    quote!(#(#bounds,)*)
}

/// Takes some parameters out of generics, with all that mentions them.
struct Pruner {
    dropped: Vec<String>,
}

impl Pruner {
    fn new(all: &Generics, wanted: &Mentioned) -> Self {
        let mut dropped: Vec<String> = all.params.iter().map(name).collect();
        dropped.retain(|name| !wanted.has(name));
        Self { dropped }
    }

    fn stands(&self, rust: &dyn ToTokens) -> bool {
        let mentioned = Mentioned::of(rust);
        !self.dropped.iter().any(|name| mentioned.has(name))
    }

    fn generics(&self, all: &Generics) -> Generics {
        let mut kept = Generics::default();
        // Only the last parameters may have defaults.
        let mut has_defaults = true;
        for param in all.params.iter().rev() {
            if self.dropped.contains(&name(param)) {
                continue;
            }
            let mut param = param.clone();
            match &mut param {
                GenericParam::Lifetime(param) => param.bounds = self.lifetimes(&param.bounds),
                GenericParam::Type(param) => {
                    param.bounds = self.bounds(&param.bounds);
                    has_defaults &= matches!(&param.default, Some((_, ty)) if self.stands(ty));
                    if !has_defaults {
                        param.default = None;
                    }
                }
                GenericParam::Const(param) => {
                    has_defaults &=
                        matches!(&param.default, Some((_, value)) if self.stands(value));
                    if !has_defaults {
                        param.default = None;
                    }
                }
            }
            kept.params.insert(0, param);
        }
        let Some(clause) = &all.where_clause else {
            return kept;
        };
        for predicate in &clause.predicates {
            let mut predicate = predicate.clone();
            let is_empty = match &mut predicate {
                WherePredicate::Type(predicate) => {
                    predicate.bounds = self.bounds(&predicate.bounds);
                    predicate.bounds.is_empty()
                }
                WherePredicate::Lifetime(predicate) => {
                    predicate.bounds = self.lifetimes(&predicate.bounds);
                    predicate.bounds.is_empty()
                }
                _ => false,
            };
            if !is_empty && self.stands(&predicate) {
                kept.make_where_clause().predicates.push(predicate);
            }
        }
        kept
    }

    fn lifetimes(&self, all: &Bounds<syn::Lifetime>) -> Bounds<syn::Lifetime> {
        all.iter()
            .filter(|lifetime| self.stands(lifetime))
            .cloned()
            .collect()
    }

    /// `Iterator<Item = U>` without `U` is still `Iterator`.
    fn bounds(&self, all: &Bounds<TypeParamBound>) -> Bounds<TypeParamBound> {
        let mut kept = Bounds::new();
        for bound in all {
            let mut bound = bound.clone();
            if let TypeParamBound::Trait(of_trait) = &mut bound
                && let Some(last) = of_trait.path.segments.last_mut()
                && let PathArguments::AngleBracketed(arguments) = &mut last.arguments
            {
                for argument in std::mem::take(&mut arguments.args) {
                    let is_binding = matches!(
                        argument,
                        GenericArgument::AssocType(_) | GenericArgument::Constraint(_)
                    );
                    if !is_binding || self.stands(&argument) {
                        arguments.args.push(argument);
                    }
                }
                if arguments.args.is_empty() {
                    last.arguments = PathArguments::None;
                }
            }
            if self.stands(&bound) {
                kept.push(bound);
            }
        }
        kept
    }
}

type Bounds<T> = syn::punctuated::Punctuated<T, syn::Token![+]>;

//! Gives each generated type just those of the machine's generics that it mentions.

use super::Writer;
use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use std::collections::BTreeSet;
use syn::{GenericParam, Generics, WherePredicate};

/// A lifetime is spelt with its quote.
fn name(param: &GenericParam) -> String {
    match param {
        GenericParam::Lifetime(param) => param.lifetime.to_string(),
        GenericParam::Type(param) => param.ident.to_string(),
        GenericParam::Const(param) => param.ident.to_string(),
    }
}

/// The names among the tokens that could be generic parameters.
fn mentioned(tokens: &impl ToTokens) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    let mut before = String::new();
    for tree in tokens.to_token_stream() {
        match &tree {
            TokenTree::Ident(word) if before.ends_with('\'') => names.extend([format!("'{word}")]),
            TokenTree::Ident(word) if !before.ends_with("::") => names.extend([word.to_string()]),
            TokenTree::Group(group) => names.extend(mentioned(&group.stream())),
            _ => {}
        }
        match tree {
            TokenTree::Punct(punct) => before.push(punct.as_char()),
            _ => before.clear(),
        }
    }
    names
}

/// The parameters that `types` mention, with the bounds that mention no others.
pub fn subset(all: &Generics, types: &impl ToTokens) -> Generics {
    if all.params.is_empty() {
        return Generics::default();
    }
    let wanted = mentioned(types);
    let dropped: BTreeSet<String> = all
        .params
        .iter()
        .map(name)
        .filter(|name| !wanted.contains(name))
        .collect();
    let stands = |tokens: &dyn ToTokens| mentioned(&tokens).is_disjoint(&dropped);
    let params = all
        .params
        .iter()
        .filter(|param| wanted.contains(&name(param)))
        .cloned()
        .map(|mut param| {
            match &mut param {
                GenericParam::Lifetime(param) => {
                    param.bounds = param
                        .bounds
                        .iter()
                        .filter(|bound| stands(bound))
                        .cloned()
                        .collect()
                }
                GenericParam::Type(param) => {
                    param.bounds = param
                        .bounds
                        .iter()
                        .filter(|bound| stands(bound))
                        .cloned()
                        .collect();
                    param.default = param.default.take().filter(|(_, ty)| stands(ty));
                }
                GenericParam::Const(_) => {}
            }
            param
        });
    let mut generics = Generics {
        params: params.collect(),
        ..Generics::default()
    };
    let predicates = all
        .where_clause
        .iter()
        .flat_map(|clause| &clause.predicates);
    let kept: Vec<WherePredicate> = predicates
        .filter(|predicate| stands(predicate))
        .cloned()
        .collect();
    if !kept.is_empty() {
        generics.make_where_clause().predicates.extend(kept);
    }
    generics
}

pub fn rename_lifetimes(
    tokens: TokenStream,
    rename: &mut dyn FnMut(&Ident) -> Option<Ident>,
) -> TokenStream {
    let mut follows_quote = false;
    let renamed = tokens.into_iter().map(|tree| {
        let tree = match tree {
            TokenTree::Ident(name) if follows_quote => rename(&name).unwrap_or(name).into(),
            TokenTree::Group(group) => {
                Group::new(group.delimiter(), rename_lifetimes(group.stream(), rename)).into()
            }
            other => other,
        };
        follows_quote = matches!(&tree, TokenTree::Punct(punct) if punct.as_char() == '\'');
        tree
    });
    renamed.collect()
}

/// `Name<'a, T>`
pub fn applied(name: &Ident, generics: &Generics) -> TokenStream {
    let (_, arguments, _) = generics.split_for_impl();
    quote!(#name #arguments)
}

impl Writer<'_> {
    /// The lifetimes of `events<'a>` that are not also the machine's.
    fn event_lifetimes(&self) -> impl Iterator<Item = &syn::LifetimeParam> {
        let declared = self
            .chart
            .events_item
            .iter()
            .flat_map(|item| &item.lifetimes);
        declared.filter(|own| {
            self.chart
                .generics
                .lifetimes()
                .all(|other| other.lifetime != own.lifetime)
        })
    }

    pub(super) fn event_generics(&self) -> Generics {
        let mut all = self.chart.generics.clone();
        all.params = self
            .event_lifetimes()
            .cloned()
            .map(GenericParam::Lifetime)
            .chain(all.params)
            .collect();
        if all.params.is_empty() {
            return Generics::default();
        }
        let types = self
            .chart
            .events
            .iter()
            .flat_map(|event| &event.fields)
            .map(|field| &field.ty);
        subset(&all, &quote!(#(#types,)*))
    }

    pub(super) fn event_type(&self) -> TokenStream {
        applied(&self.names.event, &self.event_generics())
    }

    /// What a method must declare in order to have this signature.
    pub(super) fn method_generics(&self, signature: &TokenStream) -> TokenStream {
        if self.event_lifetimes().next().is_none() {
            return TokenStream::new();
        }
        let used = mentioned(signature);
        let own: Vec<_> = self
            .event_lifetimes()
            .filter(|param| used.contains(&param.lifetime.to_string()))
            .collect();
        if own.is_empty() {
            TokenStream::new()
        } else {
            quote!(<#(#own),*>)
        }
    }

    /// For a type inside a method that does not declare the events' lifetimes.
    pub(super) fn with_elided_event_lifetimes(&self, ty: TokenStream) -> TokenStream {
        let is_own = |name: &Ident| {
            self.event_lifetimes()
                .any(|param| param.lifetime.ident == *name)
        };
        rename_lifetimes(ty, &mut |name| {
            is_own(name).then(|| Ident::new("_", name.span()))
        })
    }

    /// Ties the machine to the generics that none of its fields has.
    pub(super) fn marker_type(&self) -> Option<TokenStream> {
        let generics = &self.chart.generics;
        let lifetimes = generics.lifetimes().map(|param| &param.lifetime);
        let types = generics.type_params().map(|param| &param.ident);
        (!generics.params.is_empty()).then(|| quote!(::core::marker::PhantomData<fn() -> (#(&#lifetimes (),)* #(*const #types,)*)>))
    }

    /// The machine's generics with one more lifetime first, or one more type last.
    pub(super) fn generics_with(&self, param: GenericParam) -> Generics {
        let mut generics = self.chart.generics.clone();
        let at = if matches!(param, GenericParam::Lifetime(_)) {
            0
        } else {
            generics.params.len()
        };
        generics.params.insert(at, param);
        generics
    }

    /// A name for a type parameter or lifetime of generated code's own.
    pub(super) fn free_parameter(&self, wanted: &str) -> Ident {
        self.scope.taken.free(wanted)
    }
}

//! The generics of the events, of methods and of the machine's markers.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use statechart_chart::Chart;
use syn::{GenericParam, Generics};

/// `Name<'a, T>`
pub fn applied(name: &Ident, generics: &Generics) -> TokenStream {
    let (_, arguments, _) = generics.split_for_impl();
    quote!(#name #arguments)
}

/// What `use<…>` lists: the lifetimes, and then the rest.
pub fn parameter_names(generics: &Generics) -> (Vec<&syn::Lifetime>, Vec<&Ident>) {
    let types = generics.type_params().map(|param| &param.ident);
    (
        generics.lifetimes().map(|param| &param.lifetime).collect(),
        types
            .chain(generics.const_params().map(|param| &param.ident))
            .collect(),
    )
}

/// The machine's generics with one more lifetime first, or one more type last.
pub fn generics_with(chart: &Chart, param: GenericParam) -> Generics {
    let mut generics = chart.generics.clone();
    let at = if matches!(param, GenericParam::Lifetime(_)) {
        0
    } else {
        generics.params.len()
    };
    generics.params.insert(at, param);
    generics
}

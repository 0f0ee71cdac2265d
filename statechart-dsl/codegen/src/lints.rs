//! The `allow`s on generated code.
//!
//! The machine's `impl`s hold the user's blocks, so they allow less than its types do. Nothing allows
//! `dead_code`, and `missing_docs` is allowed only where it fires, since a crate may forbid either.

use crate::names::NameSet;
use crate::output::Output;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use statechart_chart::Chart;

/// For a type, a trait or a module. None has a statement of the user's in it.
pub fn on_item() -> TokenStream {
    quote!(#[allow(clippy::all, clippy::pedantic, nonstandard_style, private_interfaces)])
}

/// For the constant that holds every `impl`.
pub fn on_impls(chart: &Chart, output: &Output) -> TokenStream {
    let fixed = if output.is_file {
        // Clippy takes all of a file for the user's. It keeps the lints that find bugs, but for
        // those about a repeated test, which a chart's guards can add up to.
        quote!(#[allow(
            clippy::style, clippy::complexity, clippy::perf, clippy::pedantic,
            clippy::eq_op, clippy::ifs_same_cond, clippy::overly_complex_bool_expr,
            clippy::impossible_comparisons, clippy::redundant_comparisons,
            private_interfaces
        )])
    } else {
        // In an expansion it skips our statements by itself, but not our signatures.
        quote!(#[allow(
            clippy::pedantic, clippy::ptr_arg, clippy::result_large_err, clippy::too_many_arguments,
            clippy::type_complexity, clippy::wrong_self_convention, private_interfaces
        )])
    };
    let named = allow([
        ("deprecated", has_deprecated_item(chart)),
        ("non_snake_case", has_odd_name(chart)),
    ]);
    quote!(#fixed #named)
}

/// `#[allow(…)]` of those of rustc's lints that apply, or nothing.
pub fn allow<const N: usize>(lints: [(&str, bool); N]) -> TokenStream {
    let needed = lints.into_iter().filter(|(_, applies)| *applies);
    let needed: Vec<_> = needed
        .map(|(lint, _)| quote::format_ident!("{lint}"))
        .collect();
    if needed.is_empty() {
        return TokenStream::new();
    }
    quote!(#[allow(#(#needed),*)])
}

pub fn is_public(chart: &Chart) -> bool {
    !matches!(chart.visibility, syn::Visibility::Inherited)
}

fn has_deprecated_item(chart: &Chart) -> bool {
    let of_states = chart.states.iter().flat_map(|state| {
        let of_data = state.data.iter().flat_map(|datum| &datum.attributes);
        state.attributes.iter().chain(of_data)
    });
    let mut all = (chart.attributes.iter().chain(of_states))
        .chain(chart.events.iter().flat_map(|event| &event.attributes))
        .chain(chart.events_item.iter().flat_map(|item| &item.attributes));
    all.any(|attribute| NameSet::in_tokens(attribute).has("deprecated"))
}

/// Whether a name that becomes a method or a local is not in snake case.
fn has_odd_name(chart: &Chart) -> bool {
    let data = chart.states.iter().flat_map(|state| &state.data);
    let params = chart.hooks.iter().flat_map(|hook| &hook.params);
    let mut names = (data.map(|datum| &datum.name.text))
        .chain(params.map(|param| &param.name.text))
        .chain(chart.hooks.iter().map(|hook| &hook.name.text))
        .chain(chart.vars.iter().map(|var| &var.accessor));
    names.any(|name| name.contains(char::is_uppercase) || name.contains("__"))
}

/// Whether a binding must be `mut`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mutability {
    No,
    /// A block may change it.
    Perhaps,
    Yes,
}

impl Mutability {
    /// What goes before the `let` or the parameter.
    pub fn allow(self) -> TokenStream {
        allow([("unused_mut", self == Self::Perhaps)])
    }
}

impl ToTokens for Mutability {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend((*self != Self::No).then(|| quote!(mut)));
    }
}

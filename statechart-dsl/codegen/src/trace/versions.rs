//! Decides whether a machine is traced.

use crate::api::attributes::Attributes;
use proc_macro2::TokenStream;
use quote::quote;
use statechart_chart::Chart;

/// `write` is told whether to trace. Under `cfg_attr` a machine is written twice, so that the other is exactly one with no attribute.
pub fn each_version(chart: &Chart, write: impl Fn(Attributes, bool) -> TokenStream) -> TokenStream {
    let attributes = Attributes::new(&chart.attributes);
    let Some(condition) = &attributes.trace else {
        return write(attributes, false);
    };
    let Some(predicate) = condition.predicate() else {
        return write(attributes, true);
    };
    let under = |predicate: TokenStream| {
        let cfg = syn::parse_quote!(#[cfg(#predicate)]);
        Attributes::new(&[&chart.attributes[..], &[cfg]].concat())
    };
    let (plain, traced) = (
        write(under(quote!(not(#predicate))), false),
        write(under(predicate), true),
    );
    quote!(#plain #traced)
}

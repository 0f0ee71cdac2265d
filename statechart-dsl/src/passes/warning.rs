//! Takes a finding, and gives the Rust that makes rustc report it.

use super::Machine;
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;
use statechart_source::finding::{Code, Finding};

/// Using something deprecated is the one way to warn on stable Rust.
pub fn warning(code: Code, message: &str, span: Span) -> TokenStream {
    let lint = Ident::new(code.name(), Span::call_site());
    let (module, used) = (
        Ident::new("statechart", span),
        Ident::new(code.name(), span),
    );
    quote! {
        const _: () = {
            mod statechart {
                #[deprecated(note = #message)]
                pub(super) const fn #lint() {}
            }
            #module::#used();
        };
    }
}

/// The `#[cfg]`s of the machines that a lint is about: as in Rust, what is left out is not linted.
pub fn condition(finding: &Finding, machines: &[Machine]) -> Option<TokenStream> {
    if finding.code == Code::Invalid || finding.machines.is_empty() {
        return None;
    }
    let charts = machines.iter().map(|machine| &machine.chart);
    let each = charts
        .filter(|chart| finding.concerns(chart.id))
        .map(|chart| {
            let cfgs = chart
                .attributes
                .iter()
                .filter(|attribute| attribute.path().is_ident("cfg"));
            let conditions: Vec<_> = cfgs
                .filter_map(|cfg| Some(&cfg.meta.require_list().ok()?.tokens))
                .collect();
            (!conditions.is_empty()).then(|| quote!(all(#(all(#conditions)),*)))
        });
    let each: Vec<_> = each.collect::<Option<_>>()?;
    Some(quote!(#[cfg(any(#(#each),*))]))
}

//! What `#[statechart(trace)]` adds: a recorder in the core, and calls that tell it what happens.
//!
//! For any other machine, each method here gives nothing, or what it was given.

mod calls;
mod facts;

use crate::Writer;
use crate::user::attributes::Sorted;
use proc_macro2::TokenStream;
use quote::quote;
use statechart_chart::Chart;
use statechart_interpret::{fingerprint, transition_names};

pub use calls::Call;

/// What the trace calls the chart and its transitions.
pub struct Names {
    fingerprint: String,
    transitions: Vec<String>,
}

/// Under `cfg_attr` a machine is written twice, so that the other is exactly one with no attribute.
pub fn each_version(
    chart: &Chart,
    write: impl Fn(Sorted, Option<Names>) -> TokenStream,
) -> TokenStream {
    let attributes = Sorted::new(&chart.attributes);
    let Some(condition) = &attributes.trace else {
        return write(attributes, None);
    };
    let names = Some(Names {
        fingerprint: fingerprint(chart),
        transitions: transition_names(chart),
    });
    let Some(predicate) = condition.predicate() else {
        return write(attributes, names);
    };
    let under = |predicate: TokenStream| {
        let cfg = syn::parse_quote!(#[cfg(#predicate)]);
        Sorted::new(&[&chart.attributes[..], &[cfg]].concat())
    };
    let (plain, traced) = (
        write(under(quote!(not(#predicate))), None),
        write(under(predicate), names),
    );
    quote!(#plain #traced)
}

impl Writer<'_> {
    pub fn recorder_field(&self) -> Option<TokenStream> {
        let (runtime, _) = (self.runtime, self.trace.as_ref()?);
        Some(quote!(recorder: #runtime::__private::trace::Recorder))
    }

    pub fn new_recorder(&self) -> Option<TokenStream> {
        let (Names { fingerprint, .. }, scope) = (self.trace.as_ref()?, &self.scope);
        let (private, machine) = (&scope.private, &self.chart.name.text);
        let clock = scope.optional(self.chart.clock.map(crate::number));
        Some(quote! {
            recorder: #private::trace::Recorder::new(&#private::trace::About {
                machine: #machine, fingerprint: #fingerprint, clock: #clock,
            })
        })
    }
}

//! Names the types that a snapshot holds, so that a format which stores none can refuse a changed one.

use crate::output::number;
use crate::snapshot::Snapshots;
use crate::snapshot::contents::{saved_names, saved_type};
use proc_macro2::TokenStream;
use quote::quote;

impl Snapshots<'_> {
    pub(super) fn described_fields(&self, snapshot: &TokenStream) -> Vec<TokenStream> {
        let states = self.chart.state_ids();
        let data = states.flat_map(|state| {
            self.chart[state]
                .data
                .iter()
                .map(move |datum| (state, datum))
        });
        data.filter_map(|(state, datum)| {
            let (state, names, ty) = (
                number(state.index()),
                saved_names(datum)?,
                saved_type(datum),
            );
            Some(quote!(#snapshot::Field { state: #state, names: &[#(#names),*], ty: #ty }))
        })
        .collect()
    }
}

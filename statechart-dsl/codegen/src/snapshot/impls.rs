//! The constant that holds both halves, and what they share.

use crate::api::attributes::{Condition, SERDE};
use crate::output::number;
use crate::snapshot::Snapshots;
use crate::snapshot::contents::in_saved_order;
use crate::snapshot::schema::Paths;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use statechart_chart::{EventId, StateId};
use syn::Generics;

/// serde's tuples stop at 16 fields.
fn tuple(parts: &[TokenStream]) -> TokenStream {
    match parts.split_at_checked(15) {
        Some((first, rest)) if rest.len() > 1 => tuple(&[first, &[tuple(rest)]].concat()),
        _ => quote!((#(#parts,)*)),
    }
}

impl Snapshots<'_> {
    pub fn snapshot_impls(&self) -> TokenStream {
        let (saves, loads) = (
            self.attributes.derived("Serialize"),
            self.attributes.derived("Deserialize"),
        );
        if saves.is_none() && loads.is_none() {
            return TokenStream::new();
        }
        let (runtime, snapshot, serde, name) = (
            &self.scope.runtime,
            self.scope.free("snapshot"),
            self.scope.free("serde_"),
            self.scope.free("SCHEMA"),
        );
        let schema = self.schema(&quote!(#snapshot));
        let paths = Paths {
            snapshot: quote!(#snapshot),
            serde: quote!(#serde),
            schema: quote!(#name),
        };
        let halves = [
            saves.map(|condition| (condition, self.save(&paths))),
            loads.map(|condition| (condition, self.load(&paths))),
        ];
        let either = match (saves, loads) {
            (Some(saves), Some(loads)) => saves.or(loads).cfg(),
            _ => saves.or(loads).map(Condition::cfg).unwrap_or_default(),
        };
        let halves = halves
            .iter()
            .flatten()
            .map(|(condition, items)| (condition.cfg(), items))
            .map(|(cfg, items)| quote!(#cfg const _: () = { #items };));
        let mentions = self.attributes.mention(SERDE, &self.scope.private);
        quote! {
            #mentions
            #either
            const _: () = {
                #runtime::__private::require_serde!();
                use #runtime::__private::{serde as #serde, snapshot as #snapshot};
                static #name: #snapshot::Schema = #schema;
                #(#halves)*
            };
        }
    }

    /// `generics`, with the bound on each of the user's types that a snapshot holds.
    pub(super) fn bounded(&self, mut generics: Generics, bound: &TokenStream) -> Generics {
        if !self.chart.generics.params.is_empty() {
            let payloads = self
                .chart
                .deferrable()
                .into_iter()
                .flat_map(|event| &self.chart[event].fields)
                .map(|field| &field.ty);
            let types = self
                .chart
                .state_ids()
                .filter_map(|state| self.storage.cells.data_type(state))
                .chain(payloads.map(|ty| quote!(#ty)));
            generics.make_where_clause().predicates.extend(
                types.filter_map(|ty| syn::parse2::<syn::WherePredicate>(quote!(#ty: #bound)).ok()),
            );
        }
        generics
    }

    /// Each event that can be deferred: its number in a snapshot, its deferred form, and its payload.
    pub(super) fn deferred_cases(&self) -> impl Iterator<Item = [TokenStream; 3]> + '_ {
        let events = self.chart.deferrable().into_iter().enumerate();
        events.map(|(at, event)| {
            let index = number(at).into_token_stream();
            [
                index,
                self.storage.deferred.variant(event),
                self.payload(event),
            ]
        })
    }

    fn payload(&self, event: EventId) -> TokenStream {
        tuple(&in_saved_order(
            &self.chart[event],
            self.api.events.field_names(event),
        ))
    }

    pub(super) fn data_states(&self) -> impl Iterator<Item = StateId> + '_ {
        self.chart
            .state_ids()
            .filter(|&state| self.names[state].data.is_some())
    }
}

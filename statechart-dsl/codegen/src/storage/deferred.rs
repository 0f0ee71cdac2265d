//! The events that are kept. The machine cannot hold its own event enum, whose other variants may borrow.
//! The user's own is kept whole, since the machine may not be able to make one.

use super::data::generic_enum;
use crate::{Writer, number};
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use statechart_chart::EventId;

impl Writer<'_> {
    /// A name for each of an event's fields.
    pub fn field_names(&self, event: EventId) -> Vec<TokenStream> {
        let name = |at| self.scope.local(&format!("field_{at}")).into_token_stream();
        (0..self.chart[event].fields.len()).map(name).collect()
    }

    /// A deferred event, as a value or a pattern, with [`Self::field_names`].
    pub fn kept_event(&self, event: EventId) -> TokenStream {
        let (hidden, name, fields) = (
            &self.names.hidden,
            self.chart[event].name.ident(),
            self.field_names(event),
        );
        if self.is_kept_whole(event) {
            return self.kept_whole(&self.with_fields(&self.event_path(event), event, &fields));
        }
        let fields = (!fields.is_empty()).then(|| quote!((#(#fields),*)));
        quote!(#hidden::Deferred::#name #fields)
    }

    pub fn is_kept_whole(&self, event: EventId) -> bool {
        self.chart.existing_events().is_some() && !self.chart[event].is_internal
    }

    pub fn kept_whole(&self, event: &dyn ToTokens) -> TokenStream {
        let (hidden, sent) = (&self.names.hidden, self.scope.free("Sent"));
        quote!(#hidden::Deferred::#sent(#event))
    }

    /// The deferrable events, with one standing for all those that are kept whole.
    pub fn kept_kinds(&self) -> impl Iterator<Item = EventId> {
        let all = self.chart.deferrable();
        let whole = all.iter().copied().find(|&event| self.is_kept_whole(event));
        all.into_iter()
            .filter(move |&event| !self.is_kept_whole(event) || Some(event) == whole)
    }

    pub fn kept_type(&self) -> TokenStream {
        if self.plan.kept_capacity == 0 {
            return TokenStream::new();
        }
        let variants = self
            .kept_kinds()
            .map(|event| match self.is_kept_whole(event) {
                true => (self.scope.free("Sent"), 1),
                false => (
                    self.chart[event].name.ident(),
                    self.chart[event].fields.len(),
                ),
            });
        generic_enum(
            &self.attributes,
            &format_ident!("Deferred"),
            variants.collect(),
        )
    }

    pub fn kept_queue_type(&self) -> Option<TokenStream> {
        let (runtime, hidden, capacity) = (
            self.runtime,
            &self.names.hidden,
            number(self.plan.kept_capacity),
        );
        let types = self
            .kept_kinds()
            .flat_map(|event| match self.chart.existing_events() {
                Some(whole) if self.is_kept_whole(event) => vec![whole],
                _ => self.chart[event]
                    .fields
                    .iter()
                    .map(|field| &field.ty)
                    .collect(),
            });
        (self.plan.kept_capacity > 0)
            .then(|| quote!(#runtime::__private::Kept<#hidden::Deferred<#(#types),*>, #capacity>))
    }
}

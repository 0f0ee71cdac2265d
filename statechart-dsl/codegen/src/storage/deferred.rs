//! The deferred events. The machine cannot hold its own event enum, whose other variants may borrow.
//! The user's own is stored whole, since the machine may not be able to make one.

use crate::api::Api;
use crate::names::{Names, Scope};
use crate::output::number;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use statechart_chart::{Chart, EventId};
use statechart_plan::Plan;

/// Spells the queue of deferred events, and what it holds.
pub struct Deferred<'a> {
    pub(super) chart: &'a Chart,
    pub(super) plan: &'a Plan,
    pub(super) names: &'a Names,
    pub(super) scope: &'a Scope,
    pub(super) api: &'a Api<'a>,
}

impl Deferred<'_> {
    /// A deferred event, as a value or a pattern, with [`Self::field_names`].
    pub fn variant(&self, event: EventId) -> TokenStream {
        let (hidden, name, fields) = (
            &self.names.hidden,
            self.chart[event].name.ident(),
            self.api.events.field_names(event),
        );
        if self.is_stored_whole(event) {
            return self.whole_variant(&self.api.events.with_fields(
                &self.api.events.event_path(event),
                event,
                &fields,
            ));
        }
        let fields = (!fields.is_empty()).then(|| quote!((#(#fields),*)));
        quote!(#hidden::Deferred::#name #fields)
    }

    pub fn is_stored_whole(&self, event: EventId) -> bool {
        self.chart.existing_events().is_some() && !self.chart[event].is_internal
    }

    pub fn whole_variant(&self, event: &dyn ToTokens) -> TokenStream {
        let (hidden, sent) = (&self.names.hidden, self.scope.free("Sent"));
        quote!(#hidden::Deferred::#sent(#event))
    }

    /// The deferrable events, with one standing for all those that are stored whole.
    pub fn kinds(&self) -> impl Iterator<Item = EventId> {
        let all = self.chart.deferrable();
        let whole = all
            .iter()
            .copied()
            .find(|&event| self.is_stored_whole(event));
        all.into_iter()
            .filter(move |&event| !self.is_stored_whole(event) || Some(event) == whole)
    }

    pub fn queue_type(&self) -> Option<TokenStream> {
        let (runtime, hidden, capacity) = (
            &self.scope.runtime,
            &self.names.hidden,
            number(self.plan.deferred_capacity),
        );
        let types = self
            .kinds()
            .flat_map(|event| match self.chart.existing_events() {
                Some(whole) if self.is_stored_whole(event) => vec![whole],
                _ => self.chart[event]
                    .fields
                    .iter()
                    .map(|field| &field.ty)
                    .collect(),
            });
        (self.plan.deferred_capacity > 0)
            .then(|| quote!(#runtime::__private::DeferredQueue<#hidden::Deferred<#(#types),*>, #capacity>))
    }
}

//! The event enums as types, values and patterns.

use crate::api::generics::applied;
use crate::api::needed_generics::{Mentioned, subset};
use crate::names::{Names, Scope};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use statechart_chart::{Chart, EventId};
use statechart_syntax::lifetimes;
use syn::{Fields, GenericParam, Generics};

/// Spells the event enums, their variants and their generics.
pub struct Events<'a> {
    pub(super) chart: &'a Chart,
    pub(super) names: &'a Names,
    pub(super) scope: &'a Scope,
}

impl Events<'_> {
    pub fn event_type(&self) -> TokenStream {
        applied(&self.names.event, &self.event_generics())
    }

    pub fn offered_type(&self) -> TokenStream {
        applied(&self.scope.offered, &self.offered_generics())
    }

    pub fn public_events(&self) -> impl Iterator<Item = EventId> + Clone {
        self.chart
            .event_ids()
            .filter(|&event| !self.chart[event].is_internal)
    }

    pub fn has_internal_events(&self) -> bool {
        self.scope.offered != self.names.event
    }

    /// In the enum that declares it.
    pub fn event_path(&self, event: EventId) -> TokenStream {
        let ty = if self.chart[event].is_internal {
            &self.scope.offered
        } else {
            &self.names.event
        };
        let name = self.chart[event].name.ident();
        quote!(#ty::#name)
    }

    /// An event of the public enum, as a value or a pattern of the enum that dispatch goes by.
    pub fn offered(&self, event: EventId, public: TokenStream) -> TokenStream {
        if !self.has_internal_events() || self.chart[event].is_internal {
            return public;
        }
        let (ty, sent) = (&self.scope.offered, self.scope.free("Sent"));
        quote!(#ty::#sent(#public))
    }

    /// A pattern for the event in its own enum, whatever it carries.
    pub fn any_payload(&self, event: EventId) -> TokenStream {
        let path = self.event_path(event);
        match self.chart[event].fields {
            Fields::Unit => path,
            Fields::Unnamed(_) => quote!(#path(..)),
            Fields::Named(_) => quote!(#path { .. }),
        }
    }

    /// The event with these fields, as a value or a pattern.
    pub fn event_with(&self, event: EventId, fields: &[TokenStream]) -> TokenStream {
        self.offered(
            event,
            self.with_fields(&self.event_path(event), event, fields),
        )
    }

    pub fn with_fields(
        &self,
        path: &TokenStream,
        event: EventId,
        fields: &[TokenStream],
    ) -> TokenStream {
        let names = self.chart[event].fields.iter().map(|field| &field.ident);
        match self.chart[event].fields {
            Fields::Unit => path.clone(),
            Fields::Unnamed(_) => quote!(#path(#(#fields),*)),
            Fields::Named(_) => {
                let named = names.zip(fields).map(|(name, value)| quote!(#name: #value));
                let all = named.chain(self.chart[event].has_more_fields.then(|| quote!(..)));
                quote!(#path { #(#all),* })
            }
        }
    }

    /// A name for each of an event's fields.
    pub fn field_names(&self, event: EventId) -> Vec<TokenStream> {
        let name = |at| self.scope.local(&format!("field_{at}")).into_token_stream();
        (0..self.chart[event].fields.len()).map(name).collect()
    }

    /// An event that the chart does not list is ignored here, unseen.
    pub fn let_event_id(&self) -> TokenStream {
        let Scope {
            id,
            event_id,
            event,
            outcome,
            ok,
            ..
        } = &self.scope;
        let [from, try_from] = self.scope.imported(["From", "TryFrom"]);
        if self.chart.existing_events().is_some() {
            quote!(let #ok(#id) = <#event_id as #try_from<_>>::try_from(&#event) else { return #outcome::Ignored; };)
        } else {
            quote!(let #id = <#event_id as #from<_>>::from(&#event);)
        }
    }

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

    pub fn event_generics(&self) -> Generics {
        self.generics_of(self.public_events())
    }

    /// The machine's, after the lifetimes that only its events have.
    pub fn machine_and_event_generics(&self) -> Generics {
        let (mut all, of_events) = (self.chart.generics.clone(), self.event_generics());
        let is_own = |param: &&syn::LifetimeParam| {
            self.event_lifetimes()
                .any(|own| own.lifetime == param.lifetime)
        };
        let own = of_events
            .lifetimes()
            .filter(is_own)
            .cloned()
            .map(GenericParam::Lifetime);
        all.params = own.chain(all.params).collect();
        all
    }

    pub fn offered_generics(&self) -> Generics {
        self.generics_of(self.chart.event_ids())
    }

    fn generics_of(&self, events: impl Iterator<Item = EventId>) -> Generics {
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
        let types = events
            .flat_map(|event| &self.chart[event].fields)
            .map(|field| &field.ty);
        let types = types.chain(self.chart.existing_events());
        subset(&all, &quote!(#(#types,)*))
    }

    /// What a method must declare in order to have this signature.
    pub fn method_generics(&self, signature: &TokenStream) -> TokenStream {
        if self.event_lifetimes().next().is_none() {
            return TokenStream::new();
        }
        let events = Generics {
            params: self
                .event_lifetimes()
                .cloned()
                .map(GenericParam::Lifetime)
                .collect(),
            ..Generics::default()
        };
        subset(&events, signature).into_token_stream()
    }

    /// Whether any method can write the type in its body.
    pub fn is_nameable(&self, ty: &syn::Type) -> bool {
        !Mentioned::of(ty).has("impl") && self.method_generics(&ty.to_token_stream()).is_empty()
    }

    /// What an `async fn` that only gives an event must be told, since it cannot see it in a parameter.
    pub fn event_outlives(&self) -> TokenStream {
        let event = self.event_type();
        let mentioned = Mentioned::of(&event);
        let lifetimes = self.event_lifetimes().map(|param| &param.lifetime);
        let lifetimes = lifetimes.filter(|lifetime| mentioned.has(&lifetime.to_string()));
        quote!(#(#event: #lifetimes,)*)
    }

    /// For a type inside a method that does not declare the events' lifetimes.
    pub fn with_elided_event_lifetimes(&self, ty: TokenStream) -> TokenStream {
        lifetimes::rename(ty, &mut |name| {
            self.event_lifetimes()
                .any(|own| own.lifetime.ident == *name)
                .then(|| Ident::new("_", name.span()))
        })
    }
}

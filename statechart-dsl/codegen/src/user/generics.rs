//! The generics of the events, of methods and of the machine's markers.

use crate::Writer;
use crate::user::needed_generics::{Mentioned, subset};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use statechart_chart::EventId;
use statechart_syntax::lifetimes;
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

impl Writer<'_> {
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

    pub fn public_events(&self) -> impl Iterator<Item = EventId> + Clone {
        self.chart
            .event_ids()
            .filter(|&event| !self.chart[event].is_internal)
    }

    pub fn has_internal_events(&self) -> bool {
        self.scope.offered != self.names.event
    }

    pub fn offered_type(&self) -> TokenStream {
        applied(&self.scope.offered, &self.offered_generics())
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

    pub fn event_type(&self) -> TokenStream {
        applied(&self.names.event, &self.event_generics())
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

    pub fn has_lifetimes(&self) -> bool {
        self.chart
            .generics
            .lifetimes()
            .chain(self.event_lifetimes())
            .next()
            .is_some()
    }

    /// A field that shows a derive the associated types which the machine holds, so that it bounds them.
    pub fn projections_type(&self) -> Option<TokenStream> {
        let generics = &self.chart.generics;
        generics.type_params().next()?;
        let data = self
            .chart
            .states
            .iter()
            .flat_map(|state| &state.data)
            .map(|datum| &datum.ty);
        let kept = self.kept_queue_type();
        let held = Mentioned::of(&quote!(#kept #(, #data)*)).projections;
        let held = held
            .iter()
            .filter(|(param, _)| generics.type_params().any(|it| it.ident == *param));
        let shown: Vec<_> = held
            .map(|(param, item)| quote!(*const #param::#item))
            .collect();
        (!shown.is_empty()).then(|| quote!(::core::marker::PhantomData<fn() -> (#(#shown,)*)>))
    }

    /// For a type inside a method that does not declare the events' lifetimes.
    pub fn with_elided_event_lifetimes(&self, ty: TokenStream) -> TokenStream {
        lifetimes::rename(ty, &mut |name| {
            self.event_lifetimes()
                .any(|own| own.lifetime.ident == *name)
                .then(|| Ident::new("_", name.span()))
        })
    }

    /// Ties the machine to the generics that none of its fields has.
    pub fn marker_type(&self) -> Option<TokenStream> {
        let generics = &self.chart.generics;
        let lifetimes = generics.lifetimes().map(|param| &param.lifetime);
        let types = generics.type_params().map(|param| &param.ident);
        (!generics.params.is_empty()).then(|| quote!(::core::marker::PhantomData<fn() -> (#(&#lifetimes (),)* #(*const #types,)*)>))
    }

    /// The machine's generics with one more lifetime first, or one more type last.
    pub fn generics_with(&self, param: GenericParam) -> Generics {
        let mut generics = self.chart.generics.clone();
        let at = if matches!(param, GenericParam::Lifetime(_)) {
            0
        } else {
            generics.params.len()
        };
        generics.params.insert(at, param);
        generics
    }
}

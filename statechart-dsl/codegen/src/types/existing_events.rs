//! The user's own enum as a machine's events: an alias, and the conversion that checks what is listed.

use crate::lints::allow;
use crate::names::Scope;
use crate::types::events::EventTypes;
use crate::user::expressions::relocated;
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use statechart_chart::EventId;

impl EventTypes<'_> {
    pub(super) fn alias_of_events(&self, about: &TokenStream) -> Option<TokenStream> {
        let (existing, generics) = (
            self.chart.existing_events()?,
            self.api.events.event_generics(),
        );
        let (visibility, name, where_clause) = (
            &self.chart.visibility,
            &self.names.event,
            &generics.where_clause,
        );
        let allow = allow([("type_alias_bounds", !generics.params.is_empty())]);
        Some(quote!(#about #allow #visibility type #name #generics #where_clause = #existing;))
    }

    pub(super) fn id_of_listed(&self) -> TokenStream {
        let (Scope { private, err, .. }, arms) = (
            &self.scope,
            self.api
                .events
                .public_events()
                .map(|event| self.checking_arm(event)),
        );
        let arms = quote!(#(#arms)* #[allow(unreachable_patterns)] _ => #err(#private::UNLISTED),);
        self.id_from(&self.names.event, &self.api.events.event_generics(), &arms)
    }

    /// It states each field's type, so that rustc reports a variant that is listed wrongly where it is listed.
    fn checking_arm(&self, id: EventId) -> TokenStream {
        let (event, private, found) = (&self.chart[id], &self.scope.private, self.found_id(id));
        let span = event.name.token;
        let (mut ty, name, locals) = (
            self.names.event.clone(),
            event.name.ident(),
            self.api
                .events
                .field_names(id)
                .into_iter()
                .map(|local| relocated(local, span))
                .collect::<Vec<_>>(),
        );
        ty.set_span(span);
        let borrowed: Vec<_> = locals.iter().map(|local| quote!(ref #local)).collect();
        let members = event.fields.members();
        let more = event.has_more_fields.then(|| quote!(..));
        let pattern = match event.fields {
            syn::Fields::Unit => quote_spanned!(span=> #ty::#name),
            syn::Fields::Unnamed(_) => quote_spanned!(span=> #ty::#name(#(#borrowed),*)),
            syn::Fields::Named(_) => {
                quote_spanned!(span=> #ty::#name { #(#members: #borrowed,)* #more })
            }
        };
        let pattern = self.output.written_at(event.name.span, pattern);
        let mut private = private.clone();
        private.set_span(span);
        let checks = event.fields.iter().zip(&locals).map(|(syn::Field { ty, .. }, local)| {
            self.output.written_at(event.name.span, quote_spanned!(span=> let _: ::core::marker::PhantomData<#ty> = #private::type_of(#local);))
        });
        if locals.is_empty() {
            quote!(#pattern => #found,)
        } else {
            quote!(#pattern => { #(#checks)* #found })
        }
    }
}

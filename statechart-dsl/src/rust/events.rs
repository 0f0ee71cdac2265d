//! The event enum, its ids, and the private enum of the events that can be deferred.

use super::attributes::{STRUCTURAL, Sorted, written};
use super::cells::generic_variant;
use super::docs::{code, doc, docs};
use super::{Writer, commas};
use crate::chart::EventId;
use crate::lean::Container;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::Fields;

impl Writer<'_> {
    pub(super) fn event_types(&self) -> Vec<TokenStream> {
        let (chart, visibility, names) = (self.chart, &self.chart.visibility, &self.names);
        let (event, event_id, machine) = (&names.event, &names.event_id, code(&chart.name.text));
        let (own_docs, attributes) = match &chart.events_item {
            Some(item) => (&item.docs[..], Sorted::new(&item.attributes)),
            None => (&[][..], Sorted::default()),
        };
        let is_plain = chart.events.iter().all(|event| event.fields.is_empty());
        let derive = attributes.derive(
            if is_plain {
                &["Debug", "Clone", "Copy", "PartialEq", "Eq", "Hash"]
            } else {
                &[]
            },
            &|_| true,
        );
        let others = attributes.others(&|_| true);
        let about = docs(own_docs, &|| format!("What {machine} can be sent."));
        let generics = self.event_generics();
        let where_clause = &generics.where_clause;

        let (mut variants, mut ids) = (TokenStream::new(), TokenStream::new());
        for event in &chart.events {
            let (name, attributes, fields) = (
                event.name.ident(),
                written(&event.attributes),
                &event.fields,
            );
            let about = docs(&event.docs, &|| {
                format!("The event {}.", code(&event.label))
            });
            let discriminant = event.discriminant.as_ref().map(|value| quote!(= #value));
            let undocumented =
                matches!(fields, Fields::Named(_)).then(|| quote!(#[allow(missing_docs)]));
            variants.add(quote!(#about #attributes #undocumented #name #fields #discriminant,));
            ids.add(quote!(#about #name,));
        }
        let about_ids = doc(&format!(
            "Names one event of {machine}, without its payload."
        ));
        vec![
            quote!(#about #derive #others #visibility enum #event #generics #where_clause { #variants }),
            quote! {
                #about_ids
                #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
                #visibility enum #event_id { #ids }
            },
        ]
    }

    pub(super) fn event_impls(&self) -> TokenStream {
        let (chart, event_id, some, none) = (
            self.chart,
            &self.names.event_id,
            &self.scope.some,
            &self.scope.none,
        );
        let (mut members, mut ids, mut made) = (Vec::new(), TokenStream::new(), TokenStream::new());
        for event in chart.event_ids() {
            let (pattern, name, label) = (
                self.any_payload(event),
                chart[event].name.ident(),
                &chart[event].label,
            );
            ids.add(quote!(#pattern => Self::#name,));
            members.push((name, label.as_str()));
            if chart[event].fields.is_empty() {
                let value = self.event_with(event, &[]);
                made.add(quote!(#label => #some(#value),));
            }
        }
        let naming = self.id_impls(event_id, &members, "an event");
        let (generics, event) = (self.event_generics(), self.event_type());
        let (parameters, _, where_clause) = generics.split_for_impl();
        let unknown = if chart.matches_event_prefixes {
            quote! {
                "*" => #none,
                _ => Self::from_name(name.rsplit_once('.').map_or("*", |(prefix, _)| prefix)),
            }
        } else {
            quote!(_ => #none,)
        };
        quote! {
            #naming

            impl #parameters #event #where_clause {
                /// The event of that name, if it has no payload.
                #[must_use]
                pub fn from_name(name: &str) -> ::core::option::Option<Self> {
                    match name {
                        #made
                        #unknown
                    }
                }
            }

            impl #parameters ::core::convert::From<&#event> for #event_id #where_clause {
                #[inline]
                fn from(event: &#event) -> Self {
                    match *event { #ids }
                }
            }
        }
    }

    pub(super) fn event_path(&self, event: EventId) -> TokenStream {
        let (ty, name) = (&self.names.event, self.chart[event].name.ident());
        quote!(#ty::#name)
    }

    /// A pattern for the event, whatever it carries.
    pub(super) fn any_payload(&self, event: EventId) -> TokenStream {
        let path = self.event_path(event);
        match self.chart[event].fields {
            Fields::Unit => path,
            Fields::Unnamed(_) => quote!(#path(..)),
            Fields::Named(_) => quote!(#path { .. }),
        }
    }

    /// The event with these fields, as a value or a pattern.
    pub(super) fn event_with(&self, event: EventId, fields: &[TokenStream]) -> TokenStream {
        let (path, mut parts) = (self.event_path(event), Vec::new());
        for field in &self.chart[event].fields {
            let value = &fields[parts.len()];
            parts.push(match &field.ident {
                Some(name) => quote!(#name: #value),
                None => value.clone(),
            });
        }
        let parts = commas(&parts);
        match self.chart[event].fields {
            Fields::Unit => path,
            Fields::Unnamed(_) => quote!(#path(#parts)),
            Fields::Named(_) => quote!(#path { #parts }),
        }
    }

    /// A name for each of an event's fields.
    pub(super) fn field_names(&self, event: EventId) -> Vec<TokenStream> {
        let mut names = Vec::new();
        for at in 0..self.chart[event].fields.len() {
            let name = format_ident!("field_{at}");
            names.push(quote!(#name));
        }
        names
    }

    /// A deferred event, as a value or a pattern, with [`Self::field_names`].
    pub(super) fn kept_event(&self, event: EventId) -> TokenStream {
        let (hidden, name, fields) = (
            &self.names.hidden,
            self.chart[event].name.ident(),
            commas(&self.field_names(event)),
        );
        quote!(#hidden::Deferred::#name(#fields))
    }

    /// The machine cannot hold the event enum itself, whose other variants may borrow.
    pub(super) fn kept_type(&self) -> TokenStream {
        let (mut parameters, mut variants) = (Vec::new(), TokenStream::new());
        for &event in &self.chart.deferrable() {
            let event = &self.chart[event];
            variants.add(generic_variant(
                &event.name.ident(),
                event.fields.len(),
                &mut parameters,
            ));
        }
        if variants.is_empty() {
            return variants;
        }
        let (derive, parameters) = (
            self.attributes.derive_by_name(&[], STRUCTURAL),
            commas(&parameters),
        );
        quote!(#derive pub(super) enum Deferred<#parameters> { #variants })
    }

    pub(super) fn kept_queue_type(&self) -> Option<TokenStream> {
        if self.plan.kept_capacity == 0 {
            return None;
        }
        let mut types = Vec::new();
        for &event in &self.chart.deferrable() {
            for syn::Field { ty, .. } in &self.chart[event].fields {
                types.push(quote!(#ty));
            }
        }
        let (runtime, hidden) = (self.runtime, &self.names.hidden);
        let (types, capacity) = (commas(&types), super::number(self.plan.kept_capacity));
        Some(quote!(#runtime::__private::Kept<#hidden::Deferred<#types>, #capacity>))
    }
}

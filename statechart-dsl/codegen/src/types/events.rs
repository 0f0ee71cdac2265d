//! The event enum, and its ids.

use crate::api::Api;
use crate::api::attributes::Attributes;
use crate::api::generics::applied;
use crate::docs::{Docs, code, doc, docs};
use crate::lints;
use crate::lints::{allow, is_public};
use crate::names::{Names, Scope};
use crate::output::{Output, number};
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use statechart_chart::{Chart, Event, EventId};
use syn::{Fields, Generics};

/// Writes the event enums and their `impl`s.
pub struct EventTypes<'a> {
    pub chart: &'a Chart,
    pub names: &'a Names,
    pub scope: &'a Scope,
    pub output: &'a Output,
    pub api: &'a Api<'a>,
    pub docs: &'a Docs<'a>,
}

impl EventTypes<'_> {
    pub fn event_types(&self) -> Vec<TokenStream> {
        let (chart, visibility, names) = (self.chart, &self.chart.visibility, &self.names);
        let (event, event_id, machine) = (&names.event, &names.event_id, code(&chart.name.text));
        let item = chart.events_item.as_ref();
        let attributes = Attributes::new(item.map_or(&[], |item| &item.attributes));
        let public = || self.api.events.public_events().map(|event| &chart[event]);
        let has_payloads = public().any(|event| !event.fields.is_empty());
        let always: &[&str] = if has_payloads {
            &[]
        } else {
            &["Debug", "Clone", "Copy", "PartialEq", "Eq", "Hash"]
        };
        let (derive, others) = (
            attributes.derive(always, &|_| true),
            attributes.others(&|_| true),
        );
        let about = docs(
            item.map_or(&[], |item| &item.docs),
            &format!("What {machine} can be sent."),
        );
        let about_ids = doc(&format!(
            "Names one event of {machine}, without its payload."
        ));
        let generics = self.api.events.event_generics();
        let where_clause = &generics.where_clause;

        let variant_names: Vec<Ident> = chart
            .events
            .iter()
            .map(|event| event.name.ident())
            .collect();
        let lacks_debug = has_payloads && attributes.derived("Debug").is_none();
        let allow = allow([(
            "missing_debug_implementations",
            is_public(chart) && lacks_debug,
        )]);
        let variants = self
            .api
            .events
            .public_events()
            .map(|id| self.event_variant(&chart[id], &self.docs.uses.events[id.index()]));
        let about_each = chart
            .events
            .iter()
            .zip(&self.docs.uses.events)
            .map(|(event, uses)| {
                let (kind, uses) = if event.is_internal {
                    ("internal event", &uses[..])
                } else if chart.existing_events().is_some() {
                    ("event", &uses[..])
                } else {
                    ("event", &[][..])
                };
                self.docs.docs_with_uses(
                    &event.docs,
                    uses,
                    &format!("The {kind} {}.", code(&event.label)),
                )
            });
        let public = self.alias_of_events(&about).unwrap_or_else(|| quote!(#about #allow #derive #others #visibility enum #event #generics #where_clause { #(#variants,)* }));
        vec![
            public,
            quote! {
                #about_ids
                #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
                #visibility enum #event_id { #(#about_each #variant_names,)* }
            },
        ]
    }

    fn event_variant(&self, event: &Event, uses: &[String]) -> TokenStream {
        let (name, attributes, fields) = (event.name.ident(), &event.attributes, &event.fields);
        let about = self.docs.docs_with_uses(
            &event.docs,
            uses,
            &format!("The event {}.", code(&event.label)),
        );
        let has_named_fields = matches!(fields, Fields::Named(_));
        let allow = allow([("missing_docs", has_named_fields && is_public(self.chart))]);
        let discriminant = event.discriminant.iter();
        let mut variant = quote!(#name #fields #(= #discriminant)*);
        if !fields.is_empty() || event.discriminant.is_some() {
            variant = self.output.written_at(event.name.span, variant);
        }
        quote!(#about #(#attributes)* #allow #variant)
    }

    pub fn event_impls(&self) -> TokenStream {
        let (chart, scope, event_id) = (self.chart, &self.scope, &self.names.event_id);
        let (private, some, none, name) = (
            &scope.private,
            &scope.some,
            &scope.none,
            scope.local("name"),
        );
        let [option, text] = scope.imported(["Option", "str"]);
        let (variants, labels): (Vec<_>, Vec<_>) = chart
            .events
            .iter()
            .map(|event| (event.name.ident(), &event.label))
            .unzip();
        let (count, what) = (number(labels.len()), &chart.name.text);
        let (generics, ty) = (
            self.api.events.event_generics(),
            self.api.events.event_type(),
        );
        let (parameters, _, where_clause) = generics.split_for_impl();

        let ids = quote!(#private::ids!("an event", #event_id of #what; #count [#(#variants = #labels),*]););
        let internal = self
            .api
            .events
            .has_internal_events()
            .then(|| self.offered_enum());
        if chart.existing_events().is_some() {
            let id_from = self.id_of_listed();
            return quote!(#ids #id_from #internal);
        }
        let arms = self
            .api
            .events
            .public_events()
            .map(|id| self.arm_for_id(id));
        let id_from = self.id_from(&self.names.event, &generics, &arms.collect());
        let plain = self
            .api
            .events
            .public_events()
            .filter(|&event| chart[event].fields.is_empty());
        let mut made: Vec<_> = plain
            .map(|event| {
                let (label, name) = (&chart[event].label, chart[event].name.ident());
                let value = self
                    .api
                    .events
                    .with_fields(&quote!(Self::#name), event, &[]);
                quote!(#label => #some(#value),)
            })
            .collect();
        let unknown = if chart.matches_event_prefixes {
            made.extend(
                self.api
                    .events
                    .public_events()
                    .all(|event| chart[event].label != "*")
                    .then(|| quote!("*" => #none,)),
            );
            quote!(Self::from_name(#private::prefix_of(#name)))
        } else {
            none.clone()
        };
        let from_name = if made.is_empty() {
            unknown
        } else {
            quote!(match #name { #(#made)* _ => #unknown })
        };
        let (name, renaming) = scope.parameter("name", &name, &from_name);
        quote! {
            #ids

            impl #parameters #ty #where_clause {
                /// The event of that name, if it has no payload.
                #[must_use]
                pub fn from_name(#name: &#text) -> #option<Self> { #renaming #from_name }
            }

            #id_from
            #internal
        }
    }

    /// What the conversion to an id gives for the event, which cannot fail unless the enum is the user's.
    pub(super) fn found_id(&self, event: EventId) -> TokenStream {
        let (ok, variant) = (&self.scope.ok, self.chart[event].name.ident());
        match self.chart.existing_events() {
            Some(_) => quote!(#ok(Self::#variant)),
            None => quote!(Self::#variant),
        }
    }

    fn arm_for_id(&self, event: EventId) -> TokenStream {
        let (pattern, id) = (self.api.events.any_payload(event), self.found_id(event));
        quote!(#pattern => #id,)
    }

    /// `arms` are those of a `match` on an event of the enum `name`.
    pub(super) fn id_from(
        &self,
        name: &Ident,
        generics: &Generics,
        arms: &TokenStream,
    ) -> TokenStream {
        let (runtime, event, event_id) =
            (&self.scope.runtime, &self.scope.event, &self.names.event_id);
        let [from, try_from, result] = self.scope.imported(["From", "TryFrom", "Result"]);
        let (ty, (parameters, _, where_clause)) =
            (applied(name, generics), generics.split_for_impl());
        let body = quote!(match *#event { #arms });
        if self.chart.existing_events().is_some() {
            return quote! {
                impl #parameters #try_from<&#ty> for #event_id #where_clause {
                    type Error = #runtime::UnlistedEvent;

                    #[inline]
                    fn try_from(#event: &#ty) -> #result<Self, #runtime::UnlistedEvent> { #body }
                }
            };
        }
        quote! {
            impl #parameters #from<&#ty> for #event_id #where_clause {
                #[inline]
                fn from(#event: &#ty) -> Self { #body }
            }
        }
    }

    /// The internal events, and one variant for all that can be sent.
    fn offered_enum(&self) -> TokenStream {
        let (chart, name, generics) = (
            self.chart,
            &self.scope.offered,
            self.api.events.offered_generics(),
        );
        let internal = || chart.event_ids().filter(|&event| chart[event].is_internal);
        let has_sent = self.api.events.public_events().next().is_some();
        let sent = has_sent.then(|| self.scope.free("Sent"));
        let variants = internal().map(|id| {
            let (event, mut fields) = (&chart[id], chart[id].fields.clone());
            // Those are for the derives of a public enum.
            fields.iter_mut().for_each(|field| field.attrs.clear());
            let name = event.name.ident();
            self.output
                .written_at(event.name.span, quote!(#name #fields))
        });
        let where_clause = &generics.where_clause;
        let allow = lints::on_item();
        let is_plain = chart.existing_events().is_none()
            && chart.events.iter().all(|event| event.fields.is_empty());
        let derive = is_plain.then(|| quote!(#[derive(Clone, Copy)]));
        let (event, public, [from, try_from]) = (
            &self.scope.event,
            self.api.events.event_type(),
            self.scope.imported(["From", "TryFrom"]),
        );
        let convert = match chart.existing_events() {
            Some(_) => quote!(<Self as #try_from<_>>::try_from),
            None => quote!(<Self as #from<_>>::from),
        };
        let of_sent = sent
            .iter()
            .map(|sent| quote!(#name::#sent(ref #event) => #convert(#event),));
        let id_from = self.id_from(
            name,
            &generics,
            &of_sent
                .chain(internal().map(|id| self.arm_for_id(id)))
                .collect(),
        );
        let sent = sent.iter();
        quote!(#allow #derive enum #name #generics #where_clause { #(#sent(#public),)* #(#variants,)* } #id_from)
    }
}

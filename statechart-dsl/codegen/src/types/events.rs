//! The event enum, and its ids.

use crate::docs::{Uses, code, doc, docs};
use crate::lints::{self, allow};
use crate::user::attributes::Sorted;
use crate::user::generics::applied;
use crate::{Writer, number};
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use statechart_chart::{Event, EventId};
use syn::{Fields, Generics};

impl Writer<'_> {
    pub fn event_types(&self, uses: &Uses) -> Vec<TokenStream> {
        let (chart, visibility, names) = (self.chart, &self.chart.visibility, &self.names);
        let (event, event_id, machine) = (&names.event, &names.event_id, code(&chart.name.text));
        let item = chart.events_item.as_ref();
        let attributes = Sorted::new(item.map_or(&[], |item| &item.attributes));
        let public = || self.public_events().map(|event| &chart[event]);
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
        let generics = self.event_generics();
        let where_clause = &generics.where_clause;

        let variant_names: Vec<Ident> = chart
            .events
            .iter()
            .map(|event| event.name.ident())
            .collect();
        let types = || {
            public()
                .flat_map(|event| &event.fields)
                .map(|field| &field.ty)
        };
        let mut lints = lints::of_variants(
            event,
            &Vec::from_iter(public().map(|event| event.name.ident())),
        );
        lints.extend([
            (
                "clippy::large_enum_variant",
                types().any(|ty| !lints::is_standard(ty)),
            ),
            ("private_interfaces", self.may_be_private(types())),
            (
                "missing_debug_implementations",
                has_payloads && self.is_public() && attributes.derived("Debug").is_none(),
            ),
        ]);
        let (allow_in_ids, allow) = (
            allow(lints::of_variants(event_id, &variant_names)),
            allow(lints),
        );
        let variants = self
            .public_events()
            .map(|id| self.event_variant(&chart[id], &uses.events[id.index()]));
        let about_each = chart.events.iter().zip(&uses.events).map(|(event, uses)| {
            let (kind, uses) = if event.is_internal {
                ("internal event", &uses[..])
            } else if chart.existing_events().is_some() {
                ("event", &uses[..])
            } else {
                ("event", &[][..])
            };
            self.docs_with_uses(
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
                #allow_in_ids
                #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
                #visibility enum #event_id { #(#about_each #variant_names,)* }
            },
        ]
    }

    fn event_variant(&self, event: &Event, uses: &[String]) -> TokenStream {
        let (name, attributes, fields) = (event.name.ident(), &event.attributes, &event.fields);
        let about = self.docs_with_uses(
            &event.docs,
            uses,
            &format!("The event {}.", code(&event.label)),
        );
        let mut lints = lints::of_names(fields.iter().filter_map(|field| field.ident.as_ref()));
        lints.push((
            "missing_docs",
            matches!(fields, Fields::Named(_)) && self.is_public(),
        ));
        let (allow, discriminant) = (allow(lints), event.discriminant.iter());
        let mut variant = quote!(#name #fields #(= #discriminant)*);
        if !fields.is_empty() || event.discriminant.is_some() {
            variant = self.written_at(event.name.span, variant);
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
        let (generics, ty) = (self.event_generics(), self.event_type());
        let (parameters, _, where_clause) = generics.split_for_impl();

        let ids = quote!(#private::ids!("an event", #event_id of #what; #count [#(#variants = #labels),*]););
        let internal = self.has_internal_events().then(|| self.offered_enum());
        if chart.existing_events().is_some() {
            let id_from = self.id_of_listed();
            return quote!(#ids #id_from #internal);
        }
        let arms = self.public_events().map(|id| self.arm_for_id(id));
        let id_from = self.id_from(&self.names.event, &generics, &arms.collect());
        let plain = self
            .public_events()
            .filter(|&event| chart[event].fields.is_empty());
        let mut made: Vec<_> = plain
            .map(|event| {
                let (label, name) = (&chart[event].label, chart[event].name.ident());
                let value = self.with_fields(&quote!(Self::#name), event, &[]);
                quote!(#label => #some(#value),)
            })
            .collect();
        let unknown = if chart.matches_event_prefixes {
            made.extend(
                self.public_events()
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
        let (name, for_name) = (
            self.param_name(&name, &from_name),
            self.allow_in(&from_name, false),
        );
        quote! {
            #ids

            impl #parameters #ty #where_clause {
                /// The event of that name, if it has no payload.
                #for_name
                #[must_use]
                pub fn from_name(#name: &#text) -> #option<Self> { #from_name }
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
        let (pattern, id) = (self.any_payload(event), self.found_id(event));
        quote!(#pattern => #id,)
    }

    /// `arms` are those of a `match` on an event of the enum `name`.
    pub(super) fn id_from(
        &self,
        name: &Ident,
        generics: &Generics,
        arms: &TokenStream,
    ) -> TokenStream {
        let (runtime, event, event_id) = (self.runtime, &self.scope.event, &self.names.event_id);
        let [from, try_from, result] = self.scope.imported(["From", "TryFrom", "Result"]);
        let (ty, (parameters, _, where_clause)) =
            (applied(name, generics), generics.split_for_impl());
        let body = quote!(match *#event { #arms });
        let allow = self.allow_in(&body, false);
        if self.chart.existing_events().is_some() {
            return quote! {
                impl #parameters #try_from<&#ty> for #event_id #where_clause {
                    type Error = #runtime::UnlistedEvent;

                    #allow
                    #[inline]
                    fn try_from(#event: &#ty) -> #result<Self, #runtime::UnlistedEvent> { #body }
                }
            };
        }
        quote! {
            impl #parameters #from<&#ty> for #event_id #where_clause {
                #allow
                #[inline]
                fn from(#event: &#ty) -> Self { #body }
            }
        }
    }

    /// The internal events, and one variant for all that can be sent.
    fn offered_enum(&self) -> TokenStream {
        let (chart, name, generics) = (self.chart, &self.scope.offered, self.offered_generics());
        let internal = || chart.event_ids().filter(|&event| chart[event].is_internal);
        let has_sent = self.public_events().next().is_some();
        let sent = has_sent.then(|| self.scope.free("Sent"));
        let names: Vec<Ident> = internal()
            .map(|event| chart[event].name.ident())
            .chain(sent.clone())
            .collect();
        let variants = internal().map(|id| {
            let (event, mut fields) = (&chart[id], chart[id].fields.clone());
            // Those are for the derives of a public enum.
            fields.iter_mut().for_each(|field| field.attrs.clear());
            let name = event.name.ident();
            self.written_at(event.name.span, quote!(#name #fields))
        });
        let mut lints = lints::of_variants(name, &names);
        let mut fields = chart.events.iter().flat_map(|event| &event.fields);
        lints.extend(lints::of_names(
            fields.clone().filter_map(|field| field.ident.as_ref()),
        ));
        lints.push((
            "clippy::large_enum_variant",
            chart.existing_events().is_some() || fields.any(|field| !lints::is_standard(&field.ty)),
        ));
        let (allow, where_clause) = (allow(lints), &generics.where_clause);
        let is_plain = chart.existing_events().is_none()
            && chart.events.iter().all(|event| event.fields.is_empty());
        let derive = is_plain.then(|| quote!(#[derive(Clone, Copy)]));
        let (event, public, [from, try_from]) = (
            &self.scope.event,
            self.event_type(),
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

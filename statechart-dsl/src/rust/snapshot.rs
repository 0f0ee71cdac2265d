//! `Serialize` and `Deserialize`: the parts of a snapshot that need the machine's own types.

use super::attributes::Sorted;
use super::generics::applied;
use super::scope::Taken;
use super::values::Site;
use super::{Writer, number};
use crate::chart::{Datum, EventId, Init, Mentions, StateId, Time, Value, ValueKind, Variable};
use crate::plan::CellId;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::Generics;

/// The value that a datum starts with, if making it needs neither the context nor other data.
fn standalone(datum: &Datum) -> Option<&Value> {
    let Init::Value(value) = &datum.init else {
        return None;
    };
    let awaits = matches!(&value.kind, ValueKind::Block(block) if block.awaits);
    (value.mentions().is_empty() && !awaits).then_some(value)
}

fn serde_words(datum: &Datum) -> Taken {
    let mut words = Taken::default();
    words.add_all(&Sorted::new(&datum.attributes).others(|name| name == "serde"));
    words
}

/// serde's tuples stop at 16 fields.
fn tuple(parts: &[TokenStream]) -> TokenStream {
    match parts.split_at_checked(15) {
        Some((first, rest)) if rest.len() > 1 => tuple(&[first, &[tuple(rest)]].concat()),
        _ => quote!((#(#parts,)*)),
    }
}

impl Writer<'_> {
    /// For each field, what lets a snapshot do without it; and the functions that those name.
    pub(super) fn field_defaults(
        &self,
        state: StateId,
        ty: &Ident,
        generics: &Generics,
    ) -> (Vec<TokenStream>, Option<TokenStream>) {
        let data = &self.chart[state].data;
        let Some(condition) = self.attributes.derived("Deserialize") else {
            return (vec![TokenStream::new(); data.len()], None);
        };
        let (parameters, arguments, where_clause) = generics.split_for_impl();
        let mut makers = Vec::new();
        let mut default = |datum: &Datum| {
            if ["default", "flatten"]
                .iter()
                .any(|word| serde_words(datum).has(word))
            {
                return TokenStream::new();
            }
            if matches!(datum.init, Init::Default) {
                return condition.attribute(&quote!(serde(default)));
            }
            let Some(value) = standalone(datum) else {
                return TokenStream::new();
            };
            let (name, output, turbofish) = (
                format_ident!("__initial_{}", datum.name.ident()),
                &datum.ty,
                arguments.as_turbofish(),
            );
            let value = self.evaluate(value, true, &Site::new(TokenStream::new()));
            makers.push(quote!(fn #name() -> #output { #value }));
            let path = quote!(#ty #turbofish::#name).to_string().replace(' ', "");
            condition.attribute(&quote!(serde(default = #path)))
        };
        let defaults = data.iter().map(&mut default).collect();
        let lints = quote!(#[allow(unused_braces, clippy::complexity, clippy::pedantic)]);
        (
            defaults,
            (!makers.is_empty()).then(
                || quote!(#lints impl #parameters #ty #arguments #where_clause { #(#makers)* }),
            ),
        )
    }

    pub(super) fn snapshot_impls(&self) -> TokenStream {
        let (saves, loads) = (
            self.attributes.derived("Serialize"),
            self.attributes.derived("Deserialize"),
        );
        if saves.is_none() && loads.is_none() {
            return TokenStream::new();
        }
        let (runtime, snapshot, serde, name) = (
            self.runtime,
            self.free_parameter("snapshot"),
            self.free_parameter("serde_"),
            self.free_parameter("SCHEMA"),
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
        let conditions: Vec<_> = halves
            .iter()
            .flatten()
            .map(|(condition, _)| *condition)
            .collect();
        let either = super::attributes::Condition::any(&conditions).cfg();
        let halves = halves
            .iter()
            .flatten()
            .map(|(condition, items)| (condition.cfg(), items))
            .map(|(cfg, items)| quote!(#cfg const _: () = { #items };));
        let mentions = self.attributes.mention(super::attributes::SERDE);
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
    fn bounded(&self, mut generics: Generics, bound: &TokenStream) -> Generics {
        if !self.chart.generics.params.is_empty() {
            let payloads = self
                .deferrable()
                .into_iter()
                .flat_map(|event| &self.chart[event].fields)
                .map(|field| &field.ty);
            let types = self
                .chart
                .state_ids()
                .filter_map(|state| self.data_type(state))
                .chain(payloads.map(|ty| quote!(#ty)));
            generics
                .make_where_clause()
                .predicates
                .extend(types.map(|ty| -> syn::WherePredicate { syn::parse_quote!(#ty: #bound) }));
        }
        generics
    }

    /// Named fields go by their names' order, so that reordering them changes nothing.
    fn payload(&self, event: EventId) -> TokenStream {
        let names = self.chart[event]
            .fields
            .iter()
            .map(|field| field.ident.as_ref().map(ToString::to_string));
        let mut fields: Vec<_> = names.zip(self.field_names(event)).collect();
        fields.sort_by(|(a, _), (b, _)| a.cmp(b));
        tuple(
            &fields
                .into_iter()
                .map(|(_, field)| field)
                .collect::<Vec<_>>(),
        )
    }

    fn data_states(&self) -> impl Iterator<Item = StateId> + '_ {
        self.chart
            .state_ids()
            .filter(|&state| self.names[state].data.is_some())
    }

    fn save(
        &self,
        Paths {
            snapshot,
            serde,
            schema,
        }: &Paths,
    ) -> TokenStream {
        let (chart, some, ok, err) = (
            self.chart,
            &self.scope.some,
            &self.scope.ok,
            &self.scope.err,
        );
        let generics = self.bounded(chart.generics.clone(), &quote!(#serde::Serialize));
        let (parameters, _, where_clause) = generics.split_for_impl();
        let (machine, sink, time) = (
            applied(&self.names.machine, &chart.generics),
            self.free_parameter("S"),
            self.time_type(),
        );
        let data = self.data_states().map(|state| {
            let (index, getter) = (
                number(state.index()),
                self.names[state].data.as_ref().map(|names| &names.getter),
            );
            if state == StateId::ROOT {
                quote!(sink.put(0, self.data())?;)
            } else {
                quote!(if let #some(data) = self.#getter() { sink.put(#index, data)?; })
            }
        });
        let events = self
            .deferrable()
            .into_iter()
            .enumerate()
            .map(|(at, event)| {
                let (index, kept, payload) =
                    (number(at), self.kept_event(event), self.payload(event));
                quote!(#kept => sink.put(#index, &#payload)?,)
            });
        let deferred = (self.plan.kept_capacity > 0)
            .then(|| quote!(for event in self.core.kept.iter() { match event { #(#events)* } }));
        let values = self
            .saved_vars()
            .into_iter()
            .map(|var| self.read(var, &quote!(self.core)));
        let times = if self.plan.layout.slots.is_empty() {
            quote!([])
        } else {
            quote!(self.core.timers)
        };
        let states = number(chart.states.len());
        quote! {
            impl #parameters #snapshot::Contents for #machine #where_clause {
                fn data<#sink: #snapshot::Sink>(&self, sink: &mut #sink) -> ::core::result::Result<(), #sink::Error> {
                    #(#data)*
                    #ok(())
                }

                fn deferred<#sink: #snapshot::Sink>(&self, sink: &mut #sink) -> ::core::result::Result<(), #sink::Error> {
                    #deferred
                    #ok(())
                }
            }

            impl #parameters #serde::Serialize for #machine #where_clause {
                fn serialize<#sink: #serde::Serializer>(&self, serializer: #sink) -> ::core::result::Result<#sink::Ok, #sink::Error> {
                    if self.is_poisoned() {
                        return #err(#serde::ser::Error::custom("a poisoned machine cannot be saved"));
                    }
                    let values = [#(#values as u32),*];
                    #snapshot::save::<_, _, #time, #states>(serializer, &#schema, &values, &#times, self)
                }
            }
        }
    }

    /// The arguments that name a state and those of its fields that a snapshot must have.
    fn data_needs(&self, state: StateId) -> TokenStream {
        let is_needed = |datum: &&Datum| {
            !matches!(datum.init, Init::Default)
                && standalone(datum).is_none()
                && !serde_words(datum).has("serde")
        };
        let is_renamed = [
            &self.attributes,
            &Sorted::new(&self.chart[state].attributes),
        ]
        .iter()
        .any(|sorted| {
            let mut words = Taken::default();
            words.add_all(&sorted.others(|name| name == "serde"));
            words.has("rename_all") || words.has("default")
        });
        let (path, needed) = (
            self.path(state),
            self.chart[state]
                .data
                .iter()
                .filter(is_needed)
                .filter(|_| !is_renamed)
                .map(|datum| &datum.name.text),
        );
        quote!(#path, [#(#needed),*])
    }

    fn loaded_data(&self, state: StateId, snapshot: &TokenStream) -> TokenStream {
        let (field, needs, some, none) = (
            format_ident!("data_{}", state.index()),
            self.data_needs(state),
            &self.scope.some,
            &self.scope.none,
        );
        quote!(match parts.#field { #some(data) => data, #none => #snapshot::new_data(#needs).map_err(same_error)? })
    }

    fn loaded_cell(&self, cell: CellId, snapshot: &TokenStream) -> TokenStream {
        let holders = self.plan.layout[cell].holders.iter().map(|&holder| {
            let (index, value) = (
                number(holder.index()),
                self.holder_with(
                    holder,
                    |inner| self.loaded_cell(inner, snapshot),
                    || self.loaded_data(holder, snapshot),
                ),
            );
            quote!(() if draft.marks[#index] => #value,)
        });
        let empty = self.empty_cell(cell);
        quote!(match () { #(#holders)* () => #empty })
    }

    fn loaded_timers(&self, core: &Ident, error: &TokenStream) -> Option<TokenStream> {
        let (some, none, site) = (&self.scope.some, &self.scope.none, Site::new(quote!(#core)));
        let times: Vec<&Time> = self
            .saved_timers()
            .into_iter()
            .filter_map(|timer| self.chart[timer].trigger.time())
            .collect();
        let spelt = |time: &Time| {
            let time = self.time(time, &site);
            quote!(#some(#time))
        };
        let fixed = times.iter().map(|time| {
            if matches!(time, Time::Ticks(_) | Time::Duration(_)) {
                spelt(time)
            } else {
                none.clone()
            }
        });
        let needs_only_data = |time: &Time| matches!(time, Time::Value(value) if value.mentions().iter().all(|mention| matches!(mention.variable, Variable::Datum(_))));
        let computed = times
            .iter()
            .enumerate()
            .filter(|(_, time)| needs_only_data(time))
            .map(|(at, time)| (number(at), spelt(time)));
        let (computed, timer) = (
            computed.map(|(index, time)| quote!(#index => #time,)),
            self.free_parameter("timer"),
        );
        let slots = number(self.plan.layout.slots.len());
        (!times.is_empty()).then(|| quote! {
            #core.timers = draft.times::<#error, #slots>(#core.timers, [#(#fixed),*], |#timer| match #timer { #(#computed)* _ => #none })?;
        })
    }

    fn load(
        &self,
        Paths {
            snapshot,
            serde,
            schema,
        }: &Paths,
    ) -> TokenStream {
        let (chart, some, none, ok) = (
            self.chart,
            &self.scope.some,
            &self.scope.none,
            &self.scope.ok,
        );
        let [parts, from, core, de] =
            ["Parts", "D", "loaded", "de"].map(|name| self.free_parameter(name));
        let de = syn::Lifetime::new(&format!("'{de}"), de.span());
        let generics = self.bounded(
            self.generics_with(syn::parse_quote!(#de)),
            &quote!(#serde::Deserialize<#de>),
        );
        let (parameters, _, where_clause) = generics.split_for_impl();
        let (own_generics, own_where) = (&chart.generics, &chart.generics.where_clause);
        let (machine, parts_type) = (
            applied(&self.names.machine, own_generics),
            applied(&parts, own_generics),
        );

        let fields: Vec<Ident> = self
            .data_states()
            .map(|state| format_ident!("data_{}", state.index()))
            .collect();
        let types = self.data_states().map(|state| self.data_type(state));
        let (indices, needs) = (
            self.data_states().map(|state| number(state.index())),
            self.data_states().map(|state| self.data_needs(state)),
        );
        let kept = self.kept_queue_type().unwrap_or_else(|| quote!(()));
        let events = self
            .deferrable()
            .into_iter()
            .enumerate()
            .map(|(at, event)| {
                let (index, kept, payload) =
                    (number(at), self.kept_event(event), self.payload(event));
                quote! {
                    #index if !self.kept.is_full() => {
                        let #payload = #serde::Deserialize::deserialize(from)?;
                        self.kept.insert(#none, #kept);
                    }
                }
            });
        let root_data = self.loaded_data(StateId::ROOT, snapshot);
        let new_core = self.new_core(
            |cell| self.loaded_cell(cell, snapshot),
            &root_data,
            &quote!(parts.kept),
        );
        let vars = self.saved_vars();
        let sets = vars
            .iter()
            .enumerate()
            .map(|(at, &var)| (number(at), var))
            .map(|(at, var)| self.write_index(var, &quote!(draft.values[#at]), &quote!(#core)));
        let (time, counts) = (
            self.time_type(),
            [chart.states.len(), vars.len(), self.saved_timers().len()].map(number),
        );
        let timers = self.loaded_timers(&core, &quote!(#from::Error));
        quote! {
            struct #parts #own_generics #own_where {
                #(#fields: ::core::option::Option<#types>,)*
                kept: #kept,
                marker: ::core::marker::PhantomData<#machine>,
            }

            impl #parameters #snapshot::Parts<#de> for #parts_type #where_clause {
                fn data<#from: #serde::Deserializer<#de>>(&mut self, state: usize, from: #from) -> ::core::result::Result<bool, #from::Error> {
                    match state {
                        #(#indices => self.#fields = #some(#snapshot::data(from, #needs)?),)*
                        _ => return #ok(false),
                    }
                    #ok(true)
                }

                fn deferred<#from: #serde::Deserializer<#de>>(&mut self, event: usize, from: #from) -> ::core::result::Result<bool, #from::Error> {
                    match event {
                        #(#events)*
                        _ => return #ok(false),
                    }
                    #ok(true)
                }
            }

            impl #parameters #serde::Deserialize<#de> for #machine #where_clause {
                fn deserialize<#from: #serde::Deserializer<#de>>(from: #from) -> ::core::result::Result<Self, #from::Error> {
                    let mut parts: #parts_type = #parts {
                        #(#fields: #none,)*
                        kept: ::core::default::Default::default(),
                        marker: ::core::marker::PhantomData,
                    };
                    let draft = #snapshot::load::<_, _, #time, #(#counts),*>(from, &#schema, &mut parts)?;
                    let same_error = |error: #from::Error| error;
                    let mut #core = #new_core;
                    #(#sets)*
                    #timers
                    #ok(Self { core: #core })
                }
            }
        }
    }
}

struct Paths {
    snapshot: TokenStream,
    serde: TokenStream,
    schema: TokenStream,
}

//! `Serialize`.

use super::Paths;
use crate::chart::StateId;
use crate::rust::generics::applied;
use crate::rust::{Writer, number};
use proc_macro2::TokenStream;
use quote::quote;

impl Writer<'_> {
    pub(super) fn save(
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
            self.scope.taken.free("S"),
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
            .chart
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
}

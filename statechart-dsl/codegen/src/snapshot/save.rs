//! `Serialize`.

use crate::api::generics::applied;
use crate::names::param_name;
use crate::output::number;
use crate::snapshot::Snapshots;
use crate::snapshot::schema::Paths;
use proc_macro2::TokenStream;
use quote::quote;
use statechart_chart::StateId;

impl Snapshots<'_> {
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
            self.scope.free("S"),
            self.api.clock.time_type(),
        );
        let [out, datum, event, serializer, values] =
            self.scope
                .locals(["sink", "data", "deferred", "serializer", "values"]);
        let [result, u32] = self.scope.imported(["Result", "u32"]);
        let data = self.data_states().map(|state| {
            let (index, getter) = (
                number(state.index()),
                self.names[state].data.as_ref().map(|names| &names.getter),
            );
            if state == StateId::ROOT {
                quote!(#out.put(0, self.data())?;)
            } else {
                quote!(if let #some(#datum) = self.#getter() { #out.put(#index, #datum)?; })
            }
        });
        let events = self.deferred_cases().map(
            |[index, deferred, payload]| quote!(#deferred => { #out.put(#index, &#payload)?; }),
        );
        let has_whole = self
            .storage
            .deferred
            .kinds()
            .any(|event| self.storage.deferred.is_stored_whole(event));
        let others = has_whole.then(|| quote!(#[allow(unreachable_patterns)] _ => {}));
        let deferred = (self.plan.deferred_capacity > 0).then(
            || quote!(for #event in self.core.deferred.iter() { match #event { #(#events)* #others } }),
        );
        let indices = self.saved_registers().into_iter().map(|var| {
            let value = self.storage.registers.read(var, &quote!(self.core));
            match self.plan.layout[var].labels.len() {
                1 => quote!(0),
                _ if self.plan.layout[var].is_flag() => quote!(#snapshot::flag(#value)),
                _ => quote!(#value as #u32),
            }
        });
        let slots = self.plan.layout.slot_ids();
        let times = slots.map(|slot| self.storage.timers.slot_time(slot, &quote!(self.core)));
        let lengths = self.timer_lengths();
        let states = number(chart.states.len());
        let (data, deferred): (TokenStream, _) = (data.collect(), deferred.unwrap_or_default());
        let [for_data, for_deferred] = [&data, &deferred].map(|body| param_name(&out, body));
        let indices = quote!([#(#indices),*]);
        let private = &self.scope.private;
        let owned = chart.var_ids().map(|var| {
            let value = self.storage.vars.read_number(var, &quote!(self.core));
            match chart[var].range() {
                Some(_) => quote!(#snapshot::Value::Number(#private::wide(#value))),
                None => quote!(#snapshot::Value::Time(#value)),
            }
        });
        let owned = quote!([#(#owned),*]);
        quote! {
            impl #parameters #snapshot::Contents for #machine #where_clause {
                fn data<#sink: #snapshot::Sink>(&self, #for_data: &mut #sink) -> #result<(), #sink::Error> {
                    #data
                    #ok(())
                }

                fn deferred<#sink: #snapshot::Sink>(&self, #for_deferred: &mut #sink) -> #result<(), #sink::Error> {
                    #deferred
                    #ok(())
                }
            }

            impl #parameters #serde::Serialize for #machine #where_clause {
                fn serialize<#sink: #serde::Serializer>(&self, #serializer: #sink) -> #result<#sink::Ok, #sink::Error> {
                    if self.is_poisoned() {
                        return #err(#serde::ser::Error::custom("a poisoned machine cannot be saved"));
                    }
                    let #values = #indices;
                    #snapshot::save::<_, _, #time, #states>(#serializer, &#schema, &#values, &[#(#times),*], &#lengths, &#owned, self)
                }
            }
        }
    }
}

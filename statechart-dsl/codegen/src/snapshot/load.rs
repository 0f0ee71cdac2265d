//! `Deserialize`.

use crate::api::generics::{applied, generics_with};
use crate::names::{mentions, param_name};
use crate::output::{integer, number};
use crate::snapshot::Snapshots;
use crate::snapshot::schema::Paths;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use statechart_chart::{StateId, VarKind};
use statechart_plan::{CellId, RegisterId};

impl Snapshots<'_> {
    /// Sets a variable from the index of its value.
    fn write_index(
        &self,
        register: RegisterId,
        index: &TokenStream,
        core: &TokenStream,
        snapshot: &TokenStream,
    ) -> TokenStream {
        let described = &self.plan.layout[register];
        let values = (0..described.labels.len() as u32)
            .map(|value| self.storage.registers.constant(register, value));
        let value = if described.is_flag() {
            quote!(#index == 1)
        } else {
            quote!(#snapshot::nth(&[#(#values),*], #index))
        };
        self.storage.registers.write(register, &value, core)
    }

    fn loaded_data(&self, state: StateId, snapshot: &TokenStream) -> TokenStream {
        let (field, needs, ok) = (
            format_ident!("data_{}", state.index()),
            self.data_needs(state),
            &self.scope.ok,
        );
        let [parts, same_error] = self.scope.locals(["parts", "same_error"]);
        quote!(#parts.#field.map_or_else(|| #snapshot::new_data(#needs), #ok).map_err(#same_error)?)
    }

    fn loaded_cell(&self, cell: CellId, snapshot: &TokenStream) -> TokenStream {
        let holders = self.plan.layout[cell].holders.iter().map(|&holder| {
            let (index, value) = (
                number(holder.index()),
                self.storage.cells.holder_with(
                    holder,
                    |inner| self.loaded_cell(inner, snapshot),
                    || self.loaded_data(holder, snapshot),
                ),
            );
            let draft = self.scope.local("draft");
            quote!(() if #draft.marks[#index] => #value,)
        });
        let empty = self.storage.cells.empty_cell(cell);
        quote!(match () { #(#holders)* () => #empty })
    }

    pub(super) fn load(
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
        let [parts, from, de] = ["Parts", "D", "de"].map(|name| self.scope.free(name));
        let [core, loaded, draft, source, index, same_error, cause] = self.scope.locals([
            "loaded",
            "parts",
            "draft",
            "from",
            "index",
            "same_error",
            "cause",
        ]);
        let ([result, option, boolean, usize], private) = (
            self.scope.imported(["Result", "Option", "bool", "usize"]),
            &self.scope.private,
        );
        let de = syn::Lifetime::new(&format!("'{de}"), de.span());
        let generics = self.bounded(
            generics_with(self.chart, syn::parse_quote!(#de)),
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
        let types = self
            .data_states()
            .map(|state| self.storage.cells.data_type(state));
        let (indices, needs) = (
            self.data_states().map(|state| number(state.index())),
            self.data_states().map(|state| self.data_needs(state)),
        );
        let deferred = self
            .storage
            .deferred
            .queue_type()
            .map(|ty| quote!(deferred: #ty,));
        let empty_queue = deferred
            .as_ref()
            .map(|_| quote!(deferred: #private::DeferredQueue::new(),));
        let events = self.deferred_cases().map(|[index, deferred, payload]| {
            quote! {
                #index if !self.deferred.is_full() => {
                    let #payload = #serde::Deserialize::deserialize(#source)?; self.deferred.insert(#none, #deferred);
                }
            }
        });
        let root_data = self.loaded_data(StateId::ROOT, snapshot);
        let new_core = self.core_value.new_core(
            &|cell| self.loaded_cell(cell, snapshot),
            &root_data,
            &quote!(#loaded.deferred),
        );
        let vars = self.saved_registers();
        let sets = vars
            .iter()
            .enumerate()
            .map(|(at, &var)| (number(at), var))
            .map(|(at, var)| {
                self.write_index(var, &quote!(#draft.values[#at]), &quote!(#core), snapshot)
            });
        let (time, counts) = (
            self.api.clock.time_type(),
            [
                chart.states.len(),
                vars.len(),
                self.plan.layout.timers.len(),
                chart.vars.len(),
            ]
            .map(number),
        );
        let projections = self.core_value.projections();
        let lengths = self.timer_lengths();
        let timers = self.loaded_timers(&core, &quote!(#from::Error));
        let data = quote!(#(#indices => { self.#fields = #some(#snapshot::data(#source, #schema.former.forgotten, #needs)?); })*);
        let readers = [
            (quote!(data), data, quote!(()), [quote!(()), quote!(())]),
            (
                quote!(deferred),
                events.collect(),
                quote!(#boolean),
                [quote!(true), quote!(false)],
            ),
        ];
        let readers = readers.map(|(name, arms, output, [read, unread])| {
            let body = if arms.is_empty() {
                quote!(#ok(#unread))
            } else {
                quote!(match #index { #arms _ => return #ok(#unread), } #ok(#read))
            };
            let [index, source] = [&index, &source].map(|name| param_name(name, &body));
            quote! {
                fn #name<#from: #serde::Deserializer<#de>>(&mut self, #index: #usize, #source: #from) -> #result<#output, #from::Error> { #body }
            }
        });
        let owned = chart.var_ids().map(|var| {
            let (at, zero) = (number(var.index()), self.api.clock.amount(0));
            let value = match chart[var].kind {
                VarKind::Bool => quote!(#draft.number(#at) == 1),
                VarKind::Integer { min, max } => {
                    let (min, max) = (integer(min), integer(max));
                    quote!(#private::clamped(#draft.number(#at), #min, #max))
                }
                VarKind::Stopwatch => quote!(#draft.time(#at).unwrap_or(#zero)),
            };
            self.storage.vars.write_number(var, &value, &quote!(#core))
        });
        let filling = quote!(#(#sets)* #(#owned)* #timers);
        let mutability = (!filling.is_empty()).then(|| quote!(mut));
        let made = quote!(let #mutability #core = #new_core; #filling);
        let draft = param_name(&draft, &made);
        let same_error = mentions(&made, &same_error)
            .then(|| quote!(let #same_error = |#cause: #from::Error| #cause;));
        let body = quote! {
          let mut #loaded: #parts_type = #parts { #(#fields: #none,)* #empty_queue marker: ::core::marker::PhantomData };
          let #draft = #snapshot::load::<_, _, #time, #(#counts),*>(#source, &#schema, #lengths, &mut #loaded)?;
          #same_error
          #made
          #ok(Self { core: #core, #projections })
        };
        quote! {
            struct #parts #own_generics #own_where {
                #(#fields: #option<#types>,)*
                #deferred
                marker: ::core::marker::PhantomData<#machine>,
            }

            impl #parameters #snapshot::Parts<#de> for #parts_type #where_clause { #(#readers)* }

            impl #parameters #serde::Deserialize<#de> for #machine #where_clause {
                fn deserialize<#from: #serde::Deserializer<#de>>(#source: #from) -> #result<Self, #from::Error> { #body }
            }
        }
    }
}

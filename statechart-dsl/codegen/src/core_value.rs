//! A new core, which constructors and snapshots both need.

use crate::api::Api;
use crate::api::needed_generics::Mentioned;
use crate::names::{Names, Scope};
use crate::output::number;
use crate::storage::Storage;
use crate::trace::tracer::Tracer;
use proc_macro2::TokenStream;
use quote::quote;
use statechart_chart::{Chart, StateId};
use statechart_plan::{CellId, Plan};

/// Makes a machine's core.
pub struct CoreValue<'a> {
    pub chart: &'a Chart,
    pub plan: &'a Plan,
    pub names: &'a Names,
    pub scope: &'a Scope,
    pub api: &'a Api<'a>,
    pub storage: &'a Storage<'a>,
    pub tracer: &'a Tracer<'a>,
}

impl CoreValue<'_> {
    /// A core with every variable at zero and no timer running.
    pub fn new_core(
        &self,
        cell: &dyn Fn(CellId) -> TokenStream,
        data: &TokenStream,
        deferred: &TokenStream,
    ) -> TokenStream {
        let (core, idle, slots) = (
            &self.names.core,
            self.api.clock.idle_time(),
            self.storage.timers.whole_timers(),
        );
        let count = number(slots);
        let cells = self
            .storage
            .cells
            .cells_of(StateId::ROOT)
            .map(|id| (&self.storage.cells.cell_names[id.index()].field, cell(id)));
        let fields = [
            (slots > 0).then(|| quote!(timers: [#idle; #count])),
            self.storage.vars.stopwatches().next().map(|_| {
                let (zero, count) = (
                    self.api.clock.amount(0),
                    number(self.storage.vars.stopwatches().count()),
                );
                quote!(stopwatches: [#zero; #count])
            }),
            (!self.chart.tasks.is_empty()).then(|| {
                let (private, count) = (&self.scope.private, number(self.chart.tasks.len()));
                quote!(visits: [#private::Visit::NEW; #count])
            }),
            (self.plan.deferred_capacity > 0).then(|| quote!(deferred: #deferred)),
            self.names[StateId::ROOT]
                .data
                .is_some()
                .then(|| quote!(data: #data)),
            self.storage
                .run
                .can_be_poisoned()
                .then(|| quote!(is_poisoned: false)),
            self.chart.is_wall.then(|| {
                let private = &self.scope.private;
                quote!(late: #private::Late::new())
            }),
            self.tracer.new_recorder(),
            self.marker_type()
                .map(|_| quote!(marker: ::core::marker::PhantomData)),
            self.projections(),
        ];
        let fields = cells
            .map(|(name, value)| quote!(#name: #value))
            .chain(fields.into_iter().flatten());
        let vars = self.storage.registers.new_vars();
        quote!(#core { vars: #vars, #(#fields,)* })
    }

    /// The last field of a new machine or core, if it has that one.
    pub fn projections(&self) -> Option<TokenStream> {
        self.projections_type()
            .map(|_| quote!(projections: ::core::marker::PhantomData))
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
        let deferred = self.storage.deferred.queue_type();
        let held = Mentioned::of(&quote!(#deferred #(, #data)*)).projections;
        let held = held
            .iter()
            .filter(|(param, _)| generics.type_params().any(|own| own.ident == *param));
        let shown: Vec<_> = held
            .map(|(param, item)| quote!(*const #param::#item))
            .collect();
        (!shown.is_empty()).then(|| quote!(::core::marker::PhantomData<fn() -> (#(#shown,)*)>))
    }

    /// Ties the machine to the generics that none of its fields has.
    pub fn marker_type(&self) -> Option<TokenStream> {
        let generics = &self.chart.generics;
        let lifetimes = generics.lifetimes().map(|param| &param.lifetime);
        let types = generics.type_params().map(|param| &param.ident);
        (!generics.params.is_empty()).then(|| quote!(::core::marker::PhantomData<fn() -> (#(&#lifetimes (),)* #(*const #types,)*)>))
    }
}

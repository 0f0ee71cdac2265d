//! The machine's struct, and its private core.

use crate::api::Api;
use crate::api::attributes::{Attributes, SERDE, STRUCTURAL};
use crate::api::generics::applied;
use crate::core_value::CoreValue;
use crate::docs::{Docs, code, docs};
use crate::names::{Names, Scope};
use crate::objections::is_wrongly_packed;
use crate::output::number;
use crate::storage::Storage;
use crate::trace::tracer::Tracer;
use proc_macro2::TokenStream;
use quote::quote;
use statechart_chart::{Chart, StateId};
use statechart_plan::Plan;

const PLAIN_TRAITS: &[&str] = &["Clone", "PartialEq", "Eq", "Hash"];

/// Writes the machine's struct and its core's.
pub struct MachineTypes<'a> {
    pub chart: &'a Chart,
    pub plan: &'a Plan,
    pub names: &'a Names,
    pub scope: &'a Scope,
    pub attributes: &'a Attributes,
    pub api: &'a Api<'a>,
    pub storage: &'a Storage<'a>,
    pub docs: &'a Docs<'a>,
    pub tracer: &'a Tracer<'a>,
    pub core_value: &'a CoreValue<'a>,
}

impl MachineTypes<'_> {
    /// Whether it holds nothing of the user's, and so can always be cloned, compared and hashed.
    fn is_plain(&self) -> bool {
        !self.storage.run.has_data() && self.plan.deferred_capacity == 0
    }

    /// A derive would ask those traits of type parameters that the machine does not even hold.
    pub fn has_written_traits(&self) -> bool {
        self.is_plain() && self.chart.generics.type_params().next().is_some()
    }

    fn derives(&self, wanted: &dyn Fn(&str) -> bool) -> TokenStream {
        if self.has_written_traits() {
            self.attributes.derive(&[], &|name| {
                wanted(name) && !PLAIN_TRAITS.contains(&name) && name != "Copy"
            })
        } else {
            self.attributes
                .derive(if self.is_plain() { PLAIN_TRAITS } else { &[] }, wanted)
        }
    }

    pub fn machine_types(&self) -> Vec<TokenStream> {
        let (chart, names) = (self.chart, &self.names);
        let (visibility, generics, where_clause) = (
            &chart.visibility,
            &chart.generics,
            &chart.generics.where_clause,
        );
        let (machine, core, hidden, core_type) = (
            &names.machine,
            &names.core,
            &names.hidden,
            applied(&names.core, generics),
        );
        let about = docs(
            &chart.docs,
            &format!("The state machine {}.", code(&chart.name.text)),
        );
        let derives = self.derives(&|name| name != "Debug" && !SERDE.contains(&name));
        let is_refused = |name: &str| name == "repr" && is_wrongly_packed(chart);
        let attributes = self
            .attributes
            .others(&|name| !matches!(name, "cfg" | "allow" | "serde") && !is_refused(name));
        let core_derives = self.derives(&|name| STRUCTURAL.contains(&name));

        let (time, slots) = (
            self.api.clock.full_time_type(),
            self.storage.timers.whole_timers(),
        );
        let count = number(slots);
        let projections = self
            .core_value
            .projections_type()
            .map(|ty| quote!(projections: #ty));
        let cells = self.storage.cells.cells_of(StateId::ROOT).map(|cell| {
            (
                &self.storage.cells.cell_names[cell.index()].field,
                self.storage.cells.cell_type(cell),
            )
        });
        let fields = [
            (slots > 0).then(|| quote!(timers: [#time; #count])),
            self.storage.vars.stopwatches().next().map(|_| {
                let count = number(self.storage.vars.stopwatches().count());
                quote!(stopwatches: [#time; #count])
            }),
            (!chart.tasks.is_empty()).then(|| {
                let (runtime, count) = (&self.scope.runtime, number(chart.tasks.len()));
                quote!(visits: [#runtime::__private::Visit; #count])
            }),
            self.storage
                .deferred
                .queue_type()
                .map(|ty| quote!(deferred: #ty)),
            self.storage
                .cells
                .data_type(StateId::ROOT)
                .map(|ty| quote!(data: #ty)),
            self.storage
                .run
                .can_be_poisoned()
                .then(|| quote!(is_poisoned: ::core::primitive::bool)),
            chart.is_wall.then(|| {
                let (runtime, count) = (
                    &self.scope.runtime,
                    number(self.plan.layout.live_slots + self.storage.vars.stopwatches().count()),
                );
                quote!(late: #runtime::__private::Late<#time, #count>)
            }),
            self.tracer.recorder_field(),
            self.core_value.marker_type().map(|ty| quote!(marker: #ty)),
            projections.clone(),
        ];
        let fields = cells
            .map(|(name, ty)| quote!(#name: #ty))
            .chain(fields.into_iter().flatten());
        let fields: Vec<TokenStream> = fields.collect();
        let tree = self.docs.tree_of_states();
        vec![
            quote! { #about #tree #derives #attributes #visibility struct #machine #generics #where_clause { core: #core_type, #projections }
            },
            quote! {
                #core_derives
                struct #core #generics #where_clause { vars: #hidden::Vars, #(#fields,)* }
            },
        ]
    }
}

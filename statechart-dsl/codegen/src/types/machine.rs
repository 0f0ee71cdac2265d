//! The machine's struct, and its private core.

use crate::docs::{code, docs};
use crate::lints::{self, allow};
use crate::user::attributes::{SERDE, STRUCTURAL};
use crate::user::generics::applied;
use crate::{Writer, number, objections};
use proc_macro2::TokenStream;
use quote::quote;
use statechart_chart::StateId;
use statechart_plan::CellId;

const PLAIN_TRAITS: &[&str] = &["Clone", "PartialEq", "Eq", "Hash"];

impl Writer<'_> {
    /// Whether it holds nothing of the user's, and so can always be cloned, compared and hashed.
    fn is_plain(&self) -> bool {
        !self.has_data() && self.plan.kept_capacity == 0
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
        let is_refused = |name: &str| name == "repr" && objections::is_wrongly_packed(chart);
        let attributes = self
            .attributes
            .others(&|name| !matches!(name, "cfg" | "allow" | "serde") && !is_refused(name));
        let core_derives = self.derives(&|name| STRUCTURAL.contains(&name));

        let (time, slots) = (self.full_time_type(), self.whole_timers());
        let count = number(slots);
        let projections = self.projections_type().map(|ty| quote!(projections: #ty));
        let cells = self
            .cells_of(StateId::ROOT)
            .map(|cell| (&self.cells[cell.index()].field, self.cell_type(cell)));
        let fields = [
            (slots > 0).then(|| quote!(timers: [#time; #count])),
            self.stopwatches().next().map(|_| {
                let count = number(self.stopwatches().count());
                quote!(stopwatches: [#time; #count])
            }),
            (!chart.tasks.is_empty()).then(|| {
                let (runtime, count) = (self.runtime, number(chart.tasks.len()));
                quote!(visits: [#runtime::__private::Visit; #count])
            }),
            self.kept_queue_type().map(|ty| quote!(kept: #ty)),
            self.data_type(StateId::ROOT).map(|ty| quote!(data: #ty)),
            self.can_be_poisoned()
                .then(|| quote!(is_poisoned: ::core::primitive::bool)),
            self.recorder_field(),
            self.marker_type().map(|ty| quote!(marker: #ty)),
            projections.clone(),
        ];
        let fields = cells
            .map(|(name, ty)| quote!(#name: #ty))
            .chain(fields.into_iter().flatten());
        let fields: Vec<TokenStream> = fields.collect();
        let allow_in_core = allow([(
            "clippy::type_complexity",
            fields.iter().any(lints::is_complex),
        )]);
        let mut lints = lints::of_type_name(machine);
        lints.push((
            "clippy::type_complexity",
            projections.iter().any(lints::is_complex),
        ));
        let (tree, allow) = (self.tree_of_states(), allow(lints));
        vec![
            quote! { #about #tree #allow #derives #attributes #visibility struct #machine #generics #where_clause { core: #core_type, #projections }
            },
            quote! {
                #allow_in_core #core_derives
                struct #core #generics #where_clause { vars: #hidden::Vars, #(#fields,)* }
            },
        ]
    }

    /// A core with every variable at zero and no timer running.
    pub fn new_core(
        &self,
        cell: &dyn Fn(CellId) -> TokenStream,
        data: &TokenStream,
        kept: &TokenStream,
    ) -> TokenStream {
        let (core, idle, slots) = (&self.names.core, self.idle_time(), self.whole_timers());
        let count = number(slots);
        let cells = self
            .cells_of(StateId::ROOT)
            .map(|id| (&self.cells[id.index()].field, cell(id)));
        let fields = [
            (slots > 0).then(|| quote!(timers: [#idle; #count])),
            self.stopwatches().next().map(|_| {
                let (zero, count) = (self.amount(0), number(self.stopwatches().count()));
                quote!(stopwatches: [#zero; #count])
            }),
            (!self.chart.tasks.is_empty()).then(|| {
                let (private, count) = (&self.scope.private, number(self.chart.tasks.len()));
                quote!(visits: [#private::Visit::NEW; #count])
            }),
            (self.plan.kept_capacity > 0).then(|| quote!(kept: #kept)),
            self.names[StateId::ROOT]
                .data
                .is_some()
                .then(|| quote!(data: #data)),
            self.can_be_poisoned().then(|| quote!(is_poisoned: false)),
            self.new_recorder(),
            self.marker_type()
                .map(|_| quote!(marker: ::core::marker::PhantomData)),
            self.projections(),
        ];
        let fields = cells
            .map(|(name, value)| quote!(#name: #value))
            .chain(fields.into_iter().flatten());
        let vars = self.new_vars();
        quote!(#core { vars: #vars, #(#fields,)* })
    }

    /// The last field of a new machine or core, if it has that one.
    pub fn projections(&self) -> Option<TokenStream> {
        self.projections_type()
            .map(|_| quote!(projections: ::core::marker::PhantomData))
    }
}

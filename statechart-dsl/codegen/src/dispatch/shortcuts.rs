//! Tables that answer for an event without branching. The plan derives each from its procedures.

use crate::api::Api;
use crate::dispatch::callees::Callees;
use crate::dispatch::steps::Steps;
use crate::names::Scope;
use crate::output::{Output, number};
use crate::storage::Storage;
use crate::trace::tracer::Tracer;
use crate::user::site::Site;
use proc_macro2::TokenStream;
use quote::quote;
use statechart_chart::{Chart, StateId};
use statechart_plan::{Family, Jump, Plan, RegisterId, heard_events, jumps};

/// With fewer leaves, passing an event up to the root is about as quick as looking it up.
const FEWEST_LEAVES_TO_FILTER: usize = 16;
/// Past this, the filter costs more flash than it is worth.
const MOST_FILTER_WORDS: usize = 65_536;

/// Answers for an event from a table where the plan has one.
pub struct Shortcuts<'a> {
    pub chart: &'a Chart,
    pub plan: &'a Plan,
    pub scope: &'a Scope,
    pub output: &'a Output,
    pub api: &'a Api<'a>,
    pub storage: &'a Storage<'a>,
    pub tracer: &'a Tracer<'a>,
    pub callees: &'a Callees<'a>,
    pub steps: &'a Steps<'a>,
}

impl Shortcuts<'_> {
    /// An expression for the outcome of offering the event.
    pub fn outcome_of_event(&self) -> TokenStream {
        let leaf = self.plan.layout.place(StateId::ROOT).region;
        // A trace needs each transition's own code.
        if let Some(jumps) = jumps(self.chart, self.plan).filter(|_| !self.tracer.is_traced()) {
            return self.jump(leaf, &jumps);
        }
        let (leaves, words) = (
            self.plan.layout[leaf].labels.len(),
            self.chart.events.len().div_ceil(32),
        );
        let event = &self.scope.event;
        let dispatch =
            self.callees
                .invoke(self.plan.entries.event, &[quote!(#event)], &quote!(self));
        if leaves >= FEWEST_LEAVES_TO_FILTER && (1..=MOST_FILTER_WORDS).contains(&(leaves * words))
        {
            self.filter(leaf, words, &dispatch)
        } else {
            dispatch
        }
    }

    /// Unless `observe` is overridden, the optimiser removes the loop and its table.
    fn jump(&self, register: RegisterId, rows: &[Vec<Jump>]) -> TokenStream {
        let Scope {
            id,
            outcome,
            step: step_type,
            state_id,
            event_id,
            ..
        } = self.scope;
        let next = rows.iter().map(|row| {
            let values = row
                .iter()
                .map(|jump| self.storage.registers.value_of(register, jump.next));
            quote!([#(#values),*])
        });
        let is_taken = rows.iter().map(|row| {
            let flags = row.iter().map(|jump| jump.is_taken);
            quote!([#(#flags),*])
        });
        let steps = self.chart.event_ids().zip(rows).map(|(event, row)| {
            let site = Site {
                family: Some(Family::Event),
                event: Some(event),
                ..Site::new(quote!(self))
            };
            let lists = row.iter().map(|jump| {
                let steps = jump
                    .observed
                    .iter()
                    .map(|&step| self.steps.step(step, &site));
                quote!(&[#(#steps),*])
            });
            quote!([#(#lists),*])
        });
        let (ty, read) = (
            self.storage.registers.register_type(register),
            self.storage.registers.read(register, &quote!(self)),
        );
        let [events, leaves] = [rows.len(), self.plan.layout[register].labels.len()].map(number);
        let [row, column, step] = self.scope.locals(["row", "column", "step"]);
        let [boolean, usize] = self.scope.imported(["bool", "usize"]);
        let observe = self.api.context.observe(&quote!(*#step));
        let write =
            self.storage
                .registers
                .write(register, &quote!(NEXT[#row][#column]), &quote!(self));
        quote!({
            static NEXT: [[#ty; #leaves]; #events] = [#(#next),*];
            static IS_TAKEN: [[#boolean; #leaves]; #events] = [#(#is_taken),*];
            static STEPS: [[&[#step_type<#state_id, #event_id>]; #leaves]; #events] = [#(#steps),*];
            let (#row, #column) = (#id as #usize, #read as #usize);
            for #step in STEPS[#row][#column] { #observe }
            #write
            if IS_TAKEN[#row][#column] { #outcome::Handled } else { #outcome::Ignored }
        })
    }

    /// One bit says whether anything in or around the active leaf hears the event, so ignoring it
    /// costs the same however large and deep the chart is.
    fn filter(&self, leaf: RegisterId, words: usize, dispatch: &TokenStream) -> TokenStream {
        let (id, outcome) = (&self.scope.id, &self.scope.outcome);
        let bits = heard_events(self.chart, self.plan).concat();
        let (count, bits) = (
            number(bits.len()),
            bits.into_iter()
                .map(|word| self.output.table_number(word.into())),
        );
        let (read, stride) = (
            self.storage.registers.read(leaf, &quote!(self)),
            number(words),
        );
        let [u32, usize] = self.scope.imported(["u32", "usize"]);
        let test = if words == 1 {
            quote!((HEARD[#read as #usize] >> #id as #u32) & 1)
        } else {
            quote!((HEARD[#read as #usize * #stride + #id as #usize / 32] >> (#id as #u32 % 32)) & 1)
        };
        quote!({
            static HEARD: [#u32; #count] = [#(#bits),*];
            if #test == 0 { #outcome::Ignored } else { #dispatch }
        })
    }
}

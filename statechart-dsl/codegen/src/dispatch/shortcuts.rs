//! Tables that answer for an event without branching, where the plan allows it.

use crate::{Writer, number};
use proc_macro2::TokenStream;
use quote::quote;
use statechart_chart::StateId;
use statechart_plan::{RegisterId, heard_events};

/// With fewer leaves, passing an event up to the root is about as quick as looking it up.
const FEWEST_LEAVES_TO_FILTER: usize = 16;
/// Past this, the filter costs more flash than it is worth.
const MOST_FILTER_WORDS: usize = 65_536;

impl Writer<'_> {
    /// An expression for the outcome of offering the event, which `dispatch` gives the long way.
    pub fn with_shortcut(&self, dispatch: impl Fn(&TokenStream) -> TokenStream) -> TokenStream {
        let leaf = self.plan.layout.place(StateId::ROOT).region;
        let can_be_copied = !self.can_be_poisoned() && !self.can_fail() && self.trace.is_none();
        if let Some(jumps) = self.plan.jumps.as_ref().filter(|_| can_be_copied) {
            return self.jump(leaf, jumps, &dispatch(&quote!(Self { ..*self })));
        }
        let (leaves, words) = (
            self.plan.layout[leaf].labels.len(),
            self.chart.events.len().div_ceil(32),
        );
        let long_way = dispatch(&quote!(self));
        if leaves >= FEWEST_LEAVES_TO_FILTER && (1..=MOST_FILTER_WORDS).contains(&(leaves * words))
        {
            self.filter(leaf, words, &long_way)
        } else {
            long_way
        }
    }

    /// A copy of the machine goes the long way, only so that `observe` hears of each step. Unless
    /// that is overridden, the optimiser removes it.
    fn jump(
        &self,
        var: RegisterId,
        rows: &[Vec<(u32, bool)>],
        observed: &TokenStream,
    ) -> TokenStream {
        let (id, outcome) = (&self.scope.id, &self.scope.outcome);
        let next = rows.iter().map(|row| {
            let values = row.iter().map(|&(value, _)| self.value_of(var, value));
            quote!([#(#values),*])
        });
        let is_taken = rows.iter().map(|row| {
            let flags = row.iter().map(|(_, is_taken)| is_taken);
            quote!([#(#flags),*])
        });
        let (ty, events, leaves) = (
            self.var_type(var),
            number(rows.len()),
            number(self.plan.layout[var].labels.len()),
        );
        let read = self.read(var, &quote!(self));
        let ([row, column], [boolean, usize]) = (
            self.scope.locals(["row", "column"]),
            self.scope.imported(["bool", "usize"]),
        );
        let write = self.write(var, &quote!(NEXT[#row][#column]), &quote!(self));
        quote!({ static NEXT: [[#ty; #leaves]; #events] = [#(#next),*];
            static IS_TAKEN: [[#boolean; #leaves]; #events] = [#(#is_taken),*];
            let (#row, #column) = (#id as #usize, #read as #usize); _ = #observed;
            #write
            if IS_TAKEN[#row][#column] { #outcome::Handled } else { #outcome::Ignored }
        })
    }

    /// One bit says whether anything in or around the active leaf hears the event, so ignoring it
    /// costs the same however large and deep the chart is.
    fn filter(&self, leaf: RegisterId, words: usize, dispatch: &TokenStream) -> TokenStream {
        let (id, outcome) = (&self.scope.id, &self.scope.outcome);
        let values = &self.plan.layout[leaf].labels;
        let mut bits = vec![0_u32; values.len() * words];
        for (row, &value) in bits.chunks_mut(words).zip(values) {
            for event in heard_events(self.chart, value) {
                row[event.index() / 32] |= 1 << (event.index() % 32);
            }
        }
        let (count, bits) = (
            number(bits.len()),
            bits.into_iter().map(|word| self.table_number(word.into())),
        );
        let (read, stride) = (self.read(leaf, &quote!(self)), number(words));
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

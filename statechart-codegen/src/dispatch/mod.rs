//! The plan's program as methods of the machine's core.

mod arguments;
mod arms;
mod bit_tests;
mod branches;
pub mod code;
mod conditions;
pub mod procedures;
mod settling;
mod shortcuts;
mod statements;
mod table;
mod timers;

use crate::Writer;
use proc_macro2::TokenStream;
use quote::quote;

/// The core's methods that are not procedures.
const OWN_METHODS: &[&str] = &[
    "offer",
    "settle",
    "keep",
    "next_timer",
    "elapse",
    "fire_due",
    "observe",
    "look_up",
];

impl Writer<'_> {
    pub fn core_impl(&self) -> TokenStream {
        let (parameters, arguments, where_clause) = self.chart.generics.split_for_impl();
        let core = &self.names.core;
        let methods = [
            self.offer(),
            self.settle(),
            self.timer_methods(),
            Some(self.procs()),
            self.keep(),
            self.optional_observe(),
        ];
        let leaf_ids = self.leaf_ids();
        quote!(#leaf_ids impl #parameters #core #arguments #where_clause { #(#methods)* })
    }
}

//! The plan's program as methods of the machine's core.

mod arguments;
mod arms;
mod bit_tests;
mod branches;
pub mod code;
mod conditions;
pub mod procedures;
mod rows;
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
        // Callers come before what they call, so that it is known whether anything does.
        let drivers = [self.offer(), self.settle(), self.timer_methods()];
        let (statics, procs) = self.procs();
        let helpers = [self.keep(), self.optional_observe()];
        quote!(#statics impl #parameters #core #arguments #where_clause { #(#drivers)* #procs #(#helpers)* })
    }
}

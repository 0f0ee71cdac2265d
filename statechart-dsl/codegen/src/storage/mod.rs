//! What a machine holds, and what a call on it does: the types, and code that reads and writes them.

mod bits;
pub mod call_state;
pub mod data;
mod deferred;
pub mod layout;
pub mod numbers;
mod stacks;
mod timers;
mod variables;

use crate::Writer;
use crate::lints::{self, allow};
use proc_macro2::TokenStream;
use quote::quote;

impl Writer<'_> {
    /// The private module of the types that the core is made of.
    pub fn storage_module(&self, is_used: &dyn Fn(&str) -> bool) -> TokenStream {
        let (hidden, dot) = (&self.names.hidden, self.dot);
        let types = [self.var_types(is_used), self.cell_types(), self.kept_type()];
        let allow = allow(lints::of_names([hidden]));
        quote! {
            #allow
            mod #hidden {
                #(#types)*
                pub(super) const DOT: &str = #dot;
            }
        }
    }
}

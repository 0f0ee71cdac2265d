//! The machine's public methods, and the traits that it implements.

mod calls;
mod common_traits;
mod constructors;
mod mentions;
mod queries;
mod standard_traits;

use crate::Writer;
use crate::user::generics::applied;
use proc_macro2::TokenStream;
use quote::quote;

impl Writer<'_> {
    pub fn machine_impl(&self) -> TokenStream {
        let (parameters, _, where_clause) = self.chart.generics.split_for_impl();
        let machine = applied(&self.names.machine, &self.chart.generics);
        let (calls, queries, hidden, [text]) = (
            self.calls(),
            self.queries(),
            &self.names.hidden,
            self.scope.imported(["str"]),
        );
        // rustdoc would show the whole of a literal.
        quote! {
            impl #parameters #machine #where_clause {
                #calls
                #queries

                /// The chart, as Graphviz text.
                pub const DOT: &'static #text = #hidden::DOT;
            }
        }
    }
}

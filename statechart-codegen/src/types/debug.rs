//! `Debug` for an enum of very many variants. For a derived one, rustc's memory grows with their square.

use crate::{Writer, number};
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::ext::IdentExt;

const MOST_VARIANTS_DERIVED: usize = 256;

pub fn derives_debug(variants: usize) -> bool {
    variants <= MOST_VARIANTS_DERIVED
}

impl Writer<'_> {
    /// Nothing if it is derived. The variants have no fields.
    pub(super) fn debug_by_table<'i>(
        &self,
        ty: &Ident,
        variants: impl Iterator<Item = &'i Ident>,
    ) -> Option<TokenStream> {
        let names: Vec<String> = variants.map(|name| name.unraw().to_string()).collect();
        if derives_debug(names.len()) {
            return None;
        }
        let (count, formatter, table) = (
            number(names.len()),
            self.scope.local("formatter"),
            self.scope.free("NAMES"),
        );
        let [fmt, str, usize] = self.scope.imported(["fmt", "str", "usize"]);
        Some(quote! {
            impl #fmt::Debug for #ty {
                fn fmt(&self, #formatter: &mut #fmt::Formatter<'_>) -> #fmt::Result {
                    static #table: [&#str; #count] = [#(#names),*];
                    #formatter.write_str(#table[*self as #usize])
                }
            }
        })
    }
}

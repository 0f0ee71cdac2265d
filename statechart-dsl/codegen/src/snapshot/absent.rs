//! What stands in for snapshots in a build without the feature `serde`: an error for asking.

use crate::api::attributes::SERDE;
use crate::snapshot::Snapshots;
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use statechart_chart::StateId;

const MISSING: &str = "a machine that derives `Serialize` or `Deserialize` needs the feature `serde` of \
    `statechart-runtime`, and in `build.rs` that of `statechart-dsl` too";

impl Snapshots<'_> {
    pub fn snapshot_impls(&self) -> TokenStream {
        let mut errors = TokenStream::new();
        for name in SERDE {
            if let Some(condition) = self.attributes.derived(name) {
                let (cfg, mentions) = (
                    condition.cfg(),
                    self.attributes.mention(&[name], &self.scope.private),
                );
                errors.extend(quote!(#mentions #cfg ::core::compile_error!(#MISSING);));
            }
        }
        errors
    }

    pub fn field_defaults(
        &self,
        state: StateId,
        _: &Ident,
        _: &syn::Generics,
    ) -> (Vec<TokenStream>, Option<TokenStream>) {
        let attributes = self.chart[state].data.iter().map(|datum| &datum.attributes);
        (attributes.map(|all| quote!(#(#all)*)).collect(), None)
    }
}

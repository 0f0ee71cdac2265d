//! `Debug` for a large chart's enums. For a derived one, rustc's memory grows with the square of the variants.

use crate::names::shown_children;
use crate::output::is_large;
use crate::types::states::StateTypes;
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use statechart_chart::{Kind, StateId};
use syn::ext::IdentExt;

impl StateTypes<'_> {
    pub(super) fn ids_derive_debug(&self) -> bool {
        !is_large(self.chart) || self.chart.named_states().next().is_none()
    }

    /// Only an enum without fields can do without.
    pub(super) fn shape_derives_debug(&self, state: StateId) -> bool {
        let mut children = shown_children(self.chart, state).peekable();
        !is_large(self.chart)
            || self.chart[state].kind == Kind::Parallel
            || children.peek().is_none()
            || children.any(|child| self.names[child].shape.is_some())
    }

    pub(super) fn underived_debugs(&self) -> Option<TokenStream> {
        if self.ids_derive_debug() {
            return None;
        }
        let (chart, names, private) = (self.chart, &self.names, &self.scope.private);
        let text = |variant: &Ident| variant.unraw().to_string();
        let variants = || chart.named_states().map(|state| text(&names[state].id));
        let are_labels = (chart.named_states().zip(variants()))
            .all(|(state, variant)| chart[state].label == variant);
        let (ids, variants) = (&names.state_id, variants());
        let of_ids = if are_labels {
            quote!(name)
        } else {
            quote!([#(#variants),*])
        };
        let shapes = chart.state_ids().filter_map(|state| {
            let shape = names[state].shape.as_ref()?;
            let variants = shown_children(chart, state).map(|child| text(&names[child].member));
            (!self.shape_derives_debug(state)).then(|| quote!(#shape: [#(#variants),*]))
        });
        Some(quote!(#private::debug_by_name!(#ids: #of_ids #(, #shapes)*);))
    }
}

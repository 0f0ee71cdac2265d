//! Which of a state's data an older snapshot may lack, and what it then starts as.

use crate::snapshot::Snapshots;
use crate::snapshot::contents::{data_setting, has_serde_default, serde_words, standalone};
use crate::snapshot::skipping::Skipping;
use crate::user::site::{Access, Site};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use statechart_chart::{Datum, Init, StateId};
use syn::Generics;

impl Snapshots<'_> {
    /// Each field's attributes, with what lets a snapshot do without it; and the functions that those name.
    pub fn field_defaults(
        &self,
        state: StateId,
        ty: &Ident,
        generics: &Generics,
    ) -> (Vec<TokenStream>, Option<TokenStream>) {
        let data = &self.chart[state].data;
        let (parameters, arguments, where_clause) = generics.split_for_impl();
        let turbofish = arguments.as_turbofish();
        let path = |name: &Ident| quote!(#ty #turbofish::#name).to_string().replace(' ', "");
        let mut makers = Vec::new();
        let mut attributes = |datum: &Datum| {
            let own = &datum.attributes;
            let has_default = has_serde_default(datum);
            let Some(condition) = self
                .attributes
                .derived("Deserialize")
                .filter(|_| !has_default)
            else {
                return quote!(#(#own)*);
            };
            let skipping = Skipping::of(own);
            if matches!(datum.init, Init::Default)
                || skipping.as_ref().is_some_and(Skipping::is_of_none)
            {
                let default = condition.attribute(&quote!(serde(default)));
                return quote!(#(#own)* #default);
            }
            let output = &datum.ty;
            let [initial, skips] =
                ["initial", "skips"].map(|job| format_ident!("__{job}_{}", datum.name.ident()));
            let default = standalone(self.chart, state, datum).map(|value| {
                let site = Site::new(TokenStream::new());
                let value = self
                    .user
                    .initial_value(value, output, Access::Changes, &site);
                makers.push(quote!(fn #initial() -> #output { #value }));
                let path = path(&initial);
                condition.attribute(&quote!(serde(default = #path)))
            });
            let Some((skipping, saves)) = skipping.zip(self.attributes.derived("Serialize")) else {
                return quote!(#(#own)* #default);
            };
            // What is left out loads as the initial value, so that must be one to leave out too.
            let (cfg, test, value) = (saves.cfg(), &skipping.test, self.scope.local("value"));
            let body = match default {
                Some(_) => quote!(#test(#value) && #test(&Self::#initial())),
                None => quote!(let _ = #test(#value); false),
            };
            makers.push(
                quote!(#cfg fn #skips(#value: &#output) -> ::core::primitive::bool { #body }),
            );
            let own = Skipping::replaced(quote!(#(#own)*), &path(&skips));
            quote!(#own #default)
        };
        let defaults = data.iter().map(&mut attributes).collect();
        (
            defaults,
            (!makers.is_empty())
                .then(|| quote!(impl #parameters #ty #arguments #where_clause { #(#makers)* })),
        )
    }

    /// The arguments that name a state and those of its fields that a snapshot must have.
    pub(super) fn data_needs(&self, state: StateId) -> TokenStream {
        let is_needed = |datum: &&Datum| {
            !matches!(datum.init, Init::Default)
                && standalone(self.chart, state, datum).is_none()
                && !serde_words(datum).has("serde")
        };
        let is_renamed = (["rename_all", "default"].iter())
            .any(|name| data_setting(self.chart, state, name).is_some());
        let (path, needed) = (
            self.chart.path(state),
            self.chart[state]
                .data
                .iter()
                .filter(is_needed)
                .filter(|_| !is_renamed)
                .map(|datum| &datum.name.text),
        );
        quote!(#path, [#(#needed),*])
    }
}

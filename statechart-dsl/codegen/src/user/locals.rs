//! The user's names that become locals: a state's data while it is made, and a hook's parameters.

use crate::lints::{Mutability, allow};
use crate::names::mentions;
use crate::user::expressions::{UserCode, is_mutable_reference, mutability};
use crate::user::site::{Access, Site};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use statechart_chart::{
    DatumId, HookId, Init, Mention, Mentions, Name, StateId, TransitionId, Variable,
};
use statechart_source::Span;
use std::collections::BTreeSet;

impl UserCode<'_> {
    /// Statements that make a state's `let`s, and the struct of them and its parameters.
    pub fn initialise(&self, state: StateId, site: &Site) -> (TokenStream, TokenStream) {
        let site = Site {
            making: Some(state),
            ..site.clone()
        };
        let data = &self.chart[state].data;
        let uses: Vec<_> = data
            .iter()
            .flat_map(|datum| datum.init.mentions())
            .collect();
        let lets = data.iter().enumerate().filter_map(|(field, datum)| {
            let is_own =
                |mention: &Mention| mention.variable == Variable::Datum(DatumId { state, field });
            // An expression counts as changing the data that it names, whether it does or not.
            let mutability =
                mutability(uses.iter().copied().filter(is_own)).min(Mutability::Perhaps);
            let (name, ty, allow) = (datum.name.ident(), &datum.ty, mutability.allow());
            let value = match &datum.init {
                Init::Param if mutability == Mutability::No => return None,
                Init::Param => return Some(quote!(#allow let mut #name = #name;)),
                Init::Default => {
                    quote_spanned!(datum.name.token=> <#ty as ::core::default::Default>::default())
                }
                Init::Call(call) => self.call(call, &site),
                Init::Value(value) => self.initial_value(value, ty, Access::Changes, &site),
            };
            Some(self.output.written_at(
                datum.name.span,
                quote!(#allow let #mutability #name: #ty = #value;),
            ))
        });
        let ty = self.names[state].data.as_ref().map(|names| &names.ty);
        let names = data.iter().map(|datum| datum.name.ident());
        (lets.collect(), quote!(#ty { #(#names),* }))
    }

    /// Where a binding of an `if let` waits between the guard and the transition.
    pub fn bound_local(&self, transition: TransitionId, name: &Name) -> Ident {
        self.scope
            .local(&format!("{}_of_{}", name.text, transition.index()))
    }

    /// Each such binding that the transition uses, with that local.
    pub fn bound_locals(&self, transition: TransitionId) -> BTreeSet<(Ident, Ident)> {
        let names = self.chart[transition].locals().concat().into_iter();
        names
            .map(|name| (name.ident(), self.bound_local(transition, name)))
            .collect()
    }

    pub fn written_at(&self, span: Span, rust: TokenStream) -> TokenStream {
        self.output.written_at(span, rust)
    }

    pub fn make(&self, state: StateId, site: &Site) -> TokenStream {
        let Some(home) = self.plan.layout.place(state).holding.home else {
            return TokenStream::new();
        };

        let (lets, data) = self.initialise(state, site);
        let (opening, place) = self.storage.cells.open_cell(home, &site.core);
        let holder = self.storage.cells.new_holder(state, data);
        // In a block, so that the data's names hide nothing from what follows.
        quote!({ #lets #opening #place = #holder; })
    }

    /// A hook's parameters, for a function with this body.
    pub fn hook_params(
        &self,
        hook: HookId,
        body: &TokenStream,
        ty: impl Fn(usize) -> syn::Type,
    ) -> Vec<TokenStream> {
        let uses: Vec<Mention> = self
            .chart
            .during(hook)
            .flat_map(|list| list.mentions())
            .collect();
        let params = self.chart[hook]
            .params
            .iter()
            .enumerate()
            .map(|(at, param)| {
                let (mut name, ty) = (param.name.ident(), ty(at));
                let own = uses
                    .iter()
                    .copied()
                    .filter(|mention| mention.variable == Variable::HookParam(at));
                // A block is lent a `&mut` again, and a view's procedures each use only some.
                let mut mutability = mutability(own.clone().filter(|mention| {
                    mention.passing.is_some() && !mention.is_field || !is_mutable_reference(&ty)
                }));
                if self.chart[hook].is_view {
                    mutability = mutability.min(Mutability::Perhaps);
                }
                // A block may name it only in a format string.
                if !mentions(body, &name) && own.clone().all(|mention| mention.passing.is_some()) {
                    (name, mutability) = (format_ident!("_{}", name), Mutability::No);
                }
                let in_block = own.clone().any(|mention| mention.passing.is_none());
                let allow = allow([
                    ("unused_mut", mutability == Mutability::Perhaps),
                    ("unused_variables", in_block && self.chart[hook].is_view),
                ]);
                self.output
                    .written_at(param.name.span, quote!(#allow #mutability #name: #ty))
            });
        params.collect()
    }
}

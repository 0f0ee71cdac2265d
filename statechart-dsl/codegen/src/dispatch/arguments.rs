//! Carries the arguments of a transition's targets to the states that take them.

use crate::names::{Names, Scope};
use crate::storage::Storage;
use crate::user::expressions::UserCode;
use crate::user::site::{Access, Site};
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use statechart_chart::{Chart, StateId, TransitionId, ValueKind};
use statechart_plan::{ArgumentSource, Plan, domain, left_data};
use std::collections::BTreeSet;

/// Evaluates the arguments of a transition's targets.
pub struct Arguments<'a> {
    pub chart: &'a Chart,
    pub plan: &'a Plan,
    pub names: &'a Names,
    pub scope: &'a Scope,
    pub storage: &'a Storage<'a>,
    pub user: &'a UserCode<'a>,
}

impl Arguments<'_> {
    pub fn argument_local(
        &self,
        source: ArgumentSource,
        state: StateId,
        param: usize,
        site: &Site,
    ) -> Ident {
        let suffix = match source {
            ArgumentSource::Transition(transition) if site.is_together => {
                format!("_{}", transition.index())
            }
            _ => String::new(),
        };
        self.scope.local(&format!(
            "{}_for_{}{suffix}",
            self.chart[state].data[param].name.text, self.names[state].stem
        ))
    }

    /// Each argument that a source has, with the local it waits in and that local's type.
    pub fn arguments_of(
        &self,
        source: ArgumentSource,
        site: &Site,
    ) -> Vec<(Ident, &syn::Type, &statechart_chart::Value)> {
        let each = source
            .handed(self.chart)
            .iter()
            .flat_map(|(state, values)| {
                let params = self.chart.params(*state).zip(values).enumerate();
                params.map(move |(at, (param, value))| {
                    (
                        self.argument_local(source, *state, at, site),
                        &param.ty,
                        value,
                    )
                })
            });
        each.collect()
    }

    fn store_argument(
        &self,
        local: &Ident,
        ty: &syn::Type,
        value: &TokenStream,
        site: &Site,
    ) -> TokenStream {
        let some = &self.scope.some;
        if site.is_together {
            quote!(#local = #some(#value);)
        } else {
            quote!(let #local: #ty = #value;)
        }
    }

    pub fn evaluate_arguments(&self, source: ArgumentSource, site: &Site) -> TokenStream {
        let is_moved_out = |value| matches!(source, ArgumentSource::Transition(transition) if left_data(self.chart, transition, value).is_some());
        let arguments = self
            .arguments_of(source, site)
            .into_iter()
            .filter(|(.., value)| !is_moved_out(value));
        arguments
            .map(|(local, ty, value)| {
                self.store_argument(
                    &local,
                    ty,
                    &if site.is_together {
                        self.user.evaluate(value, Some(ty), Access::Lends, site)
                    } else {
                        self.user.initial_value(value, ty, Access::Lends, site)
                    },
                    site,
                )
            })
            .collect()
    }

    /// Whatever is not moved out is dropped at the end of the block.
    pub fn move_out(&self, transition: TransitionId, site: &Site) -> TokenStream {
        let (chart, some) = (self.chart, &self.scope.some);
        let (mut locals, mut places, mut wanted) = (Vec::new(), Vec::new(), BTreeSet::new());
        for (local, _, value) in self.arguments_of(ArgumentSource::Transition(transition), site) {
            let (name, members) = match &value.kind {
                ValueKind::Variable(_, name) => (name, &[][..]),
                ValueKind::Field(_, name, members) => (name, &members[..]),
                ValueKind::Rust(_) | ValueKind::Block(_) => continue,
            };
            if let Some(datum) = left_data(chart, transition, value) {
                let owner = self.user.datum_place(datum, name, site);
                let place = quote!(#owner #(.#members)*);
                locals.push(quote!(#local));
                places.push(if site.is_together {
                    quote!(#some(#place))
                } else {
                    place
                });
                wanted.insert(datum.state);
            }
        }
        let left = domain(chart, transition)
            .and_then(|domain| chart.child_towards(domain, chart[transition].source));
        let Some(cell) = left.and_then(|left| self.plan.layout.place(left).holding.home) else {
            return TokenStream::new();
        };
        let ((opening, place), pattern, empty) = (
            self.storage.cells.open_cell(cell, &site.core),
            self.storage.cells.cell_pattern(cell, &wanted, None),
            self.storage.cells.empty_cell(cell),
        );
        let declare = (!site.is_together).then(|| quote!(let));
        let [locals, places] = [locals, places].map(|parts| match &parts[..] {
            [only] => only.clone(),
            several => quote!((#(#several),*)),
        });
        quote! { #declare #locals = { #opening let #pattern = ::core::mem::replace(&mut #place, #empty) else { ::core::unreachable!() }; #places }; }
    }
}

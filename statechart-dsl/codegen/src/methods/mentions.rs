//! Counts as a use of everything that a program may leave unused: any method, event or datum.
//!
//! `#[allow(dead_code)]` would be an error in a crate that forbids it, and would hide dead code in
//! the user's own blocks. rustc takes an `impl` for a foreign type to be live, so the uses go in one.

use crate::api::Api;
use crate::api::generics::{applied, generics_with};
use crate::dispatch::callees::Callees;
use crate::methods::constants;
use crate::names::{NameSet, Names, Scope};
use crate::storage::Storage;
use crate::storage::packing::Packing;
use crate::user::expressions::UserCode;
use proc_macro2::TokenStream;
use quote::quote;
use statechart_chart::{Chart, EventId, Param, Role, StateId};
use statechart_plan::Plan;

/// Writes the `impl` that counts as a use. It must come after all other code.
pub struct MentionImpl<'a> {
    pub chart: &'a Chart,
    pub plan: &'a Plan,
    pub names: &'a Names,
    pub scope: &'a Scope,
    pub api: &'a Api<'a>,
    pub packing: &'a Packing,
    pub storage: &'a Storage<'a>,
    pub user: &'a UserCode<'a>,
    pub callees: &'a Callees<'a>,
}

impl MentionImpl<'_> {
    pub fn mentions(&self) -> TokenStream {
        let (chart, names, Scope { private, .. }) = (self.chart, &self.names, &self.scope);
        let (machine, any) = (
            applied(&names.machine, &chart.generics),
            self.scope.free("Cx"),
        );
        let [actions, views] =
            [&names.actions, &names.views].map(|name| applied(name, &chart.generics));
        let views = chart.hooks.iter().any(|hook| hook.is_view).then_some(views);
        let more = views.iter();
        let mut generics = generics_with(self.chart, syn::parse_quote!(#any: #actions #(+ #more)*));
        self.api.context.add_context_bound(&mut generics);
        let (parameters, _, where_clause) = generics.split_for_impl();
        let context = if chart.context.is_some() {
            quote!(_)
        } else {
            quote!(&mut #any)
        };
        let event = chart.existing_events().is_none().then(|| {
            self.api
                .events
                .with_elided_event_lifetimes(self.api.events.event_type())
        });

        let mut calls = Vec::new();
        let mut call = |path: TokenStream,
                        first: &[TokenStream],
                        params: Vec<&syn::Type>,
                        last: Option<&TokenStream>| {
            // Nothing would say which type such a parameter has.
            let has_opaque_context = last.is_some() && self.api.context.has_opaque_context();
            if !has_opaque_context && !params.iter().any(|ty| NameSet::in_tokens(ty).has("impl")) {
                let types = first
                    .iter()
                    .cloned()
                    .chain(params.iter().map(|_| quote!(_)))
                    .chain(last.cloned());
                calls.push(quote!(#private::mention!(call #path #(, #types)*);));
            }
        };
        let (this, types) = ([quote!(_)], |params| -> Vec<&syn::Type> {
            <[Param]>::iter(params).map(|param| &param.ty).collect()
        });
        call(
            quote!(<#machine>::start),
            &[],
            chart.params(StateId::ROOT).map(|param| &param.ty).collect(),
            Some(&context),
        );
        for name in [quote!(start_in), quote!(restore_in)]
            .iter()
            .filter(|_| chart.starts_anywhere)
        {
            call(
                quote!(<#machine>::#name),
                &this,
                chart.params(StateId::ROOT).map(|param| &param.ty).collect(),
                Some(&context),
            );
        }
        for hook in &chart.hooks {
            let (name, view) = (hook.name.ident(), quote!(&#any));
            call(
                quote!(<#machine>::#name),
                &this,
                types(&hook.params),
                Some(if hook.is_view { &view } else { &context }),
            );
        }
        for data in chart
            .state_ids()
            .filter_map(|state| names[state].data.as_ref())
        {
            for getter in [&data.getter, &data.mutable_getter] {
                call(quote!(<#machine>::#getter), &this, Vec::new(), None);
            }
        }
        for function in chart
            .function_ids()
            .filter(|&id| !self.user.is_function_called(id))
            .map(|id| &chart[id])
        {
            let (name, owner) = (
                function.name.ident(),
                views
                    .as_ref()
                    .filter(|_| function.role == Role::View)
                    .unwrap_or(&actions),
            );
            call(
                quote!(<#any as #owner>::#name),
                &this,
                types(&function.params),
                None,
            );
        }
        if self.plan.deferred_capacity > 0 && !self.callees.is_defer_called() {
            let core = applied(&names.core, &chart.generics);
            call(
                quote!(<#core>::defer),
                &[quote!(_), quote!(_), quote!(_)],
                Vec::new(),
                None,
            );
        }
        let context = (!self.api.context.has_opaque_context()).then_some(context);
        let values = self.unused_values();
        let (constants, their_uses) = constants::local(chart, self.api, &machine);
        quote! {
            #constants

            /// Keeps whatever the program leaves unused from being dead code.
            impl #parameters #private::Mention<#machine> for [#any] #where_clause {
                fn mention() {
                    #private::mention!(api #machine, #context, #event, #any as #actions);
                    #(#calls)*
                    #values
                    #their_uses
                }
            }
        }
    }

    /// Makes and reads every payload and datum, and makes the stored values that no run does.
    fn unused_values(&self) -> TokenStream {
        let (chart, private) = (self.chart, &self.scope.private);
        let made = |ty: TokenStream, path: TokenStream, members: Vec<syn::Member>| quote!(#private::mention!(value #ty, #path #(, #members)*););
        let [event, offered] = [self.api.events.event_type(), self.api.events.offered_type()]
            .map(|ty| self.api.events.with_elided_event_lifetimes(ty));
        let members = |id: EventId| chart[id].fields.members().collect();
        let public = self
            .api
            .events
            .public_events()
            .filter(|&id| !chart[id].fields.is_empty() && chart.existing_events().is_none());
        let private_ones = chart.event_ids().filter(|&id| chart[id].is_internal);
        let payloads = (public
            .map(|id| made(event.clone(), self.api.events.event_path(id), members(id))))
        .chain(
            private_ones
                .map(|id| made(offered.clone(), self.api.events.event_path(id), members(id))),
        );
        let data = chart.state_ids().filter_map(|state| {
            let (ty, name) = (
                self.storage.cells.data_type(state)?,
                &self.names[state].data.as_ref()?.ty,
            );
            Some(made(
                ty,
                quote!(#name),
                chart[state]
                    .data
                    .iter()
                    .map(|datum| datum.name.ident().into())
                    .collect(),
            ))
        });
        let holders = self.plan.layout.cell_ids().flat_map(|cell| {
            let unmade = self.plan.layout[cell]
                .holders
                .iter()
                .filter(|&&holder| !self.storage.cells.is_made(holder));
            unmade.map(move |&holder| {
                made(
                    self.storage.cells.cell_type(cell),
                    self.storage.cells.holder_path(holder, cell),
                    (0..self.storage.cells.parts_of(holder))
                        .map(syn::Member::from)
                        .collect(),
                )
            })
        });
        let is_unmade =
            |owner: StateId| owner != StateId::ROOT && !self.storage.cells.is_made(owner);
        let cells = self
            .plan
            .layout
            .cell_ids()
            .filter(|&cell| is_unmade(self.plan.layout[cell].owner));
        let cells = cells.map(|cell| {
            made(
                self.storage.cells.cell_type(cell),
                self.storage.cells.empty_cell(cell),
                Vec::new(),
            )
        });
        let values = self.packing.enums.iter().enumerate().flat_map(|(at, ty)| {
            let name = &ty.name;
            let unused = ty
                .variants
                .iter()
                .filter(move |(label, _)| !self.storage.registers.is_assigned(at, **label));
            unused
                .map(move |(_, variant)| quote!(#private::mention!(value #name, #name::#variant);))
        });
        payloads
            .chain(data)
            .chain(holders)
            .chain(cells)
            .chain(values)
            .collect()
    }
}

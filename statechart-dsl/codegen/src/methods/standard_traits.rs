//! `Debug`, and the traits that cannot be derived for a generic machine.

use crate::api::attributes::Attributes;
use crate::api::generics::applied;
use crate::names::{Names, Scope};
use crate::storage::Storage;
use crate::types::machine::MachineTypes;
use proc_macro2::{Span, TokenStream};
use quote::quote;
use statechart_chart::naming::ident;
use statechart_chart::{Chart, StateId};
use statechart_plan::Plan;

/// Implements std's traits.
pub struct StandardTraits<'a> {
    pub chart: &'a Chart,
    pub plan: &'a Plan,
    pub names: &'a Names,
    pub scope: &'a Scope,
    pub attributes: &'a Attributes,
    pub storage: &'a Storage<'a>,
    pub machine_types: &'a MachineTypes<'a>,
}

impl StandardTraits<'_> {
    pub fn standard_traits(&self) -> TokenStream {
        let (parameters, _, where_clause) = self.chart.generics.split_for_impl();
        let machine = applied(&self.names.machine, &self.chart.generics);
        let head = |name: TokenStream| quote!(impl #parameters #name for #machine #where_clause);
        let (formatter, [fmt]) = (self.scope.local("formatter"), self.scope.imported(["fmt"]));
        let (debug_head, debug) = (head(quote!(#fmt::Debug)), self.debug(&formatter));
        let written = self
            .machine_types
            .has_written_traits()
            .then(|| self.written_traits(head));
        quote! {
            #debug_head {
                fn fmt(&self, #formatter: &mut #fmt::Formatter<'_>) -> #fmt::Result { #debug }
            }
            #written
        }
    }

    fn debug(&self, formatter: &proc_macro2::Ident) -> TokenStream {
        let (
            name,
            layout,
            Scope {
                private,
                state_id,
                id,
                ..
            },
        ) = (&self.chart.name.text, &self.plan.layout, &self.scope);
        let fields = [
            (!layout.stacks.is_empty()).then(|| quote!("suspended", &#private::those(&#state_id::ALL, |#id| self.is_suspended(#id)))),
            (layout.live_slots > 0).then(|| quote!("timers", &#private::table(&#state_id::ALL, |#id| self.time_left(#id)))),
            self.chart.timers(StateId::ROOT).next().map(|_| quote!("next_deadline", &self.next_deadline())),
            self.storage.run.can_be_poisoned().then(|| quote!("is_poisoned", &self.is_poisoned())),
        ];
        let vars = self.chart.vars.iter().map(|var| {
            let (label, accessor) = (&var.label, ident(&var.accessor, Span::call_site()));
            quote!(#label, &self.#accessor())
        });
        let fields = fields.into_iter().flatten().chain(vars);
        quote!(#formatter.debug_struct(#name).field("state", &self.state()) #(.field(#fields))* .finish())
    }

    fn written_traits(&self, head: impl Fn(TokenStream) -> TokenStream) -> TokenStream {
        let (core, hasher) = (&self.names.core, self.scope.free("H"));
        let ([other, state], [boolean]) = (
            self.scope.locals(["other", "state"]),
            self.scope.imported(["bool"]),
        );
        let fields = [
            Some(quote!(vars)),
            (self.storage.timers.whole_timers() > 0).then(|| quote!(timers)),
            self.storage
                .vars
                .stopwatches()
                .next()
                .map(|_| quote!(stopwatches)),
            self.storage
                .run
                .can_be_poisoned()
                .then(|| quote!(is_poisoned)),
        ];
        let fields: Vec<TokenStream> = fields.into_iter().flatten().collect();
        let [clone, partial_eq, eq, hash, copy] = [
            quote!(clone::Clone),
            quote!(cmp::PartialEq),
            quote!(cmp::Eq),
            quote!(hash::Hash),
            quote!(marker::Copy),
        ]
        .map(|path| head(quote!(::core::#path)));
        let (parameters, arguments, where_clause) = self.chart.generics.split_for_impl();
        let copy = self
            .attributes
            .derived("Copy")
            .map(|condition| condition.cfg())
            .map(|cfg| quote!(#cfg #copy {}));
        quote! {
            impl #parameters ::core::clone::Clone for #core #arguments #where_clause {
                fn clone(&self) -> Self {
                    *self
                }
            }

            impl #parameters ::core::marker::Copy for #core #arguments #where_clause {}

            #clone {
                fn clone(&self) -> Self { Self { core: self.core } }
            }

            #copy

            #partial_eq {
                fn eq(&self, #other: &Self) -> #boolean {
                    #(self.core.#fields == #other.core.#fields)&&*
                }
            }

            #eq {}

            #hash {
                fn hash<#hasher: ::core::hash::Hasher>(&self, #state: &mut #hasher) {
                    #(::core::hash::Hash::hash(&self.core.#fields, #state);)*
                }
            }
        }
    }
}

//! The context parameter, and the traits that it implements.

use crate::api::generics::{applied, generics_with};
use crate::names::{NameSet, Names, Scope};
use crate::output::Output;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use statechart_chart::{Chart, FunctionId, Role};
use statechart_syntax::lifetimes;

/// Spells the context's type, its bounds, and calls through its traits.
pub struct Context<'a> {
    pub(super) chart: &'a Chart,
    pub(super) names: &'a Names,
    pub(super) scope: &'a Scope,
    pub(super) output: &'a Output,
}

impl Context<'_> {
    pub fn functions(&self, of_views: bool) -> impl Iterator<Item = FunctionId> {
        self.chart
            .function_ids()
            .filter(move |&id| (self.chart[id].role == Role::View) == of_views)
    }

    /// What the context parameter refers to.
    pub fn context_type(&self, of_view: bool) -> TokenStream {
        match &self.chart.context {
            Some(context) if !of_view => self
                .output
                .written_at(context.name.span, context.ty.to_token_stream()),
            _ => {
                let bound = applied(
                    if of_view {
                        &self.names.views
                    } else {
                        &self.names.actions
                    },
                    &self.chart.generics,
                );
                let [sized] = self.scope.imported(["Sized"]);
                quote!((impl #bound + ?#sized))
            }
        }
    }

    pub fn has_opaque_context(&self) -> bool {
        self.chart
            .context
            .iter()
            .any(|context| NameSet::in_tokens(&context.ty).has("impl"))
    }

    pub fn context_bound(&self) -> Option<TokenStream> {
        self.bound_with(TokenStream::new())
    }

    /// A `where` clause of `predicates` and the context's: one that is named may implement the trait
    /// for only some of the machine's type arguments.
    pub fn bound_with(&self, mut predicates: TokenStream) -> Option<TokenStream> {
        let generics = &self.chart.generics;
        if let Some(context) = &self.chart.context
            && !generics.params.is_empty()
            && !self.trait_is_optional()
        {
            let (lifetimes, ty) = self.with_named_lifetimes(&context.ty);
            let actions = applied(&self.names.actions, generics);
            predicates.extend(quote!(for<#(#lifetimes),*> #ty: #actions));
        }
        (!predicates.is_empty()).then(|| quote!(where #predicates))
    }

    pub fn add_context_bound(&self, generics: &mut syn::Generics) {
        if let Some(bound) = self
            .context_bound()
            .and_then(|bound| syn::parse2::<syn::WhereClause>(bound).ok())
        {
            generics
                .make_where_clause()
                .predicates
                .extend(bound.predicates);
        }
    }

    /// The context's type with a name for each lifetime that it elides, and those names.
    pub fn with_named_lifetimes(&self, ty: &syn::Type) -> (Vec<syn::Lifetime>, TokenStream) {
        let mut lifetimes = Vec::new();
        let ty = lifetimes::without_bare_references(ty.to_token_stream());
        let ty = lifetimes::rename(ty, &mut |name| {
            let fresh =
                (name == "_").then(|| self.scope.free(&format!("frame_{}", lifetimes.len())))?;
            lifetimes.push(syn::Lifetime::new(&format!("'{fresh}"), fresh.span()));
            Some(fresh)
        });
        (lifetimes, ty)
    }

    /// Methods are called through their trait, so that the context's own cannot be mistaken for them.
    pub fn trait_path(&self, of_view: bool) -> TokenStream {
        let name = if of_view {
            &self.names.views
        } else {
            &self.names.actions
        };
        if self.chart.generics.params.is_empty() {
            return quote!(#name);
        }
        let (_, arguments, _) = self.chart.generics.split_for_impl();
        quote!(#name::#arguments)
    }

    /// A context that is named, and has nothing to implement, need not implement the trait.
    fn trait_is_optional(&self) -> bool {
        self.chart.context.is_some() && self.functions(false).next().is_none()
    }

    pub fn observe(&self, step: &TokenStream) -> TokenStream {
        let cx = &self.scope.cx;
        let owner = if self.trait_is_optional() {
            self.core_path()
        } else {
            self.trait_path(false)
        };
        quote!(#owner::observe(#cx, #step);)
    }

    /// Calls the context's `observe` if it has one.
    pub fn optional_observe(&self) -> Option<TokenStream> {
        self.chart
            .context
            .as_ref()
            .filter(|_| self.trait_is_optional())?;
        let Scope {
            cx,
            private,
            step: step_type,
            state_id,
            event_id,
            ..
        } = &self.scope;
        let (any, step, context) = (
            self.scope.free("Context"),
            self.scope.local("step"),
            self.context_type(false),
        );
        let [actions, core] =
            [&self.names.actions, &self.names.core].map(|name| applied(name, &self.chart.generics));
        let generics = generics_with(
            self.chart,
            syn::parse_quote!(#any: #actions + ?::core::marker::Sized),
        );
        let (parameters, _, where_clause) = generics.split_for_impl();
        let ty = quote!(#step_type<#state_id, #event_id>);
        Some(quote! {
            #[inline]
            fn observe(#cx: &mut #context, #step: #ty) {
                #private::observe_if_able!(#cx, #step: #ty, #any as #actions, #core, [#parameters] [#where_clause]);
            }
        })
    }

    fn core_path(&self) -> TokenStream {
        let core = applied(&self.names.core, &self.chart.generics);
        quote!(<#core>)
    }
}

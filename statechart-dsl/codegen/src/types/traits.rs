//! The traits that the user implements, and the type of the context that does.

use crate::Writer;
use crate::docs::{Uses, code, doc, docs};
use crate::lints::{self, allow};
use crate::names::{Scope, Taken};
use crate::user::generics::{applied, parameter_names};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use statechart_chart::{Function, FunctionId, Role};
use statechart_plan::is_large;
use statechart_syntax::lifetimes;

impl Writer<'_> {
    pub fn functions(&self, of_views: bool) -> impl Iterator<Item = FunctionId> {
        self.chart
            .function_ids()
            .filter(move |&id| (self.chart[id].role == Role::View) == of_views)
    }

    pub fn traits(&self, uses: &Uses) -> Vec<TokenStream> {
        let (runtime, names, machine) = (self.runtime, &self.names, code(&self.chart.name.text));
        let (state_id, event_id) = (&names.state_id, &names.event_id);
        let observe = quote! {
            /// Is told of every step that the machine takes. It costs nothing unless it is overridden.
            #[inline]
            fn observe(&mut self, _: #runtime::Step<#state_id, #event_id>) {}
        };
        let mut items = self.one_trait(
            &names.actions,
            false,
            &format!("What {machine} asks of its context."),
            &observe,
            uses,
        );
        if self.chart.hooks.iter().any(|hook| hook.is_view) {
            let about = format!("What the views of {machine} ask of their context.");
            items.extend(self.one_trait(&names.views, true, &about, &TokenStream::new(), uses));
        }
        items
    }

    fn one_trait(
        &self,
        name: &Ident,
        of_views: bool,
        about: &str,
        provided: &TokenStream,
        uses: &Uses,
    ) -> Vec<TokenStream> {
        let (visibility, generics, about) =
            (&self.chart.visibility, &self.chart.generics, doc(about));
        let (parameters, arguments, where_clause) = generics.split_for_impl();
        let methods: Vec<TokenStream> = self
            .functions(of_views)
            .map(|id| self.method(&self.chart[id], &uses.functions[id.index()]))
            .collect();
        let allow = allow(
            self.functions(of_views)
                .flat_map(|id| self.lints_of(&self.chart[id]))
                .chain(lints::of_type_name(name)),
        );
        let mut items = vec![quote! {
            #about
            #allow
            #visibility trait #name #generics #where_clause {
                #(#methods)*
                #provided
            }
        }];
        items.extend(
            methods
                .is_empty()
                .then(|| quote!(impl #parameters #name #arguments for () #where_clause {})),
        );
        items
    }

    fn lints_of(&self, function: &Function) -> Vec<(&'static str, bool)> {
        let (is_public, gives_unit_error) = (
            self.is_public(),
            matches!(&self.chart.error, Some(syn::Type::Tuple(it)) if it.elems.is_empty()),
        );
        let error = self.chart.error.iter().filter(|_| function.is_fallible);
        let types = function
            .params
            .iter()
            .map(|param| &param.ty)
            .chain(&function.returns)
            .chain(error);
        let mut lints =
            lints::of_signature(&function.name.text, &lints::params(&function.params), 1);
        lints.extend([
            ("async_fn_in_trait", function.is_async && is_public),
            ("private_interfaces", self.may_be_private(types)),
            (
                "clippy::missing_errors_doc",
                is_public
                    && (function.is_fallible || Taken::in_tokens(&function.returns).has("Result")),
            ),
            (
                "clippy::result_unit_err",
                function.is_fallible && gives_unit_error,
            ),
        ]);
        lints
    }

    fn method(&self, function: &Function, uses: &[String]) -> TokenStream {
        let declared = function.returns.as_ref().map(|ty| quote!(#ty));
        let (what, receiver, mut output) = match function.role {
            Role::Action => ("An action", quote!(&mut self), declared),
            Role::View => ("An action of a view", quote!(&self), declared),
            Role::Guard => (
                "A guard",
                quote!(&self),
                Some(quote!(::core::primitive::bool)),
            ),
            Role::Task => ("A task", quote!(&mut self), Some(self.future_of(function))),
            Role::Time => ("A time", quote!(&self), Some(self.full_time_type())),
        };
        if let Some(error) = self.chart.error.as_ref().filter(|_| function.is_fallible) {
            let value = output.unwrap_or_else(|| quote!(()));
            output = Some(quote!(::core::result::Result<#value, #error>));
        }
        let about = match uses {
            [only] if function.docs.is_empty() => doc(&format!("{only}.")),
            [] if is_large(self.chart) => docs(&function.docs, &format!("{what}.")),
            [] => docs(
                &function.docs,
                &format!("{what} that the chart does not use."),
            ),
            _ => self.docs_with_uses(
                &function.docs,
                uses,
                &format!("{what} that the chart uses in {} places.", uses.len()),
            ),
        };
        let (name, output, asyncness) = (
            function.name.ident(),
            output.into_iter(),
            function.is_async.then(|| quote!(async)),
        );
        let (names, types): (Vec<_>, Vec<_>) = function
            .params
            .iter()
            .map(|param| (param.name.ident(), &param.ty))
            .unzip();
        let generics = self.method_generics(&quote!(#(#types,)*));
        // So that rustc's "missing trait item" points at the name in the chart.
        let signature = quote::quote_spanned!(name.span()=> fn #name #generics(#receiver #(, #names: #types)*) #(-> #output)*;);
        let signature = self.written_at(function.name.span, signature);
        let how = (function.role == Role::Task).then(|| doc(&how_to_write_a_task(function)));
        quote!(#about #how #asyncness #signature)
    }

    /// It captures no lifetime of the method's, so it borrows neither the context nor an argument.
    fn future_of(&self, task: &Function) -> TokenStream {
        let (output, (lifetimes, others)) = (&task.returns, parameter_names(&self.chart.generics));
        quote!(impl ::core::future::Future<Output = #output> + use<#(#lifetimes,)* Self #(, #others)*>)
    }

    pub fn time_type(&self) -> TokenStream {
        self.scope.imported([if self.chart.clock.is_some() {
            "u32"
        } else {
            "Duration"
        }])[0]
            .clone()
    }

    /// For the user's module, where nothing is imported.
    pub fn full_time_type(&self) -> TokenStream {
        if self.chart.clock.is_some() {
            quote!(::core::primitive::u32)
        } else {
            quote!(::core::time::Duration)
        }
    }

    /// What the context parameter refers to.
    pub fn context_type(&self, of_view: bool) -> TokenStream {
        match &self.chart.context {
            Some(context) if !of_view => {
                self.written_at(context.name.span, context.ty.to_token_stream())
            }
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
            .any(|context| Taken::in_tokens(&context.ty).has("impl"))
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
        let generics =
            self.generics_with(syn::parse_quote!(#any: #actions + ?::core::marker::Sized));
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

fn how_to_write_a_task(task: &Function) -> String {
    let (name, params) = (
        &task.name.text,
        if task.params.is_empty() { "" } else { ", …" },
    );
    format!(
        "\nIts future outlives the call, so it cannot be an `async fn`. Take what it needs first:\n\n```text\n\
         fn {name}(&mut self{params}) -> impl Future<Output = …> + use<> {{\n    \
             let address = self.address;\n    \
             async move {{ … }}\n\
         }}\n```"
    )
}

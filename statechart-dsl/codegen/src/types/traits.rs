//! The traits that the user implements, and the type of the context that does.

use crate::api::Api;
use crate::api::generics::parameter_names;
use crate::docs::{Docs, code, doc, docs};
use crate::lints::{allow, is_public};
use crate::names::{Names, Scope};
use crate::output::{Output, is_large};
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use statechart_chart::{Chart, Function, Role};

/// Writes the actions trait and the views trait.
pub struct Traits<'a> {
    pub chart: &'a Chart,
    pub names: &'a Names,
    pub scope: &'a Scope,
    pub output: &'a Output,
    pub api: &'a Api<'a>,
    pub docs: &'a Docs<'a>,
}

impl Traits<'_> {
    pub fn traits(&self) -> Vec<TokenStream> {
        let (runtime, names, machine) = (
            &self.scope.runtime,
            &self.names,
            code(&self.chart.name.text),
        );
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
        );
        if self.chart.hooks.iter().any(|hook| hook.is_view) {
            let about = format!("What the views of {machine} ask of their context.");
            items.extend(self.one_trait(&names.views, true, &about, &TokenStream::new()));
        }
        items
    }

    fn one_trait(
        &self,
        name: &Ident,
        of_views: bool,
        about: &str,
        provided: &TokenStream,
    ) -> Vec<TokenStream> {
        let (visibility, generics, about) =
            (&self.chart.visibility, &self.chart.generics, doc(about));
        let (parameters, arguments, where_clause) = generics.split_for_impl();
        let methods: Vec<TokenStream> = self
            .api
            .context
            .functions(of_views)
            .map(|id| self.method(&self.chart[id], &self.docs.uses.functions[id.index()]))
            .collect();
        let is_async = self
            .api
            .context
            .functions(of_views)
            .any(|id| self.chart[id].is_async);
        let allow = allow([("async_fn_in_trait", is_async && is_public(self.chart))]);
        let inherited = self.childrens_traits().filter(|_| !of_views);
        let supertraits = inherited.as_ref().map(|traits| quote!(: #traits));
        let mut items = vec![quote! {
            #about
            #allow
            #visibility trait #name #generics #supertraits #where_clause {
                #(#methods)*
                #provided
            }
        }];
        let mut bounded = generics.clone();
        // With the `for`, rustc accepts a bound that does not hold.
        bounded.make_where_clause().predicates.extend(
            inherited
                .map(|traits| -> syn::WherePredicate { syn::parse_quote!(for<'any> (): #traits) }),
        );
        let where_clause = &bounded.where_clause;
        items.extend(
            methods
                .is_empty()
                .then(|| quote!(impl #parameters #name #arguments for () #where_clause {})),
        );
        items
    }

    /// A child gets its parent's context. One that the chart names needs no bounds.
    fn childrens_traits(&self) -> Option<TokenStream> {
        let mut traits: Vec<syn::Path> = Vec::new();
        for (_, children) in self
            .chart
            .all_children()
            .filter(|_| self.chart.context.is_none())
        {
            let actions = children.item("Actions");
            let is_own =
                actions.segments.len() == 1 && actions.segments[0].ident == self.names.actions;
            if !is_own
                && traits
                    .iter()
                    .all(|known| quote!(#known).to_string() != quote!(#actions).to_string())
            {
                traits.push(actions);
            }
        }
        (!traits.is_empty()).then(|| quote!(#(#traits)+*))
    }

    fn method(&self, function: &Function, uses: &[String]) -> TokenStream {
        let declared = function.returns.as_ref().map(|ty| quote!(#ty));
        let (what, receiver, mut output) = match function.role {
            Role::Action => ("An action", quote!(&mut self), declared),
            Role::View => ("An action of a view", quote!(&self), declared),
            Role::Guard => (
                "A guard",
                quote!(&self),
                declared.or(Some(quote!(::core::primitive::bool))),
            ),
            Role::Task => ("A task", quote!(&mut self), Some(self.future_of(function))),
            Role::Time => (
                "A time",
                quote!(&self),
                declared.or(Some(self.api.clock.full_time_type())),
            ),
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
            _ => self.docs.docs_with_uses(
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
        let generics = self.api.events.method_generics(&quote!(#(#types,)*));
        // So that rustc's "missing trait item" points at the name in the chart.
        let signature = quote::quote_spanned!(name.span()=> fn #name #generics(#receiver #(, #names: #types)*) #(-> #output)*;);
        let signature = self.output.written_at(function.name.span, signature);
        let how = (function.role == Role::Task).then(|| doc(&how_to_write_a_task(function)));
        quote!(#about #how #asyncness #signature)
    }

    /// It captures no lifetime of the method's, so it borrows neither the context nor an argument.
    fn future_of(&self, task: &Function) -> TokenStream {
        let (output, (lifetimes, others)) = (&task.returns, parameter_names(&self.chart.generics));
        quote!(impl ::core::future::Future<Output = #output> + use<#(#lifetimes,)* Self #(, #others)*>)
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

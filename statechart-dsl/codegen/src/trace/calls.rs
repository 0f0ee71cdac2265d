//! Tells the recorder where each call begins and ends, and where the machine then stands.

use crate::api::generics::applied;
use crate::names::Scope;
use crate::trace::tracer::Tracer;
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;
use statechart_chart::HookId;
use statechart_chart::naming::ident;

#[derive(Clone, Copy)]
pub enum Method {
    Send,
    Advance,
    Poll,
    Hook(HookId),
    /// A trace has no line for it.
    Stop,
}

impl Tracer<'_> {
    /// The body of a public method, which may return early.
    pub fn traced_call(
        &self,
        call: Method,
        output: &TokenStream,
        body: TokenStream,
    ) -> TokenStream {
        if !self.is_traced() {
            return body;
        }
        let (Scope { private, none, .. }, reply) = (&self.scope, self.scope.local("reply"));
        let catch_up =
            (!matches!(call, Method::Advance)).then(|| quote!(#private::trace::catch_up(self);));
        let call = match call {
            Method::Stop => return body,
            Method::Send => quote!(Send(#none)),
            Method::Advance => {
                let time = self.traced_amount();
                quote!(Advance(#time))
            }
            Method::Poll => quote!(Poll),
            Method::Hook(hook) => {
                let name = &self.chart[hook].name.text;
                quote!(Hook(#name))
            }
        };
        // Were the flag captured by itself, rustc would call it needless to set it.
        let whole = self
            .storage
            .run
            .can_be_poisoned()
            .then(|| quote!(let _ = &self;));
        let body = if self.chart.is_async {
            quote!(async { #whole #body }.await)
        } else {
            quote!(#private::eval(|| { #whole #body }))
        };
        quote! {
            #catch_up
            self.core.recorder.begin(#private::trace::Call::#call);
            let #reply: #output = #body;
            #private::trace::end(self, #reply)
        }
    }

    /// `dt`, as a trace has it.
    fn traced_amount(&self) -> TokenStream {
        let (private, dt) = (&self.scope.private, self.scope.local("dt"));
        if self.chart.clock.is_some() {
            quote!(::core::convert::Into::into(#dt))
        } else {
            quote!(#private::trace::nanos(#dt))
        }
    }

    /// For when a parent passes `dt` on.
    pub fn trace_passing(&self) -> Option<TokenStream> {
        let time = self.traced_amount();
        self.is_traced()
            .then(|| quote!(self.core.recorder.pass(#time);))
    }

    /// The statements that start a machine. `call` is `Start` or `StartIn`.
    pub fn traced_start(
        &self,
        call: &TokenStream,
        machine: &Ident,
        statements: TokenStream,
    ) -> TokenStream {
        if !self.is_traced() {
            return statements;
        }
        let Scope {
            private, outcome, ..
        } = &self.scope;
        quote! {
            #machine.core.recorder.begin(#private::trace::Call::#call);
            #statements
            #private::trace::end(&mut #machine, #outcome::Handled);
        }
    }

    pub fn traced_impl(&self) -> TokenStream {
        if !self.is_traced() {
            return TokenStream::new();
        }
        let (
            chart,
            Scope {
                private,
                state_id,
                id,
                ..
            },
        ) = (self.chart, &self.scope);
        let (parameters, _, where_clause) = chart.generics.split_for_impl();
        let machine = applied(&self.names.machine, &chart.generics);
        let (out, [fmt, some]) = (
            self.scope.local("out"),
            self.scope.imported(["fmt", "Some"]),
        );
        let suspended = (!self.plan.layout.stacks.is_empty()).then(|| {
            quote!(#out.states("suspended", #private::filter(&#state_id::ALL, |#id| self.is_suspended(#id))))
        });
        let vars = chart.vars.iter().filter(|var| var.range().is_some());
        let vars: Vec<_> = vars
            .map(|var| {
                let (label, accessor) = (&var.label, ident(&var.accessor, Span::call_site()));
                let value = quote!(self.#accessor());
                let value = match chart[var.state].parent {
                    Some(_) => value,
                    None => quote!(#some(#value)),
                };
                quote!((#label, #private::trace::shown(&#value)))
            })
            .collect();
        let vars = (!vars.is_empty()).then(|| quote!(#out.vars(&[#(#vars),*])));
        let active = quote!(#out.states("active", self.active()));
        let parts = [active].into_iter().chain(suspended).chain(vars);
        let mut parts: Vec<_> = parts.collect();
        let last = parts.pop();
        let body = quote!(#(#parts?;)* #last);
        quote! {
            impl #parameters #private::trace::Traced for #machine #where_clause {
                fn recorder(&mut self) -> &mut #private::trace::Recorder {
                    &mut self.core.recorder
                }

                fn describe(&self, mut #out: #private::trace::Standing<'_, '_>) -> #fmt::Result { #body }
            }
        }
    }
}

//! The plan's procedures as methods, and calls of them.

use crate::api::Api;
use crate::dispatch::bodies::Bodies;
use crate::dispatch::callees::Callees;
use crate::dispatch::settling::Drivers;
use crate::dispatch::steps::Steps;
use crate::lints::Mutability;
use crate::names::{Names, Scope, mentions, param_name};
use crate::output::Output;
use crate::storage::Storage;
use crate::user::expressions::UserCode;
use crate::user::patterns::any_borrows_mutably;
use crate::user::site::Site;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use statechart_chart::Chart;
use statechart_plan::{Family, Input, Plan, ProcId};

/// Writes the core's `impl`.
pub struct Procedures<'a> {
    pub chart: &'a Chart,
    pub plan: &'a Plan,
    pub names: &'a Names,
    pub scope: &'a Scope,
    pub output: &'a Output,
    pub api: &'a Api<'a>,
    pub storage: &'a Storage<'a>,
    pub user: &'a UserCode<'a>,
    pub callees: &'a Callees<'a>,
    pub steps: &'a Steps<'a>,
    pub bodies: &'a Bodies<'a>,
    pub drivers: &'a Drivers<'a>,
    /// Whether a payload's parameter is `mut`.
    pub payload_mutability: Mutability,
}

impl Procedures<'_> {
    /// Those that are called. `start` and the hooks are written out in their public methods.
    fn procs(&self) -> TokenStream {
        // A procedure calls only those before it.
        let called = self
            .plan
            .proc_ids()
            .rev()
            .filter(|&id| self.callees.is_called(id));
        let written: Vec<_> = called.map(|id| self.proc(id)).collect();
        written.into_iter().rev().collect()
    }

    fn proc(&self, id: ProcId) -> TokenStream {
        let (proc, scope) = (&self.plan[id], &self.scope);
        let mut site = Site::new(quote!(self));
        match proc.input {
            Input::Signal(family) => site.family = Some(family),
            Input::Hook(hook) => site.hook = Some(hook),
            Input::Nothing | Input::Params(_) => {}
        }
        let mut body = self
            .bodies
            .body(&proc.body, &site, proc.gives_verdict)
            .into_token_stream();
        if site.family == Some(Family::Event)
            && self.steps.observes_event_id(&proc.body)
            && mentions(&body, &scope.id)
        {
            let let_id = self.api.events.let_event_id();
            body = quote!(#let_id #body);
        }

        // Only views are ever split into procedures.
        let is_view = site.hook.is_some();
        let mutability = (!is_view).then(|| quote!(mut));
        let mut params = self.input_params(proc.input, &body);
        if proc.needs.context {
            let (cx, context) = (
                param_name(&scope.cx, &body),
                self.api.context.context_type(is_view),
            );
            params.push(quote!(#cx: &#mutability #context));
        }
        params.extend(proc.needs.run.then(|| self.storage.run.run_param(&body)));
        let params = quote!(#(, #params)*);

        let (name, outcome) = (self.callees.method_name(id), &scope.outcome);
        let (generics, asyncness) = (
            self.api.events.method_generics(&params),
            proc.needs.awaits.then(|| quote!(async)),
        );
        let bound = self
            .api
            .context
            .context_bound()
            .filter(|_| proc.needs.context && !is_view);
        let inline = self
            .storage
            .run
            .inline(proc.needs.run || proc.gives_verdict);
        let output = proc.gives_verdict.then(|| quote!(-> #outcome));
        quote!(#inline #asyncness fn #name #generics(&#mutability self #params) #output #bound { #body })
    }

    fn input_params(&self, input: Input, body: &TokenStream) -> Vec<TokenStream> {
        match input {
            Input::Nothing => Vec::new(),
            Input::Signal(family) => {
                let (state_id, error) = (&self.scope.state_id, &self.chart.error);
                let ty = match family {
                    Family::Done => quote!(#state_id),
                    Family::Error => quote!(#error),
                    Family::Event | Family::Eventless => self.api.events.offered_type(),
                };
                let name = self.scope.subject(Some(family));
                if !mentions(body, name) {
                    return vec![quote!(_: #ty)];
                }
                let mutability = self.payload_mutability;
                let allow = mutability.allow();
                vec![quote!(#allow #mutability #name: #ty)]
            }
            Input::Hook(hook) => self
                .user
                .hook_params(hook, body, |at| self.chart[hook].params[at].ty.clone()),
            Input::Params(state) => {
                let param = |datum: &statechart_chart::Datum| {
                    let (name, ty) = (datum.name.ident(), &datum.ty);
                    self.output.written_at(datum.name.span, quote!(#name: #ty))
                };
                self.chart.params(state).map(param).collect()
            }
        }
    }
}

impl Procedures<'_> {
    pub fn core_impl(&self) -> TokenStream {
        let (parameters, arguments, where_clause) = self.chart.generics.split_for_impl();
        let core = &self.names.core;
        // Callers come before what they call, so that it is known whether anything does.
        let drivers = [
            self.drivers.offer(),
            self.drivers.settle(),
            self.drivers.timer_methods(),
            self.drivers.begin_late(),
            self.drivers.poll_children(),
        ];
        let procs = self.procs();
        let helpers = [self.drivers.defer(), self.api.context.optional_observe()];
        quote!(impl #parameters #core #arguments #where_clause { #(#drivers)* #procs #(#helpers)* })
    }
}

pub fn payload_mutability(chart: &Chart) -> Mutability {
    if any_borrows_mutably(chart) {
        Mutability::Perhaps
    } else {
        Mutability::No
    }
}

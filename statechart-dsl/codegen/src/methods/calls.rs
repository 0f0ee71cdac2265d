//! The machine's public methods that make it run: `send`, `advance`, `poll` and hooks.

use crate::api::Api;
use crate::dispatch::bodies::Bodies;
use crate::dispatch::callees::Callees;
use crate::docs::{code, docs, errors_doc};
use crate::names::Scope;
use crate::output::number;
use crate::storage::Storage;
use crate::trace::calls::Method;
use crate::trace::tracer::Tracer;
use crate::user::expressions::UserCode;
use crate::user::site::Site;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use statechart_chart::{ActionKind, Chart, HookId, Mentions, Variable};
use statechart_plan::Plan;

/// What a call does, once it is known to run.
enum Work {
    /// Statements, and then an expression for the outcome.
    Statements(TokenStream, TokenStream),
    /// The whole body, of a method that cannot be called.
    Impossible(TokenStream),
}

impl Work {
    fn of(outcome: TokenStream) -> Self {
        Self::Statements(TokenStream::new(), outcome)
    }
}

/// Writes the methods that run a machine.
pub struct RunMethods<'a> {
    pub chart: &'a Chart,
    pub plan: &'a Plan,
    pub scope: &'a Scope,
    pub api: &'a Api<'a>,
    pub storage: &'a Storage<'a>,
    pub user: &'a UserCode<'a>,
    pub tracer: &'a Tracer<'a>,
    pub callees: &'a Callees<'a>,
    pub bodies: &'a Bodies<'a>,
}

impl RunMethods<'_> {
    pub fn calls(&self) -> TokenStream {
        let hooks = self.chart.hook_ids().map(|hook| self.hook(hook));
        [self.send(), self.advance(), self.poll(), self.stop()]
            .into_iter()
            .chain(hooks)
            .collect()
    }

    /// What a call gives when it ends early, with nothing to report.
    fn plain_reply(&self, variant: &TokenStream) -> TokenStream {
        let (outcome, ok) = (&self.scope.outcome, &self.scope.ok);
        if self.storage.run.can_fail() {
            quote!(#ok(#outcome::#variant))
        } else {
            quote!(#outcome::#variant)
        }
    }

    /// `input` gives the parameters for a body and what must come before it, and `shortcut` may return early.
    fn public_call(
        &self,
        (name, call): (&TokenStream, Method),
        input: &dyn Fn(&TokenStream) -> (Vec<TokenStream>, TokenStream),
        shortcut: Option<TokenStream>,
        work: Work,
    ) -> TokenStream {
        let (Scope { run, outcome, .. }, [result, error]) =
            (&self.scope, self.scope.imported(["Result", "Error"]));
        let [unkept, fault] = self.storage.run.error_parameters();
        let output = if self.storage.run.can_fail() {
            quote!(#result<#outcome, #error<#unkept, #fault>>)
        } else {
            outcome.clone()
        };
        let reply = |outcome: &dyn ToTokens| {
            if self.storage.run.can_fail() {
                quote!(#run.reply(#outcome))
            } else {
                quote!(#outcome)
            }
        };
        let work = match work {
            Work::Statements(before, last) if self.chart.is_parent() => {
                let own = self.scope.local("own");
                Work::Statements(
                    quote!(#before let #own = #last;),
                    quote!(#run.runaway.unwrap_or(#own)),
                )
            }
            work => work,
        };
        let is_possible = !matches!(work, Work::Impossible(_));
        let body = match work {
            Work::Impossible(never) => never,
            Work::Statements(before, last) if self.storage.run.can_be_poisoned() => {
                let (poisoned, local) = (
                    self.plain_reply(&quote!(Poisoned)),
                    self.scope.local("outcome"),
                );
                let reply = reply(&local);
                let work = self.storage.run.with_run(
                    quote!(#before let #local = #last; self.core.is_poisoned = false; #reply),
                );
                quote!(if self.core.is_poisoned { return #poisoned; } #shortcut self.core.is_poisoned = true; #work)
            }
            Work::Statements(before, last) if self.storage.run.can_fail() => {
                let local = self.scope.local("outcome");
                let reply = reply(&local);
                let work = self
                    .storage
                    .run
                    .with_run(quote!(#before let #local = #last; #reply));
                quote!(#shortcut #work)
            }
            Work::Statements(before, last) => {
                let work = self.storage.run.with_run(quote!(#before #last));
                quote!(#shortcut #work)
            }
        };
        let body = if is_possible {
            self.tracer.traced_call(call, &output, body)
        } else {
            body
        };
        let (input, renaming) = input(&body);
        let input = quote!(#(#input,)*);
        let (generics, asyncness) = (
            self.api.events.method_generics(&quote!(#input #output)),
            self.chart.is_async.then(|| quote!(async)),
        );
        let is_told = self.chart.is_async
            && self.plan.deferred_capacity > 0
            && self.api.events.method_generics(&input).is_empty();
        let bound = self.api.context.bound_with(if is_told {
            self.api.events.event_outlives()
        } else {
            TokenStream::new()
        });
        let (cx, lending) = self.scope.context_parameter(&body);
        let context = self.api.context.context_type(false);
        let errors = errors_doc(self.chart.error.is_some(), self.plan.deferred_capacity > 0);
        // A `Result` is `must_use` already.
        let must_use = ((self.plan.runaways.are_possible() || self.chart.is_parent()) && !self.storage.run.can_fail()).then(|| {
            quote!(#[must_use = "this machine can give `Livelock` or `Overflow`, and has then dropped its raised events"])
        });
        quote!(#errors #must_use #[inline] pub #asyncness fn #name #generics(&mut self, #input #cx: &mut #context) -> #output #bound { #renaming #lending #body })
    }

    fn send(&self) -> TokenStream {
        let (Scope { event, private, .. }, ty, core) =
            (&self.scope, self.api.events.event_type(), quote!(self.core));
        let first = self.api.events.public_events().next();
        let sent = first
            .map(|first| self.api.events.offered(first, quote!(#event)))
            .unwrap_or_default();
        let offer = self.callees.drive(&core, &quote!(offer), &sent);
        let work = if first.is_none() && self.chart.existing_events().is_some() {
            let outcome = &self.scope.outcome;
            Work::Statements(quote!(let _ = #event;), quote!(#outcome::Ignored))
        } else if first.is_none() {
            Work::Impossible(quote!(match #event {}))
        } else if self.storage.run.shape.settles {
            let (offered, settled) = (self.scope.local("offered"), self.callees.settled(&core));
            Work::Statements(
                quote!(let #offered = #offer;),
                quote!(#private::unless_halted(#offered, #settled)),
            )
        } else {
            Work::of(offer)
        };
        let method = self.public_call(
            (&quote!(send), Method::Send),
            &|body| {
                let (event, renaming) = self.scope.parameter("event", event, body);
                (vec![quote!(#event: #ty)], renaming)
            },
            None,
            work,
        );
        quote! {
            /// Offers an event to the active states, and runs whatever follows from it to completion.
            #method
        }
    }

    /// While nothing is due, this is a comparison and a subtraction for each timer slot.
    fn advance(&self) -> TokenStream {
        let (private, time, core) = (
            &self.scope.private,
            self.api.clock.time_type(),
            quote!(self.core),
        );
        let outcome = &self.scope.outcome;
        let [dt, steps, settled] = self.scope.locals(["dt", "steps", "settled"]);
        let are_later = self
            .storage
            .timers
            .live_slots()
            .map(|slot| self.storage.timers.is_later(slot, &core));
        let (nothing_is_due, ignored) =
            (quote!(#(#are_later)&&*), self.plain_reply(&quote!(Ignored)));
        let (shortcut, work) = match (self.plan.layout.live_slots, self.plan.entries.eventless) {
            _ if self.chart.is_wall || self.chart.is_parent() => (None, self.catch_up()),
            (0, _) if self.storage.vars.counting_stopwatches().next().is_none() => {
                (None, self.polled())
            }
            (0, None) => (
                None,
                Work::Statements(quote!(#core.elapse(#dt);), quote!(#outcome::Ignored)),
            ),
            (0, Some(_)) => {
                let settle = self.callees.settled(&core);
                let before = quote!(let #settled = #settle; if !#private::is_halt(#settled) { #core.elapse(#dt); });
                (None, Work::Statements(before, quote!(#settled)))
            }
            (_, None) => (
                Some(quote!(if #nothing_is_due { #core.elapse(#dt); return #ignored; })),
                Work::of(
                    self.callees
                        .drive(&core, &quote!(fire_due), &quote!(#dt, 0)),
                ),
            ),
            (_, Some(_)) => {
                let settle = self
                    .callees
                    .drive(&core, &quote!(settle), &quote!(&mut #steps));
                let fired = self
                    .callees
                    .drive(&core, &quote!(fire_due), &quote!(#dt, #steps));
                let last = quote! {
                    if #private::is_halt(#settled) {
                        #settled
                    } else if #nothing_is_due {
                        #core.elapse(#dt);
                        #settled
                    } else {
                        #private::followed_by(#settled, #fired)
                    }
                };
                (
                    None,
                    Work::Statements(quote!(let mut #steps = 0; let #settled = #settle;), last),
                )
            }
        };
        let input = |body: &TokenStream| {
            let (dt, renaming) = self.scope.parameter("dt", &dt, body);
            (vec![quote!(#dt: #time)], renaming)
        };
        let method = self.public_call((&quote!(advance), Method::Advance), &input, shortcut, work);
        quote! {
            /// Moves time on, and fires the timers that fall due, in order.
            #method
        }
    }

    /// The `advance` of a parent, or of a machine on the wall clock.
    fn catch_up(&self) -> Work {
        let (
            Scope {
                private,
                some,
                outcome,
                ..
            },
            core,
        ) = (&self.scope, quote!(self.core));
        let [dt, steps, settled] = self.scope.locals(["dt", "steps", "settled"]);
        let begin = self
            .chart
            .is_wall
            .then(|| quote!(if #core.late.is_new() { #core.begin_late(#some(#dt)); }));
        let fired = if self.plan.layout.live_slots > 0 || self.chart.is_parent() {
            self.callees
                .drive(&core, &quote!(fire_due), &quote!(#dt, #steps))
        } else {
            quote!({ #core.elapse(#dt); #outcome::Ignored })
        };
        let first = match (self.chart.is_parent(), self.plan.entries.eventless) {
            (true, _) => quote!(poll_children),
            (false, Some(_)) => quote!(settle),
            (false, None) => {
                let steps = (self.plan.layout.live_slots > 0).then(|| quote!(let #steps = 0;));
                return Work::Statements(quote!(#begin #steps), fired);
            }
        };
        let settle = self.callees.drive(&core, &first, &quote!(&mut #steps));
        Work::Statements(
            quote!(#begin let mut #steps = 0; let #settled = #settle;),
            quote!(if #private::is_halt(#settled) { #settled } else { #private::followed_by(#settled, #fired) }),
        )
    }

    /// For a parent, and for the runtime's `exit_all`.
    fn stop(&self) -> TokenStream {
        let (outcome, ops) = (&self.scope.outcome, &self.plan[self.plan.entries.stop].body);
        let exits = self
            .bodies
            .statements(ops, &Site::new(quote!(self.core)))
            .into_token_stream();
        let can_end = !self.plan.layout.ended(self.chart).is_always(false);
        let ignored = self.plain_reply(&quote!(Ignored));
        let shortcut = can_end.then(|| quote!(if self.is_done() { return #ignored; }));
        let work = Work::Statements(self.leaving_no_trace(&exits), quote!(#outcome::Handled));
        let method = self.public_call(
            (&quote!(__stop), Method::Stop),
            &|_| Default::default(),
            shortcut,
            work,
        );
        quote!(#[doc(hidden)] #method)
    }

    /// Puts the states and timers back after `exits`, so that a stopped machine can still be asked and saved.
    fn leaving_no_trace(&self, exits: &TokenStream) -> TokenStream {
        let (registers, core) = (&self.storage.registers, quote!(self.core));
        let before = self.scope.local("before");
        let (mut reads, mut writes) = (Vec::new(), Vec::new());
        for register in registers.in_vars() {
            let at = number(reads.len());
            reads.push(registers.read(register, &core));
            writes.push(registers.write(register, &quote!(#before.#at), &core));
        }
        if self.storage.timers.whole_timers() > 0 {
            let at = number(reads.len());
            reads.push(quote!(#core.timers));
            writes.push(quote!(#core.timers = #before.#at;));
        }
        let keeping = (!reads.is_empty()).then(|| quote!(let #before = (#(#reads,)*);));
        quote!(#keeping #exits #(#writes)*)
    }

    /// Between calls only eventless transitions can have anything to do.
    fn polled(&self) -> Work {
        let outcome = &self.scope.outcome;
        if self.chart.is_parent() {
            return Work::of(self.callees.drive(
                &quote!(self.core),
                &quote!(poll_children),
                &quote!(&mut 0),
            ));
        }
        Work::of(self.plan.entries.eventless.map_or_else(
            || quote!(#outcome::Ignored),
            |_| self.callees.settled(&quote!(self.core)),
        ))
    }

    fn poll(&self) -> TokenStream {
        let method = self.public_call(
            (&quote!(poll), Method::Poll),
            &|_| Default::default(),
            None,
            self.polled(),
        );
        quote! {
            /// Takes the eventless transitions whose guards have become true.
            #method
        }
    }

    /// A reference that is raised in an event may come back in `Error::Full`, so it shares the events' lifetime.
    fn hook_param_type(&self, hook: HookId, param: usize) -> syn::Type {
        let raises = self
            .chart
            .during(hook)
            .flatten()
            .filter(|action| matches!(action.kind, ActionKind::Raise(..)));
        let is_raised = raises
            .flat_map(Mentions::mentions)
            .any(|mention| mention.variable == Variable::HookParam(param));
        let mut ty = self.chart[hook].params[param].ty.clone();
        if let syn::Type::Reference(reference) = &mut ty
            && is_raised
            && self.plan.deferred_capacity > 0
            && reference.lifetime.is_none()
        {
            reference.lifetime = self
                .api
                .events
                .event_generics()
                .lifetimes()
                .next()
                .map(|param| param.lifetime.clone());
        }
        ty
    }

    fn hook(&self, id: HookId) -> TokenStream {
        let hook = &self.chart[id];
        let site = Site {
            hook: Some(id),
            ..Site::new(quote!(self.core))
        };
        let about = docs(
            &hook.docs,
            &format!(
                "Runs the {} actions of the active states, outer to inner.",
                code(&format!("during {}", hook.name.text))
            ),
        );
        let (name, ops) = (
            hook.name.ident(),
            &self.plan[self.plan.entries.hooks[id.index()]].body,
        );
        let actions = self.bodies.statements(ops, &site).into_token_stream();
        let input = |body: &TokenStream| {
            self.user
                .hook_params(id, body, |param| self.hook_param_type(id, param))
        };
        let can_end = !self.plan.layout.ended(self.chart).is_always(false);
        if hook.is_view {
            let stops = [
                can_end.then(|| quote!(self.is_done())),
                self.storage
                    .run
                    .can_be_poisoned()
                    .then(|| quote!(self.core.is_poisoned)),
            ];
            let stops: Vec<_> = stops
                .into_iter()
                .flatten()
                .filter(|_| !actions.is_empty())
                .collect();
            let stop = (!stops.is_empty()).then(|| quote!(if #(#stops)||* { return; }));
            let (input, (cx, lending), context) = (
                input(&actions),
                self.scope.context_parameter(&actions),
                self.api.context.context_type(true),
            );
            let generics = self.api.events.method_generics(&quote!(#(#input,)*));
            return quote!(#about pub fn #name #generics(&self, #(#input,)* #cx: &#context) { #lending #stop #actions });
        }
        let ignored = self.plain_reply(&quote!(Ignored));
        let shortcut = can_end.then(|| quote!(if self.is_done() { return #ignored; }));
        let method = self.public_call(
            (&quote!(#name), Method::Hook(id)),
            &|body| (input(body), TokenStream::new()),
            shortcut,
            Work::Statements(actions, self.callees.settled(&site.core)),
        );
        quote!(#about #method)
    }
}

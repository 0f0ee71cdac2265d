//! The machine's public methods that make it run: `send`, `advance`, `poll` and hooks.

use crate::Writer;
use crate::docs::{code, doc, docs};
use crate::names::Scope;
use crate::trace::Call;
use crate::user::expressions::Site;
use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use statechart_chart::{ActionKind, HookId, Mentions, Variable};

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

impl Writer<'_> {
    pub fn calls(&self) -> TokenStream {
        let hooks = self.chart.hook_ids().map(|hook| self.hook(hook));
        [
            self.constructors(),
            self.send(),
            self.advance(),
            self.poll(),
        ]
        .into_iter()
        .chain(hooks)
        .collect()
    }

    /// What a call gives when it ends early, with nothing to report.
    fn plain_reply(&self, variant: &TokenStream) -> TokenStream {
        let (outcome, ok) = (&self.scope.outcome, &self.scope.ok);
        if self.can_fail() {
            quote!(#ok(#outcome::#variant))
        } else {
            quote!(#outcome::#variant)
        }
    }

    /// `input` gives the parameters for a body, and `shortcut` may return early.
    fn public_call(
        &self,
        (name, call): (&TokenStream, Call),
        input: &dyn Fn(&TokenStream) -> Vec<TokenStream>,
        shortcut: Option<TokenStream>,
        work: Work,
    ) -> TokenStream {
        let (
            Scope {
                cx, run, outcome, ..
            },
            [result, error],
        ) = (&self.scope, self.scope.imported(["Result", "Error"]));
        let [unkept, fault] = self.error_parameters();
        let output = if self.can_fail() {
            quote!(#result<#outcome, #error<#unkept, #fault>>)
        } else {
            outcome.clone()
        };
        let reply = |outcome: &dyn ToTokens| {
            if self.can_fail() {
                quote!(#run.reply(#outcome))
            } else {
                quote!(#outcome)
            }
        };
        let is_possible = !matches!(work, Work::Impossible(_));
        let body = match work {
            Work::Impossible(never) => never,
            Work::Statements(before, last) if self.can_be_poisoned() => {
                let (poisoned, local) = (
                    self.plain_reply(&quote!(Poisoned)),
                    self.scope.local("outcome"),
                );
                let reply = reply(&local);
                let work = self.with_run(
                    quote!(#before let #local = #last; self.core.is_poisoned = false; #reply),
                );
                quote!(if self.core.is_poisoned { return #poisoned; } #shortcut self.core.is_poisoned = true; #work)
            }
            Work::Statements(before, last) if self.can_fail() => {
                let local = self.scope.local("outcome");
                let reply = reply(&local);
                let work = self.with_run(quote!(#before let #local = #last; #reply));
                quote!(#shortcut #work)
            }
            Work::Statements(before, last) => {
                let work = self.with_run(quote!(#before #last));
                quote!(#shortcut #work)
            }
        };
        let body = if is_possible {
            self.traced_call(call, &output, body)
        } else {
            body
        };
        let input = input(&body);
        let input = quote!(#(#input,)*);
        let (generics, asyncness) = (
            self.method_generics(&quote!(#input #output)),
            self.chart.is_async.then(|| quote!(async)),
        );
        let is_told = self.chart.is_async
            && self.plan.kept_capacity > 0
            && self.method_generics(&input).is_empty();
        let bound = self.bound_with(if is_told {
            self.event_outlives()
        } else {
            TokenStream::new()
        });
        let (cx, context, allow) = (
            self.param_name(cx, &body),
            self.context_type(false),
            self.allow_in(&body, true),
        );
        let errors = errors_doc(self.chart.error.is_some(), self.plan.kept_capacity > 0);
        // rustc inlines one that gives a constant unasked.
        let inline = body
            .clone()
            .into_iter()
            .any(|tree| matches!(tree, TokenTree::Group(it) if !it.stream().is_empty()))
            .then(|| quote!(#[inline]));
        // A `Result` is `must_use` already.
        let must_use = (self.plan.can_run_away && !self.can_fail()).then(|| {
            quote!(#[must_use = "this machine can give `Livelock` or `Overflow`, and has then dropped its raised events"])
        });
        quote!(#errors #allow #must_use #inline pub #asyncness fn #name #generics(&mut self, #input #cx: &mut #context) -> #output #bound { #body })
    }

    pub(super) fn settled(&self, core: &TokenStream) -> TokenStream {
        let outcome = &self.scope.outcome;
        if self.run.settles {
            self.drive(core, &quote!(settle), &quote!(&mut 0))
        } else {
            quote!(#outcome::Ignored)
        }
    }

    fn send(&self) -> TokenStream {
        let (Scope { event, private, .. }, ty, core) =
            (&self.scope, self.event_type(), quote!(self.core));
        let first = self.public_events().next();
        let sent = first
            .map(|first| self.offered(first, quote!(#event)))
            .unwrap_or_default();
        let offer = self.drive(&core, &quote!(offer), &sent);
        let work = if first.is_none() && self.chart.existing_events().is_some() {
            let outcome = &self.scope.outcome;
            Work::Statements(quote!(let _ = #event;), quote!(#outcome::Ignored))
        } else if first.is_none() {
            Work::Impossible(quote!(match #event {}))
        } else if self.run.settles {
            let (offered, settled) = (self.scope.local("offered"), self.settled(&core));
            Work::Statements(
                quote!(let #offered = #offer;),
                quote!(#private::unless_halted(#offered, #settled)),
            )
        } else {
            Work::of(offer)
        };
        let method = self.public_call(
            (&quote!(send), Call::Send),
            &|_| vec![quote!(#event: #ty)],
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
        let (private, time, core) = (&self.scope.private, self.time_type(), quote!(self.core));
        let outcome = &self.scope.outcome;
        let [dt, steps, settled] = self.scope.locals(["dt", "steps", "settled"]);
        let are_later = self.live_slots().map(|slot| self.is_later(slot, &core));
        let (nothing_is_due, ignored) =
            (quote!(#(#are_later)&&*), self.plain_reply(&quote!(Ignored)));
        let (shortcut, work) = match (self.plan.layout.live_slots, self.plan.entries.eventless) {
            (0, _) if self.counting_stopwatches().next().is_none() => (None, self.polled()),
            (0, None) => (
                None,
                Work::Statements(quote!(#core.elapse(#dt);), quote!(#outcome::Ignored)),
            ),
            (0, Some(_)) => {
                let settle = self.settled(&core);
                let before = quote!(let #settled = #settle; if !#private::is_halt(#settled) { #core.elapse(#dt); });
                (None, Work::Statements(before, quote!(#settled)))
            }
            (_, None) => (
                Some(quote!(if #nothing_is_due { #core.elapse(#dt); return #ignored; })),
                Work::of(self.drive(&core, &quote!(fire_due), &quote!(#dt, 0))),
            ),
            (_, Some(_)) => {
                let settle = self.drive(&core, &quote!(settle), &quote!(&mut #steps));
                let fired = self.drive(&core, &quote!(fire_due), &quote!(#dt, #steps));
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
            let dt = self.param_name(&dt, body);
            vec![quote!(#dt: #time)]
        };
        let method = self.public_call((&quote!(advance), Call::Advance), &input, shortcut, work);
        quote! {
            /// Moves time on, and fires the timers that fall due, in order.
            #method
        }
    }

    /// Between calls only eventless transitions can have anything to do.
    fn polled(&self) -> Work {
        let outcome = &self.scope.outcome;
        Work::of(self.plan.entries.eventless.map_or_else(
            || quote!(#outcome::Ignored),
            |_| self.settled(&quote!(self.core)),
        ))
    }

    fn poll(&self) -> TokenStream {
        let method = self.public_call(
            (&quote!(poll), Call::Poll),
            &|_| Vec::new(),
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
            && self.plan.kept_capacity > 0
            && reference.lifetime.is_none()
        {
            reference.lifetime = self
                .event_generics()
                .lifetimes()
                .next()
                .map(|param| param.lifetime.clone());
        }
        ty
    }

    fn hook(&self, id: HookId) -> TokenStream {
        let (hook, cx) = (&self.chart[id], &self.scope.cx);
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
        let actions = self.statements(ops, &site).tokens;
        let input = |body: &TokenStream| {
            self.hook_params(id, body, |param| self.hook_param_type(id, param))
        };
        let can_end = !self.plan.layout.ended(self.chart).is_always(false);
        if hook.is_view {
            let stops = [
                can_end.then(|| quote!(self.is_done())),
                self.can_be_poisoned()
                    .then(|| quote!(self.core.is_poisoned)),
            ];
            let stops: Vec<_> = stops
                .into_iter()
                .flatten()
                .filter(|_| !actions.is_empty())
                .collect();
            let stop = (!stops.is_empty()).then(|| quote!(if #(#stops)||* { return; }));
            let (input, cx, context) = (
                input(&actions),
                self.param_name(cx, &actions),
                self.context_type(true),
            );
            let (generics, allow) = (
                self.method_generics(&quote!(#(#input,)*)),
                self.allow_in(&actions, true),
            );
            return quote!(#about #allow pub fn #name #generics(&self, #(#input,)* #cx: &#context) { #stop #actions });
        }
        let ignored = self.plain_reply(&quote!(Ignored));
        let shortcut = can_end.then(|| quote!(if self.is_done() { return #ignored; }));
        let method = self.public_call(
            (&quote!(#name), Call::Hook(id)),
            &input,
            shortcut,
            Work::Statements(actions, self.settled(&site.core)),
        );
        quote!(#about #method)
    }
}

pub(super) fn errors_doc(of_actions: bool, of_queue: bool) -> Option<TokenStream> {
    let causes = [
        (of_actions, "An action failed, and no state took the error."),
        (
            of_queue,
            "An event was to be deferred, but the queue was full.",
        ),
    ];
    let causes: Vec<&str> = causes
        .into_iter()
        .filter_map(|(applies, cause)| applies.then_some(cause))
        .collect();
    (!causes.is_empty()).then(|| doc(&format!("\n# Errors\n{}", causes.join(" Or: "))))
}

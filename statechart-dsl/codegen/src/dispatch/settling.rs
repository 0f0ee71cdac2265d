//! Offering and deferring an event, and the plan's stages of settling as a loop.

use crate::api::Api;
use crate::dispatch::callees::Callees;
use crate::dispatch::conditions::Conditions;
use crate::dispatch::shortcuts::Shortcuts;
use crate::names::{Scope, mentions, param_name};
use crate::output::number;
use crate::storage::Storage;
use crate::trace::tracer::Tracer;
use crate::tree::code::{Code, Head, Rest};
use crate::tree::test::Test;
use crate::user::expressions::UserCode;
use crate::user::site::Site;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use statechart_chart::{Chart, EventId, Relation};
use statechart_plan::{Family, Plan, Settling, Stage, WhenFull, when_full};

/// Writes the core's methods that call the procedures: to offer, settle, defer and fire.
pub struct Drivers<'a> {
    pub chart: &'a Chart,
    pub plan: &'a Plan,
    pub scope: &'a Scope,
    pub api: &'a Api<'a>,
    pub storage: &'a Storage<'a>,
    pub user: &'a UserCode<'a>,
    pub tracer: &'a Tracer<'a>,
    pub conditions: &'a Conditions<'a>,
    pub callees: &'a Callees<'a>,
    pub shortcuts: &'a Shortcuts<'a>,
}

impl Drivers<'_> {
    /// A method of the core that takes the context and the run.
    pub(super) fn driver(
        &self,
        name: &TokenStream,
        input: &TokenStream,
        body: &TokenStream,
    ) -> TokenStream {
        let (cx, context) = (
            param_name(&self.scope.cx, body),
            self.api.context.context_type(false),
        );
        let run = self
            .storage
            .run
            .shape
            .is_needed
            .then(|| self.storage.run.run_param(body));
        let params = quote!(#input, #cx: &mut #context, #run);
        let (generics, bound) = (
            self.api.events.method_generics(&params),
            self.api.context.context_bound(),
        );
        let (outcome, asyncness) = (
            &self.scope.outcome,
            self.storage.run.shape.awaits.then(|| quote!(async)),
        );
        quote!(#asyncness fn #name #generics(&mut self, #params) -> #outcome #bound { #body })
    }

    pub fn offer(&self) -> Option<TokenStream> {
        if self.api.events.public_events().next().is_none()
            && !self.plan.settling.raises(Family::Event)
            && self.plan.deferred_capacity == 0
        {
            return None;
        }
        let Scope {
            event,
            id,
            outcome,
            step,
            ..
        } = &self.scope;
        let (let_id, ty, result) = (
            self.api.events.let_event_id(),
            self.api.events.offered_type(),
            self.scope.local("outcome"),
        );
        let offered = self.shortcuts.outcome_of_event();
        let is_running = self.plan.layout.ended(self.chart).negated();
        let is_ignored = Test::all([
            Test::Compare(quote!(#result), Relation::Equal, quote!(#outcome::Ignored)),
            self.conditions
                .test_of(&is_running, &Site::new(quote!(self))),
        ]);
        let [ignored, deferred] = [quote!(Ignored), quote!(Deferred)]
            .map(|kind| self.api.context.observe(&quote!(#step::#kind(#id))));
        let deferred = (self.plan.deferred_capacity > 0)
            .then(|| quote!(else if #result == #outcome::Deferred { #deferred }));
        let noting = self.tracer.trace_offer();
        let body = quote! {
            #let_id
            #noting
            let #result = #offered;
            if #is_ignored { #ignored } #deferred
            #result
        };
        let (inline, method) = (
            // Optimised by itself, it has the ends of different transitions joined, which costs jumps.
            self.storage.run.inline_always_if(true),
            self.driver(&quote!(offer), &quote!(#event: #ty), &body),
        );
        Some(quote!(#inline #method))
    }

    /// Gives `Handled` if it took a transition, or why it stopped.
    pub fn settle(&self) -> Option<TokenStream> {
        let (outcome, Settling { stages, limit }) = (&self.scope.outcome, &self.plan.settling);
        if stages.is_empty() {
            return None;
        }
        let ([result, offered, steps], [u32]) = (
            self.scope.locals(["outcome", "offered", "steps"]),
            self.scope.imported(["u32"]),
        );
        let stages = stages.iter().map(|stage| self.stage(stage));
        let (microsteps, at_most) = (number(limit.microsteps), number(limit.at_most));
        let may_stop = (!limit.goes_on.is_always(false))
            .then(|| {
                self.conditions
                    .cond(&limit.goes_on.clone().negated(), &Site::new(quote!(self)))
            })
            .into_iter();
        let body = quote! {
            let mut #result = #outcome::Ignored;
            loop {
                let #offered = #(#stages else)* { return #result; };
                if #offered == #outcome::Handled {
                    #result = #offered;
                    *#steps += 1;
                    if *#steps > #microsteps #(&& (*#steps > #at_most || #may_stop))* {
                        return #outcome::Livelock;
                    }
                }
            }
        };
        let method = self.driver(&quote!(settle), &quote!(#steps: &mut #u32), &body);
        let inline = self.storage.run.inline(true);
        Some(quote!(#inline #method))
    }

    /// An `if` that gives the outcome of what the stage finds to do.
    fn stage(&self, stage: &Stage) -> TokenStream {
        let (scope, core) = (&self.scope, quote!(self));
        let Scope {
            outcome,
            run,
            some,
            private,
            event,
            ..
        } = scope;
        let offer = self.callees.drive(&core, &quote!(offer), &quote!(#event));
        let [signal, deferred, offered, steps] =
            scope.locals(["signal", "deferred", "offered", "steps"]);
        match stage {
            Stage::Error(proc) => {
                let error = self.scope.subject(Some(Family::Error));
                let (noting, call) = (
                    self.tracer.trace_error(),
                    self.callees.invoke(*proc, &[quote!(#error)], &core),
                );
                quote!(if let #some(#error) = #run.next_error() { #noting #call })
            }
            Stage::Eventless(proc) => {
                let call = self.callees.invoke(*proc, &[], &core);
                quote!(if #call == #outcome::Handled { #outcome::Handled })
            }
            Stage::Overflow => quote!(if #run.has_overflowed { return #outcome::Overflow; }),
            Stage::Raised(handlers) => {
                let arms = handlers.iter().map(|&(family, proc)| {
                    let signal = self.scope.subject(Some(family));
                    let (variant, call) = match family {
                        Family::Event => (quote!(Event), offer.clone()),
                        Family::Done => (
                            quote!(Done),
                            self.callees.invoke(proc, &[quote!(#signal)], &core),
                        ),
                        Family::Error | Family::Eventless => {
                            unreachable!("each has a stage of its own")
                        }
                    };
                    quote!(#private::Signal::#variant(#signal) => #call,)
                });
                quote!(if let #some(#signal) = #run.next_signal() { match #signal { #(#arms)* } })
            }
            Stage::Deferred(_) => {
                let events = self.storage.deferred.kinds().map(|id| {
                    let (deferred, event) = if self.storage.deferred.is_stored_whole(id) {
                        (
                            self.storage.deferred.whole_variant(event),
                            self.api.events.offered(id, quote!(#event)),
                        )
                    } else {
                        (
                            self.storage.deferred.variant(id),
                            self.api
                                .events
                                .event_with(id, &self.api.events.field_names(id)),
                        )
                    };
                    (deferred, event)
                });
                let is_whole = self
                    .storage
                    .deferred
                    .kinds()
                    .all(|id| self.storage.deferred.is_stored_whole(id));
                let (patterns, events): (Vec<_>, Vec<_>) = events.unzip();
                let taking = match &patterns[..] {
                    [only] if is_whole && !self.api.events.has_internal_events() => {
                        quote!(let #only = #deferred;)
                    }
                    _ => quote!(let #event = match #deferred { #(#patterns => #events,)* };),
                };
                quote! {
                    if let #some(#deferred) = #run.release.take(&mut self.deferred) {
                        #taking
                        let #offered = #offer;
                        #run.release.finish(&self.deferred, #offered, #steps)
                    }
                }
            }
        }
    }

    pub fn defer(&self) -> Option<TokenStream> {
        if self.plan.deferred_capacity == 0 {
            return None;
        }
        let (
            Scope {
                outcome,
                run,
                event,
                ..
            },
            ty,
        ) = (&self.scope, self.api.events.offered_type());
        let deferring = self.for_deferrable(|id| {
            let deferred = if self.storage.deferred.is_stored_whole(id) {
                self.storage.deferred.whole_variant(event)
            } else {
                self.storage.deferred.variant(id)
            };
            quote!(#run.release.defer(&mut self.deferred, #deferred))
        });
        let refusing = self.refuse_to_defer();
        let body = quote! {
            if self.deferred.is_full() {
                #refusing
                return #outcome::Overflow;
            }
            #deferring
            #outcome::Deferred
        };
        let (generics, run) = (
            self.api.events.method_generics(&ty),
            self.storage.run.run_param(&body),
        );
        Some(quote!(fn defer #generics(&mut self, #event: #ty, #run) -> #outcome { #body }))
    }

    fn refuse_to_defer(&self) -> TokenStream {
        let Scope { run, event, .. } = &self.scope;
        if !self.api.events.has_internal_events() {
            return quote!(#run.hand_back(#event););
        }
        self.for_deferrable(|id| match when_full(self.chart, id) {
            WhenFull::HandedBack => quote!(#run.hand_back(#event)),
            WhenFull::Overflows => quote!(#run.has_overflowed = true),
        })
    }

    /// A `match` on the event in hand, with a statement for each that can be deferred.
    fn for_deferrable(&self, statement: impl Fn(EventId) -> TokenStream) -> TokenStream {
        let (event, deferrable) = (&self.scope.event, self.chart.deferrable());
        let cases = deferrable.iter().map(|&id| {
            let (statement, fields, any) = (
                statement(id),
                self.api.events.field_names(id),
                self.api.events.any_payload(id),
            );
            let pattern =
                if !fields.is_empty() && mentions(&statement, &self.scope.local("field_0")) {
                    self.api.events.event_with(id, &fields)
                } else if self.api.events.has_internal_events() && mentions(&statement, event) {
                    self.api.events.offered(id, quote!(#event @ #any))
                } else {
                    self.api.events.offered(id, any)
                };
            (Head::of(pattern), Code::statement(&statement))
        });
        let others: Vec<_> = self
            .chart
            .event_ids()
            .filter(|id| !deferrable.contains(id))
            .collect();
        let is_doubtful = self.chart.existing_events().is_some();
        let pattern = match others[..] {
            [] if !is_doubtful => None,
            [only] if !is_doubtful => Some(
                self.api
                    .events
                    .offered(only, self.api.events.any_payload(only)),
            ),
            _ => Some(quote!(_)),
        };
        let rest = Rest {
            pattern,
            is_doubtful,
        };
        Code::match_on(&quote!(#event), cases.collect(), &rest, Code::default()).into_token_stream()
    }
}

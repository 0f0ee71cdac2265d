//! Offering and keeping an event, and the plan's stages of settling as a loop.

use super::code::{Code, Head, Rest};
use crate::names::{Scope, mentions};
use crate::user::expressions::Site;
use crate::{Writer, number};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use statechart_chart::EventId;
use statechart_plan::{Family, Needs, Settling, Stage, Unkept, unkept};

impl Writer<'_> {
    /// A method of the core that takes the context and the run.
    pub fn driver(
        &self,
        name: &TokenStream,
        input: &TokenStream,
        body: &TokenStream,
    ) -> TokenStream {
        let needs = Needs {
            run: self.run.is_needed,
            awaits: self.run.awaits,
            ..Needs::default()
        };
        self.method_with(needs, name, input, body)
    }

    /// One that takes the context, and perhaps the run.
    pub(super) fn method_with(
        &self,
        needs: Needs,
        name: &TokenStream,
        input: &TokenStream,
        body: &TokenStream,
    ) -> TokenStream {
        let (cx, context, outcome) = (
            self.param_name(&self.scope.cx, body),
            self.context_type(false),
            &self.scope.outcome,
        );
        let run = needs.run.then(|| self.run_param(body));
        let params = quote!(#input, #cx: &mut #context, #run);
        let (generics, asyncness) = (
            self.method_generics(&params),
            needs.awaits.then(|| quote!(async)),
        );
        let (allow, bound) = (self.allow_in(body, false), self.context_bound());
        quote!(#allow #asyncness fn #name #generics(&mut self, #params) -> #outcome #bound { #body })
    }

    pub fn drive(
        &self,
        core: &TokenStream,
        name: &TokenStream,
        input: &TokenStream,
    ) -> TokenStream {
        let (cx, run) = (
            &self.scope.cx,
            self.run.is_needed.then_some(&self.scope.run),
        );
        let awaits = self.run.awaits.then(|| quote!(.await));
        quote!(#core.#name(#input, #cx, #run) #awaits)
    }

    pub fn offer(&self) -> Option<TokenStream> {
        if self.public_events().next().is_none()
            && !self.plan.settling.raises(Family::Event)
            && self.plan.kept_capacity == 0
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
            self.let_event_id(),
            self.offered_type(),
            self.scope.local("outcome"),
        );
        let offered = self
            .with_shortcut(|core| self.invoke(self.plan.entries.event, &[quote!(#event)], core));
        let is_running = self.plan.layout.ended(self.chart).negated();
        let is_running = (!is_running.is_always(true))
            .then(|| self.test_of(&is_running, &Site::new(quote!(self))).operand)
            .into_iter();
        let [ignored, deferred] = [quote!(Ignored), quote!(Deferred)]
            .map(|kind| self.observe(&quote!(#step::#kind(#id))));
        let deferred = (self.plan.kept_capacity > 0)
            .then(|| quote!(else if #result == #outcome::Deferred { #deferred }));
        let noting = self.trace_offer();
        let body = quote! {
            #let_id
            #noting
            let #result = #offered;
            if #result == #outcome::Ignored #(&& #is_running)* { #ignored } #deferred
            #result
        };
        let (inline, method) = (
            // Optimised by itself, it has the ends of different transitions joined, which costs jumps.
            self.inline_always_if(true),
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
            .then(|| self.cond(&limit.goes_on.clone().negated(), &Site::new(quote!(self))))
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
        let inline = self.inline(true);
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
        let offer = self.drive(&core, &quote!(offer), &quote!(#event));
        let [signal, kept, offered, steps] = scope.locals(["signal", "kept", "offered", "steps"]);
        match stage {
            Stage::Error(proc) => {
                let error = self.subject(Some(Family::Error));
                let (noting, call) = (
                    self.trace_error(),
                    self.invoke(*proc, &[quote!(#error)], &core),
                );
                quote!(if let #some(#error) = #run.next_error() { #noting #call })
            }
            Stage::Eventless(proc) => {
                let call = self.invoke(*proc, &[], &core);
                quote!(if #call == #outcome::Handled { #outcome::Handled })
            }
            Stage::Overflow => quote!(if #run.has_overflowed { return #outcome::Overflow; }),
            Stage::Raised(handlers) => {
                let arms = handlers.iter().map(|&(family, proc)| {
                    let (variant, signal) = (
                        format_ident!("{}", format!("{family:?}")),
                        self.subject(Some(family)),
                    );
                    let call = match family {
                        Family::Event => offer.clone(),
                        Family::Done | Family::Error | Family::Eventless => {
                            self.invoke(proc, &[quote!(#signal)], &core)
                        }
                    };
                    quote!(#private::Signal::#variant(#signal) => #call,)
                });
                quote!(if let #some(#signal) = #run.next_signal() { match #signal { #(#arms)* } })
            }
            Stage::Kept(_) => {
                let events = self.kept_kinds().map(|id| {
                    let (kept, event) = if self.is_kept_whole(id) {
                        (self.kept_whole(event), self.offered(id, quote!(#event)))
                    } else {
                        (
                            self.kept_event(id),
                            self.event_with(id, &self.field_names(id)),
                        )
                    };
                    (kept, event)
                });
                let (patterns, events): (Vec<_>, Vec<_>) = events.unzip();
                let taking = match (&patterns[..], &events[..]) {
                    ([only], [same]) if *event == same.to_string() => {
                        quote!(let #only = #kept;)
                    }
                    _ => quote!(let #event = match #kept { #(#patterns => #events,)* };),
                };
                quote! {
                    if let #some(#kept) = #run.release.take(&mut self.kept) {
                        #taking
                        let #offered = #offer;
                        #run.release.finish(&self.kept, #offered, #steps)
                    }
                }
            }
        }
    }

    pub fn keep(&self) -> Option<TokenStream> {
        if self.plan.kept_capacity == 0 {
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
        ) = (&self.scope, self.offered_type());
        let keeping = self.for_deferrable(|id| {
            let kept = if self.is_kept_whole(id) {
                self.kept_whole(event)
            } else {
                self.kept_event(id)
            };
            quote!(#run.release.keep(&mut self.kept, #kept))
        });
        let refusing = self.refuse_to_keep();
        let body = quote! { if self.kept.is_full() {
                       #refusing
        return #outcome::Overflow;
                   }
                   #keeping
                   #outcome::Deferred
               };
        let (generics, run, allow) = (
            self.method_generics(&ty),
            self.run_param(&body),
            self.allow_in(&body, false),
        );
        Some(quote!(#allow fn keep #generics(&mut self, #event: #ty, #run) -> #outcome { #body }))
    }

    fn refuse_to_keep(&self) -> TokenStream {
        let Scope { run, event, .. } = &self.scope;
        if !self.has_internal_events() {
            return quote!(#run.hand_back(#event););
        }
        self.for_deferrable(|id| match unkept(self.chart, id) {
            Unkept::HandedBack => quote!(#run.hand_back(#event)),
            Unkept::Overflows => quote!(#run.has_overflowed = true),
        })
    }

    /// A `match` on the event in hand, with a statement for each that can be deferred.
    fn for_deferrable(&self, statement: impl Fn(EventId) -> TokenStream) -> TokenStream {
        let (event, deferrable) = (&self.scope.event, self.chart.deferrable());
        let cases = deferrable.iter().map(|&id| {
            let (statement, fields, any) =
                (statement(id), self.field_names(id), self.any_payload(id));
            let pattern =
                if !fields.is_empty() && mentions(&statement, &self.scope.local("field_0")) {
                    self.event_with(id, &fields)
                } else if self.has_internal_events() && mentions(&statement, event) {
                    self.offered(id, quote!(#event @ #any))
                } else {
                    self.offered(id, any)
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
            [only] if !is_doubtful => Some(self.offered(only, self.any_payload(only))),
            _ => Some(quote!(_)),
        };
        let rest = Rest {
            pattern,
            is_doubtful,
        };
        self.match_on(&quote!(#event), cases.collect(), &rest, Code::default())
            .tokens
    }
}

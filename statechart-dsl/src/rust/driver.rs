//! The loop around the plan's procedures: offering events, settling, and firing timers.
//! Whatever the plan shows to be unused is left out.

use super::values::Site;
use super::{Writer, number};
use crate::chart::{Chart, Signal};
use crate::plan::{Lifespan, MICROSTEP_LIMIT, Op, Plan, Role, visit};
use proc_macro2::TokenStream;
use quote::quote;

/// The core's methods that are not procedures.
pub const METHODS: &[&str] = &[
    "offer",
    "settle",
    "keep",
    "next_timer",
    "elapse",
    "fire_due",
    "observe",
];

const MOST_OPS_FORCED_INLINE: usize = 400;

/// What a call has to keep track of.
pub struct RunShape {
    pub is_needed: bool,
    /// Whether anything can follow a microstep.
    pub settles: bool,
    raises_events: bool,
    has_route: bool,
    origins: usize,
    awaits: bool,
    is_small: bool,
}

impl RunShape {
    pub fn new(chart: &Chart, plan: &Plan) -> Self {
        let mut raises_events = false;
        for proc in &plan.procs {
            visit(&proc.body, &mut |op| {
                raises_events |= matches!(op, Op::Raise(Signal::Event(_), _))
            });
        }
        let vars = &plan.layout.vars;
        Self {
            is_needed: plan.procs.iter().any(|proc| proc.needs.run)
                || chart.error.is_some()
                || plan.kept_capacity > 0,
            settles: plan.entries.eventless.is_some()
                || plan.raised_capacity > 0
                || plan.kept_capacity > 0,
            raises_events,
            is_small: expanded_size(plan) <= MOST_OPS_FORCED_INLINE,
            has_route: vars.iter().any(|var| var.lifespan() == Lifespan::Call)
                || plan
                    .procs
                    .iter()
                    .any(|proc| proc.needs.from || proc.needs.to),
            origins: vars
                .iter()
                .filter(|var| matches!(var.role, Role::Origin(_)))
                .count(),
            awaits: plan.procs.iter().any(|proc| proc.needs.awaits),
        }
    }
}

/// How many instructions the entries would have, with every procedure that takes the run or gives a
/// verdict written out in its callers.
fn expanded_size(plan: &Plan) -> usize {
    let mut sizes: Vec<usize> = Vec::new();
    for proc in &plan.procs {
        let mut size = 0_usize;
        visit(&proc.body, &mut |op| {
            size = size.saturating_add(match op {
                Op::Observe(_) => 0,
                Op::Call(callee, _) | Op::Forward(callee)
                    if plan[*callee].needs.run || plan[*callee].gives_verdict =>
                {
                    sizes[callee.index()]
                }
                _ => 1,
            });
        });
        sizes.push(size);
    }
    let entries = &plan.entries;
    let entries = [
        Some(entries.event),
        entries.done,
        entries.error,
        entries.eventless,
    ]
    .into_iter()
    .flatten();
    entries.fold(0, |sum, entry| sum.saturating_add(sizes[entry.index()]))
}

impl Writer<'_> {
    /// In a small machine, whatever takes the run is always inlined. The run then lives in registers,
    /// and a raised event becomes a jump to its handler.
    pub(super) fn inline(&self, takes_run: bool) -> TokenStream {
        if takes_run && self.run.is_needed && self.run.is_small && !self.run.awaits {
            quote!(#[cfg_attr(not(debug_assertions), inline(always))])
        } else {
            quote!(#[inline])
        }
    }

    fn or_infallible(is_used: bool, ty: TokenStream) -> TokenStream {
        if is_used {
            ty
        } else {
            quote!(::core::convert::Infallible)
        }
    }

    /// The parameters of the runtime's `Error`.
    pub(super) fn error_parameters(&self) -> [TokenStream; 2] {
        let error = &self.chart.error;
        [
            Self::or_infallible(self.plan.kept_capacity > 0, self.event_type()),
            Self::or_infallible(error.is_some(), quote!(#error)),
        ]
    }

    fn full_run_type(&self, event: TokenStream) -> TokenStream {
        let (private, state_id) = (&self.scope.private, &self.scope.state_id);
        let event = Self::or_infallible(self.run.raises_events, event);
        let done = Self::or_infallible(!self.plan.done_signals.is_empty(), quote!(#state_id));
        let [unkept, fault] = self.error_parameters();
        let route = Self::or_infallible(self.run.has_route, quote!(#state_id));
        let (capacity, origins) = (number(self.plan.raised_capacity), number(self.run.origins));
        quote!(#private::Run<#event, #done, #fault, #unkept, #route, #capacity, #origins>)
    }

    fn has_run_alias(&self) -> bool {
        self.run.is_needed
            && self.chart.generics.params.is_empty()
            && self.event_generics().params.is_empty()
    }

    pub(super) fn run_alias(&self) -> TokenStream {
        let (alias, ty) = (&self.scope.run_type, self.full_run_type(self.event_type()));
        if self.has_run_alias() {
            quote!(type #alias = #ty;)
        } else {
            TokenStream::new()
        }
    }

    fn run_type(&self) -> TokenStream {
        let alias = &self.scope.run_type;
        if self.has_run_alias() {
            quote!(#alias)
        } else {
            self.full_run_type(self.event_type())
        }
    }

    pub(super) fn run_param(&self) -> TokenStream {
        let (run, ty) = (&self.scope.run, self.run_type());
        quote!(#run: &mut #ty)
    }

    pub(super) fn let_run(&self) -> Option<TokenStream> {
        let (run, ty) = (
            &self.scope.run,
            self.with_elided_event_lifetimes(self.run_type()),
        );
        self.run
            .is_needed
            .then(|| quote!(let #run = &mut <#ty as ::core::default::Default>::default();))
    }

    /// One of this file's methods that take the context and the run.
    fn driver(&self, name: &TokenStream, input: &TokenStream, body: &TokenStream) -> TokenStream {
        let (cx, context, outcome) = (
            &self.scope.cx,
            self.context_type(false),
            &self.scope.outcome,
        );
        let run = self.run.is_needed.then(|| self.run_param());
        let params = quote!(#input, #cx: &mut #context, #run);
        let (generics, asyncness) = (
            self.method_generics(&params),
            self.run.awaits.then(|| quote!(async)),
        );
        let bound = self.context_bound();
        quote!(#asyncness fn #name #generics(&mut self, #params) -> #outcome #bound { #body })
    }

    pub(super) fn drive(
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

    pub(super) fn core_impl(&self) -> TokenStream {
        let (parameters, arguments, where_clause) = self.chart.generics.split_for_impl();
        let core = &self.names.core;
        let methods = [
            Some(self.offer()),
            self.settle(),
            self.keep(),
            self.timer_methods(),
            self.optional_observe(),
            Some(self.procs()),
        ];
        quote!(impl #parameters #core #arguments #where_clause { #(#methods)* })
    }

    fn offer(&self) -> TokenStream {
        let (event, id, outcome, ty) = (
            &self.scope.event,
            &self.scope.id,
            &self.scope.outcome,
            self.event_type(),
        );
        let (let_id, step) = (self.let_event_id(), &self.scope.step);
        let offered = self
            .with_tables(|core| self.invoke(self.plan.entries.event, vec![quote!(#event)], core));
        let is_running = self.plan.layout.ended(self.chart).negated();
        let is_running = (!is_running.is_always(true))
            .then(|| self.cond(&is_running, &Site::new(quote!(self))))
            .into_iter();
        let (ignored, deferred) = (
            self.observe(&quote!(#step::Ignored(#id))),
            self.observe(&quote!(#step::Deferred(#id))),
        );
        let deferred = (self.plan.kept_capacity > 0)
            .then(|| quote!(else if outcome == #outcome::Deferred { #deferred }));
        let body = quote! {
            #let_id
            let outcome = #offered;
            if outcome == #outcome::Ignored #(&& #is_running)* { #ignored } #deferred
            outcome
        };
        let method = self.driver(&quote!(offer), &quote!(#event: #ty), &body);
        {
            let inline = self.inline(true);
            quote!(#inline #method)
        }
    }

    /// Gives `Handled` if it took a transition, or why it stopped.
    fn settle(&self) -> Option<TokenStream> {
        let (plan, scope, core) = (self.plan, &self.scope, quote!(self));
        let (outcome, run, some, private) =
            (&scope.outcome, &scope.run, &scope.some, &scope.private);
        let (event, done, error) = (&scope.event, &scope.done, &scope.error);
        let offer = self.drive(&core, &quote!(offer), &quote!(#event));
        let idle = if plan.kept_capacity > 0 {
            self.offer_kept(&offer)
        } else {
            quote!(return outcome)
        };
        let signals = [
            self.run
                .raises_events
                .then(|| quote!(#some(#private::Signal::Event(#event)) => #offer,)),
            plan.entries
                .done
                .map(|proc| self.invoke(proc, vec![quote!(#done)], &core))
                .map(|call| quote!(#some(#private::Signal::Done(#done)) => #call,)),
            plan.entries
                .error
                .map(|proc| self.invoke(proc, vec![quote!(#error)], &core))
                .map(|call| quote!(#some(#private::Signal::Error(#error)) => #call,)),
        ];
        let next = match (plan.raised_capacity, plan.kept_capacity) {
            (0, 0) => quote!(return outcome;),
            (0, _) => quote!(if #idle != #outcome::Handled { continue; }),
            _ => quote! {
                if #run.has_overflowed {
                    return #outcome::Overflow;
                }
                let offered = match #run.next_signal() { #(#signals)* _ => #idle };
                if offered != #outcome::Handled {
                    continue;
                }
            },
        };
        let eventless = plan
            .entries
            .eventless
            .map(|proc| self.invoke(proc, Vec::new(), &core));
        let step = eventless.map_or(
            next.clone(),
            |eventless| quote!(if #eventless != #outcome::Handled { #next }),
        );
        let (limit, last_limit) = (
            number(MICROSTEP_LIMIT as usize),
            number(2 * MICROSTEP_LIMIT as usize),
        );
        let may_stop = plan.layout.in_choice(self.chart).negated();
        let may_stop = (!may_stop.is_always(true))
            .then(|| self.cond(&may_stop, &Site::new(core)))
            .into_iter();
        let body = quote! {
            let mut outcome = #outcome::Ignored;
            loop {
                #step
                outcome = #outcome::Handled;
                *steps += 1;
                if *steps > #limit #(&& (*steps > #last_limit || #may_stop))* {
                    return #outcome::Livelock;
                }
            }
        };
        let method = self.driver(&quote!(settle), &quote!(steps: &mut u32), &body);
        self.run.settles.then(|| {
            let inline = self.inline(true);
            quote!(#inline #method)
        })
    }

    fn offer_kept(&self, offer: &TokenStream) -> TokenStream {
        let scope = &self.scope;
        let (outcome, run, event, some, none) = (
            &scope.outcome,
            &scope.run,
            &scope.event,
            &scope.some,
            &scope.none,
        );
        let events = self.deferrable().into_iter().map(|kept| {
            let (kept, event) = (
                self.kept_event(kept),
                self.event_with(kept, &self.field_names(kept)),
            );
            quote!(#some(#kept) => #event,)
        });
        quote!({
            let #some(place) = #run.next_kept else { return outcome };
            let #event = match self.kept.remove(place) {
                #(#events)*
                #none => {
                    #run.next_kept = #none;
                    return outcome;
                }
            };
            #run.offering = #some(place);
            let offered = #offer;
            #run.offering = #none;
            if offered == #outcome::Deferred {
                #run.next_kept = #some(place + 1);
            }
            offered
        })
    }

    fn keep(&self) -> Option<TokenStream> {
        let (outcome, run, event, ty) = (
            &self.scope.outcome,
            &self.scope.run,
            &self.scope.event,
            self.event_type(),
        );
        let events = self.deferrable().into_iter().map(|kept| {
            let (kept, event) = (
                self.kept_event(kept),
                self.event_with(kept, &self.field_names(kept)),
            );
            quote!(#event => self.kept.insert(#run.offering, #kept),)
        });
        let run_param = self.run_param();
        let generics = self.method_generics(&ty);
        (self.plan.kept_capacity > 0).then(|| {
            quote! {
                fn keep #generics(&mut self, #event: #ty, #run_param) -> #outcome {
                    if self.kept.is_full() {
                        #run.hand_back(#event);
                        return #outcome::Overflow;
                    }
                    match #event { #(#events)* _ => {} }
                    #outcome::Deferred
                }
            }
        })
    }

    fn timer_methods(&self) -> Option<TokenStream> {
        let (layout, scope, core, time) = (
            &self.plan.layout,
            &self.scope,
            quote!(self),
            self.time_type(),
        );
        let (outcome, some, none, private, duration) = (
            &scope.outcome,
            &scope.some,
            &scope.none,
            &scope.private,
            &scope.duration,
        );
        let last = layout.live_slots.checked_sub(1)?;
        let slots: Vec<_> = (0..=last).map(number).collect();
        let running: Vec<_> = layout.slots[..=last]
            .iter()
            .map(|slot| self.read(slot.running, &core))
            .collect();
        let fire = self
            .plan
            .entries
            .fire
            .iter()
            .enumerate()
            .map(|(slot, &proc)| {
                let (index, call) = (number(slot), self.invoke(proc, Vec::new(), &core));
                if slot == last {
                    quote!(_ => #call,)
                } else {
                    quote!(#index => #call,)
                }
            });
        let fire = if last == 0 {
            self.invoke(self.plan.entries.fire[0], Vec::new(), &core)
        } else {
            quote!(match slot { #(#fire)* })
        };
        let zero = if self.chart.clock.is_some() {
            quote!(0)
        } else {
            quote!(#duration::ZERO)
        };
        let limit = number(MICROSTEP_LIMIT as usize);
        let settle = self
            .run
            .settles
            .then(|| self.drive(&core, &quote!(settle), &quote!(&mut steps)))
            .map(|settle| {
                quote! {
                    outcome = #private::followed_by(outcome, #settle);
                    if #private::is_halt(outcome) {
                        return outcome;
                    }
                }
            });
        let body = quote! {
            let mut outcome = #outcome::Ignored;
            while let #some((left, slot)) = self.next_timer().filter(|(left, _)| *left <= dt) {
                if left > #zero {
                    self.elapse(left);
                    dt -= left;
                    steps = 0;
                }
                if steps >= #limit {
                    return #outcome::Livelock;
                }
                let fired = #fire;
                outcome = #private::followed_by(outcome, fired);
                steps += 1;
                #settle
            }
            self.elapse(dt);
            outcome
        };
        // Without a branch, a crowd of machines in mixed states costs no more than a uniform one.
        let elapse = if self.chart.clock.is_some() {
            quote!(#(self.timers[#slots] -= dt * u32::from(#running);)*)
        } else {
            quote!(#(if #running { self.timers[#slots] -= dt; })*)
        };
        let fire_due = self.driver(
            &quote!(fire_due),
            &quote!(mut dt: #time, mut steps: u32),
            &body,
        );
        Some(quote! {
            #[inline]
            fn next_timer(&self) -> ::core::option::Option<(#time, usize)> {
                let mut next: ::core::option::Option<(#time, usize)> = #none;
                #(
                    if #running && next.is_none_or(|(left, _)| self.timers[#slots] < left) {
                        next = #some((self.timers[#slots], #slots));
                    }
                )*
                next
            }

            #[inline]
            fn elapse(&mut self, dt: #time) {
                #elapse
            }

            #[cold]
            #fire_due
        })
    }
}

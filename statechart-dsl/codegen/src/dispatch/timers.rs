//! The core's methods that let time pass and fire the timers that fall due.

use crate::dispatch::settling::Drivers;
use crate::names::{Scope, mentions};
use crate::output::number;
use crate::user::site::Site;
use proc_macro2::TokenStream;
use quote::quote;
use statechart_chart::Trigger;
use statechart_plan::SlotId;
use std::collections::BTreeSet;

impl Drivers<'_> {
    /// Whether the core has `fire_due`.
    pub fn fires(&self) -> bool {
        self.plan.layout.live_slots > 0 || self.chart.is_parent()
    }

    pub fn timer_methods(&self) -> Option<TokenStream> {
        let (core, time, [option, usize]) = (
            quote!(self),
            self.api.clock.time_type(),
            self.scope.imported(["Option", "usize"]),
        );
        let next_timer = (self.plan.layout.live_slots > 0).then(|| {
            let nearest = self.nearest(&core, false);
            quote!(#[inline] fn next_timer(&self) -> #option<(#time, #usize)> { #nearest })
        });
        let fire_due = self.fires().then(|| match self.chart.is_parent() {
            true => self.fire_due_with_children(),
            false => self.fire_due(),
        });
        let elapse = self.elapse();
        Some(quote!(#next_timer #elapse #fire_due))
    }

    /// The least time left and its slot. If it `leaves_out_held`, that is of the timers which count in this call.
    pub(super) fn nearest(&self, core: &TokenStream, leaves_out_held: bool) -> TokenStream {
        let (private, time) = (&self.scope.private, self.api.clock.time_type());
        let times = self.storage.timers.live_slots().map(|slot| {
            let (at, left) = (
                number(slot.index()),
                self.storage.timers.time_in(slot, core),
            );
            if leaves_out_held {
                quote!(#core.late.counting(#at, #left))
            } else {
                left
            }
        });
        quote!(#private::nearest::<#time>(&[#(#times),*]))
    }

    /// The machine's own timer that is next to fire in this call.
    pub(super) fn next_own(&self, core: &TokenStream) -> TokenStream {
        if self.chart.is_wall || self.plan.layout.live_slots == 0 {
            self.nearest(core, self.chart.is_wall)
        } else {
            quote!(#core.next_timer())
        }
    }

    /// Whether the core has `elapse`.
    pub fn keeps_time(&self) -> bool {
        self.plan.layout.live_slots > 0
            || self.chart.is_wall
            || self.storage.vars.counting_stopwatches().next().is_some()
    }

    fn elapse(&self) -> Option<TokenStream> {
        let (core, dt, time, is_wall) = (
            quote!(self),
            self.scope.local("dt"),
            self.api.clock.time_type(),
            self.chart.is_wall,
        );
        let unless = |held: TokenStream, counting: TokenStream| {
            if is_wall {
                quote!(if !#held { #counting })
            } else {
                counting
            }
        };
        let timers = self.storage.timers.live_slots().map(|slot| {
            unless(
                self.storage.timers.held(slot.index(), &core),
                self.storage.timers.shorten(slot, &core),
            )
        });
        let stopwatches = self
            .storage
            .vars
            .counting_stopwatches()
            .map(|(stopwatch, counts)| {
                let counted = self.storage.vars.read_number(stopwatch, &core);
                let adding = quote!(#counted = #counted.saturating_add(#dt););
                let test = self.conditions.cond(&counts, &Site::new(core.clone()));
                let adding = if counts.is_always(true) {
                    adding
                } else {
                    quote!(if #test { #adding })
                };
                unless(self.storage.held_stopwatch(stopwatch, &core), adding)
            });
        let body: TokenStream = timers
            .chain(stopwatches)
            .chain(is_wall.then(|| quote!(self.late.pass(#dt);)))
            .collect();
        self.keeps_time()
            .then(|| quote!(#[inline] fn elapse(&mut self, #dt: #time) { #body }))
    }

    /// For when time has moved.
    pub(super) fn begin_instant(&self) -> TokenStream {
        let (run, steps) = (&self.scope.run, self.scope.local("steps"));
        let release =
            (self.plan.deferred_capacity > 0).then(|| quote!(#run.release.begin_instant();));
        quote!(#steps = 0; #release)
    }

    /// Statements that settle, and return if that is stopped.
    pub(super) fn settle_or_return(&self) -> Option<TokenStream> {
        let (private, [steps, result]) =
            (&self.scope.private, self.scope.locals(["steps", "outcome"]));
        self.storage.run.shape.settles.then(|| {
            let settle = self
                .callees
                .drive(&quote!(self), &quote!(settle), &quote!(&mut #steps));
            quote! {
                #result = #private::followed_by(#result, #settle);
                if #private::is_halt(#result) { return #result; }
            }
        })
    }

    /// The pattern that binds the slot that is due, and statements that fire it.
    pub(super) fn fire_slot(&self) -> (TokenStream, TokenStream) {
        let (
            Scope {
                outcome, private, ..
            },
            core,
        ) = (&self.scope, quote!(self));
        let [steps, slot, result] = self.scope.locals(["steps", "slot", "outcome"]);
        let calls = Vec::from_iter(
            self.plan
                .entries
                .fire
                .iter()
                .map(|&proc| self.callees.invoke(proc, &[], &core)),
        );
        let fire = match &calls[..] {
            [only] => only.clone(),
            several => {
                let slots = (0..several.len() - 1)
                    .map(number)
                    .map(|at| quote!(#at))
                    .chain([quote!(_)]);
                quote!(match #slot { #(#slots => #several,)* })
            }
        };
        let (limit, settle, skipping) = (
            number(self.plan.settling.limit.microsteps),
            self.settle_or_return(),
            self.skip_periods(),
        );
        let statements = quote! {
            if #steps >= #limit { return #outcome::Livelock; }
            #result = #private::followed_by(#result, #fire);
            #steps += 1;
            #settle
            #skipping
        };
        (
            if mentions(&statements, &slot) {
                quote!(#slot)
            } else {
                quote!(_)
            },
            statements,
        )
    }

    /// Under the wall clock, an `every` that has fired keeps its phase.
    fn skip_periods(&self) -> TokenStream {
        let (core, some, [slot, left]) = (
            quote!(self),
            &self.scope.some,
            self.scope.locals(["slot", "left"]),
        );
        let timers = self.plan.layout.timers.iter();
        let repeating = timers.filter(|(id, _)| {
            self.chart.is_wall && matches!(self.chart[**id].trigger, Trigger::Every(_))
        });
        let skip = |own: SlotId| {
            let (at, period, writing) = (
                number(own.index()),
                self.storage.timers.time_in(own, &core),
                self.storage.timers.write_slot(own, &quote!(#left), &core),
            );
            quote!(if let #some(#left) = self.late.skip_periods(#at, #period.filter(|_| #slot == #at)) { #writing })
        };
        BTreeSet::from_iter(repeating.map(|(_, timer)| timer.live))
            .into_iter()
            .map(skip)
            .collect()
    }

    fn fire_due(&self) -> TokenStream {
        let Scope {
            outcome,
            some,
            private,
            ..
        } = &self.scope;
        let [dt, steps, left, result] = self.scope.locals(["dt", "steps", "left", "outcome"]);
        let ([u32], time, zero) = (
            self.scope.imported(["u32"]),
            self.api.clock.time_type(),
            self.api.clock.amount(0),
        );
        let (next, (slot, fire), begin_instant) = (
            self.next_own(&quote!(self)),
            self.fire_slot(),
            self.begin_instant(),
        );
        let body = quote! {
            let mut #result = #outcome::Ignored;
            while let #some((#left, #slot)) = #private::due(#next, #dt) {
                if #left > #zero {
                    self.elapse(#left);
                    #dt -= #left;
                    #begin_instant
                }
                #fire
            }
            self.elapse(#dt);
            #result
        };
        let method = self.driver(
            &quote!(fire_due),
            &quote!(mut #dt: #time, mut #steps: #u32),
            &body,
        );
        quote!(#[cold] #method)
    }
}

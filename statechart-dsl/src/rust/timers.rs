//! The core's methods that let time pass and fire the timers that fall due.

use super::{Writer, number};
use crate::lean::Gather;
use crate::plan::MICROSTEP_LIMIT;
use proc_macro2::TokenStream;
use quote::quote;

impl Writer<'_> {
    pub(super) fn timer_methods(&self) -> Option<TokenStream> {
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
        let slots: Vec<_> = (0..=last).map(number).gather();
        let running: Vec<_> = layout.slots[..=last]
            .iter()
            .map(|slot| self.read(slot.running, &core))
            .gather();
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

//! The core's methods that let time pass and fire the timers that fall due.

use crate::dispatch::settling::Drivers;
use crate::names::Scope;
use crate::output::number;
use crate::user::site::Site;
use proc_macro2::TokenStream;
use quote::quote;

impl Drivers<'_> {
    pub fn timer_methods(&self) -> Option<TokenStream> {
        let (layout, core, time) = (&self.plan.layout, quote!(self), self.api.clock.time_type());
        let (private, dt, [option, usize]) = (
            &self.scope.private,
            self.scope.local("dt"),
            self.scope.imported(["Option", "usize"]),
        );
        let timers = self
            .storage
            .timers
            .live_slots()
            .map(|slot| self.storage.timers.shorten(slot, &core));
        let stopwatches = self
            .storage
            .vars
            .counting_stopwatches()
            .map(|(stopwatch, counts)| {
                let counted = self.storage.vars.read_number(stopwatch, &core);
                let adding = quote!(#counted = #counted.saturating_add(#dt););
                let test = self.conditions.cond(&counts, &Site::new(core.clone()));
                if counts.is_always(true) {
                    adding
                } else {
                    quote!(if #test { #adding })
                }
            });
        let elapse: TokenStream = timers.chain(stopwatches).collect();
        let elapse = (!elapse.is_empty())
            .then(|| quote!(#[inline] fn elapse(&mut self, #dt: #time) { #elapse }));
        if layout.live_slots == 0 {
            return elapse;
        }
        let times = self
            .storage
            .timers
            .live_slots()
            .map(|slot| self.storage.timers.time_in(slot, &core));
        let nearest = quote!(#private::nearest(&[#(#times),*]));
        let fire_due = self.fire_due();
        Some(quote! {
            #[inline] fn next_timer(&self) -> #option<(#time, #usize)> { #nearest }
            #elapse
            #[cold] #fire_due
        })
    }

    fn fire_due(&self) -> TokenStream {
        let (
            Scope {
                outcome,
                some,
                private,
                run,
                ..
            },
            core,
        ) = (&self.scope, quote!(self));
        let [dt, steps, left, slot, result] = self
            .scope
            .locals(["dt", "steps", "left", "slot", "outcome"]);
        let ([u32], time) = (self.scope.imported(["u32"]), self.api.clock.time_type());
        let calls: Vec<_> = self
            .plan
            .entries
            .fire
            .iter()
            .map(|&proc| self.callees.invoke(proc, &[], &core))
            .collect();
        let (slot, fire) = match &calls[..] {
            [only] => (quote!(_), only.clone()),
            several => {
                let slots = (0..several.len() - 1)
                    .map(number)
                    .map(|at| quote!(#at))
                    .chain([quote!(_)]);
                (
                    quote!(#slot),
                    quote!(match #slot { #(#slots => #several,)* }),
                )
            }
        };
        let zero = self.api.clock.amount(0);
        let limit = number(self.plan.settling.limit.microsteps);
        let begin_instant =
            (self.plan.deferred_capacity > 0).then(|| quote!(#run.release.begin_instant();));
        let settle = self.storage.run.shape.settles.then(|| {
            let settle = self
                .callees
                .drive(&core, &quote!(settle), &quote!(&mut #steps));
            quote! {
                #result = #private::followed_by(#result, #settle);
                if #private::is_halt(#result) {
                    return #result;
                }
            }
        });
        let body = quote! {
            let mut #result = #outcome::Ignored;
            while let #some((#left, #slot)) = #private::due(self.next_timer(), #dt) {
                if #left > #zero {
                    self.elapse(#left);
                    #dt -= #left;
                    #steps = 0;
                    #begin_instant
                }
                if #steps >= #limit {
                    return #outcome::Livelock;
                }
                #result = #private::followed_by(#result, #fire);
                #steps += 1;
                #settle
            }
            self.elapse(#dt);
            #result
        };
        self.driver(
            &quote!(fire_due),
            &quote!(mut #dt: #time, mut #steps: #u32),
            &body,
        )
    }
}

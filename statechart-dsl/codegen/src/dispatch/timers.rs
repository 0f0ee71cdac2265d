//! The core's methods that let time pass and fire the timers that fall due.

use crate::names::Scope;
use crate::user::expressions::Site;
use crate::{Writer, number};
use proc_macro2::TokenStream;
use quote::quote;
use statechart_chart::VarId;
use statechart_plan::Cond;

impl Writer<'_> {
    pub fn timer_methods(&self) -> Option<TokenStream> {
        let (layout, core, time) = (&self.plan.layout, quote!(self), self.time_type());
        let (private, dt, [option, usize]) = (
            &self.scope.private,
            self.scope.local("dt"),
            self.scope.imported(["Option", "usize"]),
        );
        let timers = self.live_slots().map(|slot| self.shorten(slot, &core));
        let stopwatches = self.counting_stopwatches().map(|(stopwatch, counts)| {
            let counted = self.read_number(stopwatch, &core);
            let adding = quote!(#counted = #counted.saturating_add(#dt););
            let test = self.cond(&counts, &Site::new(core.clone()));
            if counts.is_always(true) {
                adding
            } else {
                quote!(if #test { #adding })
            }
        });
        let elapse: TokenStream = timers.chain(stopwatches).collect();
        let allow = self.allow_in(&elapse, false);
        let elapse = (!elapse.is_empty())
            .then(|| quote!(#allow #[inline] fn elapse(&mut self, #dt: #time) { #elapse }));
        if layout.live_slots == 0 {
            return elapse;
        }
        let times = self.live_slots().map(|slot| self.time_in(slot, &core));
        let nearest = quote!(#private::nearest(&[#(#times),*]));
        let (allow, fire_due) = (self.allow_in(&nearest, false), self.fire_due());
        Some(quote! {
            #allow #[inline] fn next_timer(&self) -> #option<(#time, #usize)> { #nearest }
            #elapse
            #[cold] #fire_due
        })
    }

    /// The stopwatches that ever count, each with when it does.
    pub fn counting_stopwatches(&self) -> impl Iterator<Item = (VarId, Cond)> {
        let all = self
            .stopwatches()
            .map(|stopwatch| (stopwatch, self.plan.layout.counts(self.chart, stopwatch)));
        all.filter(|(_, counts)| !counts.is_always(false))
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
        let ([u32], time) = (self.scope.imported(["u32"]), self.time_type());
        let calls: Vec<_> = self
            .plan
            .entries
            .fire
            .iter()
            .map(|&proc| self.invoke(proc, &[], &core))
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
        let zero = self.amount(0);
        let limit = number(self.plan.settling.limit.microsteps);
        let begin_instant =
            (self.plan.kept_capacity > 0).then(|| quote!(#run.release.begin_instant();));
        let settle = self.run.settles.then(|| {
            let settle = self.drive(&core, &quote!(settle), &quote!(&mut #steps));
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

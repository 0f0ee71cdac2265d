//! Describes each timer to the runtime, and fills the slots of a loaded machine.

use crate::output::number;
use crate::snapshot::Snapshots;
use crate::snapshot::contents::needs_only_data;
use crate::tree::code::{Code, Head, Rest};
use crate::user::site::Site;
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use statechart_chart::Time;
use statechart_plan::{Leaves, SavedTimer, saved_timers};

impl Snapshots<'_> {
    pub(super) fn described_timer(
        &self,
        timer: &SavedTimer,
        snapshot: &TokenStream,
    ) -> TokenStream {
        let SavedTimer {
            transition: id,
            key,
            may_fail,
            is_stoppable,
            ..
        } = timer;
        let (transition, slots) = (&self.chart[*id], self.plan.layout.timers[id]);
        let trigger = &transition.written.trigger;
        let was = self
            .chart
            .former
            .timers
            .iter()
            .filter(|former| former.timer == *id)
            .map(|former| {
                let (key, length) = (&former.key, self.scope.optional(former.length.map(number)));
                quote!((#key, #length))
            });
        let target = self
            .scope
            .optional(timer.target.map(|state| number(state.index())));
        let [actions, guard] = [timer.actions, timer.guard].map(number);
        let leaves = match timer.leaves {
            Leaves::Always => quote!(Always),
            Leaves::ByPop => quote!(ByPop),
            Leaves::NotAlways => quote!(NotAlways),
        };
        let frozen = slots.frozen.unwrap_or(slots.live);
        let [state, live, frozen] = [
            transition.source.index(),
            slots.live.index(),
            frozen.index(),
        ]
        .map(number);
        quote! {
            #snapshot::Timer {
                state: #state,
                key: #key,
                trigger: #trigger,
                was: &[#(#was),*],
                target: #target,
                actions: #actions,
                guard: #guard,
                leaves: #snapshot::Leaves::#leaves,
                may_fail: #may_fail,
                is_stoppable: #is_stoppable,
                live_slot: #live,
                frozen_slot: #frozen,
            }
        }
    }

    fn saved_times(&self) -> impl Iterator<Item = &Time> {
        let timers = saved_timers(self.chart).into_iter();
        timers.filter_map(|timer| self.chart[timer.transition].trigger.time())
    }

    /// An array with each timer's whole time, if that is constant.
    pub(super) fn timer_lengths(&self) -> TokenStream {
        let site = Site::new(TokenStream::new());
        let lengths = self.saved_times().map(|time| {
            self.scope
                .optional(time.is_constant().then(|| self.user.time(time, &site)))
        });
        quote!([#(#lengths),*])
    }

    /// Writes only the slots where a timer runs: what marks a packed one idle may not fit the time's type.
    pub(super) fn loaded_timers(&self, core: &Ident, error: &TokenStream) -> Option<TokenStream> {
        let (some, none, site) = (&self.scope.some, &self.scope.none, Site::new(quote!(#core)));
        let computed: Vec<_> = (self.saved_times().enumerate())
            .filter(|(_, time)| needs_only_data(time))
            .map(|(at, time)| {
                let time = self.user.time(time, &site);
                (
                    Head::of(number(at).into_token_stream()),
                    quote!(#some(#time)),
                )
            })
            .collect();
        let [timer, draft, times, left] = self.scope.locals(["timer", "draft", "times", "left"]);
        let compute = if computed.is_empty() {
            quote!(|_| #none)
        } else {
            let time = Code::choose(&quote!(#timer), computed, &Rest::wildcard(), none.clone());
            quote!(|#timer| { #time })
        };
        let writes = self.plan.layout.slot_ids().map(|slot| {
            let (at, write) = (
                number(slot.index()),
                self.storage
                    .timers
                    .write_slot(slot, &quote!(#left), &site.core),
            );
            quote!(if let #some(#left) = #times[#at] { #write })
        });
        let slots = number(self.plan.layout.slots.len());
        (!self.plan.layout.slots.is_empty()).then(|| {
            quote! {
                let #times = #draft.times::<#error, #slots>(#compute)?;
                #(#writes)*
            }
        })
    }
}

//! The time left in each timer slot: some bits of a word, or else an element of the core's array.

use crate::api::Api;
use crate::names::Scope;
use crate::output::number;
use crate::storage::packing::{Home, Packing, Stored};
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use statechart_chart::Chart;
use statechart_plan::{Plan, SlotId};

/// Where a slot is.
enum SlotHome<'a> {
    /// The runtime's type for those bits, and their word.
    Packed(&'a Ident, TokenStream),
    Whole(TokenStream),
}

fn count_whole(timers: &[Stored]) -> usize {
    timers
        .iter()
        .filter(|stored| stored.home == Home::Field)
        .count()
}

/// Reads and writes the timer slots.
pub struct Timers<'a> {
    pub(super) chart: &'a Chart,
    pub(super) plan: &'a Plan,
    pub(super) scope: &'a Scope,
    pub(super) api: &'a Api<'a>,
    pub(super) packing: &'a Packing,
}

impl Timers<'_> {
    /// The length of the core's array.
    pub fn whole_timers(&self) -> usize {
        count_whole(&self.packing.timers)
    }

    pub fn live_slots(&self) -> impl Iterator<Item = SlotId> {
        self.plan
            .layout
            .slot_ids()
            .take(self.plan.layout.live_slots)
    }

    /// Under the wall clock, the flag of a live slot or, after those, of a stopwatch.
    pub fn held(&self, at: usize, core: &TokenStream) -> TokenStream {
        let at = number(at);
        quote!(#core.late.held[#at])
    }

    pub fn packed_timer_types(&self) -> TokenStream {
        let (private, time) = (&self.scope.private, self.api.clock.time_type());
        let alias = |Stored { name, home, .. }: &Stored| {
            let &Home::Bits { shift, width, .. } = home else {
                return None;
            };
            let [shift, width] = [shift, width].map(number);
            Some(quote!(type #name = #private::Packed<#time, #shift, #width>;))
        };
        self.packing.timers.iter().filter_map(alias).collect()
    }

    fn home_of(&self, slot: SlotId, core: &TokenStream) -> SlotHome<'_> {
        if let Some((ty, word)) = self.packing.packed_timer(slot, core) {
            return SlotHome::Packed(ty, word);
        }
        let at = number(count_whole(&self.packing.timers[..slot.index()]));
        SlotHome::Whole(quote!(#core.timers[#at]))
    }

    fn runs(&self, slot: SlotId, core: &TokenStream) -> TokenStream {
        match self.home_of(slot, core) {
            SlotHome::Packed(..) => self.packing.runs(slot, core),
            SlotHome::Whole(_) => self
                .packing
                .read_in(self.plan.layout[slot].running, &quote!(#core.vars)),
        }
    }

    /// Whether or not a timer runs.
    pub fn slot_time(&self, slot: SlotId, core: &TokenStream) -> TokenStream {
        match self.home_of(slot, core) {
            SlotHome::Packed(ty, word) => quote!(#ty::time(#word)),
            SlotHome::Whole(place) => place,
        }
    }

    /// The time left in a slot, if a timer runs in it.
    pub fn time_in(&self, slot: SlotId, core: &TokenStream) -> TokenStream {
        match self.home_of(slot, core) {
            SlotHome::Packed(ty, word) => quote!(#ty::left(#word)),
            SlotHome::Whole(time) => {
                let runs = self.runs(slot, core);
                quote!(#runs.then_some(#time))
            }
        }
    }

    pub fn write_slot(&self, slot: SlotId, time: &TokenStream, core: &TokenStream) -> TokenStream {
        match self.home_of(slot, core) {
            SlotHome::Packed(ty, word) => quote!(#ty::set(#time, &mut #word);),
            SlotHome::Whole(place) => quote!(#place = #time;),
        }
    }

    pub fn clear_timer(&self, slot: SlotId, core: &TokenStream) -> TokenStream {
        match self.home_of(slot, core) {
            SlotHome::Packed(ty, word) => quote!(#ty::clear(&mut #word);),
            SlotHome::Whole(_) => self.write_slot(slot, &self.api.clock.idle_time(), core),
        }
    }

    /// `to` is idle. What stands for that in one slot may be a time in another.
    pub fn copy_timer(&self, to: SlotId, from: SlotId, core: &TokenStream) -> TokenStream {
        let (runs, copy) = (
            self.runs(from, core),
            self.write_slot(to, &self.slot_time(from, core), core),
        );
        match [to, from].map(|slot| self.home_of(slot, core)) {
            [SlotHome::Whole(_), SlotHome::Whole(_)] => copy,
            _ => quote!(if #runs { #copy }),
        }
    }

    /// Whether nothing in the slot falls due within `dt`.
    pub fn is_later(&self, slot: SlotId, core: &TokenStream) -> TokenStream {
        let (private, dt, runs) = (
            &self.scope.private,
            self.scope.local("dt"),
            self.runs(slot, core),
        );
        match (self.home_of(slot, core), self.chart.clock) {
            (SlotHome::Packed(ty, word), _) => quote!(#ty::is_later(#dt, #word)),
            (SlotHome::Whole(place), Some(_)) => quote!(#place > #private::ticks_if(#runs, #dt)),
            (SlotHome::Whole(place), None) => quote!(#place > #dt),
        }
    }

    /// Takes `dt` from a slot that has that much.
    pub fn shorten(&self, slot: SlotId, core: &TokenStream) -> TokenStream {
        let (private, dt, runs) = (
            &self.scope.private,
            self.scope.local("dt"),
            self.runs(slot, core),
        );
        match (self.home_of(slot, core), self.chart.clock) {
            (SlotHome::Packed(ty, word), _) => quote!(#ty::shorten(#dt, &mut #word);),
            (SlotHome::Whole(place), Some(_)) => quote!(#place -= #private::ticks_if(#runs, #dt);),
            (SlotHome::Whole(place), None) => quote!(if #runs { #place -= #dt; }),
        }
    }
}

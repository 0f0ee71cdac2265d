//! The time left in each timer slot: some bits of a word, or else an element of the core's array.

use super::bits::binary;
use super::layout::{Home, Stored};
use crate::{Writer, number};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};
use statechart_plan::SlotId;

/// Where a slot is.
enum Place<'a> {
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

impl Writer<'_> {
    /// The length of the core's array.
    pub fn whole_timers(&self) -> usize {
        count_whole(&self.vars.timers)
    }

    pub fn live_slots(&self) -> impl Iterator<Item = SlotId> {
        self.plan
            .layout
            .slot_ids()
            .take(self.plan.layout.live_slots)
    }

    pub fn packed_timer_types(&self) -> TokenStream {
        let (private, time) = (&self.scope.private, self.time_type());
        let alias = |Stored { name, home, .. }: &Stored| {
            let &Home::Bits { shift, width, .. } = home else {
                return None;
            };
            let [shift, width] = [shift, width].map(number);
            Some(quote!(type #name = #private::Packed<#time, #shift, #width>;))
        };
        self.vars.timers.iter().filter_map(alias).collect()
    }

    /// What a word holds while no timer runs and every variable is at zero.
    pub(super) fn first_word(&self, at: usize) -> TokenStream {
        let masks = self
            .vars
            .timers
            .iter()
            .filter_map(|stored| match stored.home {
                Home::Bits { word, shift, width } if word == at => {
                    Some(((1_u64 << width) - 1) << shift)
                }
                _ => None,
            });
        match masks.sum() {
            0 => quote!(0),
            bits => binary(bits).into_token_stream(),
        }
    }

    /// What an element of the array holds while no timer runs in it, so that it is never the first due.
    pub fn idle_time(&self) -> TokenStream {
        let time = self.time_type();
        quote!(#time::MAX)
    }

    fn place_of(&self, slot: SlotId, core: &TokenStream) -> Place<'_> {
        let stored = &self.vars.timers[slot.index()];
        if let Home::Bits { word, .. } = stored.home {
            let word = format_ident!("bits_{word}");
            return Place::Packed(&stored.name, quote!(#core.vars.#word));
        }
        let at = number(count_whole(&self.vars.timers[..slot.index()]));
        Place::Whole(quote!(#core.timers[#at]))
    }

    pub(super) fn runs(&self, slot: SlotId, core: &TokenStream) -> TokenStream {
        match self.place_of(slot, core) {
            Place::Packed(ty, word) => quote!(#ty::runs(#word)),
            Place::Whole(_) => self.read(self.plan.layout[slot].running, core),
        }
    }

    /// Whether or not a timer runs.
    pub fn slot_time(&self, slot: SlotId, core: &TokenStream) -> TokenStream {
        match self.place_of(slot, core) {
            Place::Packed(ty, word) => quote!(#ty::time(#word)),
            Place::Whole(place) => place,
        }
    }

    /// The time left in a slot, if a timer runs in it.
    pub fn time_in(&self, slot: SlotId, core: &TokenStream) -> TokenStream {
        match self.place_of(slot, core) {
            Place::Packed(ty, word) => quote!(#ty::left(#word)),
            Place::Whole(time) => {
                let runs = self.runs(slot, core);
                quote!(#runs.then_some(#time))
            }
        }
    }

    pub fn write_slot(&self, slot: SlotId, time: &TokenStream, core: &TokenStream) -> TokenStream {
        match self.place_of(slot, core) {
            Place::Packed(ty, word) => quote!(#ty::set(#time, &mut #word);),
            Place::Whole(place) => quote!(#place = #time;),
        }
    }

    pub fn clear_timer(&self, slot: SlotId, core: &TokenStream) -> TokenStream {
        match self.place_of(slot, core) {
            Place::Packed(ty, word) => quote!(#ty::clear(&mut #word);),
            Place::Whole(_) => self.write_slot(slot, &self.idle_time(), core),
        }
    }

    /// `to` is idle. What stands for that in one slot may be a time in another.
    pub fn copy_timer(&self, to: SlotId, from: SlotId, core: &TokenStream) -> TokenStream {
        let (runs, copy) = (
            self.runs(from, core),
            self.write_slot(to, &self.slot_time(from, core), core),
        );
        match [to, from].map(|slot| self.place_of(slot, core)) {
            [Place::Whole(_), Place::Whole(_)] => copy,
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
        match (self.place_of(slot, core), self.chart.clock) {
            (Place::Packed(ty, word), _) => quote!(#ty::is_later(#dt, #word)),
            (Place::Whole(place), Some(_)) => quote!(#place > #private::ticks_if(#runs, #dt)),
            (Place::Whole(place), None) => quote!(#place > #dt),
        }
    }

    /// Takes `dt` from a slot that has that much.
    pub fn shorten(&self, slot: SlotId, core: &TokenStream) -> TokenStream {
        let (private, dt, runs) = (
            &self.scope.private,
            self.scope.local("dt"),
            self.runs(slot, core),
        );
        match (self.place_of(slot, core), self.chart.clock) {
            (Place::Packed(ty, word), _) => quote!(#ty::shorten(#dt, &mut #word);),
            (Place::Whole(place), Some(_)) => quote!(#place -= #private::ticks_if(#runs, #dt);),
            (Place::Whole(place), None) => quote!(if #runs { #place -= #dt; }),
        }
    }
}

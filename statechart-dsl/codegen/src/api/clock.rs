//! The machine's type for time, and constants of it.

use crate::names::Scope;
use crate::output::number;
use proc_macro2::TokenStream;
use quote::quote;
use statechart_chart::Chart;
use statechart_syntax::units::SECOND;

/// Spells times, in ticks or as a `Duration`.
pub struct Clock<'a> {
    pub(super) chart: &'a Chart,
    pub(super) scope: &'a Scope,
}

impl Clock<'_> {
    pub fn time_type(&self) -> TokenStream {
        self.scope.imported([if self.chart.clock.is_some() {
            "u32"
        } else {
            "Duration"
        }])[0]
            .clone()
    }

    /// For the user's module, where nothing is imported.
    pub fn full_time_type(&self) -> TokenStream {
        if self.chart.clock.is_some() {
            quote!(::core::primitive::u32)
        } else {
            quote!(::core::time::Duration)
        }
    }

    /// A time in ticks or nanoseconds, in the machine's type for it.
    pub fn amount(&self, time: u128) -> TokenStream {
        let [duration] = self.scope.imported(["Duration"]);
        let (seconds, nanos) = (time / SECOND, time % SECOND);
        let [ticks, whole, part, millis] = [time, seconds, nanos, time / 1_000_000].map(number);
        match nanos {
            _ if self.chart.clock.is_some() => quote!(#ticks),
            0 if seconds == 0 => quote!(#duration::ZERO),
            0 => quote!(#duration::from_secs(#whole)),
            1.. if seconds < 60 && nanos.is_multiple_of(1_000_000) => {
                quote!(#duration::from_millis(#millis))
            }
            _ => quote!(#duration::new(#whole, #part)),
        }
    }

    /// What an element of the array holds while no timer runs in it, so that it is never the first due.
    pub fn idle_time(&self) -> TokenStream {
        let time = self.time_type();
        quote!(#time::MAX)
    }
}

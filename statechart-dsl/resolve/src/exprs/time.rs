//! Takes a literal or constant time, and gives it in the machine's own unit. The arithmetic is in whole numbers, so `0.1s` is exact.

use crate::base::diagnostics::count;
use crate::base::draft::Draft;
use crate::base::scope::Scope;
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use statechart_chart::{Chart, Time};
use statechart_source::finding::{Code, Finding};
use statechart_syntax::units::{SECOND, UNITS, split_unit};
use statechart_syntax::{Run, expr};
use std::time::Duration;

const OUT_OF_RANGE: &str = "this time is out of range";
const FITS_A_DURATION: &str = "a time is a whole number of nanoseconds that fits a `Duration`";

/// A time before it is rounded to ticks.
#[derive(Clone, Copy)]
pub struct ExactTime {
    /// Of a tick under a clock, and else of a second.
    pub billionths: u128,
    pub run: Run,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rounding {
    Up,
    Down,
}

impl ExactTime {
    pub fn of_literal(draft: &mut Draft<'_>, literal: expr::Time, run: Run) -> Option<Self> {
        let billionths = match (literal, draft.chart.clock) {
            (expr::Time::Nanos(Some(nanos)), clock) if nanos / SECOND <= u64::MAX.into() => {
                Some(nanos * u128::from(clock.unwrap_or(1)))
            }
            (expr::Time::Nanos(_), _) => {
                return draft.fail(run, OUT_OF_RANGE, FITS_A_DURATION);
            }
            (expr::Time::Ticks(ticks), Some(_)) => {
                ticks.and_then(|ticks| ticks.checked_mul(SECOND))
            }
            (expr::Time::Ticks(_), None) if draft.diagnostics.was_skipped("clock") => return None,
            (expr::Time::Ticks(_), None) => {
                return draft.fail(
                    run,
                    "`ticks` needs a clock",
                    "add `clock 60hz;` to the machine, or write a time such as `250ms`",
                );
            }
        };
        Self::new(draft, billionths, run)
    }

    /// `None` is a time that has overflowed.
    pub fn new(draft: &mut Draft<'_>, billionths: Option<u128>, run: Run) -> Option<Self> {
        let (most, help) = match draft.chart.clock {
            Some(_) => (
                u128::from(u32::MAX) * SECOND,
                "under a clock, a time is a whole number of ticks that fits a `u32`",
            ),
            None => (Duration::MAX.as_nanos(), FITS_A_DURATION),
        };
        // With no machine in sight, whichever is longer may do.
        let most = if draft.is_clock_assumed {
            Duration::MAX.as_nanos()
        } else {
            most
        };
        match billionths.filter(|&billionths| billionths <= most) {
            Some(billionths) => Some(Self { billionths, run }),
            None => draft.fail(run, OUT_OF_RANGE, help),
        }
    }

    pub fn rounded_up(self, chart: &Chart) -> u128 {
        self.billionths.div_ceil(chart.clock.map_or(1, |_| SECOND))
    }

    /// Whether the machine's time can have this very value.
    pub fn is_whole(self, chart: &Chart) -> bool {
        chart.clock.is_none() || self.billionths.is_multiple_of(SECOND)
    }

    /// In ticks under a clock, and else in nanoseconds. It warns if that is not exact.
    pub fn round(self, draft: &mut Draft<'_>, rounding: Rounding, scope: &Scope) -> u128 {
        let (ticks, way) = match rounding {
            _ if draft.chart.clock.is_none() => return self.billionths,
            Rounding::Up => (self.billionths.div_ceil(SECOND), "up"),
            Rounding::Down => (self.billionths / SECOND, "down"),
        };
        if !self.is_whole(&draft.chart) {
            self.warn(
                draft,
                scope,
                format!(
                    "it is rounded {way}; to say so, write `{}`",
                    count(ticks as usize, "tick")
                ),
            );
        }
        ticks
    }

    /// Warns that it is not a whole number of ticks.
    pub fn warn(self, draft: &mut Draft<'_>, scope: &Scope, help: String) {
        if let Some(rate) = draft.chart.clock.filter(|_| !draft.is_clock_assumed) {
            let message = format!(
                "`{}` is not a whole number of ticks at {rate}hz",
                draft.tokens.spell(self.run)
            );
            let warning = Finding::new(Code::InexactTime, draft.span(self.run), message).help(help);
            scope.at(draft, self.run.start).warn(draft, warning);
        }
    }

    /// As the length of a timer, which never fires early.
    pub fn length(self, draft: &mut Draft<'_>, scope: &Scope) -> Time {
        let length = self.round(draft, Rounding::Up, scope);
        match draft.chart.clock {
            Some(_) => Time::Ticks(length as u32),
            None => Time::Duration(Duration::new(
                (length / SECOND) as u64,
                (length % SECOND) as u32,
            )),
        }
    }
}

/// A time as Rust, in the machine's time type.
pub fn time_tokens(draft: &mut Draft<'_>, time: ExactTime, scope: &Scope) -> TokenStream {
    let length = time.round(draft, Rounding::Up, scope);
    let (ticks, seconds, nanos) = (
        length as u32,
        (length / SECOND) as u64,
        (length % SECOND) as u32,
    );
    match draft.chart.clock {
        Some(_) => quote!(#ticks),
        None => {
            quote_spanned!(draft.tokens.rust_span(time.run.start)=> ::core::time::Duration::new(#seconds, #nanos))
        }
    }
}

/// Reports that `run`, which begins with a number, is not a time.
pub fn report_wrong_unit(draft: &mut Draft<'_>, run: Run) {
    let (number, attached) = split_unit(draft.tokens.text(run.start));
    let unit = match attached {
        _ if run.len() > 2 => String::new(),
        "" => draft.tokens.nth(run, 1).to_lowercase(),
        _ => attached.to_lowercase(),
    };
    let meant = UNITS
        .iter()
        .find(|(name, _, slips)| *name == unit || slips.contains(&&*unit));
    let help = match (meant, &*unit) {
        (Some((name, ..)), _) => format!("write `{number}{name}`"),
        (_, "tick" | "ticks" | "frame" | "frames") => format!("write `{number} ticks`"),
        _ => {
            "the units are `ns`, `us`, `ms`, `s`, `min`, `h` and `d`, and `150 ticks` under a clock"
                .to_owned()
        }
    };
    draft.error(
        run,
        format!("`{}` is not a time", draft.tokens.spell(run)),
        help,
    );
}

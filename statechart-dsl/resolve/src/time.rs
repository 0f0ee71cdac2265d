//! Reads times and the clock, in whole numbers so that `0.1s` is exact.

use super::Resolver;
use super::functions::Known;
use super::values::Scope;
use statechart_chart::{Init, Time, ValueKind};
use statechart_source::finding::{Code, Finding};
use statechart_syntax::units::{SECOND, UNITS, nanos_in, scaled, split_unit};
use statechart_syntax::{Run, TokenKind};
use std::time::Duration;

impl Resolver<'_> {
    /// A faulty clock still makes time count in ticks.
    pub(super) fn clock(&mut self, value: Run) -> u32 {
        let (number, unit) = split_unit(self.tokens.text(value.start));
        let scale = match unit {
            "hz" | "Hz" => Some(1),
            "khz" | "kHz" => Some(1_000),
            "mhz" | "MHz" => Some(1_000_000),
            _ => None,
        };
        let rate = scale
            .filter(|_| value.len() == 1)
            .and_then(|scale| u32::try_from(scaled(number, scale)?).ok());
        rate.filter(|&rate| rate > 0).unwrap_or_else(|| {
            self.error(
                value,
                "a clock ticks a whole number of times a second, at least once",
                "write it like `clock 60hz;`",
            );
            self.has_faulty_clock = true;
            1
        })
    }

    /// Whether `run` is a literal time, and not just a number.
    pub(super) fn is_time(&self, run: Run) -> bool {
        let (_, unit) = split_unit(self.tokens.text(run.start));
        self.tokens[run.start].kind == TokenKind::Number
            && (nanos_in(unit).is_some() || matches!(self.tokens.nth(run, 1), "ticks" | "tick"))
    }

    /// A literal time, in the machine's time type.
    pub(super) fn time_as_value(&mut self, run: Run, scope: &Scope) -> Option<(ValueKind, Known)> {
        let value = match self.time(run, scope)? {
            Time::Ticks(ticks) => quote::quote!(#ticks),
            Time::Duration(time) => {
                let (seconds, nanos) = (time.as_secs(), time.subsec_nanos());
                quote::quote!(::core::time::Duration::new(#seconds, #nanos))
            }
            Time::Call(_) | Time::Value(_) => return None,
        };
        Some((ValueKind::Rust(value), Known::Likely(self.time_type())))
    }

    pub(super) fn time_type(&self) -> syn::Type {
        match self.chart.clock {
            Some(_) => syn::parse_quote!(u32),
            None => syn::parse_quote!(::core::time::Duration),
        }
    }

    pub(super) fn time(&mut self, run: Run, scope: &Scope) -> Option<Time> {
        if let Some(given) = self.given(run) {
            return self.at_include(given, |outer| outer.time(given.run, &given.scope(scope)));
        }
        if self.tokens[run.start].kind != TokenKind::Number {
            return match self.computed(run, scope, None)? {
                Init::Call(call) => Some(Time::Call(call.into())),
                Init::Value(value) => Some(Time::Value(value.into())),
                Init::Param | Init::Default => None,
            };
        }
        let (number, attached) = split_unit(self.tokens.text(run.start));
        let detached = self.tokens.nth(run, 1);
        if run.len() > 2 {
            self.wrong_unit(run, number, "");
            return None;
        }
        if attached.is_empty() && matches!(detached, "ticks" | "tick") {
            return self.ticks(run, number);
        }
        let Some(&(_, scale, _)) = UNITS
            .iter()
            .find(|unit| unit.0 == attached && detached.is_empty())
        else {
            self.wrong_unit(
                run,
                number,
                if attached.is_empty() {
                    detached
                } else {
                    attached
                },
            );
            return None;
        };
        let Some(nanos) = scaled(number, scale).filter(|nanos| nanos / SECOND <= u64::MAX.into())
        else {
            self.error(
                run,
                "this time is out of range",
                "a time is a whole number of nanoseconds that fits a `Duration`",
            );
            return None;
        };
        let Some(rate) = self.chart.clock else {
            return Some(Time::Duration(Duration::new(
                (nanos / SECOND) as u64,
                (nanos % SECOND) as u32,
            )));
        };
        let billionths = nanos * u128::from(rate);
        let ticks = self.fit_ticks(run, Some(billionths.div_ceil(SECOND)))?;
        if !billionths.is_multiple_of(SECOND) && !self.has_faulty_clock {
            let message = format!(
                "`{}` is not a whole number of ticks at {rate}hz",
                self.tokens.text(run.start)
            );
            let finding = Finding::new(Code::InexactTime, self.span(run), message).help(format!(
                "it is rounded up; to say so, write `{}`",
                super::count(ticks as usize, "tick")
            ));
            self.report_if(self.chart.judge(finding, scope.state, &scope.lints));
        }
        Some(Time::Ticks(ticks))
    }

    /// The time of an assertion, in ticks under a clock and else in nanoseconds.
    pub(super) fn longest_time(&mut self, run: Run, scope: &Scope) -> Option<u128> {
        if self.tokens[run.start].kind != TokenKind::Number {
            self.error(
                run,
                "the checker cannot know a time that comes from Rust",
                "write a literal time, such as `30s`",
            );
            return None;
        }
        self.time(run, scope)?.literal()
    }

    fn ticks(&mut self, run: Run, number: &str) -> Option<Time> {
        if self.chart.clock.is_none() {
            if !self.lost_words.contains("clock") {
                self.error(
                    run,
                    "`ticks` needs a clock",
                    "add `clock 60hz;` to the machine, or write a time such as `250ms`",
                );
            }
            return None;
        }
        self.fit_ticks(run, scaled(number, 1)).map(Time::Ticks)
    }

    fn fit_ticks(&mut self, run: Run, ticks: Option<u128>) -> Option<u32> {
        let ticks = ticks.and_then(|ticks| u32::try_from(ticks).ok());
        if ticks.is_none() {
            self.error(
                run,
                "this time is out of range",
                "under a clock, a time is a whole number of ticks that fits a `u32`",
            );
        }
        ticks
    }

    fn wrong_unit(&mut self, run: Run, number: &str, unit: &str) {
        let lower = unit.to_lowercase();
        let meant = UNITS
            .iter()
            .find(|(name, _, slips)| *name == lower || slips.contains(&&*lower));
        let help = match (meant, &*lower) {
            (Some((name, ..)), _) => format!("write `{number}{name}`"),
            (_, "tick" | "ticks" | "frame" | "frames") => format!("write `{number} ticks`"),
            _ => {
                "the units are `ns`, `us`, `ms`, `s`, `min` and `h`, and `150 ticks` under a clock"
                    .to_owned()
            }
        };
        self.error(
            run,
            format!("`{}` is not a time", self.tokens.spell(run)),
            help,
        );
    }
}

//! Tells which of a chart's timers a snapshot means, and what it has left.

use super::draft::Saved;
use super::{Schema, Timer};
use core::time::Duration;

const SECOND: u128 = 1_000_000_000;

/// A machine's time, in ticks or in nanoseconds.
pub trait Units: Copy + Ord {
    fn units(self) -> u128;

    /// `units` are at most those of some time.
    fn of(units: u128) -> Self;
}

impl Units for u32 {
    fn units(self) -> u128 {
        self.into()
    }

    fn of(units: u128) -> Self {
        units as Self
    }
}

impl Units for Duration {
    fn units(self) -> u128 {
        self.as_nanos()
    }

    fn of(units: u128) -> Self {
        Self::new((units / SECOND) as u64, (units % SECOND) as u32)
    }
}

/// The keyword and the length of a trigger with a literal time, such as `after 1.5s`.
fn literal(trigger: &str, clock: Option<u32>) -> Option<(&str, u128)> {
    let (keyword, time) = trigger.split_once(' ')?;
    let (number, unit) = time.split_at(
        time.find(|letter| !matches!(letter, '0'..='9' | '_' | '.'))
            .filter(|&at| at > 0)?,
    );
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let fraction = fraction
        .trim_end_matches(['0', '_'])
        .chars()
        .filter(char::is_ascii_digit);
    let divisor = 10_u128.checked_pow(fraction.clone().count().try_into().ok()?)?;
    let mut digits = whole
        .chars()
        .chain(fraction)
        .filter_map(|digit| digit.to_digit(10));
    let scaled = digits.try_fold(0_u128, |sum, digit| {
        sum.checked_mul(10)?.checked_add(digit.into())
    })?;
    let scale = match unit {
        " tick" | " ticks" => return Some((keyword, scaled / divisor)),
        "ns" => 1,
        "us" => 1_000,
        "ms" => 1_000_000,
        "s" => SECOND,
        "min" => 60 * SECOND,
        "h" => 3_600 * SECOND,
        _ => return None,
    };
    let nanos = scaled.checked_mul(scale)? / divisor;
    Some((
        keyword,
        clock.map_or(Some(nanos), |rate| {
            Some(nanos.checked_mul(rate.into())?.div_ceil(SECOND))
        })?,
    ))
}

/// How a timer in a snapshot stands to the one in the chart.
#[derive(Clone, Copy)]
pub(super) enum Likeness {
    Same,
    /// Its time may have been another.
    Retuned,
    /// Its time was this literal.
    Was(u128),
}

pub(super) enum Unfit {
    TooLong,
    NeedsContext,
}

impl Timer {
    /// What a snapshot calls it.
    pub(super) fn key(&self) -> &'static str {
        self.name.unwrap_or(self.trigger)
    }
}

impl Schema {
    /// The timer of `state` that `key` means, among those that are `unread`. Namesakes go by their order.
    pub(super) fn timer_called(
        &self,
        state: usize,
        key: &str,
        unread: impl Fn(usize) -> bool,
    ) -> Option<(usize, Likeness)> {
        let time = literal(key, self.clock);
        let is_it =
            |text: &&str| *text == key || time.is_some() && literal(text, self.clock) == time;
        let find = |fits: &dyn Fn(&Timer) -> bool| {
            (0..self.timers.len())
                .find(|&at| self.timers[at].state == state && unread(at) && fits(&self.timers[at]))
        };
        let was = time.map_or(Likeness::Retuned, |(_, length)| Likeness::Was(length));
        (find(&|timer| timer.name == Some(key)).map(|at| (at, Likeness::Retuned)))
            .or_else(|| find(&|timer| timer.key() == key).map(|at| (at, Likeness::Same)))
            .or_else(|| {
                find(&|timer| timer.name.is_none() && is_it(&timer.trigger))
                    .map(|at| (at, Likeness::Same))
            })
            .or_else(|| find(&|timer| timer.was.iter().any(is_it)).map(|at| (at, was)))
            .or_else(|| find(&|timer| is_it(&timer.trigger)).map(|at| (at, Likeness::Same)))
    }
}

impl<T: Units> Saved<T> {
    /// What the timer now has left, or why that cannot be said. `fixed` is its whole time if that is
    /// constant, and `compute` gives any other, unless it needs the context.
    pub(super) fn left(
        self,
        fixed: Option<T>,
        compute: impl Fn() -> Option<T>,
    ) -> Result<Option<T>, Unfit> {
        Ok(Some(match self {
            Self::Spent => return Ok(None),
            Self::Missing => fixed.or_else(compute).ok_or(Unfit::NeedsContext)?,
            Self::Left(left, Likeness::Same) if fixed.is_some_and(|whole| left > whole) => {
                return Err(Unfit::TooLong);
            }
            Self::Left(left, Likeness::Same | Likeness::Retuned) => {
                fixed.map_or(left, |whole| left.min(whole))
            }
            Self::Left(left, Likeness::Was(length)) => {
                let passed = length.checked_sub(left.units()).ok_or(Unfit::TooLong)?;
                fixed
                    .or_else(compute)
                    .map_or(left, |whole| T::of(whole.units().saturating_sub(passed)))
            }
        }))
    }
}

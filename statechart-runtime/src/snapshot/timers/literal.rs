//! Formats 1 and 2 hold a timer's length only as the text of its trigger.

use super::SECOND;

/// The length of a trigger such as `after 1.5s`. The units are those that these formats had.
pub(super) fn length(trigger: &str, clock: Option<u32>) -> Option<u128> {
    let (_, time) = trigger.split_once(' ')?;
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
        " tick" | " ticks" => return Some(scaled / divisor),
        "ns" => 1,
        "us" => 1_000,
        "ms" => 1_000_000,
        "s" => SECOND,
        "min" => 60 * SECOND,
        "h" => 3_600 * SECOND,
        _ => return None,
    };
    let nanos = scaled.checked_mul(scale)? / divisor;
    clock.map_or(Some(nanos), |rate| {
        Some(nanos.checked_mul(rate.into())?.div_ceil(SECOND))
    })
}

//! Reads and writes amounts of time, for charts and scripts alike.

pub const SECOND: u128 = 1_000_000_000;

/// Each unit, its nanoseconds, and the ways people misspell it.
pub const UNITS: &[(&str, u128, &[&str])] = &[
    ("ns", 1, &["nanos", "nsec"]),
    ("us", 1_000, &["µs", "μs", "micros", "usec", "microseconds"]),
    (
        "ms",
        1_000_000,
        &["millis", "msec", "msecs", "milliseconds"],
    ),
    ("s", SECOND, &["sec", "secs", "second", "seconds"]),
    ("min", 60 * SECOND, &["m", "mins", "minute", "minutes"]),
    ("h", 3_600 * SECOND, &["hr", "hrs", "hour", "hours"]),
    ("d", 86_400 * SECOND, &["day", "days"]),
];

/// `1_000.5ms` as its digits and its unit.
pub fn split_unit(text: &str) -> (&str, &str) {
    text.split_at(
        text.find(|letter| !matches!(letter, '0'..='9' | '_' | '.'))
            .unwrap_or(text.len()),
    )
}

/// The decimal `number` times `scale`, if that is whole and fits.
pub fn scaled(number: &str, scale: u128) -> Option<u128> {
    let number = number.replace('_', "");
    let (whole, fraction) = number.split_once('.').unwrap_or((&number, ""));
    let fraction = fraction.trim_end_matches('0');
    let product = format!("{whole}{fraction}")
        .parse::<u128>()
        .ok()?
        .checked_mul(scale)?;
    let divisor = 10_u128.checked_pow(fraction.len().try_into().ok()?)?;
    product.is_multiple_of(divisor).then(|| product / divisor)
}

pub fn nanos_in(unit: &str) -> Option<u128> {
    UNITS
        .iter()
        .find(|(name, ..)| *name == unit)
        .map(|(_, nanos, _)| *nanos)
}

pub(crate) fn hertz_in(unit: &str) -> Option<u128> {
    match unit {
        "hz" | "Hz" => Some(1),
        "khz" | "kHz" => Some(1_000),
        "mhz" | "MHz" => Some(1_000_000),
        _ => None,
    }
}

/// In the largest unit, up to seconds, that gives a whole number.
pub fn format(nanos: u128) -> String {
    let fits =
        |(_, scale, _): &&(&str, u128, &[&str])| *scale <= SECOND && nanos.is_multiple_of(*scale);
    let (unit, scale, _) = UNITS.iter().rfind(fits).unwrap_or(&UNITS[0]);
    format!("{}{unit}", nanos / scale)
}

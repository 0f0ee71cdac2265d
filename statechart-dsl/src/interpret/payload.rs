//! Matches a payload that is only text against a pattern, knowing nothing of the user's types.

use crate::chart::{Chart, Pattern, Signal, Value};
use quote::ToTokens;
use syn::Pat;
use syn::parse::Parser;

/// The text of a raised event's payload.
pub(super) fn raised(chart: &Chart, signal: Signal, values: &[Value]) -> String {
    let Signal::Event(event) = signal else {
        return String::new();
    };
    let fields = chart[event]
        .fields
        .iter()
        .zip(values)
        .map(|(field, value)| match &field.ident {
            Some(name) => format!("{name}: {}", value.text),
            None => value.text.clone(),
        });
    let fields = fields.collect::<Vec<_>>().join(", ");
    match chart[event].fields {
        syn::Fields::Unit => String::new(),
        syn::Fields::Unnamed(_) => format!("({fields})"),
        syn::Fields::Named(_) => format!("{{ {fields} }}"),
    }
}

/// Reads what follows an event's name.
pub(super) fn parse(payload: &str) -> Option<Pat> {
    Pat::parse_single.parse_str(&format!("Event{payload}")).ok()
}

/// A part of the pattern matches if it is spelt like that part of the payload, or matches anything.
pub(super) fn matches(pattern: &Pattern, payload: &str) -> bool {
    parse(payload).is_some_and(|payload| fields_match(&pattern.pat, &payload))
}

fn fields_match(pattern: &Pat, value: &Pat) -> bool {
    match (pattern, value) {
        (Pat::TupleStruct(pattern), Pat::TupleStruct(value)) => {
            all_match(&pattern.elems, &value.elems)
        }
        (Pat::Tuple(pattern), Pat::Tuple(value)) => all_match(&pattern.elems, &value.elems),
        (Pat::Slice(pattern), Pat::Slice(value)) => all_match(&pattern.elems, &value.elems),
        (Pat::Struct(pattern), Pat::Struct(value)) => pattern.fields.iter().all(|field| {
            let given = value
                .fields
                .iter()
                .find(|given| spelt_alike(&given.member, &field.member));
            given.map_or_else(
                || is_catch_all(&field.pat),
                |given| part_matches(&field.pat, &given.pat),
            )
        }),
        _ => false,
    }
}

fn all_match<'a>(
    patterns: impl IntoIterator<Item = &'a Pat>,
    values: impl IntoIterator<Item = &'a Pat>,
) -> bool {
    let (patterns, values): (Vec<&Pat>, Vec<&Pat>) =
        (patterns.into_iter().collect(), values.into_iter().collect());
    let pairs_match = |patterns: &[&Pat], values: &[&Pat]| {
        patterns
            .iter()
            .zip(values)
            .all(|(pattern, value)| part_matches(pattern, value))
    };
    match patterns
        .iter()
        .position(|pattern| matches!(pattern, Pat::Rest(_)))
    {
        Some(rest) if patterns.len() <= values.len() + 1 => {
            let after = &patterns[rest + 1..];
            pairs_match(&patterns[..rest], &values)
                && pairs_match(after, &values[values.len() - after.len()..])
        }
        _ => patterns.len() == values.len() && pairs_match(&patterns, &values),
    }
}

fn part_matches(pattern: &Pat, value: &Pat) -> bool {
    if is_catch_all(pattern) || spelt_alike(pattern, value) {
        return true;
    }
    match (pattern, value) {
        (Pat::Ident(binding), _) => binding
            .subpat
            .as_ref()
            .is_some_and(|(_, inner)| part_matches(inner, value)),
        (Pat::Paren(inner), _) => part_matches(&inner.pat, value),
        (Pat::Reference(inner), _) => part_matches(&inner.pat, value),
        (Pat::Or(cases), _) => cases.cases.iter().any(|case| part_matches(case, value)),
        (Pat::Range(range), _) => is_in_range(range, value).unwrap_or(false),
        (Pat::TupleStruct(a), Pat::TupleStruct(b)) if !spelt_alike(&a.path, &b.path) => false,
        (Pat::Struct(a), Pat::Struct(b)) if !spelt_alike(&a.path, &b.path) => false,
        _ => fields_match(pattern, value),
    }
}

fn is_catch_all(pattern: &Pat) -> bool {
    match pattern {
        Pat::Ident(binding) => {
            binding.subpat.is_none() && !binding.ident.to_string().starts_with(char::is_uppercase)
        }
        other => matches!(other, Pat::Wild(_)),
    }
}

/// `None` unless the bounds and the value are all plain integers.
fn is_in_range(range: &syn::PatRange, value: &Pat) -> Option<bool> {
    let integer = |tokens: &dyn ToTokens| {
        tokens
            .to_token_stream()
            .to_string()
            .replace([' ', '_'], "")
            .parse::<i128>()
            .ok()
    };
    let value = integer(value)?;
    let start = range
        .start
        .as_ref()
        .map_or(Some(i128::MIN), |start| integer(start))?;
    let end = range
        .end
        .as_ref()
        .map_or(Some(i128::MAX), |end| integer(end))?;
    let is_closed = matches!(range.limits, syn::RangeLimits::Closed(_));
    Some(start <= value && (value < end || is_closed && value == end))
}

fn spelt_alike(a: &impl ToTokens, b: &impl ToTokens) -> bool {
    a.to_token_stream().to_string() == b.to_token_stream().to_string()
}

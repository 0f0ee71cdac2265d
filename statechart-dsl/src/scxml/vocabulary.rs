//! What import and export both know of SCXML: its namespaces, and how it matches events.

pub const NAMESPACE: &str = "http://www.w3.org/2005/07/scxml";

/// Of the attributes by which export lets import restore what SCXML has no word for.
pub const OWN_NAMESPACE: &str = "urn:statechart";

/// Whether a transition's `descriptor` takes `event`: it is the event, or its first dotted parts.
pub fn is_prefix(descriptor: &str, event: &str) -> bool {
    event
        .strip_prefix(descriptor)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// `a`, `a.b` and `a.b.c`: the descriptors that take `a.b.c`.
pub fn prefixes(event: &str) -> impl Iterator<Item = &str> {
    event
        .match_indices('.')
        .map(|(at, _)| &event[..at])
        .chain([event])
}

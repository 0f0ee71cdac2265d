//! Hands the bindings of an `if let` from the guard that made them to the transition that uses them.

use super::when;
use crate::{Cond, Op, Ops};
use statechart_chart::{Chart, Name, TransitionId};

fn unpack<'a>(transition: TransitionId, names: impl IntoIterator<Item = &'a Name>) -> Option<Op> {
    let names = Vec::from_iter(names.into_iter().cloned());
    (!names.is_empty()).then_some(Op::Unpack(transition, names))
}

fn is_among(names: &[&Name], name: &Name) -> bool {
    names.iter().any(|other| other.text == name.text)
}

/// For a transition that is taken alone.
pub(super) fn unpack_all(chart: &Chart, transition: TransitionId) -> Option<Op> {
    let [attempt, rest] = chart[transition].locals();
    let later = rest.into_iter().filter(|name| !is_among(&attempt, name));
    unpack(transition, attempt.iter().copied().chain(later))
}

/// For one that is taken with others, whose attempt has a turn of its own. `succeeded` is tested after that.
pub(super) fn around_attempt(
    chart: &Chart,
    transition: TransitionId,
    attempt: Ops,
    succeeded: Cond,
) -> Ops {
    let [used, rest] = chart[transition].locals();
    let again = Vec::from_iter(
        rest.into_iter()
            .filter(|name| is_among(&used, name))
            .cloned(),
    );
    let repack = Ops::from_iter((!again.is_empty()).then_some(Op::Repack(transition, again)));
    [
        Ops::from_iter(unpack(transition, used)),
        attempt,
        when(succeeded, repack),
    ]
    .concat()
}

pub(super) fn unpack_rest(chart: &Chart, transition: TransitionId) -> Option<Op> {
    let [_, rest] = chart[transition].locals();
    unpack(transition, rest)
}

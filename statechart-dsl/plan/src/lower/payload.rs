//! Shares one payload among the transitions of a microstep.
//!
//! The last to use it owns it. A transition with an attempt has two turns, so the attempt carries
//! over those of its bindings that the payload would not give again.

use super::when;
use crate::{Cond, Op, Ops, Part};
use statechart_chart::{Chart, Mention, Name, TransitionId};
use std::collections::{BTreeMap, BTreeSet};

/// Gives an attempt its bindings. `succeeded` is tested after it.
pub(super) fn bind_attempt(
    chart: &Chart,
    transition: TransitionId,
    attempt: Ops,
    succeeded: Cond,
) -> Ops {
    if chart[transition].payload_uses_in_attempt().is_empty() {
        return attempt;
    }
    let bind = Op::Bind {
        transition,
        part: Part::Attempt {
            carried: Vec::new(),
        },
        owns: true,
    };
    let carry = when(succeeded, vec![Op::Carry(transition, Vec::new())]);
    [vec![bind], attempt, carry].concat()
}

/// For what follows the attempt.
pub(super) fn bind_rest(chart: &Chart, transition: TransitionId) -> Option<Op> {
    let uses_payload = !chart[transition].payload_uses_after_attempt().is_empty();
    uses_payload.then_some(Op::Bind {
        transition,
        part: Part::Rest {
            carried: Vec::new(),
        },
        owns: true,
    })
}

/// Decides which bindings own the payload, and what is carried over.
pub(super) fn share_payload(
    chart: &Chart,
    attempts: &mut Ops,
    actions: &mut Ops,
    coincide: &dyn Fn(TransitionId, TransitionId) -> bool,
) {
    let (mut later, mut borrowers) = (Vec::new(), BTreeSet::new());
    let mut attempters = BTreeSet::new();
    let mut decide = |op: &mut Op| {
        if let Op::Bind {
            transition,
            part,
            owns,
        } = op
        {
            *owns = !later.iter().any(|&other| coincide(*transition, other));
            later.push(*transition);
            if matches!(part, Part::Attempt { .. }) {
                attempters.insert(*transition);
                borrowers
                    .extend((!*owns || binds_by_ref(chart, *transition)).then_some(*transition));
            }
        }
    };
    backwards(actions, &mut decide);
    backwards(attempts, &mut decide);

    let carried: BTreeMap<TransitionId, Vec<Name>> = attempters
        .into_iter()
        .map(|id| (id, carried(chart, id, !borrowers.contains(&id))))
        .collect();
    let mut fill_in = |op: &mut Op| {
        if let Op::Bind {
            transition,
            part: Part::Attempt { .. },
            owns,
        } = op
        {
            *owns = !borrowers.contains(transition);
        }
        if let Op::Carry(transition, names)
        | Op::Bind {
            transition,
            part: Part::Attempt { carried: names } | Part::Rest { carried: names },
            ..
        } = op
        {
            *names = carried.get(transition).cloned().unwrap_or_default();
        }
    };
    backwards(actions, &mut fill_in);
    backwards(attempts, &mut fill_in);
    drop_empty_carries(attempts);
}

fn drop_empty_carries(ops: &mut Ops) {
    ops.retain(|op| !matches!(op, Op::If(_, then, _) if matches!(&then[..], [Op::Carry(_, names)] if names.is_empty())));
    for block in ops.iter_mut().flat_map(Op::blocks_mut) {
        drop_empty_carries(block);
    }
}

/// Such a binding points into the payload, which must then stay where it is.
fn binds_by_ref(chart: &Chart, transition: TransitionId) -> bool {
    let alternatives = chart[transition].trigger.alternatives().iter();
    let mut patterns = alternatives.filter_map(|alternative| alternative.pattern.as_ref());
    patterns.any(|pattern| pattern.borrows)
}

/// An owner carries all that it still needs. A borrower carries the clones that its blocks were
/// given, since they may have changed them.
fn carried(chart: &Chart, transition: TransitionId, owns: bool) -> Vec<Name> {
    let earlier = chart[transition].payload_uses_in_attempt();
    let was_cloned = |later: &Mention| {
        let is_in_block =
            |used: &Mention| used.passing.is_none() && used.name.text == later.name.text;
        earlier.iter().any(is_in_block) && !binds_by_ref(chart, transition)
    };
    let later = chart[transition].payload_uses_after_attempt().into_iter();
    let names: BTreeMap<&str, &Name> = later
        .filter(|mention| owns || was_cloned(mention))
        .map(|mention| (&*mention.name.text, mention.name))
        .collect();
    names.into_values().cloned().collect()
}

fn backwards(ops: &mut Ops, visit: &mut dyn FnMut(&mut Op)) {
    for op in ops.iter_mut().rev() {
        visit(op);
        for block in op.blocks_mut().into_iter().rev() {
            backwards(block, visit);
        }
    }
}

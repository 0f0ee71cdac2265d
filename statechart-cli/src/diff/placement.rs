//! Says which saves of the old chart are in a given state of the new one, once they are loaded.
//!
//! A save lists its leaves. Loading finds each in the new chart, and starts whatever that leaves open.

use super::Pairing;
use statechart_dsl::__private::chart::{Chart, Kind, StateId};
use statechart_dsl::__private::plan::{Cond, fresh_targets};
use std::collections::{BTreeMap, BTreeSet};

pub struct Placement<'a> {
    pairing: &'a Pairing<'a>,
    /// For each new state, the outermost old states whose every save has a leaf at or inside it.
    holders: Vec<BTreeSet<StateId>>,
    /// For each new state, the conditions under which loading starts it.
    started: Vec<Vec<Cond>>,
}

/// Whether a save can list it as a leaf.
pub fn is_tip(chart: &Chart, state: StateId) -> bool {
    state != StateId::ROOT
        && chart.is_leaf(state)
        && !matches!(chart[state].kind, Kind::Choice | Kind::History { .. })
}

/// The states that are active once `state` has started.
fn start(chart: &Chart, state: StateId) -> BTreeSet<StateId> {
    let mut marked = BTreeSet::from([state]);
    let mut next = Some(state);
    while let Some(outer) = next {
        let is_open = marked.range(outer..=chart[outer].last_descendant).count() == 1;
        for target in fresh_targets(chart, outer).into_iter().filter(|_| is_open) {
            marked.extend(chart.lineage(target).take_while(|&inner| inner != outer));
        }
        if chart[outer].kind == Kind::Parallel {
            marked.extend(&chart[outer].children);
        }
        next = marked.range(outer..).nth(1).copied();
    }
    marked
}

/// Replaces some leaves by the outermost states that cannot exist without one of them.
fn outermost(chart: &Chart, restful: &[usize], leaves: Vec<StateId>) -> BTreeSet<StateId> {
    let (mut covered, mut counts) = (BTreeSet::new(), BTreeMap::<_, usize>::new());
    let mut ahead = leaves;
    while let Some(state) = ahead.pop() {
        if let (true, Some(parent)) = (covered.insert(state), chart[state].parent) {
            let count = counts.entry(parent).or_default();
            *count += 1;
            if chart[parent].kind == Kind::Parallel || *count == restful[parent.index()] {
                ahead.push(parent);
            }
        }
    }
    let is_outermost = |state: &StateId| {
        !chart
            .ancestors(*state)
            .any(|outer| covered.contains(&outer))
    };
    covered.iter().copied().filter(is_outermost).collect()
}

impl<'a> Placement<'a> {
    pub fn new(pairing: &'a Pairing<'a>) -> Self {
        let (old, new) = (pairing.old.chart, pairing.new.chart);
        let mut leaves = vec![Vec::new(); new.states.len()];
        let mut own_leaves = BTreeMap::<_, Vec<_>>::new();
        for (from, to) in pairing.states().filter(|&(from, _)| is_tip(old, from)) {
            own_leaves.entry(to).or_default().push(from);
            for outer in new.lineage(to) {
                leaves[outer.index()].push(from);
            }
        }
        let is_restful = |child: &&StateId| old[**child].kind != Kind::Choice;
        let restful: Vec<_> = (old.states.iter())
            .map(|state| state.children.iter().filter(is_restful).count())
            .collect();
        let mut placement = Self {
            pairing,
            holders: leaves
                .into_iter()
                .map(|leaves| outermost(old, &restful, leaves))
                .collect(),
            started: vec![Vec::new(); new.states.len()],
        };
        for state in new.state_ids().filter(|&state| !new.is_history(state)) {
            let mut causes = Vec::new();
            if let Some(leaves) = own_leaves.get(&state).filter(|_| !new.is_leaf(state)) {
                let inside = new[state]
                    .children
                    .iter()
                    .flat_map(|child| &placement.holders[child.index()]);
                causes.push(placement.without(
                    &leaves.iter().copied().collect(),
                    &inside.copied().collect(),
                ));
            }
            if let Some(parent) = new[state]
                .parent
                .filter(|&parent| new[parent].kind == Kind::Parallel)
            {
                let [outer, own] = [parent, state].map(|state| &placement.holders[state.index()]);
                causes.push(placement.without(outer, own));
            }
            let cause = Cond::any(causes);
            if !cause.is_always(false) {
                for inner in start(new, state) {
                    placement.started[inner.index()].push(cause.clone());
                }
            }
        }
        placement
    }

    /// One of these old states is active or suspended.
    pub fn any_of<'s>(&self, states: impl IntoIterator<Item = &'s StateId>) -> Cond {
        let old = self.pairing.old;
        Cond::any(
            states
                .into_iter()
                .map(|&state| old.plan.layout.exists(old.chart, state)),
        )
    }

    /// One of the old states `some` is active or suspended, and none of `others`.
    fn without(&self, some: &BTreeSet<StateId>, others: &BTreeSet<StateId>) -> Cond {
        let chart = self.pairing.old.chart;
        let is_free =
            |state: &&StateId| !chart.lineage(**state).any(|outer| others.contains(&outer));
        match self.any_of(some.iter().filter(is_free)) {
            Cond::Always(false) => Cond::FALSE,
            free => Cond::all([free, self.any_of(others).negated()]),
        }
    }

    /// The loaded machine is in the new `state`, and the save is in none of the old states `unless`.
    pub fn lands_in(&self, state: StateId, unless: &BTreeSet<StateId>) -> Cond {
        let chart = self.pairing.old.chart;
        // A region exists whenever its parallel state does.
        let widened = unless.iter().map(|&state| {
            let is_region = |state: &StateId| {
                chart[*state]
                    .parent
                    .is_some_and(|parent| chart[parent].kind == Kind::Parallel)
            };
            chart
                .lineage(state)
                .find(|outer| !is_region(outer))
                .unwrap_or(state)
        });
        let unless = widened.collect();
        let started = Cond::any(self.started[state.index()].iter().cloned());
        Cond::any([
            self.without(&self.holders[state.index()], &unless),
            Cond::all([started, self.any_of(&unless).negated()]),
        ])
    }
}

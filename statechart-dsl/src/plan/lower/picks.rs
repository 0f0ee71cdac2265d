//! Lets each region pick its transition for a microstep, and settles conflicts among the picks.

use super::candidates::{Candidate, conflict, joined};
use super::dispatch::Group;
use super::{Lowerer, split, split_after, when};
use crate::chart::{Kind, StateId, TransitionId};
use crate::lean::{Container, Order, SortedMap};
use crate::plan::{Cond, Label, Op, Ops, Role, VarId};

/// States of which at most one picks a transition: a region, down to any parallel states in it.
/// The outermost lane is the parallel state where the search began, with its ancestors.
pub(super) struct Lane {
    pub state: StateId,
    pub pick: VarId,
    /// The lanes of the regions directly inside it, in document order.
    pub inner: Vec<Lane>,
    /// Whether its pick can be taken together with one from those.
    pub coincides: bool,
}

impl Lane {
    /// Inner lanes first, which is the order of priority in conflicts.
    pub(super) fn flattened(&self) -> Vec<&Lane> {
        let mut lanes = Vec::new();
        for inner in &self.inner {
            lanes.append(&mut inner.flattened());
        }
        lanes.push(self);
        lanes
    }
}

/// The value of a pick that leaves the signal to the states further out.
pub(super) const OUTWARD: u32 = 1;

impl Lowerer<'_> {
    /// Each value that stands for a transition, with that transition.
    pub(super) fn takes(&self, lane: &Lane) -> Vec<(u32, TransitionId)> {
        let mut takes = Vec::new();
        for (value, label) in self.layout[lane.pick].labels.iter().enumerate() {
            if let Label::Take(transition) = label {
                takes.push((value as u32, *transition));
            }
        }
        takes
    }

    fn new_lane(&mut self, state: StateId) -> Lane {
        let pick = self
            .layout
            .add_var(Role::Pick(state), vec![Label::Nothing, Label::Outward]);
        Lane {
            state,
            pick,
            inner: Vec::new(),
            coincides: false,
        }
    }

    /// `inner` lie strictly inside the parallel state, and `outer` are from it outward.
    pub(super) fn pick(
        &mut self,
        group: &Group,
        parallel: StateId,
        inner: &[Candidate],
        outer: &[Candidate],
    ) -> (Lane, Ops) {
        let mut lane = self.new_lane(parallel);
        let mut ops = self.pick_inside(group, &mut lane, parallel, inner, outer, false);
        if outer.is_empty() {
            // Nothing reads this lane's pick.
            for op in std::mem::take(&mut ops) {
                let sets_it = matches!(&op, Op::If(_, then, _)
                    if matches!(then[..], [Op::Set(var, _)] if var == lane.pick));
                if !sets_it {
                    ops.push(op);
                }
            }
        } else {
            ops.insert(0, Op::Set(lane.pick, OUTWARD));
            let own = self.pick_first(group, &lane, outer, parallel);
            ops.add_all(when(Cond::Is(lane.pick, vec![OUTWARD]), own));
        }
        (lane, ops)
    }

    /// `around` are the lane's own candidates from `state` outward. `is_ordered` says whether some
    /// lane further out needs to know which region was the first to ask it.
    fn pick_inside(
        &mut self,
        group: &Group,
        lane: &mut Lane,
        state: StateId,
        inner: &[Candidate],
        around: &[Candidate],
        is_ordered: bool,
    ) -> Ops {
        let chart = self.chart;
        let children = split(chart, state, inner).children;
        if chart[state].kind != Kind::Parallel || children.is_empty() {
            let mut bodies = Vec::new();
            for &(child, candidates) in &children {
                let body = self.pick_in(group, lane, child, candidates, around, is_ordered);
                bodies.push((child, body));
            }
            return self.in_children(state, bodies);
        }
        let coincides = self.can_coincide(inner, around);
        lane.coincides |= coincides;
        let is_ordered = is_ordered || coincides;
        let mut ops = Vec::new();
        let mut asks_outward = vec![Cond::Always(children.len() < chart[state].children.len())];
        let (mut offers, mut has_met_silent) = (&children[..], false);
        for &region in &chart[state].children {
            let candidates = match offers {
                [(offerer, candidates), rest @ ..] if *offerer == region => {
                    offers = rest;
                    *candidates
                }
                // Of the regions with nothing to offer, only the first can be the first to ask.
                _ if is_ordered && !has_met_silent => {
                    has_met_silent = true;
                    &[]
                }
                _ => continue,
            };
            let mut own = self.new_lane(region);
            ops.push(Op::Set(own.pick, OUTWARD));
            ops.add_all(self.pick_in(group, &mut own, region, candidates, &[], is_ordered));
            asks_outward.push(Cond::Is(own.pick, vec![OUTWARD]));
            lane.inner.push(own);
        }
        ops.add_all(when(
            Cond::any(asks_outward).negated(),
            vec![Op::Set(lane.pick, 0)],
        ));
        ops
    }

    fn pick_in(
        &mut self,
        group: &Group,
        lane: &mut Lane,
        state: StateId,
        candidates: &[Candidate],
        around: &[Candidate],
        is_ordered: bool,
    ) -> Ops {
        let (own, deeper) = split_after(self.chart, state, candidates);
        let mut ops =
            self.pick_inside(group, lane, state, deeper, &joined(own, around), is_ordered);
        let is_open = if ops.is_empty() {
            Cond::TRUE
        } else {
            Cond::Is(lane.pick, vec![OUTWARD])
        };
        ops.add_all(when(is_open, self.pick_first(group, lane, own, state)));
        ops
    }

    fn pick_first(
        &mut self,
        group: &Group,
        lane: &Lane,
        candidates: &[Candidate],
        known: StateId,
    ) -> Ops {
        let arms = self.arms(
            candidates,
            Some(group.signals),
            known,
            &|lowerer, candidate| {
                let label = candidate.transition.map_or(Label::Defer, Label::Take);
                let var = &mut lowerer.layout[lane.pick];
                let value = var.value_of(label).unwrap_or_else(|| {
                    var.labels.push(label);
                    var.labels.len() as u32 - 1
                });
                vec![Op::Set(lane.pick, value)]
            },
        );
        Self::matching(arms, false)
    }

    /// A pick loses to any earlier one, still standing, that would exit a state in common.
    pub(super) fn settle_conflicts(&self, lanes: &[&Lane]) -> Ops {
        let chart = self.chart;
        let mut earlier: Vec<(VarId, Option<StateId>, Vec<u32>)> = Vec::new();
        let mut ops = Vec::new();
        for lane in lanes {
            let mut by_domain: SortedMap<Option<StateId>, Vec<u32>> = SortedMap::new();
            for &(value, transition) in &self.takes(lane) {
                by_domain
                    .get_or_default(super::domain(chart, transition))
                    .push(value);
            }
            let mut losers: SortedMap<Vec<(VarId, &Vec<u32>)>, Vec<u32>> = SortedMap::new();
            for (domain, values) in &by_domain {
                let mut rivals = Vec::new();
                for (rival, other, theirs) in &earlier {
                    if conflict(chart, *domain, *other) {
                        rivals.push((*rival, theirs));
                    }
                }
                losers.get_or_default(rivals).extend_from_slice(values);
            }
            for (rivals, values) in &losers {
                ops.add_all(cancel(lane.pick, values.clone(), rivals));
            }
            for (domain, values) in &by_domain {
                earlier.push((lane.pick, *domain, values.clone()));
            }
        }
        ops
    }
}

/// Cancels a pick that has one of `values`, if any rival has one of its own.
fn cancel(pick: VarId, mut values: Vec<u32>, rivals: &[(VarId, &Vec<u32>)]) -> Ops {
    values.order();
    let mut is_beaten = Vec::new();
    for &(rival, theirs) in rivals {
        is_beaten.push(Cond::Is(rival, theirs.clone()));
    }
    let loses = Cond::all([Cond::Is(pick, values), Cond::any(is_beaten)]);
    when(loses, vec![Op::Cancel(pick)])
}

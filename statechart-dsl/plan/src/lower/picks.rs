//! Lets each region pick its transition for a microstep.

use super::candidates::{Candidate, inward_and_outward};
use super::dispatch::Group;
use super::{Lowerer, split, when};
use crate::{Cond, Label, Op, Ops, RegisterId, Role};
use rustc_hash::FxHashMap;
use statechart_chart::{Kind, StateId, TransitionId};

/// States of which at most one picks a transition: a region, down to any parallel states in it.
/// The outermost lane is the parallel state where the search began, with its ancestors.
pub(super) struct Lane {
    pub state: StateId,
    pub pick: RegisterId,
    /// The lanes of the regions directly inside it, in document order.
    pub inner: Vec<Lane>,
    /// Whether its pick can be taken together with one from those.
    pub coincides: bool,
    /// The outermost lane is not, if its states have nothing to offer.
    pub is_read: bool,
}

/// What depends on which region was the first to leave the signal to a lane further out.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Order {
    Nothing,
    Actions,
    Conflicts,
}

impl Lane {
    /// Inner lanes first, which is the order of priority in conflicts.
    pub(super) fn flattened(&self) -> Vec<&Lane> {
        let mut lanes: Vec<&Lane> = self.inner.iter().flat_map(Lane::flattened).collect();
        lanes.push(self);
        lanes
    }
}

/// The value of a pick that leaves the signal to the states further out.
pub(super) const OUTWARD: u32 = 1;

impl Lowerer<'_> {
    /// Each value that stands for a transition, with that transition.
    pub(super) fn takes(&self, lane: &Lane) -> Vec<(u32, TransitionId)> {
        let labels = (0..).zip(&self.layout[lane.pick].labels);
        labels
            .filter_map(|(value, label)| {
                if let Label::Take(transition) = label {
                    Some((value, *transition))
                } else {
                    None
                }
            })
            .collect()
    }

    fn new_lane(&mut self, state: StateId) -> Lane {
        let pick = self
            .layout
            .add_register(Role::Pick(state), vec![Label::Nothing, Label::Outward]);
        Lane {
            state,
            pick,
            inner: Vec::new(),
            coincides: false,
            is_read: true,
        }
    }

    /// `inner` lie strictly inside the parallel state, and `outer` are from it outward.
    pub(super) fn pick(
        &mut self,
        group: &Group,
        parallel: StateId,
        inner: &[Candidate],
        outer: &[Candidate],
        order: Order,
    ) -> (Lane, Ops) {
        let mut lane = self.new_lane(parallel);
        lane.is_read = !outer.is_empty();
        let mut ops = self.pick_inside(group, &mut lane, parallel, inner, outer, order);
        if lane.is_read {
            ops.insert(0, Op::Set(lane.pick, OUTWARD));
            let own = self.pick_enabled(group, &lane, outer, parallel);
            ops.extend(when(Cond::Is(lane.pick, vec![OUTWARD]), own));
        }
        (lane, ops)
    }

    /// `around` are the lane's own candidates from `state` outward.
    fn pick_inside(
        &mut self,
        group: &Group,
        lane: &mut Lane,
        state: StateId,
        inner: &[Candidate],
        around: &[Candidate],
        order: Order,
    ) -> Ops {
        let chart = self.chart;
        let children = split(chart, state, inner, |candidate| candidate.state).children;
        if chart[state].kind != Kind::Parallel || children.is_empty() {
            let bodies = children.into_iter().map(|(child, candidates)| {
                (
                    child,
                    self.pick_in(group, lane, child, candidates, around, order),
                )
            });
            let bodies = bodies.collect();
            return self.in_children(state, bodies);
        }
        let coincides =
            self.can_coincide(inner, around) || (order == Order::Conflicts && !around.is_empty());
        lane.coincides |= coincides;
        let order = if coincides {
            order.max(Order::Actions)
        } else {
            order
        };
        let offers: FxHashMap<StateId, &[Candidate]> = children.into_iter().collect();
        let silent = chart[state]
            .children
            .iter()
            .find(|region| !offers.contains_key(region));
        let mut ops = Vec::new();
        let mut asks_outward = vec![Cond::Always(silent.is_some())];
        for region in &chart[state].children {
            let needs_lane =
                offers.contains_key(region) || (order > Order::Nothing && Some(region) == silent);
            if needs_lane {
                let mut own = self.new_lane(*region);
                let candidates = offers.get(region).copied().unwrap_or_default();
                ops.push(Op::Set(own.pick, OUTWARD));
                ops.extend(self.pick_in(group, &mut own, *region, candidates, &[], order));
                asks_outward.push(Cond::Is(own.pick, vec![OUTWARD]));
                lane.inner.push(own);
            }
        }
        if lane.is_read {
            ops.extend(when(
                Cond::any(asks_outward).negated(),
                vec![Op::Set(lane.pick, 0)],
            ));
        }
        ops
    }

    fn pick_in(
        &mut self,
        group: &Group,
        lane: &mut Lane,
        state: StateId,
        candidates: &[Candidate],
        around: &[Candidate],
        order: Order,
    ) -> Ops {
        let (own, deeper) =
            candidates.split_at(candidates.partition_point(|candidate| candidate.state == state));
        let (inward, own) = inward_and_outward(own);
        let on_the_way_in = self.pick_enabled(group, lane, inward, state);
        let mut ops = self.pick_inside(group, lane, state, deeper, &[own, around].concat(), order);
        let is_open = if ops.is_empty() {
            Cond::TRUE
        } else {
            Cond::Is(lane.pick, vec![OUTWARD])
        };
        ops.extend(when(is_open, self.pick_enabled(group, lane, own, state)));
        if on_the_way_in.is_empty() {
            return ops;
        }
        [on_the_way_in, when(Cond::Is(lane.pick, vec![OUTWARD]), ops)].concat()
    }

    fn pick_enabled(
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
            &mut |lowerer, candidate| {
                let label = candidate.transition.map_or(Label::Defer, Label::Take);
                let register = &mut lowerer.layout[lane.pick];
                let value = register.value_of(label).unwrap_or_else(|| {
                    register.labels.push(label);
                    register.labels.len() as u32 - 1
                });
                vec![Op::Set(lane.pick, value)]
            },
        );
        Self::matching(arms, false)
    }
}

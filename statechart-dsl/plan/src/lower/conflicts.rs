//! Settles conflicts among the picks of a microstep, as SCXML does.
//!
//! It takes the picks in the order of the leaves that chose them. One that would exit a state in
//! common with earlier ones replaces them if they are all written around it, and otherwise loses.

use super::candidates::{Candidate, conflict};
use super::picks::{Lane, Order};
use super::turns::Turn;
use super::{Lowerer, domain, either, when};
use crate::{Cond, Contest, Op, Ops, RegisterId, Role};
use statechart_chart::StateId;
use std::collections::{BTreeMap, BTreeSet};

/// Holding more lanes against each other would make a chart grow with their square.
const MOST_LANES_COMPARED: usize = 4;

/// A lane's pick, and its values for each domain.
type Picks = (RegisterId, BTreeMap<Option<StateId>, Vec<u32>>);

impl Lowerer<'_> {
    /// The order shows only if a pick can replace an outer one, and be replaced by an inner one
    /// that the outer one could have stood beside. That takes a `push` or `reset` from outside
    /// its stack, since any other transition's domain holds its source.
    pub(super) fn order_among(&self, candidates: &[&Candidate]) -> Order {
        let chart = self.chart;
        let is_remote = |other: &&Candidate| {
            other
                .domain(chart)
                .is_some_and(|domain| !chart.holds(domain, other.state))
        };
        let is_between = |middle: &&Candidate| {
            let mut others = candidates
                .iter()
                .filter(|other| other.state != middle.state);
            others
                .clone()
                .any(|outer| chart.holds(outer.state, middle.state))
                && others.any(|inner| chart.holds(middle.state, inner.state))
        };
        if candidates.iter().any(is_remote) && candidates.iter().any(is_between) {
            Order::Conflicts
        } else {
            Order::Nothing
        }
    }

    pub(super) fn settle_conflicts(
        &mut self,
        outermost: &Lane,
        lanes: &[&Lane],
        order: Order,
    ) -> Ops {
        let picks: Vec<Picks> = lanes.iter().map(|lane| self.picks(lane)).collect();
        if order != Order::Conflicts && picks.len() > MOST_LANES_COMPARED {
            return self.settle_by_claims(&picks);
        }
        if order != Order::Conflicts {
            // With inner lanes first, a pick only ever loses to one that is there to stay.
            let each = picks.iter().enumerate();
            return each
                .flat_map(|(at, own)| self.cancel_if_beaten(own, &picks[..at]))
                .collect();
        }
        self.in_turn(outermost, Role::Judged, &mut |lowerer, turn| {
            let asker = lanes.iter().position(|lane| lane.pick == turn.asker.pick);
            lowerer.judge(turn, &picks[..asker.unwrap_or(0)])
        })
    }

    fn picks(&self, lane: &Lane) -> Picks {
        let mut values: BTreeMap<Option<StateId>, Vec<u32>> = BTreeMap::new();
        for (value, transition) in self.takes(lane) {
            values
                .entry(domain(self.chart, transition))
                .or_default()
                .push(value);
        }
        (lane.pick, values)
    }

    /// Those of the `others` that conflict with a transition of this domain.
    fn rivals(&self, domain: Option<StateId>, others: &[Picks]) -> Vec<(RegisterId, Vec<u32>)> {
        let all = others
            .iter()
            .flat_map(|(pick, domains)| domains.iter().map(move |entry| (*pick, entry)));
        all.filter(|(_, (other, _))| conflict(self.chart, domain, **other))
            .map(|(pick, (_, values))| (pick, values.clone()))
            .collect()
    }

    fn cancel_if_beaten(&self, (pick, own): &Picks, earlier: &[Picks]) -> Ops {
        let mut losers: BTreeMap<_, Vec<u32>> = BTreeMap::new();
        for (&domain, values) in own {
            losers
                .entry(self.rivals(domain, earlier))
                .or_default()
                .extend(values);
        }
        let lose = |(rivals, mut values): (Vec<_>, Vec<u32>)| {
            values.sort();
            let loses = Cond::all([Cond::Is(*pick, values.clone()), any_is_picked(&rivals)]);
            when(loses, cancel(*pick, values, rivals))
        };
        losers.into_iter().flat_map(lose).collect()
    }

    /// As [`Self::cancel_if_beaten`] for each, but a pick that stands leaves word for the later ones, at
    /// each domain that is around another lane's.
    fn settle_by_claims(&mut self, picks: &[Picks]) -> Ops {
        let chart = self.chart;
        let domains = || {
            picks.iter().flat_map(|(pick, domains)| {
                domains.keys().flatten().map(move |&domain| (*pick, domain))
            })
        };
        let is_around_another = |&(pick, outer): &(RegisterId, StateId)| {
            domains().any(|(other, inner)| other != pick && chart.holds(outer, inner))
        };
        let shared: BTreeSet<StateId> = domains()
            .filter(is_around_another)
            .map(|(_, domain)| domain)
            .collect();
        let flags = |lowerer: &mut Self, domain| {
            [Role::Claimed(domain), Role::ClaimedInside(domain)].map(|role| lowerer.turn_flag(role))
        };
        let all_flags = shared.iter().flat_map(|&domain| flags(self, domain));
        let mut ops: Ops = all_flags.map(Op::Declare).collect();
        for (at, (pick, own)) in picks.iter().enumerate() {
            let mut cases: BTreeMap<(Vec<RegisterId>, Vec<RegisterId>, _), Vec<u32>> =
                BTreeMap::new();
            for (&domain, values) in own {
                let (mut beaten_by, mut claims) = (Vec::new(), Vec::new());
                let around = domain.into_iter().flat_map(|domain| chart.lineage(domain));
                for outer in around.filter(|outer| shared.contains(outer)) {
                    let [claimed, inside] = flags(self, outer);
                    let is_own = Some(outer) == domain;
                    beaten_by.extend([claimed].into_iter().chain(is_own.then_some(inside)));
                    claims.push(if is_own { claimed } else { inside });
                }
                cases
                    .entry((beaten_by, claims, self.rivals(domain, &picks[..at])))
                    .or_default()
                    .extend(values);
            }
            let arms = cases
                .into_iter()
                .map(|((beaten_by, claims, rivals), mut values)| {
                    values.sort();
                    let loses = Cond::any(
                        beaten_by
                            .into_iter()
                            .filter(|_| !rivals.is_empty())
                            .map(|flag| Cond::Is(flag, vec![1])),
                    );
                    let stands = claims.into_iter().map(|flag| Op::Set(flag, 1)).collect();
                    (
                        values.clone(),
                        either(loses, cancel(*pick, values, rivals), stands),
                    )
                });
            ops.extend(self.switch(*pick, arms.collect()));
        }
        ops
    }

    /// In its turn, a pick loses to an `earlier` one, or else replaces those around it that have
    /// had theirs.
    fn judge(&mut self, turn: &Turn, earlier: &[Picks]) -> Vec<(Vec<u32>, Ops)> {
        let (pick, own) = self.picks(turn.lane);
        let mut arms = Vec::new();
        for (domain, values) in own {
            let mut replace = Vec::new();
            for outer in turn.around.iter().filter(|outer| outer.coincides) {
                let is_judged = Cond::Is(self.turn_flag(Role::Judged(outer.state)), vec![1]);
                for (_, losing) in self.rivals(domain, &[self.picks(outer)]) {
                    let loses =
                        Cond::all([is_judged.clone(), Cond::Is(outer.pick, losing.clone())]);
                    replace.extend(when(
                        loses,
                        cancel(outer.pick, losing, vec![(pick, values.clone())]),
                    ));
                }
            }
            let rivals = self.rivals(domain, earlier);
            let judged = either(
                any_is_picked(&rivals),
                cancel(pick, values.clone(), rivals),
                replace,
            );
            arms.push((values, judged));
        }
        arms
    }
}

fn any_is_picked(picks: &[(RegisterId, Vec<u32>)]) -> Cond {
    Cond::any(
        picks
            .iter()
            .map(|(pick, values)| Cond::Is(*pick, values.clone())),
    )
}

fn cancel(pick: RegisterId, losing: Vec<u32>, rivals: Vec<(RegisterId, Vec<u32>)>) -> Ops {
    vec![Op::Cancel(pick, Contest { losing, rivals }.into())]
}

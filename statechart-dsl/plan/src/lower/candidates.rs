//! What each state has to offer a signal, and the arms that try those offers in order.

use super::Lowerer;
use super::transition::domain;
use crate::{Arm, Cond, Family, Op, Ops};
use statechart_chart::{Chart, Kind, Signal, StateId, TransitionId, Trigger};
use std::collections::BTreeSet;

/// A transition, or a state's deferrals, which come after its transitions.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Candidate {
    pub state: StateId,
    pub is_first: bool,
    /// `None` defers.
    pub transition: Option<TransitionId>,
    /// `None` for every signal of the family.
    pub signals: Option<Vec<Signal>>,
}

impl Candidate {
    pub(super) fn taking(chart: &Chart, transition: TransitionId) -> Self {
        Self {
            state: chart[transition].source,
            is_first: false,
            transition: Some(transition),
            signals: None,
        }
    }

    pub(super) fn hears(&self, signal: Signal) -> bool {
        self.signals
            .as_ref()
            .is_none_or(|signals| signals.contains(&signal))
    }

    pub(super) fn domain(&self, chart: &Chart) -> Option<StateId> {
        domain(chart, self.transition?)
    }
}

/// Whether two transitions with these domains would exit a common state, were both enabled.
pub(super) fn conflict(chart: &Chart, a: Option<StateId>, b: Option<StateId>) -> bool {
    a.zip(b)
        .is_some_and(|(a, b)| chart.holds(a, b) || chart.holds(b, a))
}

/// A family's candidates, in document order of their states, then the `first` ones, then as written.
pub(super) fn candidates(chart: &Chart, family: Family) -> Vec<Candidate> {
    let mut found = Vec::new();
    for state in chart.state_ids() {
        for &transition in &chart[state].transitions {
            let signals = match (&chart[transition].trigger, family) {
                (Trigger::Any, Family::Event | Family::Done)
                | (Trigger::Eventless, Family::Eventless)
                    if chart[transition].arm.is_none() =>
                {
                    None
                }
                (Trigger::On(alternatives), _)
                    if alternatives
                        .iter()
                        .any(|one| Family::of(one.signal) == family) =>
                {
                    let signals = alternatives.iter().map(|alternative| alternative.signal);
                    Some(distinct(
                        signals.filter(|&signal| Family::of(signal) == family),
                    ))
                }
                _ => continue,
            };
            found.push(Candidate {
                state,
                is_first: chart[transition].is_first,
                transition: Some(transition),
                signals,
            });
        }
        if family == Family::Event && !chart[state].defers.is_empty() {
            let deferred = distinct(
                chart[state]
                    .defers
                    .iter()
                    .map(|(event, _)| Signal::Event(*event)),
            );
            found.push(Candidate {
                state,
                is_first: false,
                transition: None,
                signals: Some(deferred),
            });
        }
    }
    found.sort_by_key(|candidate| (candidate.state, !candidate.is_first));
    found
}

/// One state's candidates: those that are asked on the way in, and those on the way out.
pub(super) fn inward_and_outward(own: &[Candidate]) -> (&[Candidate], &[Candidate]) {
    own.split_at(own.partition_point(|candidate| candidate.is_first))
}

fn distinct(signals: impl Iterator<Item = Signal>) -> Vec<Signal> {
    let mut signals = Vec::from_iter(signals);
    signals.sort();
    signals.dedup();
    signals
}

/// The states that can be done, and whose `done` some transition could take.
pub(super) fn heard_done(chart: &Chart) -> BTreeSet<StateId> {
    let mut can_finish = vec![false; chart.states.len()];
    for state in chart
        .state_ids()
        .skip(1)
        .collect::<Vec<_>>()
        .into_iter()
        .rev()
    {
        let mut children = chart[state].children.iter();
        can_finish[state.index()] = match chart[state].kind {
            Kind::Parallel => {
                !chart.is_leaf(state) && children.all(|child| can_finish[child.index()])
            }
            _ => children.any(|&child| chart[child].kind == Kind::Final),
        };
    }
    let listeners = candidates(chart, Family::Done);
    let hears_all = listeners.iter().any(|listener| listener.signals.is_none());
    let named: BTreeSet<Signal> = listeners
        .into_iter()
        .filter_map(|listener| listener.signals)
        .flatten()
        .collect();
    let is_heard = |&state: &StateId| {
        can_finish[state.index()] && (hears_all || named.contains(&Signal::Done(state)))
    };
    chart.state_ids().filter(is_heard).collect()
}

pub(super) fn hears_errors(chart: &Chart) -> bool {
    !candidates(chart, Family::Error).is_empty()
}

/// Whether the transition takes the signal whatever its payload.
fn takes_any_payload(chart: &Chart, transition: TransitionId, signal: Signal) -> bool {
    let Trigger::On(alternatives) = &chart[transition].trigger else {
        return true;
    };
    alternatives
        .iter()
        .any(|one| one.signal == signal && !one.can_fail())
}

impl Lowerer<'_> {
    /// Arms for candidates in order of priority, less those that an earlier one hides for good.
    /// With `among`, the signal is known to be one of those, and every candidate hears them all.
    pub(super) fn arms(
        &mut self,
        candidates: &[Candidate],
        among: Option<&[Signal]>,
        known: StateId,
        body: &mut dyn FnMut(&mut Self, &Candidate) -> Ops,
    ) -> Vec<Arm> {
        let chart = self.chart;
        let mut arms = Vec::with_capacity(candidates.len());
        let mut hidden: BTreeSet<Signal> = BTreeSet::new();
        for candidate in candidates {
            let heard = among
                .filter(|among| !among.is_empty())
                .or(candidate.signals.as_deref());
            let open: Option<Vec<Signal>> = heard.map(|signals| {
                signals
                    .iter()
                    .copied()
                    .filter(|signal| !hidden.contains(signal))
                    .collect()
            });
            let transition = candidate.transition;
            let guard = transition.and_then(|transition| chart[transition].guard.as_ref());
            let guard = guard.map_or(Cond::TRUE, |guard| self.guard(guard, known));
            let may_try = transition.map_or(Cond::TRUE, |transition| self.may_try(transition));
            let guard = Cond::all([may_try, guard]);
            if guard.is_always(false) || open.as_ref().is_some_and(Vec::is_empty) {
                continue;
            }
            let permit = transition.map_or(Cond::TRUE, |transition| self.permit(transition, known));
            let is_certain = guard.is_always(true) && permit.is_always(true);
            if is_certain {
                let takes_all = |&&signal: &&Signal| {
                    transition.is_none_or(|transition| takes_any_payload(chart, transition, signal))
                };
                hidden.extend(open.iter().flatten().filter(takes_all).copied());
            }
            let hides_the_rest = is_certain && open.is_none();
            let body = if permit.is_always(false) {
                Vec::new()
            } else {
                body(self, candidate)
            };
            arms.push(Arm {
                signals: open.filter(|_| among.is_none()),
                transition,
                permit,
                guard,
                body,
            });
            if hides_the_rest {
                break;
            }
        }
        arms
    }

    pub(super) fn matching(arms: Vec<Arm>, consumes: bool) -> Ops {
        if arms.is_empty() {
            Vec::new()
        } else {
            vec![Op::Match { arms, consumes }]
        }
    }
}

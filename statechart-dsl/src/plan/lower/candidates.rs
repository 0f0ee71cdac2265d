//! What each state has to offer a signal, and the arms that try those offers in order.

use super::Lowerer;
use super::transition::domain;
use crate::chart::{Chart, Kind, Signal, StateId, TransitionId, Trigger};
use crate::lean::SortedSet;
use crate::plan::{Arm, Cond, Family, Op, Ops};

/// A transition, or a state's deferrals, which come after its transitions.
#[derive(Clone)]
pub(super) struct Candidate {
    pub state: StateId,
    /// `None` defers.
    pub transition: Option<TransitionId>,
    /// `None` for every signal of the family.
    pub signals: Option<Vec<Signal>>,
}

impl Candidate {
    pub(super) fn taking(chart: &Chart, transition: TransitionId) -> Self {
        Self {
            state: chart[transition].source,
            transition: Some(transition),
            signals: None,
        }
    }

    pub(super) fn hears(&self, signal: Signal) -> bool {
        match &self.signals {
            Some(signals) => signals.contains(&signal),
            None => true,
        }
    }

    pub(super) fn domain(&self, chart: &Chart) -> Option<StateId> {
        domain(chart, self.transition?)
    }
}

/// Whether two transitions with these domains would exit a common state, were both enabled.
pub(super) fn conflict(chart: &Chart, a: Option<StateId>, b: Option<StateId>) -> bool {
    matches!((a, b), (Some(a), Some(b)) if chart.holds(a, b) || chart.holds(b, a))
}

/// A family's candidates, in document order of their states, then as written.
pub(super) fn candidates(chart: &Chart, family: Family) -> Vec<Candidate> {
    let mut found = Vec::new();
    for state in chart.state_ids() {
        for &transition in &chart[state].transitions {
            let signals = match (&chart[transition].trigger, family) {
                (Trigger::Any, Family::Event | Family::Done)
                | (Trigger::Eventless, Family::Eventless) => None,
                (Trigger::On(alternatives), _) => {
                    let mut signals = SortedSet::new();
                    for alternative in alternatives {
                        if Family::of(alternative.signal) == family {
                            signals.insert(alternative.signal);
                        }
                    }
                    if signals.is_empty() {
                        continue;
                    }
                    Some(signals.into_vec())
                }
                _ => continue,
            };
            found.push(Candidate {
                state,
                transition: Some(transition),
                signals,
            });
        }
        if family == Family::Event && !chart[state].defers.is_empty() {
            let mut deferred = SortedSet::new();
            for (event, _) in &chart[state].defers {
                deferred.insert(Signal::Event(*event));
            }
            found.push(Candidate {
                state,
                transition: None,
                signals: Some(deferred.into_vec()),
            });
        }
    }

    found
}

/// One list of candidates, then another.
pub(super) fn joined(first: &[Candidate], second: &[Candidate]) -> Vec<Candidate> {
    let mut both = first.to_vec();
    both.append(&mut second.to_vec());
    both
}

/// The states that can be done, and whose `done` some transition could take.
pub(super) fn heard_done(chart: &Chart) -> SortedSet<StateId> {
    let mut can_finish = vec![false; chart.states.len()];
    for at in (1..chart.states.len()).rev() {
        let state = StateId::new(at);
        let mut children = chart[state].children.iter();
        can_finish[at] = match chart[state].kind {
            Kind::Parallel => {
                !chart.is_leaf(state) && children.all(|child| can_finish[child.index()])
            }
            _ => children.any(|&child| chart[child].kind == Kind::Final),
        };
    }
    let (mut hears_all, mut named) = (false, SortedSet::new());
    for listener in &candidates(chart, Family::Done) {
        let Some(signals) = &listener.signals else {
            hears_all = true;
            continue;
        };
        for &signal in signals {
            named.insert(signal);
        }
    }
    let mut heard = SortedSet::new();
    for state in chart.state_ids() {
        if can_finish[state.index()] && (hears_all || named.contains(&Signal::Done(state))) {
            heard.insert(state);
        }
    }
    heard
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
        body: &dyn Fn(&mut Self, &Candidate) -> Ops,
    ) -> Vec<Arm> {
        let chart = self.chart;
        let mut arms = Vec::new();
        let mut hidden: SortedSet<Signal> = SortedSet::new();
        for candidate in candidates {
            let heard = match among {
                Some([]) | None => candidate.signals.as_deref(),
                Some(_) => among,
            };
            let mut open = Vec::new();
            for signal in heard.unwrap_or_default() {
                if !hidden.contains(signal) {
                    open.push(*signal);
                }
            }
            let transition = candidate.transition;
            let (guard, permit) = match transition {
                Some(transition) => (
                    self.guard_of(transition, known),
                    self.permit(transition, known),
                ),
                None => (Cond::TRUE, Cond::TRUE),
            };
            if guard.is_always(false) || (heard.is_some() && open.is_empty()) {
                continue;
            }
            let is_certain = guard.is_always(true) && permit.is_always(true);
            if is_certain {
                for &signal in &open {
                    if transition.is_none_or(|it| takes_any_payload(chart, it, signal)) {
                        hidden.insert(signal);
                    }
                }
            }
            let hides_the_rest = is_certain && heard.is_none();
            let body = if permit.is_always(false) {
                Vec::new()
            } else {
                body(self, candidate)
            };
            arms.push(Arm {
                signals: (heard.is_some() && among.is_none()).then_some(open),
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

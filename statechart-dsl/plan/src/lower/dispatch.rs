//! Finds the transition for a signal: the first that is enabled among the `first` ones from the
//! root inward, and then among the others from the active leaf outward.
//!
//! Dispatch goes by state first, because a processor predicts the state far better than the
//! event. Only where one signal can take several transitions at once is [`together`] needed.
//!
//! [`together`]: super::together

use super::candidates::{Candidate, candidates, conflict, inward_and_outward};
use super::{Job, Lowerer, family_input, family_verb, split, then, when};
use crate::{Arm, Cond, Family, Op, Ops, ProcId, Verdict, ends_in_verdict};
use rustc_hash::FxHashSet;
use statechart_chart::naming;
use statechart_chart::{Kind, Signal, StateId};
use std::collections::BTreeMap;

/// A small chart repeats inherited transitions in each leaf, where their exits are known. This is
/// how many repeats it may have; a larger chart passes the signal up to shared procedures.
const MOST_REPEATS: usize = 48;

/// One family's candidates.
pub(super) struct Offers {
    family: Family,
    all: Vec<Candidate>,
    repeats_inherited: bool,
}

impl Offers {
    fn between(&self, first: StateId, last: StateId) -> &[Candidate] {
        let start = self
            .all
            .partition_point(|candidate| candidate.state < first);
        &self.all[start
            ..self
                .all
                .partition_point(|candidate| candidate.state <= last)]
    }

    fn inward(&self, state: StateId) -> &[Candidate] {
        inward_and_outward(self.between(state, state)).0
    }

    fn outward(&self, state: StateId) -> &[Candidate] {
        inward_and_outward(self.between(state, state)).1
    }
}

/// Signals for which the same candidates come into question.
pub(super) struct Group<'a> {
    pub family: Family,
    pub signals: &'a [Signal],
}

impl Lowerer<'_> {
    pub(super) fn dispatch_if_heard(&mut self, family: Family) -> Option<ProcId> {
        let is_heard = match family {
            Family::Done => !self.done_signals.is_empty(),
            Family::Eventless
                if self
                    .chart
                    .states
                    .iter()
                    .any(|state| state.subject.is_some()) =>
            {
                true
            }
            _ => !candidates(self.chart, family).is_empty(),
        };
        is_heard.then(|| self.dispatch(family))
    }

    pub(super) fn dispatch(&mut self, family: Family) -> ProcId {
        let chart = self.chart;
        let mut all = candidates(chart, family);
        for signals in all
            .iter_mut()
            .filter_map(|candidate| candidate.signals.as_mut())
        {
            signals.retain(|signal| !matches!(signal, Signal::Done(state) if !self.done_signals.contains(state)));
        }
        let repeats = all.iter().map(|candidate| {
            chart[candidate.state].last_descendant.index() - candidate.state.index()
        });
        let repeats_inherited = repeats.sum::<usize>() <= MOST_REPEATS;
        let offers = Offers {
            family,
            all,
            repeats_inherited,
        };
        let mut body = if family == Family::Eventless {
            self.leave_matching_choices()
        } else {
            Vec::new()
        };
        body.extend(self.descend(&offers, StateId::ROOT));
        let body = then(body, || self.untaken(family));
        self.add_proc(family_verb(family).to_owned(), family_input(family), body)
    }

    fn descend(&mut self, offers: &Offers, state: StateId) -> Ops {
        let mut ops = self.take_enabled(offers.inward(state), None, state);
        if state == StateId::ROOT {
            ops = when(self.layout.ended(self.chart).negated(), ops);
        }
        ops.extend(self.descend_inside(offers, state));
        ops
    }

    /// Finds the innermost active state that has something to offer, and asks it.
    fn descend_inside(&mut self, offers: &Offers, state: StateId) -> Ops {
        let chart = self.chart;
        if chart[state].kind == Kind::Final && chart[state].parent == Some(StateId::ROOT) {
            return Vec::new();
        }
        if chart[state].kind != Kind::Parallel && !chart.is_leaf(state) {
            return self.in_each_child(state, |lowerer, child| lowerer.descend(offers, child));
        }
        let inside = &offers.between(state, chart[state].last_descendant)
            [offers.between(state, state).len()..];
        if inside.is_empty() {
            return self.ask_outward(offers, state);
        }
        let job = Job::ReactInside(offers.family);
        vec![Op::Forward(self.shared(job, state, |lowerer| {
            lowerer.ask_regions(offers, state, inside)
        }))]
    }

    /// Asks a state, then its ancestors. Empty if none of them has anything to offer.
    fn ask_outward(&mut self, offers: &Offers, from: StateId) -> Ops {
        let chart = self.chart;
        let Some(nearest) = chart
            .lineage(from)
            .find(|&state| !offers.outward(state).is_empty())
        else {
            return Vec::new();
        };
        let state = if offers.repeats_inherited {
            from
        } else {
            nearest
        };
        vec![Op::Forward(self.shared(
            Job::React(offers.family),
            state,
            |lowerer| {
                let asked = chart.lineage(state).take(if offers.repeats_inherited {
                    usize::MAX
                } else {
                    1
                });
                let asked: Vec<Candidate> = asked
                    .flat_map(|state| offers.outward(state))
                    .cloned()
                    .collect();
                let mut ops = lowerer.take_enabled(&asked, None, state);
                if let Some(parent) = chart[state].parent.filter(|_| !offers.repeats_inherited) {
                    ops.extend(lowerer.ask_outward(offers, parent));
                }
                then(ops, || lowerer.untaken(offers.family))
            },
        ))]
    }

    pub(super) fn take_enabled(
        &mut self,
        candidates: &[Candidate],
        among: Option<&[Signal]>,
        known: StateId,
    ) -> Ops {
        let arms = self.arms(
            candidates,
            among,
            known,
            &mut |lowerer, candidate| match candidate.transition {
                Some(transition) => lowerer.take(transition, known),
                None => vec![Op::Return(Verdict::Deferred)],
            },
        );
        Self::matching(arms, true)
    }

    /// In a parallel state the signal decides which regions are worth asking, so it comes first.
    fn ask_regions(&mut self, offers: &Offers, parallel: StateId, inside: &[Candidate]) -> Ops {
        let chart = self.chart;
        let family = offers.family;
        let outside: Vec<&Candidate> = chart
            .lineage(parallel)
            .flat_map(|state| offers.outward(state))
            .collect();
        let mut arms = Vec::new();
        for (heard, signals) in self.groups(family, inside, &outside) {
            let (inner, outer) = heard.split_at(heard.partition_point(|&at| at < inside.len()));
            let inner: Vec<Candidate> = inner.iter().map(|&at| inside[at].clone()).collect();
            let outer: Vec<Candidate> = outer
                .iter()
                .map(|&at| outside[at - inside.len()].clone())
                .collect();
            let mut body = self.ask_within(
                &Group {
                    family,
                    signals: &signals,
                },
                parallel,
                &inner,
                &outer,
            );
            if !outer.is_empty() && !ends_in_verdict(&body) {
                body.extend(self.ask_outward(offers, parallel));
            }
            let body = then(body, || self.untaken(family));
            let Some(Signal::Event(event)) = signals.first() else {
                if matches!(family, Family::Eventless | Family::Error) {
                    return body;
                }
                arms.push(hearing(signals, body));
                continue;
            };
            let name =
                [&chart[*event].name, &chart[parallel].name].map(|name| naming::snake(&name.text));
            let proc = self.add_proc(
                format!("on_{}_in_{}", name[0], name[1]),
                family_input(family),
                body,
            );
            arms.push(hearing(signals, vec![Op::Forward(proc)]));
        }
        let mut ops = Self::matching(arms, false);
        ops.extend(self.ask_outward(offers, parallel));
        then(ops, || self.untaken(family))
    }

    /// Groups the signals heard `inside` by their candidates, as indices into both lists joined.
    fn groups(
        &self,
        family: Family,
        inside: &[Candidate],
        outside: &[&Candidate],
    ) -> Vec<(Vec<usize>, Vec<Signal>)> {
        let every: Vec<Signal> = match family {
            Family::Event => self.chart.event_signals(),
            Family::Done => self
                .done_signals
                .iter()
                .copied()
                .map(Signal::Done)
                .collect(),
            Family::Error => vec![Signal::Error],
            Family::Eventless => {
                return vec![((0..inside.len() + outside.len()).collect(), Vec::new())];
            }
        };
        let mut hearers: BTreeMap<Signal, Vec<usize>> = BTreeMap::new();
        for (at, candidate) in inside.iter().enumerate() {
            for &signal in candidate.signals.as_ref().unwrap_or(&every) {
                hearers.entry(signal).or_default().push(at);
            }
        }
        let mut groups: BTreeMap<Vec<usize>, Vec<Signal>> = BTreeMap::new();
        for (signal, mut heard) in hearers {
            heard.extend(
                (inside.len()..)
                    .zip(outside)
                    .filter(|(_, outer)| outer.hears(signal))
                    .map(|(at, _)| at),
            );
            groups.entry(heard).or_default().push(signal);
        }
        groups.into_iter().collect()
    }

    /// Asks the states strictly inside `state`. `outer` are the candidates from it outward; if
    /// this falls through, asking them is up to the caller.
    fn ask_within(
        &mut self,
        group: &Group,
        state: StateId,
        inner: &[Candidate],
        outer: &[Candidate],
    ) -> Ops {
        let chart = self.chart;
        let children = split(chart, state, inner, |candidate| candidate.state).children;
        if chart[state].kind == Kind::Parallel && !children.is_empty() {
            if self.can_coincide(inner, outer) {
                return then(self.together(group, state, inner, outer), || {
                    self.untaken(group.family)
                });
            } else if children.len() > 1 {
                return self.together(group, state, inner, &[]);
            }
        }
        let mut bodies = Vec::new();
        for (child, candidates) in children {
            let (own, deeper) = candidates
                .split_at(candidates.partition_point(|candidate| candidate.state == child));
            let (inward, own) = inward_and_outward(own);
            let mut body = self.take_enabled(inward, Some(group.signals), child);
            body.extend(self.ask_within(group, child, deeper, &[own, outer].concat()));
            if !ends_in_verdict(&body) {
                body.extend(self.take_enabled(own, Some(group.signals), child));
            }
            bodies.push((child, body));
        }
        self.in_children(state, bodies)
    }

    /// Whether one of `inner` and one of `outer` can both have effect in one microstep.
    pub(super) fn can_coincide(&self, inner: &[Candidate], outer: &[Candidate]) -> bool {
        let domains = |candidates: &[Candidate]| -> FxHashSet<Option<StateId>> {
            candidates
                .iter()
                .map(|candidate| candidate.domain(self.chart))
                .collect()
        };
        let outer = domains(outer);
        !outer.is_empty()
            && domains(inner)
                .into_iter()
                .any(|a| outer.iter().any(|&b| !conflict(self.chart, a, b)))
    }
}

fn hearing(signals: Vec<Signal>, body: Ops) -> Arm {
    Arm {
        signals: Some(signals),
        transition: None,
        permit: Cond::TRUE,
        guard: Cond::TRUE,
        body,
    }
}

//! Finds the transition for a signal: from the active leaf outward, the first that is enabled.
//!
//! Dispatch goes by state first, because a processor predicts the state far better than the
//! event. Only where one signal can take several transitions at once is [`together`] needed.
//!
//! [`together`]: super::together

use super::candidates::{Candidate, candidates, conflict, joined};
use super::{Job, Lowerer, family_input, family_verb, split, split_after, then};
use crate::chart::{Chart, Kind, Signal, StateId};
use crate::lean::{Container, Gather, SortedMap, SortedSet};
use crate::naming;
use crate::plan::{Arm, Cond, Family, Op, Ops, ProcId, Verdict, ends_in_verdict};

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
        let before = |end: usize| {
            self.all
                .partition_point(|candidate| candidate.state.index() < end)
        };
        &self.all[before(first.index())..before(last.index() + 1)]
    }

    fn of(&self, state: StateId) -> &[Candidate] {
        self.between(state, state)
    }

    /// Those of a state, then of each of its ancestors.
    fn outward(&self, chart: &Chart, from: StateId) -> Vec<Candidate> {
        let mut candidates = Vec::new();
        for state in chart.lineage(from) {
            candidates.append(&mut self.of(state).to_vec());
        }
        candidates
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
            _ => !candidates(self.chart, family).is_empty(),
        };
        if is_heard {
            Some(self.dispatch(family))
        } else {
            None
        }
    }

    pub(super) fn dispatch(&mut self, family: Family) -> ProcId {
        let chart = self.chart;
        let mut all = candidates(chart, family);
        let mut repeats = 0;
        for candidate in &mut all {
            repeats += chart[candidate.state].last_descendant.index() - candidate.state.index();
            let Some(signals) = &mut candidate.signals else {
                continue;
            };
            for signal in std::mem::take(signals) {
                if !matches!(signal, Signal::Done(state) if !self.done_signals.contains(&state)) {
                    signals.push(signal);
                }
            }
        }
        let repeats_inherited = repeats <= MOST_REPEATS;
        let offers = Offers {
            family,
            all,
            repeats_inherited,
        };
        let body = then(self.descend(&offers, StateId::ROOT), ignore(family));
        self.add_proc(family_verb(family).to_owned(), family_input(family), body)
    }

    /// Finds the innermost active state that has something to offer, and asks it.
    fn descend(&mut self, offers: &Offers, state: StateId) -> Ops {
        let chart = self.chart;
        if chart[state].kind == Kind::Final && chart[state].parent == Some(StateId::ROOT) {
            return Vec::new();
        }
        if chart[state].kind != Kind::Parallel && !chart.is_leaf(state) {
            return self.in_each_child(state, |lowerer, child| lowerer.descend(offers, child));
        }
        let inside = &offers.between(state, chart[state].last_descendant)[offers.of(state).len()..];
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
        let mut nearest = from;
        while offers.of(nearest).is_empty() {
            let Some(parent) = chart[nearest].parent else {
                return Vec::new();
            };
            nearest = parent;
        }
        let state = if offers.repeats_inherited {
            from
        } else {
            nearest
        };
        let proc = self.shared(Job::React(offers.family), state, |lowerer| {
            let mut ops;
            if offers.repeats_inherited {
                ops = lowerer.take_first(&offers.outward(chart, state), None, state);
            } else {
                ops = lowerer.take_first(offers.of(state), None, state);
                if let Some(parent) = chart[state].parent {
                    ops.add_all(lowerer.ask_outward(offers, parent));
                }
            }
            then(ops, ignore(offers.family))
        });
        vec![Op::Forward(proc)]
    }

    fn take_first(
        &mut self,
        candidates: &[Candidate],
        among: Option<&[Signal]>,
        known: StateId,
    ) -> Ops {
        let arms = self.arms(
            candidates,
            among,
            known,
            &|lowerer, candidate| match candidate.transition {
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
        let outside = offers.outward(chart, parallel);
        let mut arms = Vec::new();
        for (heard, signals) in self.groups(family, inside, &outside) {
            let (mut inner, mut outer) = (Vec::new(), Vec::new());
            for &at in &heard {
                if at < inside.len() {
                    inner.push(inside[at].clone());
                } else {
                    outer.push(outside[at - inside.len()].clone());
                }
            }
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
                body.add_all(self.ask_outward(offers, parallel));
            }
            let body = then(body, ignore(family));
            let Some(Signal::Event(event)) = signals.first() else {
                if matches!(family, Family::Eventless | Family::Error) {
                    return body;
                }
                arms.push(hearing(signals, body));
                continue;
            };
            let name = format!(
                "on_{}_in_{}",
                naming::snake(&chart[*event].name.text),
                naming::snake(&chart[parallel].name.text)
            );
            let proc = self.add_proc(name, family_input(family), body);
            arms.push(hearing(signals, vec![Op::Forward(proc)]));
        }
        let mut ops = Self::matching(arms, false);
        ops.add_all(self.ask_outward(offers, parallel));
        then(ops, ignore(family))
    }

    /// Groups the signals heard `inside` by their candidates, as indices into both lists joined.
    fn groups(
        &self,
        family: Family,
        inside: &[Candidate],
        outside: &[Candidate],
    ) -> SortedMap<Vec<usize>, Vec<Signal>> {
        let every: Vec<Signal> = match family {
            Family::Event => self.chart.event_signals(),
            Family::Done => {
                let mut signals = Vec::new();
                for &state in &self.done_signals {
                    signals.push(Signal::Done(state));
                }
                signals
            }
            Family::Error => vec![Signal::Error],
            Family::Eventless => {
                let mut groups = SortedMap::new();
                groups.insert((0..inside.len() + outside.len()).gather(), Vec::new());
                return groups;
            }
        };
        let mut hearers: SortedMap<Signal, Vec<usize>> = SortedMap::new();
        for (at, candidate) in inside.iter().enumerate() {
            for &signal in candidate.signals.as_ref().unwrap_or(&every) {
                hearers.get_or_default(signal).push(at);
            }
        }
        let mut groups: SortedMap<Vec<usize>, Vec<Signal>> = SortedMap::new();
        for (signal, mut heard) in hearers {
            for (at, outer) in outside.iter().enumerate() {
                if outer.hears(signal) {
                    heard.push(inside.len() + at);
                }
            }
            groups.get_or_default(heard).push(signal);
        }
        groups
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
        let children = split(chart, state, inner).children;
        if chart[state].kind == Kind::Parallel && !children.is_empty() {
            if self.can_coincide(inner, outer) {
                return then(
                    self.together(group, state, inner, outer),
                    ignore(group.family),
                );
            } else if children.len() > 1 {
                return self.together(group, state, inner, &[]);
            }
        }
        let mut bodies = Vec::new();
        for &(child, candidates) in &children {
            let (own, deeper) = split_after(chart, child, candidates);
            let mut body = self.ask_within(group, child, deeper, &joined(own, outer));
            if !ends_in_verdict(&body) {
                body.add_all(self.take_first(own, Some(group.signals), child));
            }
            bodies.push((child, body));
        }
        self.in_children(state, bodies)
    }

    /// Whether one of `inner` and one of `outer` can both have effect in one microstep.
    pub(super) fn can_coincide(&self, inner: &[Candidate], outer: &[Candidate]) -> bool {
        if outer.is_empty() {
            return false;
        }
        let outer = self.domains(outer);
        for &a in &self.domains(inner) {
            for &b in &outer {
                if !conflict(self.chart, a, b) {
                    return true;
                }
            }
        }
        false
    }

    fn domains(&self, candidates: &[Candidate]) -> SortedSet<Option<StateId>> {
        let mut domains = SortedSet::new();
        for candidate in candidates {
            domains.insert(candidate.domain(self.chart));
        }
        domains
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

/// An error that no state takes is returned from the call.
fn ignore(family: Family) -> Ops {
    match family {
        Family::Error => vec![Op::ReportError, Op::Return(Verdict::Ignored)],
        _ => vec![Op::Return(Verdict::Ignored)],
    }
}

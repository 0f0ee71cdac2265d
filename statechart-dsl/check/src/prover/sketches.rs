//! Settles a question in sketches of its cone, each with the detail that the last one's run lacked.
//!
//! The first has no timing at all, and nothing that only raises events. What a sketch rules out is
//! ruled out; what it finds counts once the interpreter has taken the same run.

use super::models::Kind;
use super::{Evidence, Found, Prover, Query, Sought};
use crate::model::{Cone, Detail, Details, Mark, Need, Timing, bounds, compared_in};
use crate::search::{Doubt, Goal, Side};
use crate::witnesses::{Flaw, Parting};
use statechart_chart::{Assertion, AssertionKind, Chart, Effect, Guard, TransitionId};
use std::cmp::Ordering;
use std::mem::discriminant;

/// A question that needs more is better asked of the cone itself.
const MOST_SKETCHES: usize = 24;

impl Prover<'_> {
    pub(super) fn find_in_sketches(&mut self, query: &mut Query) -> Found {
        let (chart, cone) = (self.chart, self.cone(&query.about));
        let asked = query.about.iter().filter_map(|need| match *need {
            Need::Var(var) if chart[var].range().is_none() => Some(Timing::Stopwatch(var)),
            _ => None,
        });
        let mut details: Details = asked.flat_map(exactly).collect();
        let deadline = query.watch.map(|at| &chart.assertions[at]);
        details.extend(
            deadline
                .into_iter()
                .flat_map(|assertion| timeouts(chart, &cone, assertion)),
        );
        // What such a question is about does not say which region the assignment is in.
        if matches!(query.sought, Sought::Step(Mark::Clamps(..))) {
            details.insert(Detail::Identities);
        }
        // They may all come to nothing.
        let kept_back = self.spare() / 2;
        for _ in 0..MOST_SKETCHES {
            let Some(sketch) = self.sketch(&query.about, &cone, &details) else {
                break;
            };
            let at = self.search_for(Kind::Timed(Doubt::Assume), Some(&sketch), query.watch);
            let side = Side::Possibly {
                timers_are_free: true,
            };
            let remedy_for = |flaw| {
                let remedies = match flaw {
                    // What raises it may bring short timers along, so that is tried last.
                    Flaw::Stray(signal, times) => [times, vec![Detail::Raisers(signal)]].concat(),
                    Flaw::Parting(parting) => remedies(chart, &cone, &sketch, &parting),
                    Flaw::Untried => Vec::new(),
                };
                remedies
                    .into_iter()
                    .find(|detail| !details.contains(detail))
            };
            let remedy = loop {
                if let Some(states) = self.pick(query, at, side).flatten() {
                    let flaw = self.with(at, |search| {
                        query.with_goal(states, |goal| search.flaw(goal))
                    });
                    match flaw {
                        Some(None) => {
                            let (search, runs) = (at, self.runs);
                            return Found::Yes(Evidence {
                                search,
                                runs,
                                states,
                            });
                        }
                        flaw => break flaw.flatten().and_then(remedy_for),
                    }
                }
                // A loop that is not real could go round until a long deadline, before it showed as one.
                let flaw = self.with(at, |search| {
                    let is_unfinished = !search.space.is_complete();
                    let states = is_unfinished.then(|| search.space.circling())??;
                    search.flaw(Goal::Set(states))
                });
                if let Some(remedy) = flaw.flatten().and_then(remedy_for) {
                    break Some(remedy);
                } else if self.spare() < kept_back || !self.grow(at, &|_| true) {
                    return self.refute(query, at, side);
                }
            };
            let Some(remedy) = remedy else { break };
            details.extend(with_its_like(chart, &cone, remedy));
        }
        Found::Open
    }
}

/// A deadline is most often kept by the timers that lead out of its states in time.
fn timeouts(chart: &Chart, cone: &Cone, assertion: &Assertion) -> Vec<Detail> {
    let AssertionKind::NeverFor(deadline) = assertion.kind else {
        return Vec::new();
    };
    let atoms = assertion.condition.atoms();
    let is_timeout = |&&id: &&TransitionId| {
        let is_source =
            |atom: &&Guard| matches!(atom, Guard::In(state) if *state == chart[id].source);
        chart[id].guard.is_none()
            && !matches!(chart[id].effect, Effect::Stay)
            && bounds(chart, id).most.is_some_and(|most| most <= deadline)
            && atoms.iter().any(is_source)
    };
    let timeouts = cone.timers.iter().filter(is_timeout);
    timeouts
        .map(|&id| Detail::NeverLate(Timing::Timer(id)))
        .collect()
}

fn exactly(timing: Timing) -> [Detail; 2] {
    [Detail::NeverEarly(timing), Detail::NeverLate(timing)]
}

/// The details that may keep a run from parting so, the likeliest first.
fn remedies(chart: &Chart, cone: &Cone, sketch: &Cone, parting: &Parting) -> Vec<Detail> {
    let as_timer = |id: TransitionId| chart[id].trigger.time().map(|_| Timing::Timer(id));
    let [planned, taken] = [parting.planned, parting.taken].map(|id| id.and_then(as_timer));
    let guards = (parting.planned.iter().chain(&parting.taken)).flat_map(|&id| &chart[id].guard);
    let compared = Vec::from_iter(guards.flat_map(Guard::atoms).flat_map(compared_in));
    let stopwatches = (parting.stopwatches.iter()).filter(|(var, _)| compared.contains(var));
    let (strays, has_copies) = match &sketch.sketch {
        Some(sketch) => (Vec::from_iter(&sketch.strays), !sketch.copies.is_empty()),
        None => (Vec::new(), false),
    };
    let is_for_a_stray = |id: TransitionId| {
        strays
            .iter()
            .any(|&&signal| chart[id].trigger.hears(signal))
    };
    let outsider = parting
        .outside
        .iter()
        .rfind(|id| cone.transitions.contains(id));
    let outsider = outsider.copied().map(Detail::Transition);

    let mut remedies =
        Vec::from_iter(outsider.filter(|_| parting.taken.is_some_and(is_for_a_stray)));
    remedies.extend(taken.map(Detail::NeverLate));
    remedies.extend(planned.map(Detail::NeverEarly));
    remedies.extend(
        stopwatches
            .clone()
            .filter_map(|&(var, standing)| match standing {
                Ordering::Greater => Some(Detail::NeverEarly(Timing::Stopwatch(var))),
                Ordering::Less => Some(Detail::NeverLate(Timing::Stopwatch(var))),
                Ordering::Equal => None,
            }),
    );
    let stopwatches = stopwatches.map(|&(var, _)| Timing::Stopwatch(var));
    remedies.extend(
        taken
            .into_iter()
            .chain(planned)
            .chain(stopwatches)
            .flat_map(exactly),
    );
    remedies.extend(outsider);
    remedies.extend(has_copies.then_some(Detail::Identities));
    remedies
}

/// What one copy of a region needs, the others will.
fn with_its_like(chart: &Chart, cone: &Cone, detail: Detail) -> Vec<Detail> {
    let alike = |timing| match timing {
        Timing::Timer(timer) => {
            let kind = |id: TransitionId| (discriminant(&chart[id].trigger), bounds(chart, id));
            let timers = cone
                .timers
                .iter()
                .filter(|&&other| kind(other) == kind(timer));
            Vec::from_iter(timers.copied().map(Timing::Timer).chain([timing]))
        }
        Timing::Stopwatch(stopwatch) => {
            let name = &chart[stopwatch].name.text;
            let namesakes = chart.var_ids().filter(|&var| chart[var].name.text == *name);
            namesakes.map(Timing::Stopwatch).collect()
        }
    };
    match detail {
        Detail::NeverEarly(timing) => alike(timing).into_iter().map(Detail::NeverEarly).collect(),
        Detail::NeverLate(timing) => alike(timing).into_iter().map(Detail::NeverLate).collect(),
        Detail::Transition(id) if chart[id].trigger.time().is_some() => {
            vec![detail, Detail::NeverLate(Timing::Timer(id))]
        }
        Detail::Transition(_) | Detail::Raisers(_) | Detail::Identities => vec![detail],
    }
}

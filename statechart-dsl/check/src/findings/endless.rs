//! `livelock` and `busy_loop`: steps that never end, that end too late, or that end only if a guard changes.

use super::{Checker, MOST_SEARCHED, is_wanted, labels, listed, spell};
use crate::model::{Mark, Need, compared_in, length};
use crate::prover::{Answer, Counterexample, Evidence, Found, Query, Sought};
use crate::search::{Search, Set, Steps, doomed, overlong};
use crate::witnesses::Witness;
use statechart_chart::{
    ActionKind, Chart, Effect, Guard, Mention, Mentions, StateId, TransitionId, Trigger, Variable,
};
use statechart_interpret::Outcome;
use statechart_plan::leaves;
use statechart_source::finding::{Code, Finding, Severity};
use std::collections::{BTreeMap, BTreeSet};

const QUESTION: &str = "whether every step ends";

impl Checker<'_> {
    /// Gives whether there is any, reported or allowed.
    pub(super) fn livelocks(&mut self) -> bool {
        let mut has_any = false;
        for (about, needs_time) in self.ways_to_go_on() {
            let mut query = Query::new(Sought::Traps(&doomed), about);
            query.needs_time = needs_time;
            match self.prover.find(&mut query) {
                Found::Yes(evidence) => {
                    has_any = true;
                    self.report_cycles(&query, evidence);
                }
                Found::Open if is_wanted(self.chart, Code::Livelock) => self.leave_open(QUESTION),
                Found::Open | Found::No(_) => {}
            }
        }
        has_any
    }

    /// What can keep a call from returning, and whether that takes time to see: the transitions
    /// that stages take, and each region's timers of no length.
    fn ways_to_go_on(&self) -> Vec<(Vec<Need>, bool)> {
        let (chart, plan) = (self.chart, self.plan);
        let mut zero_timers: BTreeMap<_, Vec<Need>> = BTreeMap::new();
        for &timer in plan
            .layout
            .timers
            .keys()
            .filter(|&&timer| length(chart, timer) == Some(0))
        {
            let region = plan.layout.place(chart[timer].source).region;
            zero_timers
                .entry(region)
                .or_default()
                .push(Need::Transition(timer));
        }
        let takers =
            (plan.raised.iter().copied().map(Some)).chain(plan.entries.eventless.map(|_| None));
        let staged: Vec<Need> = takers
            .map(|occasion| Need::Takers(StateId::ROOT, occasion))
            .collect();
        let staged = (!staged.is_empty()).then_some((staged, false));
        staged
            .into_iter()
            .chain(zero_timers.into_values().map(|timers| (timers, true)))
            .collect()
    }

    fn report_cycles(&mut self, query: &Query, evidence: Evidence) {
        let cycles = self.prover.examine(evidence, |search| {
            let (mut cycles, mut rest) = (Vec::new(), evidence.states);
            while rest != Set::EMPTY && cycles.len() < MOST_SEARCHED {
                let (cycle, others) = one_cycle(search, rest)?;
                cycles.push(cycle);
                rest = others;
            }
            Some(cycles)
        });
        let Some(cycles) = cycles.flatten() else {
            return self.leave_open("which steps never end, though some do");
        };
        for cycle in cycles {
            // That some loop can be entered does not show that this one can.
            let looping = |search: &mut Search, side| {
                let doomed = doomed(search, side);
                taking(search, cycle[0], doomed)
            };
            let mut own = Query::new(Sought::Traps(&looping), query.about.clone());
            own.needs_time = query.needs_time;
            let is_allowed = cycle
                .iter()
                .any(|&id| self.is_allowed_on(Code::Livelock, id));
            if !is_allowed && !self.blamed.contains(&cycle[0]) {
                match self.prover.find(&mut own) {
                    Found::Yes(evidence) => self.report_cycle(&cycle, &mut own, evidence),
                    Found::No(_) => continue,
                    Found::Open => self.leave_open("which steps never end, though some do"),
                }
            }
            self.blamed.extend(&cycle);
        }
    }

    fn report_cycle(&mut self, cycle: &[TransitionId], query: &mut Query, evidence: Evidence) {
        let chart = self.chart;
        let spelt: Vec<String> = cycle.iter().map(|&id| spell(chart, id)).collect();
        let verb = if cycle.len() == 1 { "is" } else { "are" };
        let message = format!(
            "this step never ends, whatever the guards say: {} {verb} taken over and over",
            listed(&spelt)
        );
        let mut finding = Finding::new(Code::Livelock, chart[cycle[0]].span, message).help(
            "make one of them wait for an event from outside or for a timer, or give it a guard",
        );
        if cycle.iter().any(|&id| chart[id].trigger.time().is_some()) {
            finding.severity = Severity::Warning;
            finding =
                finding.help("a time of zero is due at once; give one of the timers some time");
        }
        for &other in cycle.iter().skip(1).take(8) {
            finding = finding.label(chart[other].span, "part of the loop");
        }
        let mut sources: BTreeSet<StateId> = cycle.iter().map(|&id| chart[id].source).collect();
        sources.remove(&StateId::ROOT);
        sources.remove(&chart[cycle[0]].source);
        finding.states = labels(chart, &Vec::from_iter(sources));
        // A failure hides that the call was stopped.
        let is_stopped = |_: &mut Search, witness: Witness| {
            matches!(witness.replay.outcome, None | Some(Outcome::Livelock)).then_some(witness)
        };
        match self.prover.counterexample(query, evidence, &is_stopped) {
            Counterexample::Shown(witness) => self.attach(&mut finding, &witness),
            Counterexample::Unshown => {}
            Counterexample::Doubtful => finding.severity = Severity::Warning,
        }
        self.report_on(cycle[0], finding);
    }

    /// Steps that would end, but only after the machine has given up on them.
    pub(super) fn overlong_steps(&mut self) {
        let chart = self.chart;
        for (about, needs_time) in self.ways_to_go_on() {
            let mut query = Query::new(Sought::Traps(&overlong), about);
            query.needs_time = needs_time;
            // It takes a thousand rounds to find one, so this is not tried on an unfinished search.
            if !is_wanted(chart, Code::Livelock)
                || !self
                    .prover
                    .rough()
                    .is_some_and(|search| search.has_all_runs())
            {
                return;
            }
            let Found::Yes(evidence) = self.prover.find(&mut query) else {
                continue;
            };
            let first = self.prover.examine(evidence, |search| {
                let mut ids = chart.transition_ids();
                ids.find(|&id| taking(search, id, evidence.states) != Set::EMPTY)
            });
            let Some(id) = first.flatten().filter(|id| self.blamed.insert(*id)) else {
                continue;
            };
            let message = format!(
                "a step that takes `{}` cannot end within the limit of {} microsteps, whatever the guards say",
                spell(chart, id),
                self.plan.settling.limit.microsteps,
            );
            let mut finding = Finding::new(Code::Livelock, chart[id].span, message)
                .help("the call gives `Livelock`; shorten the chain, or let part of it wait for an event or a timer");
            finding.severity = Severity::Warning;
            self.show(&mut finding, &mut query, evidence);
            self.report_on(id, finding);
        }
    }

    pub(super) fn busy_loops(&mut self) {
        let chart = self.chart;
        for id in chart
            .transition_ids()
            .filter(|&id| matches!(chart[id].trigger, Trigger::Eventless))
        {
            if !self.may_be_taken(id)
                || self.blamed.contains(&id)
                || self.is_allowed_on(Code::BusyLoop, id)
                || changes_its_guard(chart, id)
            {
                continue;
            }
            let (why, help) = if matches!(chart[id].effect, Effect::Stay) {
                (
                    "has no target",
                    "give it a target or a trigger; `during` and `every` repeat an action",
                )
            } else {
                let repeating = |search: &mut Search, _| repeating(search, id);
                let mut query = Query::new(Sought::States(&repeating), vec![Need::Transition(id)]);
                match self.prover.find(&mut query).answer() {
                    Answer::Yes => (
                        "stays enabled after it is taken",
                        "move it to the states that it should leave, or add `&& !in(…)` to its guard",
                    ),
                    Answer::No => continue,
                    Answer::Open => {
                        self.leave_open("whether an eventless transition stays enabled");
                        continue;
                    }
                }
            };
            let message = format!(
                "`{}` {why}, so it is taken again and again until a guard changes",
                spell(chart, id)
            );
            self.report_on(
                id,
                Finding::new(Code::BusyLoop, chart[id].span, message).help(help),
            );
        }
    }
}

/// A loop that counts is meant, and so is one that starts the child that it asks about afresh. If it
/// never ends, that is a `livelock`.
fn changes_its_guard(chart: &Chart, id: TransitionId) -> bool {
    let (guard, actions) = (&chart[id].guard, &chart[id].actions);
    let is_assigned = |compared| {
        let mut actions = actions.iter();
        actions.any(|action| matches!(action.kind, ActionKind::Assign(var, _) if var == compared))
    };
    let is_restarted = |mention: Mention| {
        matches!(mention.variable, Variable::Datum(datum)
            if chart.datum(datum).children.is_some() && leaves(chart, id, datum.state))
    };
    let atoms = guard.iter().flat_map(Guard::atoms);
    atoms.flat_map(compared_in).any(is_assigned)
        || guard.iter().flat_map(Mentions::mentions).any(is_restarted)
}

/// Where it has just been taken, and the very next microstep can take it again.
fn repeating(search: &mut Search, id: TransitionId) -> Set {
    let (space, take) = (&mut search.space, [Mark::Take(id)]);
    let (after, before) = (
        space.after(&Steps::with(&take)),
        space.before(&Steps::with(&take)),
    );
    space.and(after, before)
}

/// The transitions of one endless loop, and the doomed states that do not lead to it.
fn one_cycle(search: &mut Search, doomed: Set) -> Option<(Vec<TransitionId>, Set)> {
    let taken = search
        .space
        .cycle(doomed)?
        .into_iter()
        .filter_map(|mark| match mark {
            Mark::Attempt(transition) | Mark::Take(transition) | Mark::Fires(transition) => {
                Some(transition)
            }
            _ => None,
        });
    let cycle = Vec::from_iter(taken.collect::<BTreeSet<_>>());

    // The same loop beside other states of other regions is the same fault.
    let takers = taking(search, *cycle.first()?, doomed);
    let leading_in = search.space.leading_to(takers, &Steps::WITHIN_A_CALL);
    Some((cycle, search.space.minus(doomed, leading_in)))
}

fn taking(search: &mut Search, id: TransitionId, among: Set) -> Set {
    let marks = [Mark::Attempt(id), Mark::Take(id), Mark::Fires(id)];
    let takers = marks.into_iter().fold(Set::EMPTY, |takers, mark| {
        let more = search.space.before(&Steps::with(&[mark]));
        search.space.or(takers, more)
    });
    search.space.and(takers, among)
}

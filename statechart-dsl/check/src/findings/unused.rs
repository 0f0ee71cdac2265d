//! `unreachable_state`, `dead_transition` and `unused_event`: what is written and never used.

use super::{Checker, MOST_SEARCHED, is_allowed, labels, listed, signal_name, spell};
use crate::model::{Mark, Test};
use crate::prover::Answer;
use crate::search::{Search, Set};
use rustc_hash::FxHashSet;
use statechart_chart::{Action, ActionKind, Chart, Kind, Signal, StateId, TransitionId, Trigger};
use statechart_source::finding::{Code, Finding};

/// An event that only a dead transition takes is left to the finding about that.
pub fn events(chart: &Chart) -> Vec<Finding> {
    let triggers = || {
        chart
            .transitions
            .iter()
            .map(|transition| &transition.trigger)
    };
    if chart.events_item.is_none() || triggers().any(|trigger| matches!(trigger, Trigger::Any)) {
        return Vec::new();
    }
    let taken: FxHashSet<Signal> = triggers().flat_map(signals).collect();
    let unused = chart
        .event_ids()
        .filter(|&event| !taken.contains(&Signal::Event(event)));
    let findings = unused.map(|event| &chart[event]).filter_map(|event| {
        let name = &event.name.text;
        let finding = Finding::new(
            Code::UnusedEvent,
            event.name.span,
            format!("no transition takes the event `{name}`"),
        )
        .help(format!("add `on {name} …` to a state, or remove the event"));
        chart.judge(finding, StateId::ROOT, &event.lints)
    });
    findings.collect()
}

fn signals(trigger: &Trigger) -> Vec<Signal> {
    trigger
        .alternatives()
        .iter()
        .map(|alternative| alternative.signal)
        .collect()
}

impl Checker<'_> {
    /// Only the outermost are reported.
    pub(super) fn unreachable_states(&mut self) {
        let chart = self.chart;
        let mut way_in = vec![None; chart.states.len()];
        for id in chart.transition_ids().rev() {
            for &target in chart[id]
                .effect
                .targets()
                .iter()
                .flat_map(|targets| &targets.states)
            {
                for state in chart
                    .lineage(target)
                    .take_while(|&state| !chart.holds(state, chart[id].source))
                {
                    way_in[state.index()] = Some(id);
                }
            }
        }
        for id in chart
            .named_states()
            .filter(|&state| !is_allowed(chart, Code::UnreachableState, state, &[]))
        {
            let around = chart[id]
                .parent
                .map(|parent| self.reachability.states[parent.index()]);
            match self.reachability.states[id.index()] {
                Answer::Open => self.open_states.push(id),
                Answer::No if around != Some(Answer::No) => {
                    let finding = self.unreachable(id, way_in[id.index()]);
                    self.findings.extend(chart.judge(finding, id, &[]));
                }
                Answer::No | Answer::Yes => {}
            }
        }
        if !self.open_states.is_empty() {
            let states = listed(&labels(chart, &self.open_states));
            self.leave_open(&format!("whether {states} can be entered"));
        }
    }

    fn unreachable(&self, id: StateId, way_in: Option<TransitionId>) -> Finding {
        let (chart, label) = (self.chart, &self.chart[id].label);
        let mut finding = Finding::new(
            Code::UnreachableState,
            chart[id].name.span,
            format!("no run enters `{label}`"),
        );
        finding.states.push(label.clone());
        let Some(way_in) = way_in else {
            return finding.help(format!(
                "add a transition that leads to `{label}`, or remove it"
            ));
        };
        let source = chart[way_in].source;
        let why = match self.reachability.states[source.index()] {
            Answer::No => format!(
                "this leads to it, but no run enters `{}` either",
                chart[source].label
            ),
            Answer::Yes | Answer::Open => "this leads to it, but is never taken".to_owned(),
        };
        finding.label(chart[way_in].span, why)
    }

    pub(super) fn dead_transitions(&mut self) {
        let chart = self.chart;
        let (mut reported, mut open) = (0, Vec::new());
        for id in chart.transition_ids() {
            let (transition, source) = (&chart[id], &chart[chart[id].source]);
            // A choice must have its `else`, needed or not.
            let is_required = source.kind == Kind::Choice && source.transitions.last() == Some(&id);
            if is_required
                || self.reachability.transitions[id.index()] == Answer::Yes
                || self.blamed.contains(&id)
                || self.is_allowed_on(Code::DeadTransition, id)
            {
                continue;
            }
            match (
                self.reachability.states[transition.source.index()],
                self.reachability.transitions[id.index()],
            ) {
                (Answer::Yes, Answer::No) => {
                    let message = format!("`{}` is never taken", spell(chart, id));
                    let finding = Finding::new(Code::DeadTransition, transition.span, message);
                    reported += 1;
                    let search = self
                        .prover
                        .rough()
                        .filter(|_| reported <= 4 * MOST_SEARCHED);
                    let taken = &self.reachability.transitions;
                    let reasoned = search.and_then(|rough| {
                        rough.ask_aside(|search| with_reason(search, taken, id, finding.clone()))
                    });
                    self.report_on(id, reasoned.unwrap_or(finding));
                }
                (Answer::Yes | Answer::Open, Answer::Open) => open.push(spell(chart, id)),
                _ => {}
            }
        }
        if !open.is_empty() {
            self.leave_open(&format!("whether {} can be taken", listed(&open)));
        }
    }
}

fn with_reason(
    search: &mut Search,
    taken: &[Answer],
    id: TransitionId,
    mut finding: Finding,
) -> Option<Finding> {
    let chart = search.chart;
    let (transition, source) = (&chart[id], chart[id].source);
    let label = &chart[source].label;
    let active = search.reached_where(&search.is_active(source));
    let guard = transition.guard.as_ref();
    let guard = guard.map_or(Test::Always(true), |guard| {
        search
            .model
            .variables
            .allows(chart, search.plan, guard, true)
    });
    let enabled = search.space.filter(active, &guard);
    let signals = signals(&transition.trigger);
    let is_external =
        |signal: &Signal| matches!(*signal, Signal::Event(event) if !chart[event].is_internal);
    let is_absent =
        |signal: &Signal| !is_external(signal) && !search.space.is_live(Mark::Raise(*signal));
    let is_never_raised = !signals.is_empty() && signals.iter().all(is_absent);
    let comes_from_outside =
        !matches!(transition.trigger, Trigger::Eventless) && signals.iter().all(is_external);
    let hides = |other: &&TransitionId| {
        taken[other.index()] == Answer::Yes && chart[**other].trigger.overlaps(&transition.trigger)
    };
    // `first` transitions are tried from the root inward, before all others.
    let goes_before = |other: &&TransitionId| match (chart[**other].is_first, transition.is_first) {
        (true, false) => true,
        (true, true) => chart[**other].source != source || **other < id,
        (false, false) => chart[**other].source == source && **other < id,
        (false, true) => false,
    };
    let around = chart
        .lineage(source)
        .flat_map(|state| chart[state].transitions.iter().rev());
    let earlier = around.filter(goes_before).find(hides);
    let inner = || {
        chart
            .subtree(source)
            .skip(1)
            .flat_map(|state| &chart[state].transitions)
            .find(hides)
    };

    let is_untimely = search.space.is_live(Mark::Take(id));
    let puts_it_off = |action: &Action| matches!(action.kind, ActionKind::Restart(timer) | ActionKind::Stop(timer) if timer == id);
    let (reason, help) = if is_untimely
        && transition.trigger.time().is_some()
        && transition.guard.is_none()
        && !chart.defers()
    {
        (
            match chart.actions().any(puts_it_off) {
                true => format!(
                    "it is always restarted or stopped, or `{label}` is left, before it is due"
                ),
                false => format!("`{label}` is always left before it is due"),
            },
            "shorten its time, or lengthen the one that runs out first",
        )
    } else if is_untimely {
        let cause = match (search.plan.layout.timers.is_empty(), chart.defers()) {
            (true, _) => "the order of deferred events rules",
            (false, false) => "the lengths of the timers rule",
            (false, true) => "the lengths of the timers and the order of deferred events rule",
        };
        (
            format!("{cause} out every run that would take it"),
            "`statechart explain FILE STATE` lists what does leave the state",
        )
    } else if search.space.is_live(Mark::Cancelled(id)) {
        let reason =
            "whenever it is chosen, a transition in another region is too, and wins".to_owned();
        (reason, "give the two different triggers or guards")
    } else if enabled == Set::EMPTY {
        let reason = format!(
            "`{}` never holds while `{label}` is active",
            transition.written.guard
        );
        (reason, "correct the guard, or remove the transition")
    } else if is_never_raised {
        let reason = format!("`{}` is never raised", signal_name(chart, signals[0]));
        let help = match signals[0] {
            Signal::Error => "only an action written with `?` can fail",
            Signal::Event(_) => "only `raise` makes an internal event",
            Signal::Done(_) => {
                "a state is done when a `final` child of it is entered, and a parallel state when all its regions are"
            }
        };
        (reason, help)
    } else if comes_from_outside && search.space.filter(active, &search.model.at_rest) == Set::EMPTY
    {
        (
            format!("`{label}` is always left as soon as it is entered"),
            "give the transition that leaves it a guard",
        )
    } else if let Some(&earlier) = earlier {
        finding = finding.label(chart[earlier].span, "this is tried first");
        (
            "an earlier transition always wins".to_owned(),
            "put the more particular transition first, or remove this one",
        )
    } else if let Some(&inner) = inner().filter(|_| !transition.is_first) {
        finding = finding.label(chart[inner].span, "this is tried first");
        (
            format!("the states inside `{label}` always take its trigger first"),
            "write `first` before it, give the inner transitions guards, or remove it",
        )
    } else {
        (
            "its trigger never comes while it is enabled".to_owned(),
            "`statechart explain FILE STATE` lists what does leave the state",
        )
    };
    finding.message += &format!(": {reason}");
    Some(finding.help(help))
}

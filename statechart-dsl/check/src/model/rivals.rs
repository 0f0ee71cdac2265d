//! Which timers keep another from firing in a model that has only the runs without races.
//!
//! Such a model knows no times, and yet each of its runs is real. Where it is of a cone, it also
//! lets a timer fire beside one that the machine's user can keep from mattering.

use super::translate::Translator;
use super::variables::leaves_if_taken;
use super::{Cause, Cone, Test, bounds, length};
use rustc_hash::FxHashMap;
use statechart_chart::{ActionKind, Chart, Effect, Guard, Signal, StateId, TransitionId, Trigger};
use statechart_plan::Cond;
use std::collections::BTreeSet;

/// Whether Rust can make it false, whatever the machine's state.
fn can_decline(guard: &Guard) -> bool {
    let asks = |guard: &Guard| matches!(guard, Guard::Call(_) | Guard::Block(_));
    match guard {
        Guard::All(parts) => parts.iter().any(can_decline),
        Guard::Not(inner) => asks(inner),
        _ => asks(guard),
    }
}

/// The timers whose guards Rust can make false each time they fire.
pub fn declinable(chart: &Chart) -> impl Iterator<Item = TransitionId> {
    chart.transition_ids().filter(|&id| {
        chart[id].trigger.time().is_some() && chart[id].guard.as_ref().is_some_and(can_decline)
    })
}

/// The one timer that the transition starts again, if it does nothing else that a model sees.
fn restarted(chart: &Chart, id: TransitionId) -> Option<TransitionId> {
    let transition = &chart[id];
    let mut seen = transition.actions.iter().filter(|action| {
        action.is_fallible || !matches!(action.kind, ActionKind::Call(_) | ActionKind::Block(_))
    });
    let (ActionKind::Restart(timer), None) = (&seen.next()?.kind, seen.next()) else {
        return None;
    };
    let is_sure = transition.guard.is_none() && transition.source == chart[*timer].source;
    (is_sure && matches!(transition.effect, Effect::Stay)).then_some(*timer)
}

/// The timers that can be put off for ever, by an event that does nothing else in the cone.
fn postponable(chart: &Chart, cone: &Cone) -> Vec<TransitionId> {
    let transitions = || cone.transitions.iter().copied();
    if chart.defers() || chart.matches_event_prefixes {
        return Vec::new();
    }
    let put_off = |id: TransitionId| {
        let timer = restarted(chart, id).filter(|&timer| length(chart, timer) > Some(1))?;
        let mut alternatives = chart[id].trigger.alternatives().iter();
        let has_own_event = alternatives.any(|one| {
            matches!(one.signal, Signal::Event(event) if !chart[event].is_internal)
                && one.pattern.is_none()
                && transitions().all(|other| other == id || !chart[other].trigger.hears(one.signal))
        });
        has_own_event.then_some(timer)
    };
    transitions().filter_map(put_off).collect()
}

pub(super) fn harmless(chart: &Chart, cone: &Cone) -> BTreeSet<TransitionId> {
    // Each call on the way would try those again.
    if cone.transitions.iter().any(|&id| chart.is_tried_once(id)) {
        return BTreeSet::new();
    }
    let declinable = cone.timers.iter().filter(|&&timer| {
        matches!(chart[timer].trigger, Trigger::Every(_))
            && length(chart, timer) > Some(0)
            && chart[timer].guard.as_ref().is_some_and(can_decline)
    });
    let harmless = declinable.chain(&cone.inert).copied();
    harmless.chain(postponable(chart, cone)).collect()
}

impl Translator<'_> {
    /// Where another stopwatch or a time with an upper bound may be running, or a time of zero may start.
    pub(super) fn has_rival(&self, cause: Cause) -> Test {
        let (chart, layout) = (self.chart, &self.plan.layout);
        let cone = self.options.cone.as_deref();
        // No time passes beside a rival, so it has all of its own left, and a shorter timer of its state
        // comes first. That must not leave the rival running with less, unless nothing else has changed.
        let mut forerunners: FxHashMap<StateId, u128> = FxHashMap::default();
        if let Some(cone) = cone {
            let fires = |id: &&TransitionId| Cause::Fire(layout.timers[id].live) == cause;
            for &id in cone.timers.iter().filter(fires) {
                let is_last = cone.inert.contains(&id) || leaves_or_changes_nothing(chart, id);
                let time = length(chart, id).filter(|_| is_last);
                forerunners.extend(time.map(|time| (chart[id].source, time)));
            }
        }
        let rivals = layout.timers.iter().filter_map(|(&id, timer)| {
            let (bounds, source) = (bounds(chart, id), chart[id].source);
            if bounds.most? == 0 {
                return Some(Cond::TRUE);
            }
            let is_later = (forerunners.get(&source)).is_some_and(|&time| time < bounds.least);
            let matters = self.follows(id)
                && !is_later
                && cone.is_none_or(|cone| !cone.harmless.contains(&id));
            (matters && Cause::Fire(timer.live) != cause).then(|| layout.active(chart, source))
        });
        let others = self
            .stopwatches()
            .filter(|stopwatch| Cause::Lapse(stopwatch.0) != cause);
        let mut tests: Vec<Test> = others.map(|stopwatch| self.is_pending(stopwatch)).collect();
        tests.push(self.variables.test(&Cond::any(rivals)));
        Test::Any(tests)
    }
}

fn leaves_or_changes_nothing(chart: &Chart, timer: TransitionId) -> bool {
    let is_every = matches!(chart[timer].trigger, Trigger::Every(_));
    leaves_if_taken(chart, timer) && (is_every || chart[timer].guard.is_none())
}

//! Says why nothing took an event, or why a timer fired in vain.

use statechart_dsl::__private::chart::{
    Chart, Effect, EventId, Guard, Kind, Pattern, Signal, StateId, TransitionId, Trigger,
};
use std::collections::BTreeSet;

const MOST_OTHER_TAKERS: usize = 5;

/// Where a machine stood when it was offered an event.
pub struct Standing<'a> {
    pub chart: &'a Chart,
    /// With all that they are in.
    pub active: BTreeSet<StateId>,
    pub suspended: BTreeSet<StateId>,
}

/// `Source: on Go => Next`
pub fn spelt(chart: &Chart, id: TransitionId) -> String {
    format!(
        "{}: {}",
        chart[chart[id].source].label,
        chart[id].written.line()
    )
}

/// The stack may have changed since the call began, so no more is said of it.
pub fn lost(chart: &Chart, timer: TransitionId) -> String {
    let is_on_stack = !matches!(chart[timer].effect, Effect::Stay | Effect::Go { .. });
    let why = match (&*chart[timer].written.guard, is_on_stack) {
        ("", _) => "its stack does not allow it".to_owned(),
        (guard, false) => format!("`{guard}` is false"),
        (guard, true) => format!("`{guard}` is false, or its stack does not allow it"),
    };
    format!("`{}` fired in vain: {why}", spelt(chart, timer))
}

impl Standing<'_> {
    /// `matches` tells whether the payload matched a transition's pattern.
    pub fn ignored(
        &self,
        event: EventId,
        matches: &dyn Fn(TransitionId, &Pattern) -> bool,
    ) -> Vec<String> {
        let (chart, signal) = (self.chart, Signal::Event(event));
        let is_the_end = |&state: &StateId| {
            chart[state].kind == Kind::Final && chart[state].parent == Some(StateId::ROOT)
        };
        if self.active.iter().any(is_the_end) {
            return vec!["the machine has ended".to_owned()];
        }
        let hearers = chart
            .transition_ids()
            .filter(|&id| chart[id].trigger.hears(signal));
        let (near, far): (Vec<_>, Vec<_>) =
            hearers.partition(|&id| self.active.contains(&chart[id].source));
        if near.is_empty() {
            return vec![self.unheard(event, &far)];
        }
        let refusal = |id| {
            format!(
                "`{}`: {}",
                spelt(chart, id),
                self.refusal(id, signal, matches)
            )
        };
        near.into_iter().map(refusal).collect()
    }

    fn unheard(&self, event: EventId, hearers: &[TransitionId]) -> String {
        let (chart, event) = (self.chart, &self.chart[event].label);
        let states: BTreeSet<_> = hearers.iter().map(|&id| chart[id].source).collect();
        let mut names: Vec<_> = (states.iter().take(MOST_OTHER_TAKERS))
            .map(|state| {
                let note = if self.suspended.contains(state) {
                    " (suspended)"
                } else {
                    ""
                };
                format!("`{}`{note}", chart[*state].label)
            })
            .collect();
        names.extend(
            (states.len() > names.len()).then(|| format!("{} more", states.len() - names.len())),
        );
        match names[..] {
            [] => format!("no state takes `{event}`"),
            _ => format!("no active state takes `{event}`, only {}", names.join(", ")),
        }
    }

    fn refusal(
        &self,
        id: TransitionId,
        signal: Signal,
        matches: &dyn Fn(TransitionId, &Pattern) -> bool,
    ) -> String {
        let transition = &self.chart[id];
        let is_false = format!("`{}` is false", transition.written.guard);
        // Generated code does not even look at the payload of such a transition.
        if transition
            .guard
            .as_ref()
            .and_then(|guard| self.settles(guard))
            == Some(false)
        {
            return is_false;
        }
        if let Trigger::On(alternatives) = &transition.trigger {
            let mut own = alternatives
                .iter()
                .filter(|alternative| alternative.signal == signal);
            if !own.any(|alternative| {
                alternative
                    .pattern
                    .as_ref()
                    .is_none_or(|pattern| pattern.is_irrefutable || matches(id, pattern))
            }) {
                return "the payload does not match".to_owned();
            }
        }
        self.forbidden(id).unwrap_or(is_false)
    }

    /// What a guard says, if the states alone settle it.
    fn settles(&self, guard: &Guard) -> Option<bool> {
        let joined = |parts: &[Guard], decisive: bool| {
            let answers: Vec<_> = parts.iter().map(|part| self.settles(part)).collect();
            match answers.contains(&Some(decisive)) {
                true => Some(decisive),
                false => (!answers.contains(&None)).then_some(!decisive),
            }
        };
        match guard {
            Guard::In(state) => Some(self.active.contains(state)),
            Guard::Not(inner) => self.settles(inner).map(|holds| !holds),
            Guard::All(parts) => joined(parts, false),
            Guard::Any(parts) => joined(parts, true),
            Guard::Call(_)
            | Guard::Block(_)
            | Guard::Let(_)
            | Guard::Compare(_)
            | Guard::Elapsed(..) => None,
        }
    }

    /// Why a stack does not allow the transition, if it does not.
    fn forbidden(&self, id: TransitionId) -> Option<String> {
        let chart = self.chart;
        match chart[id].effect {
            Effect::Push { layer, .. }
                if self.active.contains(&layer) || self.suspended.contains(&layer) =>
            {
                Some(format!("`{}` is on its stack already", chart[layer].label))
            }
            Effect::Push { layer, .. } | Effect::Reset { layer, .. } => {
                let stack = chart[layer]
                    .parent
                    .filter(|parent| !self.active.contains(parent))?;
                Some(format!("`{}` is not active", chart[stack].label))
            }
            Effect::Pop { stack } => {
                let is_last = !chart[stack]
                    .children
                    .iter()
                    .any(|layer| self.suspended.contains(layer));
                is_last.then(|| "there is no layer beneath".to_owned())
            }
            Effect::Stay | Effect::Go { .. } => None,
        }
    }
}

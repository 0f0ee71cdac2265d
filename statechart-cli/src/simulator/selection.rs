//! Takes an instance and a filter, and gives the steps that pass it.

use super::narrative::Narrator;
use crate::trace::{Call, Happening, Instance, Kind};
use serde::Deserialize;
use statechart_dsl::__private::chart::StateId;

#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Filter {
    state: String,
    event: String,
    outcome: Option<Outcome>,
    shows_quiet: bool,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Outcome {
    Handled,
    Ignored,
    Deferred,
    Failed,
}

impl Outcome {
    /// Only an event can be ignored: time that passes, or a hook that runs, has no outcome.
    fn of(what: &Happening) -> Option<Self> {
        match &*what.outcome {
            "handled" => Some(Self::Handled),
            "ignored" => (what.call == Call::Send).then_some(Self::Ignored),
            "deferred" => Some(Self::Deferred),
            _ => Some(Self::Failed),
        }
    }
}

/// It is kept, since scrubbing asks for the same many times.
#[derive(Default)]
pub struct Selection {
    /// The instance, the filter and the chart's fingerprint.
    of: (usize, Filter, String),
    looked_at: usize,
    steps: Vec<usize>,
}

impl Selection {
    pub fn refresh(
        &mut self,
        index: usize,
        instance: &Instance,
        filter: &Filter,
        narrator: &Narrator,
    ) -> &[usize] {
        let of = (index, filter.clone(), narrator.lexicon.fingerprint.clone());
        if self.of != of {
            *self = Self {
                of,
                ..Self::default()
            };
        }
        let new = self.looked_at..instance.steps.len();
        self.steps
            .extend(new.filter(|&step| filter.passes(instance, step, narrator)));
        self.looked_at = instance.steps.len();
        &self.steps
    }
}

impl Filter {
    fn passes(&self, instance: &Instance, index: usize, narrator: &Narrator) -> bool {
        let step = &instance.steps[index];
        let what = &*step.what;
        let sent = what.name.as_deref().filter(|_| what.call == Call::Send);
        let mut events = sent.into_iter().chain(what.names(Kind::Offer));
        (self.shows_quiet || !what.is_quiet() || !step.follows_on)
            && (self.outcome.is_none() || self.outcome == Outcome::of(what))
            && (self.event.is_empty() || events.any(|event| event == self.event))
            && (self.state.is_empty() || self.touches_state(instance, index, narrator))
    }

    /// Whether the step begins or ends in the state, or passes through it.
    fn touches_state(
        &self,
        instance: &Instance,
        index: usize,
        Narrator { chart, lexicon }: &Narrator,
    ) -> bool {
        let state = lexicon.states.get(&self.state);
        let is_within = |name: &str| {
            let is_inside = |(&outer, &inner): (&StateId, _)| chart.holds(outer, inner);
            name == self.state || state.zip(lexicon.states.get(name)).is_some_and(is_inside)
        };
        let both = &instance.steps[index.saturating_sub(1)..=index];
        let mut leaves = both.iter().flat_map(|step| &step.what.active);
        leaves.any(|leaf| is_within(leaf))
            || instance.steps[index].what.names(Kind::Enter).any(is_within)
    }
}

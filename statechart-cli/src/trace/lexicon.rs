//! Takes a chart, and finds its parts by what a trace calls them.

use statechart_dsl::__private::chart::traced::{fingerprint, is_same_version, transition_names};
use statechart_dsl::__private::chart::{Chart, EventId, StateId, TransitionId};
use std::collections::{BTreeSet, HashMap};

pub struct Lexicon {
    pub fingerprint: String,
    pub states: HashMap<String, StateId>,
    pub events: HashMap<String, EventId>,
    pub transitions: HashMap<String, TransitionId>,
}

impl Lexicon {
    pub fn new(chart: &Chart) -> Self {
        let states = chart.named_states().map(|id| (chart[id].label.clone(), id));
        let events = chart.event_ids().map(|id| (chart[id].label.clone(), id));
        let transitions = transition_names(chart)
            .into_iter()
            .zip(chart.transition_ids());
        Self {
            fingerprint: fingerprint(chart),
            states: states.collect(),
            events: events.collect(),
            transitions: transitions.collect(),
        }
    }

    /// Whether a trace with this fingerprint was recorded from this version of the chart.
    pub fn is_of(&self, recorded: &str) -> bool {
        is_same_version(&self.fingerprint, recorded)
    }

    /// Those that the chart has.
    pub fn states_called(&self, names: &[String]) -> impl Iterator<Item = StateId> {
        names
            .iter()
            .filter_map(|name| self.states.get(name).copied())
    }

    /// The leaves that the chart has, with all that they are in.
    pub fn configuration(&self, chart: &Chart, leaves: &[String]) -> BTreeSet<StateId> {
        let leaves = self.states_called(leaves);
        leaves.flat_map(|leaf| chart.lineage(leaf)).collect()
    }
}

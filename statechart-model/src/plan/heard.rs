//! What lets a machine ignore an event without looking for a transition.

use super::{Label, Layout};
use crate::chart::{Chart, EventId, Kind, Signal, StateId, Trigger};
use std::collections::BTreeSet;

/// For each value of the root's variable, the events that anything in or around that state takes
/// or defers. Any other is ignored there.
pub fn heard_events(chart: &Chart, layout: &Layout) -> Vec<BTreeSet<EventId>> {
    let heard_by = |state: StateId| {
        let deferred = chart[state]
            .defers
            .iter()
            .map(|(event, _)| Signal::Event(*event));
        let taken = chart[state]
            .transitions
            .iter()
            .flat_map(|&id| match &chart[id].trigger {
                Trigger::On(alternatives) => alternatives.iter().map(|one| one.signal).collect(),
                Trigger::Any => chart.event_signals(),
                Trigger::After(_) | Trigger::Every(_) | Trigger::Eventless => Vec::new(),
            });
        deferred.chain(taken).filter_map(Signal::event)
    };
    let leaves = &layout[layout.place(StateId::ROOT).region].labels;
    let heard_in = |label: &Label| match *label {
        Label::State(leaf)
            if chart[leaf].kind != Kind::Final || chart[leaf].parent != Some(StateId::ROOT) =>
        {
            chart
                .ancestors(leaf)
                .chain(chart.subtree(leaf))
                .flat_map(heard_by)
                .collect()
        }
        _ => BTreeSet::new(),
    };
    leaves.iter().map(heard_in).collect()
}

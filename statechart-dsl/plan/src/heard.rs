//! What lets a machine ignore an event without looking for a transition.

use super::Label;
use statechart_chart::{Chart, EventId, Kind, StateId, Trigger};

/// The events that anything in or around this value of the root's variable takes or defers, some
/// perhaps more than once. Any other is ignored there.
pub fn heard_events(chart: &Chart, value: Label) -> Vec<EventId> {
    let has_ended = |leaf: &StateId| {
        chart[*leaf].kind == Kind::Final && chart[*leaf].parent == Some(StateId::ROOT)
    };
    let Some(leaf) = value.state().filter(|leaf| !has_ended(leaf)) else {
        return Vec::new();
    };
    let mut events = Vec::new();
    for state in chart.ancestors(leaf).chain(chart.subtree(leaf)) {
        events.extend(chart[state].defers.iter().map(|&(event, _)| event));
        for &transition in &chart[state].transitions {
            match &chart[transition].trigger {
                Trigger::On(alternatives) => {
                    events.extend(alternatives.iter().filter_map(|one| one.signal.event()));
                }
                Trigger::Any => return chart.event_ids().collect(),
                Trigger::After(_) | Trigger::Every(_) | Trigger::Eventless => {}
            }
        }
    }
    events
}

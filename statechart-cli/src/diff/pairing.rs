//! Finds each of the old chart's states, events and vars in the new one, by its name or by a `was`.

use super::Version;
use statechart_dsl::__private::chart::{Chart, DatumId, EventId, StateId, VarId, joined};
use statechart_dsl::__private::saved::saved_fields;
use std::collections::{HashMap, HashSet};
use std::hash::Hash;

/// Each list is indexed by the old chart's ids, and has `None` for what is gone.
pub struct Pairing<'a> {
    pub old: Version<'a>,
    pub new: Version<'a>,
    states: Vec<Option<StateId>>,
    events: Vec<Option<EventId>>,
    vars: Vec<Option<VarId>>,
    data: HashMap<DatumId, DatumId>,
    forgotten: HashSet<&'a str>,
}

pub fn var_path(chart: &Chart, var: VarId) -> String {
    joined(&chart.path(chart[var].state), &chart[var].name.text)
}

/// `is_special` tells apart the two kinds of thing that share a list, such as histories from other states.
fn pair<Id: Copy + Hash>(
    [old, new]: [&Chart; 2],
    ids: impl Fn(&Chart) -> Vec<Id>,
    former: &[(String, Id)],
    name: impl Fn(&Chart, Id) -> String,
    is_special: impl Fn(&Chart, Id) -> bool,
) -> Vec<Option<Id>> {
    let present = ids(new).into_iter().map(|id| (name(new, id), id));
    let all = former.iter().cloned().chain(present);
    let known: HashMap<_, _> = all
        .map(|(name, id)| ((name, is_special(new, id)), id))
        .collect();
    let find = |id| known.get(&(name(old, id), is_special(old, id))).copied();
    ids(old).into_iter().map(find).collect()
}

impl<'a> Pairing<'a> {
    pub fn new(old: Version<'a>, new: Version<'a>) -> Self {
        let (charts, former) = ([old.chart, new.chart], &new.chart.former);
        let mut pairing = Self {
            old,
            new,
            states: pair(
                charts,
                |chart| chart.state_ids().collect(),
                &former.states,
                Chart::path,
                Chart::is_history,
            ),
            events: pair(
                charts,
                |chart| chart.event_ids().collect(),
                &former.events,
                |chart, event| chart[event].label.clone(),
                |_, _| false,
            ),
            vars: pair(
                charts,
                |chart| chart.var_ids().collect(),
                &former.vars,
                var_path,
                |chart, var| chart[var].range().is_none(),
            ),
            data: HashMap::new(),
            forgotten: former.forgotten.iter().map(String::as_str).collect(),
        };
        pairing.data = pairing
            .states()
            .flat_map(|(from, to)| pairing.fields(from, to))
            .collect();
        pairing
    }

    /// By the names that serde takes.
    fn fields(&self, from: StateId, to: StateId) -> Vec<(DatumId, DatumId)> {
        let new = saved_fields(self.new.chart, to);
        let old = saved_fields(self.old.chart, from).into_iter();
        old.filter_map(|old| {
            let new = new.iter().find(|new| new.names.contains(&old.names[0]))?;
            let id = |state, field| DatumId { state, field };
            Some((id(from, old.field), id(to, new.field)))
        })
        .collect()
    }

    /// Those that are in both charts.
    pub fn states(&self) -> impl Iterator<Item = (StateId, StateId)> {
        let old = self.old.chart.state_ids();
        old.filter_map(|state| Some((state, self.state(state)?)))
    }

    pub fn state(&self, old: StateId) -> Option<StateId> {
        self.states[old.index()]
    }

    pub fn event(&self, old: EventId) -> Option<EventId> {
        self.events[old.index()]
    }

    pub fn var(&self, old: VarId) -> Option<VarId> {
        self.vars[old.index()]
    }

    pub fn datum(&self, old: DatumId) -> Option<DatumId> {
        self.data.get(&old).copied()
    }

    /// Whether a `forget` names it, or a state around it.
    pub fn has_forgotten(&self, path: &str) -> bool {
        let outer = path.match_indices('.').map(|(at, _)| &path[..at]);
        outer
            .chain([path])
            .any(|path| self.forgotten.contains(path))
    }
}

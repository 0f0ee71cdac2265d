//! Gives each history the variables that hold its record.

use super::{Label, Layout, Role, VarId};
use crate::chart::{Chart, Kind, StateId, Targets};
use crate::lean::{SortedMap, SortedSet};

#[derive(Clone)]
pub enum Record {
    /// The last child. Where having no record is the same as having recorded some child, that
    /// child is value zero; otherwise [`Label::Nothing`] is.
    Child(VarId),
    /// A shallow history of a parallel state: it restores every region, so only this flag is kept.
    Regions(VarId),
    Deep {
        recorded: VarId,
        /// From each region's variable to its copy.
        copies: SortedMap<VarId, VarId>,
    },
}

impl Layout {
    pub(super) fn place_records(&mut self, chart: &Chart) {
        for &history in &targeted(chart) {
            let (Kind::History { deep }, Some(parent)) =
                (chart[history].kind, chart[history].parent)
            else {
                continue;
            };
            let record = if deep {
                self.deep_record(chart, history, parent)
            } else if chart[parent].kind == Kind::Parallel || chart.is_leaf(parent) {
                Record::Regions(self.add_flag(Role::Recorded(history)))
            } else {
                let first = match unrecorded_child(chart, history, parent) {
                    Some(child) => Label::State(child),
                    None => Label::Nothing,
                };
                let mut labels = vec![first];
                for &child in &chart[parent].children {
                    if Label::State(child) != first {
                        labels.push(Label::State(child));
                    }
                }
                Record::Child(self.add_var(Role::LastChild(history), labels))
            };
            self.records.insert(history, record);
        }
    }

    fn deep_record(&mut self, chart: &Chart, history: StateId, parent: StateId) -> Record {
        let recorded = self.add_flag(Role::Recorded(history));
        let mut regions = SortedSet::new();
        for state in chart.subtree(parent) {
            if state != parent && !chart.is_history(state) {
                regions.insert(self.place(state).region);
            }
        }
        let mut copies = SortedMap::new();
        for &region in &regions {
            let labels = self[region].labels.clone();
            copies.insert(
                region,
                self.add_var(Role::Remembered(history, region), labels),
            );
        }
        Record::Deep { recorded, copies }
    }
}

/// The histories that a transition, an `initial` or a default leads to.
fn targeted(chart: &Chart) -> SortedSet<StateId> {
    let mut histories = SortedSet::new();
    let mut note = |targets: &Targets| {
        for &state in &targets.states {
            if chart.is_history(state) {
                histories.insert(state);
            }
        }
    };
    for transition in &chart.transitions {
        if let Some(targets) = transition.effect.targets() {
            note(targets);
        }
    }
    for state in &chart.states {
        if let Some(initial) = &state.initial {
            note(&initial.targets);
        }
    }
    histories
}

/// The child that the history enters while it has no record, if it does nothing more than that.
fn unrecorded_child(chart: &Chart, history: StateId, parent: StateId) -> Option<StateId> {
    let children = &chart[parent].children;
    let initial = match (&chart[history].initial, &chart[parent].initial) {
        (Some(default), _) if !default.actions.is_empty() => return None,
        (Some(default), _) => default,
        (None, Some(initial)) if initial.targets.states != [history] => initial,
        (None, _) => return children.first().copied(),
    };
    match initial.targets.states[..] {
        [child] if children.contains(&child) && initial.targets.handed.is_empty() => Some(child),
        _ => None,
    }
}

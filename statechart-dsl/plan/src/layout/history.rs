//! Gives each history the registers that hold its record.

use super::{Label, Layout, RegisterId, Role};
use crate::defaults::{Start, start_of};
use statechart_chart::{Chart, Kind, StateId};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone)]
pub enum Record {
    /// The last child. Where having no record is the same as having recorded some child, that
    /// child is value zero; otherwise [`Label::Nothing`] is.
    Child(RegisterId),
    /// A shallow history of a parallel state: it restores every region, so only this flag is kept.
    Regions(RegisterId),
    Deep {
        recorded: RegisterId,
        /// From each region's register to its copy.
        copies: BTreeMap<RegisterId, RegisterId>,
    },
}

impl Layout {
    pub(super) fn place_records(&mut self, chart: &Chart) {
        let by_transitions = chart
            .transitions
            .iter()
            .filter_map(|transition| transition.effect.targets());
        let by_initials = chart
            .states
            .iter()
            .filter_map(|state| Some(&state.initial.as_ref()?.targets));
        let used: BTreeSet<StateId> = by_transitions
            .chain(by_initials)
            .flat_map(|targets| targets.states.iter().copied())
            .filter(|&target| chart.is_history(target))
            .collect();
        for history in used {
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
                let first =
                    unrecorded_child(chart, history, parent).map_or(Label::Nothing, Label::State);
                let others = chart[parent]
                    .children
                    .iter()
                    .map(|&child| Label::State(child));
                let labels = [first]
                    .into_iter()
                    .chain(others.filter(|&label| label != first))
                    .collect();
                Record::Child(self.add_register(Role::LastChild(history), labels))
            };
            self.records.insert(history, record);
        }
    }

    fn deep_record(&mut self, chart: &Chart, history: StateId, parent: StateId) -> Record {
        let recorded = self.add_flag(Role::Recorded(history));
        let inside = chart
            .subtree(parent)
            .skip(1)
            .filter(|&state| !chart.is_history(state));
        let regions: BTreeSet<RegisterId> = inside.map(|state| self.place(state).region).collect();
        let copies = regions
            .into_iter()
            .map(|region| {
                (
                    region,
                    self.add_register(
                        Role::Remembered(history, region),
                        self[region].labels.clone(),
                    ),
                )
            })
            .collect();
        Record::Deep { recorded, copies }
    }
}

/// The child that the history enters while it has no record, if it does nothing more than that.
fn unrecorded_child(chart: &Chart, history: StateId, parent: StateId) -> Option<StateId> {
    let children = &chart[parent].children;
    let initial = match start_of(chart, history) {
        Start::Written(owner, default) if owner == history && !default.actions.is_empty() => {
            return None;
        }
        Start::Written(_, initial) if initial.targets.states != [history] => initial,
        Start::Written(..) | Start::Children(_) => return children.first().copied(),
    };
    match initial.targets.states[..] {
        [child] if children.contains(&child) && initial.targets.handed.is_empty() => Some(child),
        _ => None,
    }
}

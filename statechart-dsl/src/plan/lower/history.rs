//! Records histories, and restores them.

use super::enter::Way;
use super::{Job, Lowerer, either, in_turn};
use crate::chart::{Kind, StateId};
use crate::lean::{Container, SortedMap};
use crate::plan::{Label, Op, Ops, Record, VarId};

impl Lowerer<'_> {
    /// Runs before anything inside the state is exited.
    pub(super) fn record(&mut self, state: StateId, known: StateId) -> Ops {
        let mut ops = Vec::new();
        for history in &self.chart[state].histories {
            match self.layout.records.get(history).cloned() {
                None => {}
                Some(Record::Child(var)) => {
                    let note = |lowerer: &mut Self, child| match lowerer
                        .set_label(var, Label::State(child))
                    {
                        Some(set) => vec![set],
                        None => Vec::new(),
                    };
                    let noted: Ops = match self.chart.child_towards(state, known) {
                        Some(child) => note(self, child),
                        None => self.in_each_child(state, note),
                    };
                    ops.add_all(noted);
                }
                Some(Record::Regions(recorded)) => ops.push(Op::Set(recorded, 1)),
                Some(Record::Deep { recorded, copies }) => {
                    ops.push(Op::Set(recorded, 1));
                    for &(from, to) in &copies {
                        if self.layout[from].labels.len() > 1 {
                            ops.push(Op::Copy { to, from });
                        }
                    }
                }
            }
        }
        ops
    }

    pub(super) fn restore(
        &mut self,
        history: StateId,
        parent: StateId,
        enters_parent: bool,
    ) -> Ops {
        let chart = self.chart;
        let way = Way::usual(chart[history].name.span);
        // The parent's `initial` has led back to the history that fell back on it.
        if self.restoring.contains(&history) {
            return self.enter_children(parent, way);
        }
        let has_actions = |&history: &StateId| match &chart[history].initial {
            Some(default) => !default.actions.is_empty(),
            None => false,
        };
        let enters_parent = enters_parent && chart[parent].histories.iter().any(has_actions);
        vec![
            self.call(Job::Restore { enters_parent }, history, |lowerer| {
                let (record, restored) = match lowerer.layout.records[&history].clone() {
                    Record::Child(var) => {
                        let mut bodies = Vec::new();
                        for &child in &chart[parent].children {
                            bodies.push((child, lowerer.enter(child, way)));
                        }
                        let restored = lowerer.switch_on_state(var, bodies);
                        if lowerer.layout[var].labels[0] != Label::Nothing {
                            return restored;
                        }
                        (var, restored)
                    }
                    Record::Regions(recorded) => (recorded, lowerer.enter_children(parent, way)),
                    Record::Deep { recorded, copies } => {
                        (recorded, lowerer.restore_deep(parent, &copies, way))
                    }
                };
                lowerer.restoring.push(history);
                let unrecorded = lowerer.fall_back(history, parent, enters_parent, way);
                lowerer.restoring.pop();
                either(lowerer.layout.is(record, vec![0]), unrecorded, restored)
            }),
        ]
    }

    fn fall_back(
        &mut self,
        history: StateId,
        parent: StateId,
        enters_parent: bool,
        way: Way,
    ) -> Ops {
        if let Some(default) = &self.chart[history].initial {
            let mut ops = if enters_parent {
                self.actions(&default.actions)
            } else {
                Vec::new()
            };
            ops.add_all(self.follow_initial(history, parent, enters_parent));
            ops
        } else if self.chart[parent].initial.is_some() {
            self.follow_initial(parent, parent, enters_parent)
        } else {
            self.enter_children(parent, way)
        }
    }

    fn restore_deep(&mut self, state: StateId, copies: &SortedMap<VarId, VarId>, way: Way) -> Ops {
        let children = &self.chart[state].children;
        let mut bodies = Vec::new();
        for &child in children {
            let mut ops = vec![self.enter_alone(child, way)];
            ops.add_all(self.restore_deep(child, copies, way));
            bodies.push((child, ops));
        }
        if self.chart[state].kind == Kind::Parallel || children.len() < 2 {
            return in_turn(bodies);
        }
        self.switch_in_region(copies[&self.layout.place(state).region], bodies)
    }
}

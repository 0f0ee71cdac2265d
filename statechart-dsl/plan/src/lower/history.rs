//! Records histories, and restores them.

use super::enter::Way;
use super::{Job, Lowerer, either};
use crate::defaults::{Start, start_of};
use crate::{Label, Op, Ops, Record, RegisterId};
use statechart_chart::{Kind, StateId};
use std::collections::BTreeMap;

/// A child with more leaves is restored in an `else`, or each level would list all those below it.
const LONGEST_ARM: usize = 16;
/// How many levels of states one procedure restores, so that its lines do not run off the page.
const MOST_LEVELS: usize = 6;

impl Lowerer<'_> {
    /// Runs before anything inside the state is exited.
    pub(super) fn record(&mut self, state: StateId, known: StateId) -> Ops {
        let mut ops = Vec::new();
        for history in &self.chart[state].histories {
            match self.layout.records.get(history).cloned() {
                None => {}
                Some(Record::Child(register)) => {
                    let note = |lowerer: &mut Self, child| {
                        lowerer
                            .set_label(register, Label::State(child))
                            .into_iter()
                            .collect()
                    };
                    let noted: Ops = match self.chart.child_towards(state, known) {
                        Some(child) => note(self, child),
                        None => self.in_each_child(state, note),
                    };
                    ops.extend(noted);
                }
                Some(Record::Regions(recorded)) => ops.push(Op::Set(recorded, 1)),
                Some(Record::Deep { recorded, copies }) => {
                    ops.push(Op::Set(recorded, 1));
                    let varying = copies
                        .into_iter()
                        .filter(|&(region, _)| self.layout[region].labels.len() > 1);
                    ops.extend(varying.map(|(from, to)| Op::Copy { to, from }));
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
        let has_actions = |&history: &StateId| {
            chart[history]
                .initial
                .as_ref()
                .is_some_and(|default| !default.actions.is_empty())
        };
        let enters_parent = enters_parent && chart[parent].histories.iter().any(has_actions);
        vec![
            self.call(Job::Restore { enters_parent }, history, |lowerer| {
                let (record, restored) = match lowerer.layout.records[&history].clone() {
                    Record::Child(register) => {
                        let children = chart[parent].children.iter();
                        let bodies = children
                            .map(|&child| (child, lowerer.enter(child, way)))
                            .collect();
                        let restored = lowerer.switch_on_state(register, bodies);
                        if lowerer.layout[register].labels[0] != Label::Nothing {
                            return restored;
                        }
                        (register, restored)
                    }
                    Record::Regions(recorded) => (recorded, lowerer.enter_children(parent, way)),
                    Record::Deep { recorded, copies } => (
                        recorded,
                        lowerer.restore_deep(history, parent, &copies, way),
                    ),
                };
                lowerer.restoring.push(history);
                let unrecorded = lowerer.fall_back(history, parent, enters_parent, way);
                lowerer.restoring.pop();
                either(lowerer.layout.is(record, [0]), unrecorded, restored)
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
        let Start::Written(owner, default) = start_of(self.chart, history) else {
            return self.enter_children(parent, way);
        };
        let acts = owner == history && enters_parent;
        let mut ops = self.actions(if acts { &default.actions } else { &[] });
        ops.extend(self.follow_initial(owner, parent, enters_parent));
        ops
    }

    fn restore_deep(
        &mut self,
        history: StateId,
        state: StateId,
        copies: &BTreeMap<RegisterId, RegisterId>,
        way: Way,
    ) -> Ops {
        let children = &self.chart[state].children;
        let bodies = children.iter().map(|&child| {
            let mut ops = vec![self.enter_alone(child, way)];
            let inside = |lowerer: &mut Self| lowerer.restore_deep(history, child, copies, way);
            let levels = self.chart.lineage(child).count() - self.chart.lineage(history).count();
            if (levels + 1).is_multiple_of(MOST_LEVELS) && !self.chart.is_leaf(child) {
                ops.push(self.call(Job::RestoreInside(history), child, inside));
            } else {
                ops.extend(inside(self));
            }
            (child, ops)
        });
        let mut bodies: Vec<_> = bodies.collect();
        if self.chart[state].kind == Kind::Parallel || children.len() < 2 {
            return bodies.into_iter().flat_map(|(_, ops)| ops).collect();
        }
        let copy = copies[&self.layout.place(state).region];
        let values = |state| self.layout.place(state).values.clone();
        let is_long = |&(child, _): &(StateId, Ops)| {
            values(child).len() > LONGEST_ARM.max(values(state).len() / 2)
        };
        let Some(long) = bodies.iter().position(is_long) else {
            return self.switch_in_region(copy, bodies);
        };
        let (_, otherwise) = bodies.remove(long);
        let is_other = self
            .layout
            .is(copy, bodies.iter().flat_map(|body| values(body.0)));
        let others = match &mut bodies[..] {
            [(_, only)] => std::mem::take(only),
            _ => self.switch_in_region(copy, bodies),
        };
        either(is_other, others, otherwise)
    }
}

//! Exits states, inner to outer in reverse document order.
//!
//! `known` is the deepest state known to be active. Up to it the chain is written out; the rest
//! is left to procedures that all transitions share.

use super::{Job, Lowerer, MOST_REGIONS_WRITTEN_OUT};
use crate::{Input, Observation, Op, Ops, ProcId};
use statechart_chart::{Kind, StateId};

impl Lowerer<'_> {
    pub(super) fn exit(&mut self, state: StateId, known: StateId) -> Ops {
        let mut ops = self.record(state, known);
        ops.extend(self.exit_inside(state, known));
        ops.push(self.call(Job::Exit, state, |lowerer| lowerer.exiting(state)));
        ops
    }

    pub(super) fn exit_inside(&mut self, state: StateId, known: StateId) -> Ops {
        let chart = self.chart;
        let regions = chart[state].children.len();
        match (chart[state].kind, chart.child_towards(state, known)) {
            _ if chart.is_leaf(state) => Vec::new(),
            (Kind::Stack, _) => {
                let mut ops = self.exit_top(state, known);
                ops.extend(self.unwind(state));
                ops
            }
            (Kind::Plain, Some(child)) => self.exit(child, known),
            (Kind::Parallel, Some(_)) if regions <= MOST_REGIONS_WRITTEN_OUT => {
                self.exit_children(state, known)
            }
            _ => vec![self.call(Job::ExitInside, state, |lowerer| {
                lowerer.exit_children(state, state)
            })],
        }
    }

    pub(super) fn exit_children(&mut self, state: StateId, known: StateId) -> Ops {
        self.in_each_child_backwards(state, |lowerer, child| lowerer.exit(child, known))
    }

    pub(super) fn stop(&mut self) -> ProcId {
        let (chart, root) = (self.chart, StateId::ROOT);
        let mut exits = self.exit_inside(root, root);
        exits.extend(self.stop_children(root));
        exits.extend(self.action_lists(&chart[root].exit));
        exits.extend(self.stop_timers(root));
        self.add_proc("stop".to_owned(), Input::Nothing, exits)
    }

    fn exiting(&mut self, state: StateId) -> Ops {
        let chart = self.chart;
        let mut ops = vec![Op::Observe(Observation::Exit(state))];
        ops.extend(self.stop_children(state));
        ops.extend(self.action_lists(&chart[state].exit));
        ops.extend(self.stop_timers(state));
        if let (Kind::Final, Some(parent)) = (chart[state].kind, chart[state].parent) {
            ops.extend(self.finished_flag(parent).map(|flag| Op::Set(flag, 0)));
        }
        if let Some(stack) = self.layout.stacks.get(&state) {
            ops.extend(self.set(stack.top, 0));
        }
        let place = self.layout.place(state);
        if place.region_root == state {
            ops.extend(self.set(place.region, 0));
        }
        ops
    }
}

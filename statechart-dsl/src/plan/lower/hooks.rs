//! Runs the `during` actions of hooks and views, outer to inner.

use super::{Job, Lowerer, split, when};
use crate::chart::{HookId, StateId};
use crate::lean::Container;
use crate::naming;
use crate::plan::{Cond, Input, Label, Op, Ops, ProcId, VarId};

impl Lowerer<'_> {
    pub(super) fn hook(&mut self, hook: HookId) -> ProcId {
        let chart = self.chart;
        let mut states = Vec::new();
        for state in chart.state_ids() {
            if chart[state].during.iter().any(|(other, _)| *other == hook) {
                states.push(state);
            }
        }
        let body = self.during(hook, StateId::ROOT, &states);
        self.add_proc(
            naming::snake(&chart[hook].name.text),
            Input::Hook(hook),
            body,
        )
    }

    fn during(&mut self, hook: HookId, state: StateId, states: &[StateId]) -> Ops {
        let chart = self.chart;
        let mut ops = Vec::new();
        for (other, list) in &chart[state].during {
            if *other == hook {
                ops.add_all(self.actions(list));
            }
        }
        let children = split(chart, state, states).children;
        let shows_through = chart[hook].is_view
            && chart[state]
                .children
                .iter()
                .any(|&child| chart[child].is_overlay);
        let mut bodies = Vec::new();
        for &(child, states) in &children {
            let body = if shows_through {
                vec![self.call(Job::Draw(hook), child, |lowerer| {
                    lowerer.during(hook, child, states)
                })]
            } else {
                self.during(hook, child, states)
            };
            bodies.push((child, body));
        }
        if shows_through {
            ops.add_all(self.draw_beneath(state, &bodies));
        }
        ops.add_all(self.in_children(state, bodies));
        ops
    }

    /// Draws the suspended layers that have only overlays above them, lowest first.
    fn draw_beneath(&self, stack: StateId, bodies: &[(StateId, Ops)]) -> Ops {
        let (chart, layout) = (self.chart, &self.layout);
        let Some(layers) = layout.stacks.get(&stack) else {
            return Vec::new();
        };
        let is_overlay = |var: VarId| -> Cond {
            let mut overlays = Vec::new();
            for (value, label) in layout[var].labels.iter().enumerate() {
                if matches!(label, Label::State(layer) if chart[*layer].is_overlay) {
                    overlays.push(value as u32);
                }
            }
            layout.is(var, overlays)
        };
        let mut overlays = 0;
        for &layer in &chart[stack].children {
            overlays += usize::from(chart[layer].is_overlay);
        }
        let mut ops: Vec<Op> = Vec::new();
        for depth in (0..layers.beneath.len().min(overlays)).rev() {
            let layer = layers.beneath[depth];
            let above = if depth == 0 {
                layers.top
            } else {
                layers.beneath[depth - 1]
            };
            ops.add_all(self.switch_on_state(layer, bodies.to_vec()));
            ops = when(is_overlay(above), ops);
        }
        ops
    }
}

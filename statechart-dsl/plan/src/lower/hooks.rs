//! Runs the `during` actions of hooks and views, outer to inner.

use super::{Job, Lowerer, split, when};
use crate::{Cond, Input, Label, Op, Ops, ProcId, RegisterId};
use statechart_chart::naming;
use statechart_chart::{HookId, StateId};

impl Lowerer<'_> {
    pub(super) fn hook(&mut self, hook: HookId) -> ProcId {
        let chart = self.chart;
        let runs_it =
            |&state: &StateId| chart[state].during.iter().any(|(other, _)| *other == hook);
        let states: Vec<StateId> = chart.state_ids().filter(runs_it).collect();
        let body = self.during(hook, StateId::ROOT, &states);
        self.add_proc(
            naming::snake(&chart[hook].name.text),
            Input::Hook(hook),
            body,
        )
    }

    fn during(&mut self, hook: HookId, state: StateId, states: &[StateId]) -> Ops {
        let chart = self.chart;
        let own = chart[state]
            .during
            .iter()
            .filter(|(other, _)| *other == hook);
        let mut ops: Ops = own.flat_map(|(_, list)| self.actions(list)).collect();
        let children = split(chart, state, states, |&state| state).children;
        let shows_through = chart[hook].is_view
            && chart[state]
                .children
                .iter()
                .any(|&child| chart[child].is_overlay);
        let mut bodies = Vec::new();
        for (child, states) in children {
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
            ops.extend(self.draw_beneath(state, &bodies));
        }
        ops.extend(self.in_children(state, bodies));
        ops
    }

    /// Draws the suspended layers that have only overlays above them, lowest first.
    fn draw_beneath(&self, stack: StateId, bodies: &[(StateId, Ops)]) -> Ops {
        let (chart, layout) = (self.chart, &self.layout);
        let Some(layers) = layout.stacks.get(&stack) else {
            return Vec::new();
        };
        let is_overlay = |register: RegisterId| -> Cond {
            let labels = (0..).zip(&layout[register].labels);
            let overlays = labels.filter(
                |(_, label)| matches!(label, Label::State(layer) if chart[*layer].is_overlay),
            );
            layout.is(register, overlays.map(|(value, _)| value))
        };
        let overlays = chart[stack]
            .children
            .iter()
            .filter(|&&layer| chart[layer].is_overlay)
            .count();
        let mut ops: Vec<Op> = Vec::new();
        for (depth, &layer) in layers.beneath.iter().enumerate().take(overlays).rev() {
            let above = depth
                .checked_sub(1)
                .map_or(layers.top, |depth| layers.beneath[depth]);
            ops.extend(self.switch_on_state(layer, bodies.to_vec()));
            ops = when(is_overlay(above), ops);
        }
        ops
    }
}

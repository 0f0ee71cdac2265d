//! Suspends, resumes and unwinds the layers of stacks.

use super::{Job, Lowerer};
use crate::{Cond, Observation, Op, Ops};
use statechart_chart::{Effect, StateId, TransitionId};
use std::collections::BTreeSet;

impl Lowerer<'_> {
    /// Whether the stack lets a transition be taken. One that could overflow or underflow is not.
    pub(super) fn permit(&self, transition: TransitionId, known: StateId) -> Cond {
        let (chart, layout) = (self.chart, &self.layout);
        let stack_is_active = |layer: StateId| {
            layout.active_given(chart, chart[layer].parent.unwrap_or(layer), known)
        };
        match chart[transition].effect {
            Effect::Stay | Effect::Go { .. } => Cond::TRUE,
            Effect::Reset { layer, .. } => stack_is_active(layer),
            Effect::Push { layer, .. } => Cond::all([
                stack_is_active(layer),
                layout.active_given(chart, layer, known).negated(),
                layout.covered(chart, layer).negated(),
            ]),
            Effect::Pop { stack } => self.has_suspended_layer(stack),
        }
    }

    fn has_suspended_layer(&self, stack: StateId) -> Cond {
        let nearest = self.layout.stacks[&stack].beneath.first();
        nearest.map_or(Cond::FALSE, |&var| self.layout.is(var, [0]).negated())
    }

    pub(super) fn exit_top(&mut self, stack: StateId, known: StateId) -> Ops {
        match self.chart.child_towards(stack, known) {
            Some(layer) => self.exit(layer, known),
            None => vec![self.call(Job::ExitTop, stack, |lowerer| {
                lowerer.exit_children(stack, stack)
            })],
        }
    }

    /// With the top layer exited, exits all those beneath it.
    pub(super) fn unwind(&mut self, stack: StateId) -> Ops {
        self.unwind_while(stack, self.has_suspended_layer(stack))
    }

    /// With the top layer exited, exits down to and including `layer` if it is suspended.
    pub(super) fn unwind_to(&mut self, stack: StateId, layer: StateId) -> Ops {
        self.unwind_while(stack, self.layout.covered(self.chart, layer))
    }

    fn unwind_while(&mut self, stack: StateId, cond: Cond) -> Ops {
        if cond.is_always(false) {
            return Vec::new();
        }
        let one_layer =
            self.call(Job::Unwind, stack, |lowerer| {
                let mut ops = vec![lowerer.uncover(stack)];
                ops.extend(lowerer.in_coverable_layers(stack, |lowerer, layer| {
                    lowerer.discard_frozen_timers(layer)
                }));
                ops.extend(lowerer.exit_top(stack, stack));
                ops
            });
        vec![Op::While(cond, vec![one_layer])]
    }

    fn discard_frozen_timers(&self, layer: StateId) -> Ops {
        let timers = self
            .chart
            .subtree(layer)
            .flat_map(|state| self.layout.timers_of(self.chart, state));
        let slots: BTreeSet<_> = timers.filter_map(|(_, timer)| timer.frozen).collect();
        slots
            .into_iter()
            .flat_map(|slot| self.stop_slot(slot))
            .collect()
    }

    /// Moves the top layer beneath the one that is about to be entered.
    pub(super) fn cover(&mut self, stack: StateId) -> Op {
        self.call(Job::Cover, stack, |lowerer| {
            let stack = &lowerer.layout.stacks[&stack];
            let above = [stack.top].into_iter().chain(stack.beneath.iter().copied());
            let mut shifts: Ops = stack
                .beneath
                .iter()
                .zip(above)
                .map(|(&to, from)| Op::Copy { to, from })
                .collect();
            shifts.reverse();
            shifts
        })
    }

    /// Makes the nearest suspended layer the top one.
    pub(super) fn uncover(&mut self, stack: StateId) -> Op {
        self.call(Job::Uncover, stack, |lowerer| {
            let stack = &lowerer.layout.stacks[&stack];
            let above = [stack.top].into_iter().chain(stack.beneath.iter().copied());
            let shifts = above
                .zip(&stack.beneath)
                .map(|(to, &from)| Op::Copy { to, from });
            shifts
                .chain(stack.beneath.last().map(|&bottom| Op::Set(bottom, 0)))
                .collect()
        })
    }

    /// Runs the instructions of the top layer, which is one that can be covered.
    pub(super) fn in_coverable_layers(
        &mut self,
        stack: StateId,
        mut write: impl FnMut(&mut Self, StateId) -> Ops,
    ) -> Ops {
        let layers = self.coverable_layers(stack);
        if let [only] = layers[..] {
            return write(self, only);
        }
        let bodies = layers
            .into_iter()
            .map(|layer| (layer, write(self, layer)))
            .collect();
        self.in_children(stack, bodies)
    }

    /// Runs the instructions of the layer that a `pop` would resume.
    pub(super) fn in_layer_beneath(
        &mut self,
        stack: StateId,
        mut write: impl FnMut(&mut Self, StateId) -> Ops,
    ) -> Ops {
        let layers = self.coverable_layers(stack);
        match (&layers[..], self.layout.stacks[&stack].beneath.first()) {
            (&[only], _) => write(self, only),
            (_, Some(&nearest)) => {
                let bodies = layers
                    .into_iter()
                    .map(|layer| (layer, write(self, layer)))
                    .collect();
                self.switch_on_state(nearest, bodies)
            }
            (_, None) => Vec::new(),
        }
    }

    fn coverable_layers(&self, stack: StateId) -> Vec<StateId> {
        let labels = self.layout.stacks[&stack]
            .beneath
            .first()
            .map_or(&[][..], |&var| &self.layout[var].labels);
        labels.iter().filter_map(|label| label.state()).collect()
    }

    pub(super) fn suspend(&mut self, state: StateId) -> Ops {
        vec![self.call(Job::Suspend, state, |lowerer| {
            let mut ops = lowerer.in_each_child_backwards(state, Self::suspend);
            ops.push(Op::Observe(Observation::Suspend(state)));
            ops.extend(lowerer.action_lists(&lowerer.chart[state].suspend));
            ops.extend(lowerer.move_timers(state, |live, frozen| (live, frozen)));
            ops
        })]
    }

    pub(super) fn resume(&mut self, state: StateId) -> Ops {
        vec![self.call(Job::Resume, state, |lowerer| {
            let mut ops = lowerer.move_timers(state, |live, frozen| (frozen, live));
            ops.extend(lowerer.hold_resumed(state));
            ops.push(Op::Observe(Observation::Resume(state)));
            ops.extend(lowerer.allow_retries(state));
            ops.extend(lowerer.action_lists(&lowerer.chart[state].resume));
            ops.extend(lowerer.in_each_child(state, Self::resume));
            ops
        })]
    }
}

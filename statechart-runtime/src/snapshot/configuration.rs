//! Converts between a machine's variables and a set of marked states.

use super::{Kind, Role, Schema, Var};
use serde::de::Error;

impl Schema {
    pub(super) fn mark(&self, marks: &mut [bool], state: usize) {
        for outer in self.lineage(state) {
            marks[outer] = true;
        }
    }

    fn mark_with_regions(&self, marks: &mut [bool], state: usize) {
        self.mark(marks, state);
        for region in self
            .children(state)
            .filter(|_| self.states[state].kind == Kind::Parallel)
        {
            marks[region] = true;
        }
    }

    /// Marks what is active or suspended, or else what `history` would restore.
    pub(super) fn expand(&self, values: &[u32], history: Option<usize>, marks: &mut [bool]) {
        marks.fill(false);
        self.mark_with_regions(
            marks,
            history.map_or(0, |history| self.states[history].parent),
        );
        for (Var(role, states), &value) in self
            .vars
            .iter()
            .zip(values)
            .filter(|(var, _)| var.0.history() == history)
        {
            let state = states.get(value as usize).copied().unwrap_or(0);
            match *role {
                Role::Region(owner)
                | Role::Top(owner)
                | Role::Beneath(owner, _)
                | Role::Remembered(_, owner)
                    if marks[owner] =>
                {
                    self.mark_with_regions(marks, state);
                }
                Role::LastChild(_) => self.mark(marks, state),
                _ => {}
            }
        }
    }

    /// The marked states with none marked inside them.
    pub(super) fn tips(&self, marks: &[bool]) -> impl Iterator<Item = usize> + Clone {
        (1..self.states.len())
            .filter(|&state| marks[state] && !self.children(state).any(|child| marks[child]))
    }

    /// Checks the marks at and under `outer`, and starts each part that the snapshot lacks.
    /// A layer's depth is nonzero if it is suspended.
    pub(super) fn complete<E: Error>(
        &self,
        outer: usize,
        marks: &mut [bool],
        depths: Option<&[usize]>,
    ) -> Result<(), E> {
        for state in outer..=self.states[outer].last_descendant {
            if !marks[state] {
                continue;
            }
            // A history's record is not entered by loading, so it may hold a choice.
            if depths.is_some() && self.states[state].kind == Kind::Choice {
                let path = self.states[state].path;
                return Err(E::custom(format_args!(
                    "the snapshot would load into the choice `{path}`, which needs the context"
                )));
            }
            if !self.children(state).any(|child| marks[child]) {
                for &target in self.states[state].initial {
                    self.mark(marks, target);
                }
            }
            if self.states[state].kind == Kind::Parallel {
                self.mark_with_regions(marks, state);
                continue;
            }
            let mut active = self
                .children(state)
                .filter(|&child| marks[child] && depths.is_none_or(|depths| depths[child] == 0));
            match (active.next(), active.next()) {
                (Some(a), Some(b)) => {
                    let (a, b) = (self.states[a].path, self.states[b].path);
                    return Err(E::custom(format_args!(
                        "impossible configuration: `{a}` and `{b}` exclude each other"
                    )));
                }
                (None, _) if self.states[state].kind == Kind::Stack => {
                    let path = self.states[state].path;
                    return Err(E::custom(format_args!(
                        "impossible configuration: the stack `{path}` has no top layer"
                    )));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// The reverse of [`Self::expand`]. Depths grow towards the top of a stack.
    pub(super) fn contract(
        &self,
        marks: &[bool],
        depths: &[usize],
        history: Option<usize>,
        values: &mut [u32],
    ) {
        let layers_above = |stack, layer: usize| {
            self.children(stack)
                .filter(|&other| depths[other] > depths[layer])
                .count()
        };
        for (Var(role, states), value) in self
            .vars
            .iter()
            .zip(values)
            .filter(|(var, _)| var.0.history() == history)
        {
            let holds = |&state: &usize| match *role {
                Role::Top(_) => marks[state] && depths[state] == 0,
                Role::Beneath(stack, depth) => {
                    depths[state] > 0 && layers_above(stack, state) == depth
                }
                _ => state > 0 && marks[state],
            };
            *value = match *role {
                Role::Recorded(_) => 1,
                Role::Finished(region) => self
                    .children(region)
                    .any(|child| marks[child] && self.states[child].kind == Kind::Final)
                    .into(),
                _ => states.iter().position(holds).unwrap_or(0) as u32,
            };
        }
    }

    /// The suspended layers, each stack's lowest first.
    pub(super) fn suspended(&self, values: &[u32]) -> impl Iterator<Item = usize> + Clone {
        let beneath = self
            .vars
            .iter()
            .zip(values)
            .rev()
            .filter(|(var, _)| matches!(var.0, Role::Beneath(..)));
        beneath
            .map(|(var, &value)| var.1[value as usize])
            .filter(|&layer| layer > 0)
    }

    /// Whether the timer's target is a stack that has a layer beneath the timer's own.
    pub(super) fn can_pop(&self, timer: &super::Timer, values: &[u32]) -> bool {
        let mut layers = self.suspended(values);
        let lowest = layers.find(|&layer| Some(self.states[layer].parent) == timer.target);
        lowest.is_some_and(|lowest| self.lineage(timer.state).all(|outer| outer != lowest))
    }

    /// The slot that a timer is in, given the layers that are suspended.
    pub(super) fn slot(&self, timer: &super::Timer, values: &[u32]) -> usize {
        let is_frozen = self
            .suspended(values)
            .any(|layer| self.lineage(timer.state).any(|outer| outer == layer));
        if is_frozen {
            timer.frozen_slot
        } else {
            timer.live_slot
        }
    }
}

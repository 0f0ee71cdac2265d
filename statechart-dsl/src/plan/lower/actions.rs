//! Lowers the user's action lists and guards.

use super::Lowerer;
use crate::chart::{Action, ActionKind, ActionList, Guard, Signal, StateId, TransitionId};
use crate::lean::Container;
use crate::plan::{Cond, Op, Ops};
use std::rc::Rc;

impl Lowerer<'_> {
    pub(super) fn action_lists(&self, lists: &[ActionList]) -> Ops {
        let mut ops = Vec::new();
        for list in lists {
            ops.add_all(self.actions(list));
        }
        ops
    }

    /// A failure skips the rest of the list, and is raised if any state could take it.
    pub(super) fn actions(&self, list: &[Action]) -> Ops {
        let mut backwards = Vec::new();
        for action in list.iter().rev() {
            let op = if let ActionKind::Raise(event, payload) = &action.kind {
                Op::Raise(Signal::Event(*event), payload.clone())
            } else if action.is_fallible {
                let failure = if self.hears_errors {
                    Op::Raise(Signal::Error, Vec::new())
                } else {
                    Op::ReportError
                };
                let mut rest: Ops = std::mem::take(&mut backwards);
                rest.reverse();
                Op::Try {
                    action: Rc::new(action.clone()),
                    failed: vec![failure],
                    rest,
                }
            } else {
                Op::Act(Rc::new(action.clone()))
            };
            backwards.push(op);
        }
        backwards.reverse();
        backwards
    }

    /// A guard that is asked while `known` is active.
    fn guard(&self, guard: &Guard, known: StateId) -> Cond {
        match guard {
            Guard::Call(call) => Cond::Call(Rc::new(call.clone())),
            Guard::Block(block) => Cond::Block(Rc::new(block.clone())),
            Guard::In(state) => self.layout.active_given(self.chart, *state, known),
            Guard::Not(inner) => self.guard(inner, known).negated(),
            Guard::All(parts) => Cond::all(self.guards(parts, known)),
            Guard::Any(parts) => Cond::any(self.guards(parts, known)),
        }
    }

    fn guards(&self, guards: &[Guard], known: StateId) -> Vec<Cond> {
        let mut conds = Vec::new();
        for guard in guards {
            conds.push(self.guard(guard, known));
        }
        conds
    }

    pub(super) fn guard_of(&self, transition: TransitionId, known: StateId) -> Cond {
        match &self.chart[transition].guard {
            Some(guard) => self.guard(guard, known),
            None => Cond::TRUE,
        }
    }
}

//! Lowers the user's action lists and guards.

use super::timers::Change;
use super::{Lowerer, vars};
use crate::{Cond, Held, Op, Ops, ends_in_verdict};
use statechart_chart::{
    Action, ActionKind, ActionList, Assigned, Guard, Signal, StateId, TransitionId,
};
use std::rc::Rc;

impl Lowerer<'_> {
    pub(super) fn action_lists(&self, lists: &[ActionList]) -> Ops {
        lists.iter().flat_map(|list| self.actions(list)).collect()
    }

    /// For actions that run while the states of the timers they name are active.
    pub(super) fn actions(&self, list: &[Rc<Action>]) -> Ops {
        self.actions_with(list, &|timer, change| self.change_live(timer, change))
    }

    /// A failure skips the rest of the list.
    pub(super) fn actions_with(
        &self,
        list: &[Rc<Action>],
        change_timer: &dyn Fn(TransitionId, Change) -> Ops,
    ) -> Ops {
        self.actions_or(list, &[], change_timer)
    }

    /// A failure is raised if any state could take it, and then `otherwise` runs in place of the
    /// rest of the list.
    pub(super) fn actions_or(
        &self,
        list: &[Rc<Action>],
        otherwise: &[Op],
        change_timer: &dyn Fn(TransitionId, Change) -> Ops,
    ) -> Ops {
        let mut ops = Vec::new();
        for (at, action) in list.iter().enumerate().filter(|_| !self.skips_actions) {
            let (mut failed, mut rest) = (Vec::new(), Vec::new());
            let holds_rest = action.is_fallible && !ends_in_verdict(otherwise);
            if action.is_fallible {
                failed.push(if self.hears_errors {
                    Op::Raise(Signal::Error, Vec::new())
                } else {
                    Op::ReportError
                });
                failed.extend_from_slice(otherwise);
            }
            if holds_rest {
                rest = self.actions_or(&list[at + 1..], otherwise, change_timer);
            }

            match &action.kind {
                ActionKind::Raise(event, payload) => {
                    ops.push(Op::Raise(Signal::Event(*event), payload.clone()))
                }
                ActionKind::Restart(timer) => ops.extend(change_timer(*timer, Change::Restart)),
                ActionKind::Stop(timer) => ops.extend(change_timer(*timer, Change::Stop)),
                &ActionKind::Assign(var, _) if self.chart[var].range().is_none() => {
                    ops.push(Op::ResetStopwatch(var));
                    ops.extend(self.hold(Held::Stopwatch(var)));
                }
                &ActionKind::Assign(var, Assigned::Sum(ref sum)) => ops.push(Op::Assign {
                    var,
                    sum: sum.clone(),
                    action: Some(action.clone()),
                }),
                &ActionKind::Assign(var, Assigned::Formula(_)) => ops.push(Op::Receive {
                    var,
                    action: action.clone(),
                    failed,
                    rest,
                }),
                ActionKind::Call(_) | ActionKind::Block(_) if action.is_fallible => {
                    ops.push(Op::Try {
                        action: action.clone(),
                        failed,
                        rest,
                    })
                }
                ActionKind::Call(_) | ActionKind::Block(_) => ops.push(Op::Act(action.clone())),
            }
            if holds_rest {
                break;
            }
        }
        ops
    }

    /// A guard that is asked while `known` is active.
    pub(super) fn guard(&self, guard: &Guard, known: StateId) -> Cond {
        match guard {
            Guard::Call(call) => Cond::Call(call.clone()),
            Guard::Block(block) => Cond::Block(block.clone()),
            Guard::Let(binder) => Cond::Let(binder.clone()),
            Guard::Compare(comparison) => vars::compare(self.chart, comparison),
            Guard::Elapsed(stopwatch, relation, time) => {
                vars::elapsed(self.chart, *stopwatch, *relation, *time)
            }
            Guard::In(state) => self.layout.active_given(self.chart, *state, known),
            Guard::Not(inner) => self.guard(inner, known).negated(),
            Guard::All(parts) => Cond::all(parts.iter().map(|part| self.guard(part, known))),
            Guard::Any(parts) => Cond::any(parts.iter().map(|part| self.guard(part, known))),
        }
    }
}

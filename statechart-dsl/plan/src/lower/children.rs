//! Stops a state's child machines, and says when a parent must look up from running them.

use super::Lowerer;
use super::timers::leaves;
use crate::{Cond, Op};
use statechart_chart::{Action, DatumId, Effect, Guard, Kind, StateId, Trigger};
use statechart_source::finding::Finding;
use std::rc::Rc;

impl Lowerer<'_> {
    pub(super) fn stop_children(&self, state: StateId) -> Option<Op> {
        self.chart
            .children_of(state)
            .next()
            .map(|_| Op::StopChildren(state))
    }

    pub(super) fn may_move(&self) -> Cond {
        let chart = self.chart;
        let eventless = chart.transitions.iter().filter(|transition| {
            matches!(transition.trigger, Trigger::Eventless)
                && chart[transition.source].kind != Kind::Choice
        });
        let binds = |guard: &Guard| {
            guard
                .atoms()
                .iter()
                .any(|atom| matches!(atom, Guard::Let(_)))
        };
        let enabled = eventless.map(|transition| {
            let guard = transition.guard.as_ref().filter(|guard| !binds(guard));
            let guard = guard.map_or(Cond::TRUE, |guard| self.guard(guard, transition.source));
            Cond::all([self.layout.active(chart, transition.source), guard])
        });
        if chart.is_parent() {
            Cond::any(enabled)
        } else {
            Cond::FALSE
        }
    }

    /// Refuses a `send` to a child that has been stopped by then.
    pub(super) fn check_sends(&mut self) {
        let chart = self.chart;
        let mut check = |actions: &[Rc<Action>], is_stopped: &dyn Fn(DatumId) -> bool| {
            for action in actions {
                if let Some(call) = action.child_call().filter(|call| is_stopped(call.datum)) {
                    let (name, owner) = (&call.name.text, &chart[call.datum.state].name.text);
                    let message =
                        format!("`{name}` has been stopped by now, since `{owner}` is being left");
                    let help = "give the child an `exit` action; or send the event in a transition without a target, and raise one there that leaves";
                    self.findings
                        .push(Finding::invalid(action.span, message).help(help));
                }
            }
        };
        for state in chart.state_ids() {
            chart[state]
                .exit
                .iter()
                .for_each(|list| check(list, &|datum| datum.state == state));
        }
        for id in chart
            .transition_ids()
            .filter(|&id| !matches!(chart[id].effect, Effect::Push { .. }))
        {
            check(chart[id].actions_after_attempt(), &|datum| {
                leaves(chart, id, datum.state)
            });
        }
    }
}

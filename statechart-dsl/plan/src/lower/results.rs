//! Leaves the choices that match the result of a call.
//!
//! The call is made once, so no conflict may cancel what follows from it. Such a choice is therefore
//! left in a microstep of its own, before any other eventless transition but a `first` one around it.

use super::candidates::{Candidate, candidates};
use super::{Lowerer, split};
use crate::{Arm, Cond, Family, Op, Ops};
use statechart_chart::StateId;

impl Lowerer<'_> {
    /// Falls through if no such choice is active.
    pub(super) fn leave_matching_choices(&mut self) -> Ops {
        let chart = self.chart;
        let choices: Vec<StateId> = chart
            .state_ids()
            .filter(|&state| chart[state].subject.is_some())
            .collect();
        if choices.is_empty() {
            return Vec::new();
        }
        let mut firsts = candidates(chart, Family::Eventless);
        firsts.retain(|candidate| candidate.is_first);
        self.find_choice(StateId::ROOT, &choices, &firsts)
    }

    fn find_choice(&mut self, state: StateId, choices: &[StateId], firsts: &[Candidate]) -> Ops {
        let chart = self.chart;
        let Some(subject) = &chart[state].subject else {
            let children = split(chart, state, choices, |&choice| choice).children;
            let bodies = children
                .into_iter()
                .map(|(child, choices)| (child, self.find_choice(child, choices, firsts)));
            let bodies = bodies.collect();
            return self.in_children(state, bodies);
        };
        let around: Vec<Candidate> = firsts
            .iter()
            .filter(|first| chart.holds(first.state, state))
            .cloned()
            .collect();
        let mut ops = self.take_enabled(&around, None, state);
        let arms = chart[state].transitions.iter().map(|&transition| {
            let permit = self.permit(transition, state);
            Arm {
                signals: None,
                transition: Some(transition),
                guard: chart[transition]
                    .guard
                    .as_ref()
                    .map_or(Cond::TRUE, |guard| self.guard(guard, state)),
                body: if permit.is_always(false) {
                    Vec::new()
                } else {
                    self.take(transition, state)
                },
                permit,
            }
        });
        ops.push(Op::Choose {
            subject: subject.clone(),
            arms: arms.collect(),
        });
        ops
    }
}

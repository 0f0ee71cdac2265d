//! Which states some run enters, and which transitions some run takes.

use super::{Prover, arrows};
use crate::model::Mark;
use crate::search::{self, Engine};
use statechart_chart::{Chart, StateId};
use statechart_plan::Plan;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    Yes,
    No,
    /// The budget ran out first.
    Open,
}

/// Both lists are indexed by id. The root counts as entered, and a history as its parent does.
#[derive(Debug, PartialEq, Eq)]
pub struct Reachability {
    pub states: Vec<Answer>,
    pub transitions: Vec<Answer>,
}

impl Reachability {
    pub fn new(chart: &Chart, plan: &Plan, engine: Engine) -> Self {
        Self::of(&mut Prover::new(
            chart,
            plan,
            engine,
            false,
            search::budget(chart),
        ))
    }

    /// Only of the states, and with a smaller budget unless the chart sets one.
    pub fn at_a_glance(chart: &Chart, plan: &Plan) -> Self {
        let budget = search::glance_budget(chart);
        let mut prover = Prover::new(chart, plan, Engine::Fitting, false, budget);
        prover.spend_at_most(budget);
        Self {
            states: Self::of_states(&mut prover),
            transitions: vec![Answer::Open; chart.transitions.len()],
        }
    }

    pub(crate) fn of(prover: &mut Prover) -> Self {
        let (chart, states) = (prover.chart, Self::of_states(prover));
        let transitions = chart
            .transition_ids()
            .map(|id| match states[chart[id].source.index()] {
                Answer::No => Answer::No,
                Answer::Yes | Answer::Open => prover.is_live(Mark::Take(id)),
            });
        Self {
            transitions: transitions.collect(),
            states,
        }
    }

    fn of_states(prover: &mut Prover) -> Vec<Answer> {
        let chart = prover.chart;
        let pointed_at = arrows::pointed_at(chart);
        let mut states = vec![Answer::Yes];
        for state in chart.state_ids().skip(1) {
            let around = chart[state]
                .parent
                .map_or(Answer::Yes, |parent| states[parent.index()]);
            states.push(match around {
                _ if chart.is_history(state) => around,
                Answer::Yes | Answer::Open if pointed_at.contains(&state) => {
                    prover.is_live(Mark::Enter(state))
                }
                _ => Answer::No,
            });
        }
        states
    }

    pub fn unreachable(&self) -> impl Iterator<Item = StateId> {
        let states = self.states.iter().enumerate();
        states
            .filter(|state| *state.1 == Answer::No)
            .map(|state| StateId::new(state.0))
    }
}

//! Takes a state or a transition, and gives a short script that gets there.

use super::ways::run_into;
use crate::chart::{Chart, StateId, TransitionId};
use crate::model::Mark;
use crate::plan::Plan;
use crate::prover::{Answer, Found, Liveness, Prover};
use crate::search::{self, Engine};
use crate::witnesses::Script;

/// Its questions share one search.
pub struct Guide<'a> {
    chart: &'a Chart,
    prover: Prover<'a>,
}

impl<'a> Guide<'a> {
    pub fn new(chart: &'a Chart, plan: &'a Plan) -> Self {
        let budget = search::budget(chart);
        let prover = Prover::new(chart, plan, Engine::Fitting, false, budget);
        Self { chart, prover }
    }

    pub fn liveness(&mut self) -> Liveness {
        Liveness::of(&mut self.prover)
    }

    pub fn is_unreachable(&mut self, state: StateId) -> bool {
        self.prover.is_live(Mark::Enter(state)) == Answer::No
    }

    /// It ends in the state, unless every run only passes through.
    pub fn to_state(&mut self, state: StateId) -> Option<Script> {
        self.refill();
        run_into(self.chart, &mut self.prover, state)
    }

    pub fn to_transition(&mut self, transition: TransitionId) -> Option<Script> {
        self.refill();
        let mut query = self.prover.query_for(Mark::Take(transition));
        let Found::Yes(evidence) = self.prover.find(&mut query) else {
            return None;
        };
        Some(
            self.prover
                .witness(&mut query, evidence, usize::MAX)?
                .script,
        )
    }

    /// So that the last script of many has as good a chance as the first.
    fn refill(&mut self) {
        let budget = search::budget(self.chart);
        if let Some(search) = self.prover.rough() {
            search.reserve = budget;
        }
    }
}

//! Takes a state or a transition, and gives a short script that gets there.

use super::Script;
use super::ways::run_into;
use crate::model::Mark;
use crate::prover::{Answer, Prover, Reachability};
use crate::search::{self, Engine};
use statechart_chart::{Chart, StateId, TransitionId};
use statechart_plan::Plan;

const MOST_FAILURES: usize = 16;

/// Its questions share a search, until that has spent its budget.
pub struct Guide<'a> {
    chart: &'a Chart,
    plan: &'a Plan,
    prover: Prover<'a>,
    is_fresh: bool,
    /// How many fresh searches in a row have failed too.
    failures: usize,
}

impl<'a> Guide<'a> {
    pub fn new(chart: &'a Chart, plan: &'a Plan) -> Self {
        let budget = search::budget(chart);
        let prover = Prover::new(chart, plan, Engine::Fitting, false, budget);
        Self {
            chart,
            plan,
            prover,
            is_fresh: true,
            failures: 0,
        }
    }

    pub fn reachability(&mut self) -> Reachability {
        self.is_fresh = false;
        Reachability::of(&mut self.prover)
    }

    pub fn is_unreachable(&mut self, state: StateId) -> bool {
        self.prover.is_live(Mark::Enter(state)) == Answer::No
    }

    /// It ends in the state, unless every run only passes through.
    pub fn to_state(&mut self, state: StateId) -> Option<Script> {
        self.find(&|prover| run_into(prover, state))
    }

    pub fn to_transition(&mut self, transition: TransitionId) -> Option<Script> {
        self.find(&|prover| {
            let mut query = prover.query_for(Mark::Take(transition));
            prover.script(&mut query)
        })
    }

    /// The last script of many gets as good a chance as the first.
    fn find(&mut self, question: &dyn Fn(&mut Prover) -> Option<Script>) -> Option<Script> {
        if let Some(search) = self.prover.rough() {
            search.reserve.set(search::budget(self.chart));
        }
        let (was_fresh, script) = (
            std::mem::take(&mut self.is_fresh),
            question(&mut self.prover),
        );
        if script.is_some() || was_fresh || self.failures == MOST_FAILURES {
            return script;
        }
        self.prover = Self::new(self.chart, self.plan).prover;
        let script = question(&mut self.prover);
        self.failures = if script.is_some() {
            0
        } else {
            self.failures + 1
        };
        script
    }
}

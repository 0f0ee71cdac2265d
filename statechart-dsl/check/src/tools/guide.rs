//! Takes a state or a transition, and gives a short script that gets there.

use super::ways::run_into;
use crate::model::Mark;
use crate::prover::{Answer, Found, Liveness, Prover};
use crate::search::{self, Engine};
use crate::witnesses::{Replay, Script};
use statechart_chart::{Chart, StateId, TransitionId};
use statechart_interpret::Vocabulary;
use statechart_plan::Plan;

const MOST_TRIES: usize = 64;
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

    pub fn liveness(&mut self) -> Liveness {
        self.is_fresh = false;
        Liveness::of(&mut self.prover)
    }

    pub fn is_unreachable(&mut self, state: StateId) -> bool {
        self.prover.is_live(Mark::Enter(state)) == Answer::No
    }

    /// It ends in the state, unless every run only passes through.
    pub fn to_state(&mut self, state: StateId) -> Option<Script> {
        let chart = self.chart;
        let script = self.find(&|prover| run_into(chart, prover, state))?;
        let ends_there = |it: &Replay| it.is_in(self.chart, self.plan, state);
        Some(self.mended(script, &ends_there))
    }

    pub fn to_transition(&mut self, transition: TransitionId) -> Option<Script> {
        let script = self.find(&|prover| {
            let mut query = prover.query_for(Mark::Take(transition));
            let Found::Yes(evidence) = prover.find(&mut query) else {
                return None;
            };
            Some(prover.witness(&mut query, evidence, usize::MAX)?.script)
        })?;
        Some(self.mended(script, &|it| it.seen.contains(&Mark::Take(transition))))
    }

    /// Gets round an obstacle, if to answer for the start or for one pattern will do.
    fn mended(&self, script: Script, is_met: &dyn Fn(&Replay) -> bool) -> Script {
        if script.obstacle.is_none() {
            return script;
        }
        let with =
            |at: usize, line: String| [&script.lines[..at], &[line], &script.lines[at..]].concat();
        let settings = script
            .lines
            .iter()
            .take_while(|it| it.starts_with("set "))
            .count();
        let restarts = (1..=settings).map(|at| with(at, "start over".to_owned()));
        let patterns = Vocabulary::new(self.chart).patterns.into_keys();
        let answers = patterns.map(|name| with(0, format!("set {name} true")));
        let mut tries = restarts.chain(answers).take(MOST_TRIES);
        let works = |lines: &Vec<String>| {
            Replay::of(self.chart, self.plan, lines).is_some_and(|it| is_met(&it))
        };
        tries.find(works).map_or(script.clone(), |lines| Script {
            lines,
            obstacle: None,
        })
    }

    /// The last script of many gets as good a chance as the first.
    fn find(&mut self, question: &dyn Fn(&mut Prover) -> Option<Script>) -> Option<Script> {
        if let Some(search) = self.prover.rough() {
            search.reserve = search::budget(self.chart);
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

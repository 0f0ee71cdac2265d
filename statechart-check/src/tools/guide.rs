//! Takes a state or a transition, and gives a short script that gets there.

use super::ways::run_into;
use crate::chart::{Chart, StateId, TransitionId};
use crate::interpret::Vocabulary;
use crate::model::Mark;
use crate::plan::Plan;
use crate::prover::{Answer, Found, Liveness, Prover};
use crate::search::{self, Engine};
use crate::witnesses::{Replay, Script};

const MOST_TRIES: usize = 64;

/// Its questions share one search.
pub struct Guide<'a> {
    chart: &'a Chart,
    plan: &'a Plan,
    prover: Prover<'a>,
}

impl<'a> Guide<'a> {
    pub fn new(chart: &'a Chart, plan: &'a Plan) -> Self {
        let budget = search::budget(chart);
        let prover = Prover::new(chart, plan, Engine::Fitting, false, budget);
        Self {
            chart,
            plan,
            prover,
        }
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
        let script = run_into(self.chart, &mut self.prover, state)?;
        let ends_there = |it: &Replay| it.is_in(self.chart, self.plan, state);
        Some(self.mended(script, &ends_there))
    }

    pub fn to_transition(&mut self, transition: TransitionId) -> Option<Script> {
        self.refill();
        let mut query = self.prover.query_for(Mark::Take(transition));
        let Found::Yes(evidence) = self.prover.find(&mut query) else {
            return None;
        };
        let script = self
            .prover
            .witness(&mut query, evidence, usize::MAX)?
            .script;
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

    /// So that the last script of many has as good a chance as the first.
    fn refill(&mut self) {
        let budget = search::budget(self.chart);
        if let Some(search) = self.prover.rough() {
            search.reserve = budget;
        }
    }
}

//! Takes a state and gives every way into and out of it that some run takes.

use super::Script;
use crate::model::{Mark, Need};
use crate::prover::{Answer, Found, Prover, Query, Sought};
use crate::search::{self, Engine, Hop, Search, Steps};
use statechart_chart::{Chart, StateId, TransitionId};
use statechart_plan::Plan;

pub struct Explanation {
    pub ways: Vec<Way>,
    /// Written on the state or aimed at it, and never taken.
    pub dead: Vec<TransitionId>,
    pub is_reachable: Answer,
    pub run: Option<Script>,
    /// If not, the budget ran out and there may be more ways.
    pub is_complete: bool,
}

pub struct Way {
    /// `None` is the machine's start.
    pub by: Option<TransitionId>,
    pub passage: Passage,
    /// The active leaves in the case that `effects` is of.
    pub from: Vec<StateId>,
    /// In order: `exit A`, `stop_motor`, `enter B`.
    pub effects: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passage {
    Enters,
    Resumes,
    Exits,
    Suspends,
}

pub fn explain(chart: &Chart, plan: &Plan, state: StateId) -> Explanation {
    explain_within(chart, plan, state, search::budget(chart))
}

/// With a small budget, whatever the chart sets, since someone waits for it at each hover.
pub fn explain_at_a_glance(chart: &Chart, plan: &Plan, state: StateId) -> Explanation {
    explain_within(
        chart,
        plan,
        state,
        search::sized(chart, search::GLANCE_BUDGET).min(search::budget(chart)),
    )
}

fn explain_within(chart: &Chart, plan: &Plan, state: StateId, budget: u64) -> Explanation {
    let mut prover = Prover::new(chart, plan, Engine::Fitting, true, budget);
    prover.spend_at_most(budget);
    let is_reachable = prover.is_live(Mark::Enter(state));
    let at_start = |search: &mut Search| {
        search.way(
            &search.model.unstarted(),
            None,
            Passage::Enters,
            Mark::Enter(state),
        )
    };
    let mut explanation = Explanation {
        ways: Vec::from_iter(prover.rough().and_then(|search| search.ask(at_start)?)),
        dead: Vec::new(),
        is_reachable,
        run: run_into(&mut prover, state),
        is_complete: is_reachable != Answer::Open && prover.rough().is_some(),
    };
    for id in chart.transition_ids() {
        let aims_here = chart[id].effect.targets().is_some_and(|targets| {
            targets
                .states
                .iter()
                .any(|&target| chart.holds(state, target))
        });
        let comes_in = aims_here && !chart.holds(state, chart[id].source);
        if (chart[id].source == state || comes_in) && prover.is_live(Mark::Take(id)) == Answer::No {
            explanation.dead.push(id);
        }
        // What happens elsewhere in the same microstep is another transition's doing.
        if !statechart_plan::domain(chart, id)
            .is_some_and(|domain| domain != state && chart.holds(domain, state))
        {
            continue;
        }
        for (passage, mark) in [
            (Passage::Enters, Mark::Enter(state)),
            (Passage::Resumes, Mark::Resume(state)),
            (Passage::Exits, Mark::Exit(state)),
            (Passage::Suspends, Mark::Suspend(state)),
        ] {
            let passing =
                |search: &mut Search, _| search.space.before(&Steps::with(&[Mark::Take(id), mark]));
            let about = vec![Need::Transition(id), Need::active(chart, state)];
            let way = match prover.find(&mut Query::new(Sought::States(&passing), about)) {
                Found::No(_) => continue,
                Found::Open => None,
                Found::Yes(evidence) => {
                    let way = |search: &mut Search| {
                        search.way(
                            &search.space.pick(evidence.states)?,
                            Some(id),
                            passage,
                            mark,
                        )
                    };
                    prover.examine(evidence, way).flatten()
                }
            };
            explanation.is_complete &= way.is_some();
            explanation.ways.extend(way);
        }
    }
    explanation
}

/// A run that stays in the state if there is one, or else one that passes through it.
pub(super) fn run_into(prover: &mut Prover, state: StateId) -> Option<Script> {
    let chart = prover.chart;
    let staying = |search: &mut Search, _| {
        let at_rest = search.at_rest();
        search.space.filter(at_rest, &search.is_active(state))
    };
    let stays = Query::new(Sought::States(&staying), vec![Need::active(chart, state)]);
    [stays, prover.query_for(Mark::Enter(state))]
        .into_iter()
        .find_map(|mut query| prover.script(&mut query))
}

impl Search<'_> {
    fn way(
        &mut self,
        from: &[u32],
        by: Option<TransitionId>,
        passage: Passage,
        mark: Mark,
    ) -> Option<Way> {
        let chart = self.chart;
        let marks: Vec<Mark> = by.map(Mark::Take).into_iter().chain([mark]).collect();
        let step = self.space.step(&Hop::leaving(from, &marks), &[])?;
        let domain = by
            .and_then(|id| statechart_plan::domain(chart, id))
            .unwrap_or(StateId::ROOT);
        let mut effects = Vec::new();
        let mut is_own = true;
        for mark in step.marks {
            let mut passing = |verb, state: StateId| {
                is_own = chart.holds(domain, state);
                Some(format!("{verb} {}", chart[state].label))
            };
            let effect = match mark {
                Mark::Enter(state) => passing("enter", state),
                Mark::Exit(state) => passing("exit", state),
                Mark::Suspend(state) => passing("suspend", state),
                Mark::Resume(state) => passing("resume", state),
                Mark::Attempt(transition) | Mark::Take(transition) => {
                    is_own = Some(transition) == by;
                    None
                }
                Mark::Runs(action) => Some(self.model.action_texts[action].clone()),
                Mark::Raise(signal) => Some(format!(
                    "raise {}",
                    crate::findings::signal_name(chart, signal)
                )),
                _ => None,
            };
            effects.extend(effect.filter(|_| is_own));
        }
        let mut from = by.map_or_else(Vec::new, |_| self.leaves(from));
        from.retain(|&leaf| chart.holds(domain, leaf));
        Some(Way {
            by,
            passage,
            from,
            effects,
        })
    }
}

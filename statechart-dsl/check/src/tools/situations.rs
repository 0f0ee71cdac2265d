//! Takes some things that may be true of a machine between calls, and gives a run to each that can be.

use super::Script;
use crate::model::{Mark, Need, Test};
use crate::prover::{Found, Prover, Query, Sought};
use crate::search::{self, Engine, Search};
use statechart_chart::{
    Assertion, AssertionKind, Chart, Comparison, EventId, Guard, Relation, StateId, Sum, VarId,
};
use statechart_plan::{Cond, Plan};
use std::ops::RangeInclusive;

#[derive(Clone)]
pub struct Situation {
    /// On registers alone.
    pub states: Cond,
    pub detail: Option<Detail>,
}

#[derive(Clone)]
pub enum Detail {
    /// The var exists, and has none of these values.
    Outside(VarId, RangeInclusive<i64>),
    /// One of these is deferred, and at least so many events in all.
    Deferred(Vec<EventId>, usize),
    /// The state has been exited. This one stands alone.
    HasLeft(StateId),
}

pub enum Occurrence {
    Never,
    Run(Script),
    /// Not ruled out, and not shown either.
    Possible,
}

impl Situation {
    fn guard(&self) -> Option<Guard> {
        let Some(Detail::Outside(var, range)) = &self.detail else {
            return None;
        };
        let beyond = |relation, limit: &i64| {
            Guard::Compare(Comparison {
                left: Sum::var(*var),
                relation,
                right: Sum::number(*limit),
            })
        };
        Some(Guard::Any(vec![
            beyond(Relation::Less, range.start()),
            beyond(Relation::Greater, range.end()),
        ]))
    }
}

/// One for each situation in turn, until `most` of them can occur.
pub fn occurrences(
    chart: &Chart,
    plan: &Plan,
    situations: &[&Situation],
    most: usize,
) -> Vec<Occurrence> {
    if situations.is_empty() {
        return Vec::new();
    }
    // A model tells apart only those values of a var that the chart's conditions do.
    let mut chart = chart.clone();
    for condition in situations.iter().filter_map(|situation| situation.guard()) {
        chart.assertions.push(Assertion {
            kind: AssertionKind::Never,
            stimulus: None,
            state: StateId::ROOT,
            expansion: None,
            condition,
            text: String::new(),
            span: chart.name.span,
            lints: Vec::new(),
        });
    }
    let marks_exits =
        (situations.iter()).any(|situation| matches!(situation.detail, Some(Detail::HasLeft(_))));
    let budget = search::budget(&chart);
    let mut prover = Prover::new(&chart, plan, Engine::Fitting, marks_exits, budget);
    let (mut found, mut left) = (Vec::new(), most);
    for situation in situations {
        if left == 0 {
            break;
        }
        let occurrence = prover.occurrence(situation);
        left -= usize::from(!matches!(occurrence, Occurrence::Never));
        found.push(occurrence);
    }
    found
}

impl Prover<'_> {
    fn occurrence(&mut self, situation: &Situation) -> Occurrence {
        let (chart, plan, guard) = (self.chart, self.plan, situation.guard());
        let meeting = |search: &mut Search, _| {
            let (at_rest, variables) = (search.at_rest(), &search.model.variables);
            let mut tests = vec![variables.test(&situation.states)];
            tests.extend(
                guard
                    .iter()
                    .map(|guard| variables.allows(chart, plan, guard, true)),
            );
            if let Some(Detail::Deferred(events, _)) = &situation.detail {
                tests.push(variables.defers_none_of(events).negated());
            }
            search.space.filter(at_rest, &Test::All(tests))
        };
        let read = guard
            .as_ref()
            .map_or(Vec::new(), |guard| Need::of_guard(chart, guard));
        let mut query = match situation.detail {
            Some(Detail::HasLeft(state)) => self.query_for(Mark::Exit(state)),
            _ => Query::new(Sought::States(&meeting), Need::whole(&read)),
        };
        let witness = match self.find_in_every_run(&mut query).0 {
            Found::No(_) => return Occurrence::Never,
            Found::Open => None,
            Found::Yes(evidence) => self.witness(&mut query, evidence, usize::MAX),
        };
        let witness = witness.and_then(|mut witness| {
            // The models do not count beyond two.
            if let Some(Detail::Deferred(_, count)) = situation.detail {
                for _ in witness.replay.machine().deferred().len()..count {
                    witness.replay.repeat(chart, plan)?;
                }
                return (witness.replay.machine().deferred().len() >= count).then_some(witness);
            }
            Some(witness)
        });
        witness.map_or(Occurrence::Possible, |witness| {
            Occurrence::Run(witness.replay.lines(chart, plan))
        })
    }
}

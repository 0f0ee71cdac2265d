//! Takes one step of a trace, and words it for the page.

use super::why::{self, Standing};
use crate::trace::{Answer, Call, Fact, Happening, Instance, Kind, Lexicon};
use serde::Serialize;
use statechart_dsl::__private::chart::{Chart, StateId, TransitionId};
use std::collections::BTreeSet;

const MOST_FACTS: usize = 50;

pub struct Narrator<'a> {
    pub chart: &'a Chart,
    pub lexicon: &'a Lexicon,
}

/// Where the machine stands after a step.
#[derive(Default, Serialize)]
pub struct Moment {
    active: Vec<usize>,
    suspended: Vec<usize>,
    taken: Vec<usize>,
    leaves: Vec<String>,
    vars: Vec<(String, String)>,
    time: String,
}

#[derive(Serialize)]
pub struct Row {
    order: u64,
    number: u64,
    time: String,
    line: String,
    outcome: String,
    /// Each with its class in the page.
    facts: Vec<(&'static str, String)>,
    why: Vec<String>,
    gap: Option<&'static str>,
}

/// Exact; the page rounds it.
fn time(instance: &Instance, time: u64) -> String {
    match (instance.clock, time) {
        (Some(_), 1) => "1 tick".to_owned(),
        (Some(_), _) => format!("{time} ticks"),
        (None, _) => format!("{time}ns"),
    }
}

impl Narrator<'_> {
    pub fn now(&self, instance: &Instance, index: usize) -> Moment {
        let (step, standing) = (&instance.steps[index], instance.standing(index));
        let (active, suspended) = standing
            .map(|what| self.standing(what))
            .map(|standing| (standing.active, standing.suspended))
            .unwrap_or_default();
        let indices = |states: BTreeSet<StateId>| {
            let states = states.into_iter().filter(|&state| state != StateId::ROOT);
            states.map(StateId::index).collect::<Vec<_>>()
        };
        let taken = self.transitions(&instance.steps[step.latest_move as usize].what, Kind::Take);
        let vars = standing.iter().flat_map(|standing| &standing.vars);
        Moment {
            active: indices(active),
            suspended: indices(suspended),
            taken: taken.into_iter().map(TransitionId::index).collect(),
            leaves: standing.map(|what| what.active.clone()).unwrap_or_default(),
            vars: vars
                .map(|(name, value)| (name.clone(), value.to_string()))
                .collect(),
            time: time(instance, step.time),
        }
    }

    pub fn row(&self, instance: &Instance, index: usize) -> Row {
        let (step, what) = (&instance.steps[index], &*instance.steps[index].what);
        let line = match (what.call, what.name.as_deref()) {
            (Call::Start, _) => "start".to_owned(),
            (Call::StartIn, _) => "start in".to_owned(),
            (Call::Send, name) => format!(
                "send {}",
                name.unwrap_or("an event that the chart does not list")
            ),
            (Call::Advance, _) => format!("advance {}", time(instance, step.by)),
            (Call::Poll, _) => "poll".to_owned(),
            (Call::Hook, name) => name.unwrap_or_default().to_owned(),
        };
        let mut facts = what.did.iter().filter_map(|fact| self.fact(instance, fact));
        let mut shown: Vec<_> = facts.by_ref().take(MOST_FACTS).collect();
        shown.extend(
            Some(facts.count())
                .filter(|&count| count > 0)
                .map(|count| ("more", format!("and {count} more"))),
        );
        let gap = match index {
            _ if step.follows_on || what.call == Call::StartIn => None,
            0 => Some("the trace begins here, in mid-run"),
            _ if instance.steps[index - 1].what.was_interrupted() => {
                Some("the step before this one did not run to its end")
            }
            _ => Some("the trace has a gap before this step"),
        };
        // Another version may have had other reasons.
        let is_explained = step.follows_on && self.lexicon.is_of(&instance.fingerprint);
        let before = index
            .checked_sub(1)
            .filter(|_| is_explained)
            .map(|index| &*instance.steps[index].what);
        let mut why = before
            .and_then(|before| self.ignored(before, what))
            .unwrap_or_default();
        why.extend(
            self.lost(what)
                .into_iter()
                .map(|loss| why::lost(self.chart, loss)),
        );
        Row {
            order: step.order,
            number: step.number,
            time: time(instance, step.time),
            line,
            outcome: what.outcome.clone(),
            facts: shown,
            why,
            gap,
        }
    }

    /// Its class in the page, and its text.
    fn fact(
        &self,
        instance: &Instance,
        Fact(kind, name, answer): &Fact,
    ) -> Option<(&'static str, String)> {
        let known = self.lexicon.transitions.get(name);
        Some(match (kind, *answer) {
            (Kind::Take, _) => match known {
                Some(&id) => ("moves", why::spelt(self.chart, id)),
                None => ("stranger", format!("{name} (not in this version)")),
            },
            (Kind::Offer, _) => ("answer", format!("{name} is offered")),
            (Kind::Raise, _) => ("answer", "the error is offered".to_owned()),
            (Kind::Action, Some(Answer::Flag(false))) => ("doubt", format!("{name} failed")),
            (Kind::Time, Some(Answer::Number(amount))) => (
                "answer",
                format!("{name}: {}", time(instance, amount.unsigned_abs())),
            ),
            (Kind::Guard | Kind::Value, Some(answer)) => ("answer", format!("{name}: {answer}")),
            _ => return None,
        })
    }

    fn standing(&self, what: &Happening) -> Standing<'_> {
        Standing {
            chart: self.chart,
            active: self.lexicon.configuration(self.chart, &what.active),
            suspended: self.lexicon.states_called(&what.suspended).collect(),
        }
    }

    fn transitions(&self, what: &Happening, kind: Kind) -> BTreeSet<TransitionId> {
        let known = what
            .names(kind)
            .filter_map(|name| self.lexicon.transitions.get(name));
        known.copied().collect()
    }

    fn ignored(&self, before: &Happening, what: &Happening) -> Option<Vec<String>> {
        let name = what
            .name
            .as_ref()
            .filter(|_| what.call == Call::Send && what.outcome == "ignored")?;
        let (event, tried) = (
            *self.lexicon.events.get(name)?,
            self.transitions(what, Kind::Try),
        );
        Some(
            self.standing(before)
                .ignored(event, &|id, _| tried.contains(&id)),
        )
    }

    /// The timers that were tried, and then neither attempted nor taken.
    fn lost(&self, what: &Happening) -> BTreeSet<TransitionId> {
        let turns: Vec<_> = what
            .did
            .iter()
            .filter(|fact| matches!(fact.0, Kind::Try | Kind::Take | Kind::Action))
            .collect();
        let lost = turns
            .iter()
            .enumerate()
            .filter_map(|(at, Fact(kind, name, _))| {
                let is_taken = turns.get(at + 1).is_some_and(|next| {
                    next.0 == Kind::Action || next.0 == Kind::Take && next.1 == *name
                });
                let id = *self.lexicon.transitions.get(name)?;
                (*kind == Kind::Try && !is_taken && self.chart[id].trigger.time().is_some())
                    .then_some(id)
            });
        lost.collect()
    }
}

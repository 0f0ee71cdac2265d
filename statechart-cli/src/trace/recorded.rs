//! Answers the interpreter from the facts of one recorded call.
//!
//! Generated code may ask a guard more or less often than the interpreter does. So the facts are
//! cut into stretches at each offer and each transition, and answers are looked up within one.

use super::Lexicon;
use super::line::{self, Call, Fact, Happening, Kind};
use statechart_dsl::__private::chart::traced::{traced_action, traced_source, traced_time};
use statechart_dsl::__private::chart::{Chart, Shape, Signal, TransitionId};
use statechart_dsl::__private::interpret::{Answer, Asked, Notice, Oracle, Progress};
use statechart_dsl::__private::plan::Observation;
use std::ops::Range;

pub struct Recorded<'a> {
    chart: &'a Chart,
    lexicon: &'a Lexicon,
    facts: &'a [Fact],
    stretch: Range<usize>,
    /// For each kind and name, the fact that was last given.
    given: Vec<usize>,
    /// The event that was sent has no fact for its offer.
    awaits_sent_event: bool,
    /// Whether the payload matched the latest pattern that the interpreter tried.
    has_matched: bool,
}

impl<'a> Recorded<'a> {
    pub fn new(chart: &'a Chart, lexicon: &'a Lexicon, what: &'a Happening) -> Self {
        let mut recorded = Self {
            chart,
            lexicon,
            facts: &what.did,
            stretch: 0..0,
            given: Vec::new(),
            awaits_sent_event: what.call == Call::Send && what.name.is_some(),
            has_matched: false,
        };
        recorded.begin_stretch(0);
        recorded
    }

    fn begin_stretch(&mut self, start: usize) {
        let start = start.min(self.facts.len());
        let is_inside = |fact: &&Fact| !matches!(fact.0, Kind::Offer | Kind::Raise | Kind::Take);
        self.stretch = start..start + self.facts[start..].iter().take_while(is_inside).count();
        self.given.clear();
    }

    /// The next answer of that name, or else the last one again.
    fn next(&mut self, kind: Kind, name: &str) -> Option<line::Answer> {
        let is_it = |&at: &usize| self.facts[at].0 == kind && self.facts[at].1 == name;
        let last = self
            .given
            .iter()
            .position(is_it)
            .map(|found| self.given.swap_remove(found));
        let from = last.map_or(0, |at| at + 1).max(self.stretch.start);
        let at = (from..self.stretch.end).find(is_it).or(last)?;
        self.given.push(at);
        self.facts[at].2
    }

    fn guard(&mut self, name: &str) -> Answer {
        Answer::Holds(self.next(Kind::Guard, name) == Some(line::Answer::Flag(true)))
    }

    fn transition_at(&self, at: usize, kind: Kind) -> Option<TransitionId> {
        let Fact(_, name, _) = self.facts.get(at).filter(|fact| fact.0 == kind)?;
        self.lexicon.transitions.get(name).copied()
    }

    /// Passes over the guards of the transitions that were tried before it, if it was tried.
    fn go_to_try(&mut self, wanted: TransitionId) -> bool {
        let is_wanted = |&at: &usize| self.transition_at(at, Kind::Try) == Some(wanted);
        let found = self.stretch.clone().find(is_wanted);
        self.stretch.start = found.unwrap_or(self.stretch.start);
        found.is_some()
    }

    /// The pattern of the arm that was chosen stands for a choice's result.
    fn result(&self) -> Shape {
        // An arm whose attempt failed was only tried.
        let mut tried = self
            .stretch
            .clone()
            .filter_map(|at| self.transition_at(at, Kind::Try));
        let chosen = self
            .transition_at(self.stretch.end, Kind::Take)
            .or_else(|| tried.next_back());
        let pattern = chosen.and_then(|arm| self.chart[arm].arm.as_deref());
        pattern.map_or(Shape::Any, |pattern| pattern.shapes[0].clone())
    }
}

impl Oracle for Recorded<'_> {
    fn answer(&mut self, asked: Asked, _: Option<&Answer>) -> Option<Answer> {
        Some(match asked {
            Asked::Call(call) => self.guard(&call.name.text),
            Asked::Block(block) => self.guard(&block.text),
            Asked::Pattern(..) => Answer::Holds(self.has_matched),
            Asked::Failure(action) => Answer::Fails(
                self.next(Kind::Action, traced_action(action)) == Some(line::Answer::Flag(false)),
            ),
            Asked::Let(binder) => self.guard(&binder.text),
            Asked::Scrutinee(_) => return None,
            Asked::Value(action, at) => {
                let name = traced_source(&action.operands()[at].source);
                Answer::Value(match self.next(Kind::Value, name)? {
                    line::Answer::Flag(flag) => Shape::boolean(flag),
                    line::Answer::Number(number) => Shape::integer(number.into()),
                })
            }
            Asked::Result(_) => Answer::Value(self.result()),
            Asked::Time(time) => match self.next(Kind::Time, traced_time(time)?)? {
                line::Answer::Number(time) => Answer::Time(Some(time.try_into().ok()?)),
                line::Answer::Flag(_) => return None,
            },
        })
    }

    fn follow(&mut self, progress: Progress) {
        match progress {
            Progress::Trying(transition) => self.has_matched = self.go_to_try(transition),
            Progress::Offering(None | Some(Signal::Done(_))) => {}
            Progress::Offering(Some(_)) if self.awaits_sent_event => self.awaits_sent_event = false,
            Progress::Offering(Some(_))
            | Progress::Notice(Notice::Step(Observation::Take(..), _)) => {
                self.begin_stretch(self.stretch.end + 1);
            }
            Progress::Firing(_) | Progress::Notice(_) | Progress::Computing { .. } => {}
        }
    }
}

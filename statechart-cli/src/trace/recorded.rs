//! Answers the interpreter from the facts of one recorded call, and notes what it asks.
//!
//! Generated code may ask a guard more or less often than the interpreter does. So the facts are
//! cut into stretches at each offer and each transition, and answers are looked up within one.

use super::Lexicon;
use super::line::{Answer, Call as Made, Fact, Happening, Kind};
use statechart_dsl::__private::chart::{
    Action, Block, Call, Chart, Pattern, Signal, Time, Transition, TransitionId,
};
use statechart_dsl::__private::interpret::{
    self, Host, Message, Notice, Route, Topic, format_time, pattern_name, traced_action,
    traced_time,
};
use statechart_dsl::__private::plan::Step;
use std::collections::BTreeMap;
use std::ops::Range;

/// As many as a script's `advance` may fire.
const MOST_FIRINGS: usize = 1_000_000;

pub struct Recorded<'a> {
    chart: &'a Chart,
    lexicon: &'a Lexicon,
    facts: &'a [Fact],
    stretch: Range<usize>,
    /// For each kind and name, the fact that was last given.
    given: Vec<usize>,
    /// The event that was sent has no fact for its offer.
    awaits_sent_event: bool,
    /// What a script would call the latest choice's result.
    result: String,
    firings: usize,
    /// Each name's answers in turn, as a script spells them.
    pub asked: BTreeMap<(Topic, String), Vec<String>>,
}

impl<'a> Recorded<'a> {
    pub fn new(chart: &'a Chart, lexicon: &'a Lexicon, what: &'a Happening) -> Self {
        let mut host = Self {
            chart,
            lexicon,
            facts: &what.did,
            stretch: 0..0,
            given: Vec::new(),
            awaits_sent_event: what.call == Made::Send && what.name.is_some(),
            result: String::new(),
            firings: 0,
            asked: BTreeMap::new(),
        };
        host.begin_stretch(0);
        host
    }

    fn begin_stretch(&mut self, start: usize) {
        let start = start.min(self.facts.len());
        let is_inside = |it: &&Fact| !matches!(it.0, Kind::Offer | Kind::Raise | Kind::Take);
        self.stretch = start..start + self.facts[start..].iter().take_while(is_inside).count();
        self.given.clear();
    }

    /// The next answer of that name, or else the last one again.
    fn answer(&mut self, kind: Kind, name: &str) -> Option<Answer> {
        let is_it = |&at: &usize| self.facts[at].0 == kind && self.facts[at].1 == name;
        let last = self
            .given
            .iter()
            .position(is_it)
            .map(|it| self.given.swap_remove(it));
        let from = last.map_or(0, |it| it + 1).max(self.stretch.start);
        let at = (from..self.stretch.end).find(is_it).or(last)?;
        self.given.push(at);
        self.facts[at].2
    }

    fn say(&mut self, topic: Topic, name: &str, value: impl ToString) {
        let answers = self.asked.entry((topic, name.to_owned())).or_default();
        answers.push(value.to_string());
    }

    fn ask_guard(&mut self, name: &str) -> bool {
        let answer = self.answer(Kind::Guard, name) == Some(Answer::Flag(true));
        self.say(Topic::Guard, name, answer);
        answer
    }

    fn transition_at(&self, at: usize, kind: Kind) -> Option<TransitionId> {
        let Fact(_, name, _) = self.facts.get(at).filter(|it| it.0 == kind)?;
        self.lexicon.transitions.get(name).copied()
    }

    /// Passes over the guards of the transitions that were tried before it, if it was tried.
    fn go_to_try(&mut self, is_wanted: impl Fn(TransitionId) -> bool) -> bool {
        let is_it = |&at: &usize| self.transition_at(at, Kind::Try).is_some_and(&is_wanted);
        let found = self.stretch.clone().find(is_it);
        self.stretch.start = found.unwrap_or(self.stretch.start);
        found.is_some()
    }
}

impl Host for Recorded<'_> {
    fn guard(&mut self, call: &Call) -> bool {
        self.ask_guard(&call.name.text)
    }

    fn inline_guard(&mut self, block: &Block) -> bool {
        self.ask_guard(&block.text)
    }

    fn matches(&mut self, of: TransitionId, pattern: &Pattern, message: &Message) -> bool {
        let was_tried = self.go_to_try(|it| it == of);
        interpret::matches(pattern, message).unwrap_or_else(|| {
            let name = pattern_name(self.chart, message.signal, pattern);
            self.say(Topic::Pattern, &name, was_tried);
            was_tried
        })
    }

    fn act(&mut self, action: &Action, _: Route) -> bool {
        if !action.is_fallible {
            return true;
        }
        let name = traced_action(action);
        let is_ok = self.answer(Kind::Action, name) != Some(Answer::Flag(false));
        self.say(Topic::Failure, name, if is_ok { "ok" } else { "fail" });
        is_ok
    }

    fn assigned(&mut self, action: &Action, _: Option<&Message>) -> i64 {
        let name = traced_action(action);
        let Some(answer) = self.answer(Kind::Value, name) else {
            return 0;
        };
        self.say(Topic::Value, name, answer);
        match answer {
            Answer::Flag(flag) => flag.into(),
            Answer::Number(number) => number,
        }
    }

    /// The pattern of the arm that was taken stands for the result.
    fn choosing(&mut self, subject: &Action) {
        // An arm whose attempt failed was only tried.
        let mut tried = self
            .stretch
            .clone()
            .filter_map(|at| self.transition_at(at, Kind::Try));
        let taken = self
            .transition_at(self.stretch.end, Kind::Take)
            .or_else(|| tried.next_back());
        self.result = match taken.and_then(|it| self.chart[it].arm.as_deref()) {
            Some(pattern) if pattern.text.contains('|') => format!("({})", pattern.text),
            Some(pattern) => pattern.text.clone(),
            None => "_".to_owned(),
        };
        self.say(Topic::Value, traced_action(subject), self.result.clone());
    }

    fn fits(&mut self, _: &Action, arm: &Transition) -> bool {
        let (chart, fits) = (self.chart, interpret::fits_result(arm, &self.result));
        if fits {
            self.go_to_try(|it| std::ptr::eq(&chart[it], arm));
        }
        fits
    }

    fn time(&mut self, time: &Time) -> Option<u128> {
        let name = traced_time(time)?;
        let Answer::Number(time) = self.answer(Kind::Time, name)? else {
            return None;
        };
        let time = time.try_into().ok()?;
        self.say(Topic::Time, name, format_time(self.chart, time));
        Some(time)
    }

    fn offering(&mut self, signal: Signal) {
        if !matches!(signal, Signal::Done(_)) && !std::mem::take(&mut self.awaits_sent_event) {
            self.begin_stretch(self.stretch.end + 1);
        }
    }

    fn observe(&mut self, notice: Notice) {
        if let Notice::Step(Step::Take(..), _) = notice {
            self.begin_stretch(self.stretch.end + 1);
        }
    }

    fn may_fire(&mut self) -> bool {
        self.firings += 1;
        self.firings <= MOST_FIRINGS
    }
}

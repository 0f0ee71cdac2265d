//! What a script answers beyond one lasting value: several answers in turn, and patterns.

use super::script::error;
use super::{Command, ScriptError, Setting, Vocabulary};
use statechart_chart::{Chart, Pattern, Signal};
use std::collections::BTreeMap;

/// What Rust can be asked. One name may stand for several of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    Guard,
    Time,
    Failure,
    Value,
    Pattern,
}

impl Command {
    /// What a `set` of one answer is about.
    fn subject(&self) -> Option<(Topic, &str)> {
        Some(match self {
            Self::Set(name, Setting::Guard(_)) => (Topic::Guard, name),
            Self::Set(name, Setting::Time(_)) => (Topic::Time, name),
            Self::Set(name, Setting::Fails(_)) => (Topic::Failure, name),
            Self::Give(name, _) => (Topic::Value, name),
            Self::Match(name, _) => (Topic::Pattern, name),
            _ => return None,
        })
    }
}

/// What a script calls a pattern: `Key(Key::Enter)`, `error(Fault::Full)`.
pub fn pattern_name(chart: &Chart, signal: Signal, pattern: &Pattern) -> String {
    let name = signal.event().map_or("error", |event| {
        let event = &chart[event];
        let is_plain = |letter: char| letter.is_alphanumeric() || "_.-:".contains(letter);
        if event.label.chars().all(is_plain) {
            &event.label
        } else {
            &event.name.text
        }
    });
    let gap = if pattern.text.starts_with('{') {
        " "
    } else {
        ""
    };
    format!("{name}{gap}{}", pattern.text)
}

/// Each pattern of a trigger that can fail, with no answer yet.
pub(super) fn patterns(chart: &Chart) -> BTreeMap<String, Option<bool>> {
    let alternatives = chart
        .transitions
        .iter()
        .flat_map(|it| it.trigger.alternatives());
    alternatives
        .filter(|it| it.can_fail())
        .filter_map(|it| Some((pattern_name(chart, it.signal, it.pattern.as_deref()?), None)))
        .collect()
}

/// The parts of `a then b then c`. A `then` inside a pattern's string divides nothing.
fn in_turn(text: &str) -> Vec<&str> {
    let (mut parts, mut start) = (Vec::new(), 0);
    for (at, word) in text.match_indices(" then ") {
        let part = &text[start..at];
        if !part.contains('"') || part.parse::<proc_macro2::TokenStream>().is_ok() {
            parts.push(part.trim());
            start = at + word.len();
        }
    }
    parts.push(text[start..].trim());
    parts
}

impl Vocabulary {
    /// Reads what follows `set`.
    pub(super) fn answers(&self, chart: &Chart, text: &str) -> Result<Command, ScriptError> {
        let (name, values) = self.split_setting(text);
        let one = |value: &str| match value.parse() {
            _ if !self.patterns.contains_key(name) => self.set(chart, name, value),
            Ok(matches) => Ok(Command::Match(name.to_owned(), matches)),
            Err(_) => error(
                format!("`{name}` is a pattern"),
                format!("write `set {name} true` or `set {name} false`"),
            ),
        };
        let answers = in_turn(values).into_iter().map(one);
        let mut answers = answers.collect::<Result<Vec<_>, _>>()?;
        if answers
            .iter()
            .any(|it| it.subject() != answers[0].subject())
        {
            return error(
                format!("these answers for `{name}` are of different kinds"),
                "give each kind a `set` of its own",
            );
        }
        Ok(match answers.len() {
            1 => answers.remove(0),
            _ => Command::InTurn(answers),
        })
    }

    /// Carries out a `set`, which takes the place of any answers that were still to come.
    pub fn change(&mut self, command: &Command) {
        let answers = match command {
            Command::InTurn(answers) => &answers[..],
            only => std::slice::from_ref(only),
        };
        let Some((topic, name)) = answers.first().and_then(Command::subject) else {
            return;
        };
        let mut to_come = std::mem::take(&mut self.to_come);
        to_come.retain(|(kind, other), _| {
            *kind != topic || !(self.covers(name, other) || self.covers(other, name))
        });
        if answers.len() > 1 {
            let later = answers[1..].iter().rev().cloned();
            to_come.insert((topic, name.to_owned()), later.collect());
        }
        self.to_come = to_come;
        self.answer(&answers[0]);
    }

    /// Moves on to the next answer for `name`, if one is to come.
    pub(super) fn was_asked(&mut self, topic: Topic, name: &str) {
        let mut keys = self.to_come.keys();
        let Some(key) = keys.find(|(kind, set)| *kind == topic && self.covers(set, name)) else {
            return;
        };
        let next = self.to_come.get_mut(&key.clone()).and_then(Vec::pop);
        self.to_come.retain(|_, later| !later.is_empty());
        if let Some(next) = next {
            self.answer(&next);
        }
    }

    /// Whether to set `set` is to set `name`.
    fn covers(&self, set: &str, name: &str) -> bool {
        set == name || self.texts.get(set).is_some_and(|it| it.contains(name))
    }

    /// For one name, or for every block of that text.
    fn answer(&mut self, command: &Command) {
        let Some((_, name)) = command.subject() else {
            return;
        };
        let blocks = self.texts.get(name).into_iter().flatten();
        for name in blocks.map(String::as_str).chain([name]) {
            match command {
                Command::Set(_, new) => {
                    let is_alike = |old: &&mut Setting| {
                        std::mem::discriminant(&**old) == std::mem::discriminant(new)
                    };
                    if let Some(old) = self.settings.get_mut(name).filter(is_alike) {
                        *old = *new;
                    }
                }
                Command::Give(_, new) => {
                    if let Some((_, old)) = self.values.get_mut(name) {
                        *old = Some(new.clone());
                    }
                }
                Command::Match(_, new) => _ = self.patterns.insert(name.to_owned(), Some(*new)),
                _ => {}
            }
        }
    }
}

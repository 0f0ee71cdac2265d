//! One line of a trace, in format 1.

use serde::Deserialize;
use serde_json::value::RawValue;
use std::borrow::Cow;

pub const FORMAT: u32 = 1;

/// The parts that a run says over and over are left unread, so that each is read once.
#[derive(Deserialize)]
pub struct Line<'a> {
    #[serde(rename = "statechart")]
    pub format: u32,
    #[serde(borrow)]
    pub machine: Cow<'a, str>,
    /// Its fingerprint.
    #[serde(borrow)]
    pub chart: Cow<'a, str>,
    pub clock: Option<u32>,
    #[serde(default)]
    pub process: u32,
    pub id: u32,
    /// A line with this only names its instance.
    pub called: Option<String>,
    #[serde(default)]
    pub step: u64,
    #[serde(default)]
    pub time: u64,
    #[serde(default)]
    pub by: u64,
    #[serde(default)]
    pub part: u32,
    call: Option<&'a RawValue>,
    name: Option<&'a RawValue>,
    did: Option<&'a RawValue>,
    outcome: Option<&'a RawValue>,
    active: Option<&'a RawValue>,
    suspended: Option<&'a RawValue>,
    vars: Option<&'a RawValue>,
}

impl Line<'_> {
    /// If not, more parts of the call follow.
    pub fn is_last_part(&self) -> bool {
        self.outcome.is_some()
    }

    pub fn begins_a_run(&self) -> bool {
        self.part == 0
            && self
                .call
                .is_some_and(|call| call.get().starts_with("\"start"))
    }

    /// Adds its facts to a list that has no brackets.
    pub fn add_facts(&self, list: &mut String) {
        let did = self.did.map_or("", RawValue::get);
        let inside = did
            .strip_prefix('[')
            .and_then(|rest| rest.strip_suffix(']'));
        let inside = inside.unwrap_or(did).trim();
        if !list.is_empty() && !inside.is_empty() {
            list.push(',');
        }
        list.push_str(inside);
    }

    /// Writes the JSON of a [`Happening`] over `text`.
    pub fn happening(&self, facts: &str, text: &mut String) {
        text.clear();
        text.extend(["{\"did\":[", facts, "]"]);
        for (key, value) in [
            ("call", self.call),
            ("name", self.name),
            ("outcome", self.outcome),
            ("active", self.active),
            ("suspended", self.suspended),
            ("vars", self.vars),
        ] {
            if let Some(value) = value {
                text.extend([",\"", key, "\":", value.get()]);
            }
        }
        text.push('}');
    }
}

/// A call, less when it was made and on which instance.
#[derive(Debug, Deserialize)]
pub struct Happening {
    pub call: Call,
    /// Of the event or the hook.
    pub name: Option<String>,
    pub did: Vec<Fact>,
    #[serde(default)]
    pub outcome: String,
    /// The leaves, after the call.
    #[serde(default)]
    pub active: Vec<String>,
    #[serde(default)]
    pub suspended: Vec<String>,
    #[serde(default)]
    pub vars: Vec<(String, Answer)>,
}

impl Happening {
    pub fn names(&self, kind: Kind) -> impl Iterator<Item = &str> {
        let facts = self
            .did
            .iter()
            .filter(move |Fact(other, ..)| *other == kind);
        facts.map(|Fact(_, name, _)| &**name)
    }

    /// Such a call does not say where it left the machine.
    pub fn was_interrupted(&self) -> bool {
        self.outcome == "interrupted"
    }

    /// Whether it was a call of the kind that a game makes every frame, and nothing came of it.
    pub fn is_quiet(&self) -> bool {
        let is_routine = matches!(self.call, Call::Advance | Call::Poll | Call::Hook);
        let is_plain = |fact: &Fact| {
            matches!(
                fact,
                Fact(Kind::Guard, ..) | Fact(Kind::Action, _, Some(Answer::Flag(true)))
            )
        };
        is_routine && self.outcome == "ignored" && self.did.iter().all(is_plain)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Call {
    Start,
    StartIn,
    Send,
    Advance,
    Poll,
    Hook,
}

#[derive(Debug, Deserialize)]
pub struct Fact(pub Kind, pub String, #[serde(default)] pub Option<Answer>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// An event that was raised or kept is offered.
    Offer,
    /// An error is.
    Raise,
    /// A transition's pattern has matched, or its timer has fired.
    Try,
    Take,
    Enter,
    Guard,
    /// Whether a fallible action succeeded.
    Action,
    Time,
    Value,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(untagged)]
pub enum Answer {
    Flag(bool),
    Number(i64),
}

impl std::fmt::Display for Answer {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Flag(flag) => flag.fmt(out),
            Self::Number(number) => number.fmt(out),
        }
    }
}

//! Reads one line of a script as a command for one chart.

use super::{Message, StartIn, Topic, answers, payload};
use rustc_hash::FxHashMap;
use statechart_chart::{
    Action, ActionKind, Assigned, Block, Chart, EventId, Guard, HookId, Signal, Time, Value,
    ValueKind, VarKind,
};
use statechart_source::suggest::did_you_mean;
use statechart_syntax::units::{self, SECOND};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
    Send(Message),
    /// In ticks under a clock, else in nanoseconds.
    Advance(u128),
    Poll,
    /// An event that a chart read from SCXML has no use for.
    Discard,
    Hook(HookId),
    /// Starts the machine again, before any other step.
    StartIn(StartIn),
    Set(String, Setting),
    /// A `set` of what a call, a block or a name gives to a var or to a `match`.
    Give(String, String),
    /// A `set` of whether a pattern matches, where only Rust could tell.
    Match(String, bool),
    /// Several `set`s of one name, each of which lasts for one question, but for the last.
    InTurn(Vec<Command>),
    /// Starts the machine again, under the current settings.
    StartOver,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    Guard(bool),
    Time(Option<u128>),
    Fails(bool),
}

/// The kind of value that Rust gives to a var or to a `match`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Given {
    Number,
    Bool,
    Result,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScriptError {
    pub message: String,
    pub help: String,
}

pub(super) fn error<T>(
    message: impl Into<String>,
    help: impl Into<String>,
) -> Result<T, ScriptError> {
    Err(ScriptError {
        message: message.into(),
        help: help.into(),
    })
}

/// The names that a script can use for one chart.
#[derive(Clone)]
pub struct Vocabulary {
    /// What `set` can change, each with the value that it starts with.
    pub settings: BTreeMap<String, Setting>,
    /// The values that `set` can give, each `None` until it does.
    pub values: BTreeMap<String, (Given, Option<String>)>,
    /// The patterns that `set` can answer for, each `None` until it does.
    pub patterns: BTreeMap<String, Option<bool>>,
    /// The answers that follow the current ones, last first.
    pub(super) to_come: BTreeMap<(Topic, String), Vec<Command>>,
    /// The names of the blocks and fields that have each text.
    pub texts: BTreeMap<String, BTreeSet<String>>,
    /// Shared, since a search copies a session at each step.
    events: Arc<BTreeMap<String, EventId>>,
}

/// What a script calls a time that is not a literal.
pub fn time_name(time: &Time) -> Option<&str> {
    match time {
        Time::Ticks(_) | Time::Duration(_) => None,
        Time::Call(call) => Some(&call.name.text),
        Time::Value(value) => Some(value_name(value)),
    }
}

fn value_name(value: &Value) -> &str {
    block_of(value).map_or(&value.text, |block| &block.position)
}

fn block_of(value: &Value) -> Option<&Block> {
    match &value.kind {
        ValueKind::Block(block) => Some(block),
        _ => None,
    }
}

pub fn action_name(action: &Action) -> &str {
    match &action.kind {
        ActionKind::Call(call) | ActionKind::Assign(_, Assigned::Call(call)) => &call.name.text,
        ActionKind::Block(block) => &block.position,
        ActionKind::Assign(_, Assigned::Value(value)) => value_name(value),
        _ => &action.text,
    }
}

/// Every block or field that a script can answer for.
fn settable_blocks(chart: &Chart) -> impl Iterator<Item = &Block> {
    let guards = chart
        .guard_atoms()
        .into_iter()
        .filter_map(|guard| match guard {
            Guard::Block(block) => Some(&**block),
            _ => None,
        });
    let times = chart
        .transitions
        .iter()
        .filter_map(|it| match it.trigger.time()? {
            Time::Value(value) => block_of(value),
            _ => None,
        });
    let actions = chart.actions().filter_map(|action| match &action.kind {
        ActionKind::Block(block) if action.is_fallible => Some(block),
        ActionKind::Assign(_, Assigned::Value(value)) => block_of(value),
        _ => None,
    });
    guards.chain(times).chain(actions)
}

/// A time as a script would give it.
pub fn format_time(chart: &Chart, time: u128) -> String {
    if chart.clock.is_some() {
        format!("{time} ticks")
    } else {
        units::format(time)
    }
}

impl Vocabulary {
    pub fn new(chart: &Chart) -> Self {
        let mut settings = BTreeMap::new();
        for guard in chart.guard_atoms() {
            let name = match guard {
                Guard::Call(call) => &call.name.text,
                Guard::Block(block) => &block.position,
                _ => continue,
            };
            settings.insert(name.clone(), Setting::Guard(false));
        }
        let times = chart
            .transitions
            .iter()
            .filter_map(|transition| time_name(transition.trigger.time()?));
        settings.extend(times.map(|name| (name.to_owned(), Setting::Time(None))));
        let fallible = chart.actions().filter(|action| action.is_fallible);
        settings
            .extend(fallible.map(|action| (action_name(action).to_owned(), Setting::Fails(false))));

        let subjects = chart
            .states
            .iter()
            .filter_map(|state| state.subject.as_deref())
            .map(|action| (action, Given::Result));
        let assignments = chart.actions().filter_map(|action| match action.kind {
            ActionKind::Assign(_, Assigned::Sum(_)) => None,
            ActionKind::Assign(var, _) if chart[var].kind == VarKind::Bool => {
                Some((action, Given::Bool))
            }
            ActionKind::Assign(..) => Some((action, Given::Number)),
            _ => None,
        });
        let values = subjects
            .chain(assignments)
            .map(|(action, kind)| (action_name(action).to_owned(), (kind, None)))
            .collect();
        let mut texts = BTreeMap::<_, BTreeSet<_>>::new();
        for block in settable_blocks(chart) {
            texts
                .entry(block.text.clone())
                .or_default()
                .insert(block.position.clone());
        }

        // A label wins over another event's Rust name.
        let names = chart
            .event_ids()
            .map(|event| (chart[event].name.text.clone(), event));
        let events = names
            .chain(
                chart
                    .event_ids()
                    .map(|event| (chart[event].label.clone(), event)),
            )
            .collect();
        Self {
            settings,
            values,
            patterns: answers::patterns(chart),
            to_come: BTreeMap::new(),
            texts,
            events: Arc::new(events),
        }
    }

    /// By the name of each block or field.
    fn text_of_each(&self) -> FxHashMap<&str, &String> {
        let each = self.texts.iter();
        each.flat_map(|(text, names)| names.iter().map(move |name| (&**name, text)))
            .collect()
    }

    /// The same script, naming blocks and fields by their text wherever it gives all of one text
    /// the same answer.
    pub fn by_text(&self, chart: &Chart, lines: &[String]) -> Vec<String> {
        let text_of = self.text_of_each();
        let mut script = Vec::new();
        for group in lines.chunk_by(|a, b| a.starts_with("set ") && b.starts_with("set ")) {
            let mut said = BTreeSet::new();
            for line in group {
                let reworded = || {
                    let (name, value) = line.strip_prefix("set ")?.split_once(' ')?;
                    let text = *text_of.get(name)?;
                    let is_set_alike = |name| group.contains(&format!("set {name} {value}"));
                    let line = format!("set {text} {value}");
                    (self.texts[text].iter().all(is_set_alike) && self.read(chart, &line).is_ok())
                        .then_some(line)
                };
                match reworded() {
                    Some(line) => script.extend(said.insert(line.clone()).then_some(line)),
                    None => script.push(line.clone()),
                }
            }
        }
        script
    }

    /// `None` for a line with nothing but a comment.
    pub fn read(&self, chart: &Chart, line: &str) -> Result<Option<Command>, ScriptError> {
        let line = without_comment(line).trim();
        let (word, rest) = line
            .split_once(char::is_whitespace)
            .map_or((line, ""), |(word, rest)| (word, rest.trim()));
        let hook = chart.hook_ids().find(|&hook| chart[hook].name.text == line);
        let is_event = self.events.contains_key(line);
        if let Some(start) = StartIn::read(chart, line).filter(|_| !is_event) {
            return Ok(Some(Command::StartIn(start?)));
        }
        let command = match (word, hook) {
            ("", _) => return Ok(None),
            (_, Some(hook)) => Command::Hook(hook),
            ("poll", _) if rest.is_empty() => Command::Poll,
            ("start", _) if rest == "over" && !is_event => Command::StartOver,
            ("send" | "advance" | "set", _) if rest.is_empty() && !is_event => {
                return error(
                    format!("`{word}` needs more"),
                    "write `send NAME`, `advance 7s` or `set NAME VALUE`",
                );
            }
            ("send", _) if !rest.is_empty() => self.send(chart, rest)?,
            ("advance", _) if !rest.is_empty() => Command::Advance(time(chart, rest)?),
            ("set", _) if !rest.is_empty() => self.answers(chart, rest)?,
            _ => self.send(chart, line)?,
        };
        Ok(Some(command))
    }

    fn event(&self, chart: &Chart, name: &str) -> Option<EventId> {
        if !chart.matches_event_prefixes {
            return self.events.get(name).copied();
        }
        let prefixes = std::iter::successors(Some(name), |name| Some(name.rsplit_once('.')?.0));
        let labelled = |label: &str| {
            self.events
                .get(label)
                .copied()
                .filter(|&event| chart[event].label == label)
        };
        prefixes
            .chain(["*"])
            .find_map(labelled)
            .filter(|_| !name.contains(char::is_whitespace))
    }

    fn send(&self, chart: &Chart, text: &str) -> Result<Command, ScriptError> {
        let payload_at = text
            .find(['(', '{'])
            .filter(|_| !self.events.contains_key(text));
        let (name, payload) = text.split_at(payload_at.unwrap_or(text.len()));
        let name = name.trim();
        let Some(event) = self.event(chart, name) else {
            if chart.matches_event_prefixes && !name.contains(char::is_whitespace) {
                return Ok(Command::Discard);
            }
            let hooks = chart.hooks.iter().map(|hook| hook.name.text.as_str());
            let known = self
                .events
                .keys()
                .map(String::as_str)
                .chain(hooks)
                .chain(["send", "advance", "set", "poll"]);
            let first_word = name.split_whitespace().next().unwrap_or(name);
            let labels: Vec<&str> = chart
                .events
                .iter()
                .filter(|event| !event.is_internal)
                .take(20)
                .map(|event| event.label.as_str())
                .collect();
            let help = did_you_mean(first_word, known.filter(|&known| known != first_word))
                .unwrap_or_else(|| match labels[..] {
                    [] => "the machine has no events".to_owned(),
                    _ => format!("its events are: {}", labels.join(", ")),
                });
            return error(format!("`{}` has no event `{name}`", chart.name.text), help);
        };
        if chart[event].is_internal {
            return error(
                format!("`{name}` is an internal event, which only `raise` makes"),
                "send what leads the machine to raise it",
            );
        }
        if !payload.is_empty() {
            check_payload(chart, event, payload)?;
        }
        Ok(Command::Send(Message {
            signal: Signal::Event(event),
            payload: payload.to_owned(),
        }))
    }

    /// `LINE:COLUMN` also names a block of an imported file, if no other is at that place.
    fn full_name<'a>(&'a self, name: &'a str) -> Result<&'a str, ScriptError> {
        if self.settings.contains_key(name) || !name.contains(':') {
            return Ok(name);
        }
        let names = self.settings.keys().map(String::as_str);
        let is_there = |full: &&str| full.split_once(':').is_some_and(|(_, place)| place == name);
        match names.filter(is_there).collect::<Vec<_>>()[..] {
            [] => Ok(name),
            [only] => Ok(only),
            ref several => error(
                format!("several files have a block at {name}"),
                format!("say which: {}", several.join(" or ")),
            ),
        }
    }

    /// A name may have spaces in it, and a block's text is the same however it is spaced.
    pub(super) fn split_setting<'a>(&'a self, line: &'a str) -> (&'a str, &'a str) {
        let names = self
            .texts
            .keys()
            .chain(self.settings.keys())
            .chain(self.values.keys())
            .chain(self.patterns.keys());
        let begins_line = |name: &&String| {
            line.strip_prefix(&**name)
                .is_some_and(|rest| rest.starts_with(char::is_whitespace))
        };
        if let Some(name) = names.filter(begins_line).max_by_key(|name| name.len()) {
            return (name, line[name.len()..].trim());
        }
        let Some(end) = line.rfind('}').filter(|_| line.starts_with('{')) else {
            return line
                .split_once(char::is_whitespace)
                .map_or((line, ""), |(name, value)| (name, value.trim()));
        };
        let (text, value) = line.split_at(end + 1);
        let letters = |text: &str| text.split_whitespace().collect::<String>();
        let mut known = self.texts.keys();
        (
            known
                .find(|known| letters(known) == letters(text))
                .map_or(text, String::as_str),
            value.trim(),
        )
    }

    pub(super) fn set(
        &self,
        chart: &Chart,
        name: &str,
        value: &str,
    ) -> Result<Command, ScriptError> {
        let first_of_text = self.texts.get(name).and_then(BTreeSet::first);
        let name = if first_of_text.is_some() {
            name
        } else {
            self.full_name(name)?
        };
        let key = first_of_text.map_or(name, String::as_str);
        let is_for_setting = self.settings.contains_key(key) && matches!(value, "fail" | "ok");
        if let Some(&(kind, _)) = self.values.get(key).filter(|_| !is_for_setting) {
            match check_given(name, kind, value) {
                Ok(()) => return Ok(Command::Give(name.to_owned(), value.to_owned())),
                // A guard or a time may have the name of data.
                Err(_)
                    if matches!(
                        self.settings.get(key),
                        Some(Setting::Guard(_) | Setting::Time(_))
                    ) => {}
                Err(error) => return Err(error),
            }
        }
        let Some(setting) = self.settings.get(key) else {
            if chart
                .vars
                .iter()
                .any(|var| var.label == name || var.name.text == name)
            {
                return error(
                    format!("only the chart changes `{name}`"),
                    "send the events that assign it, or set the call that it takes its value from",
                );
            }
            let texts = self.text_of_each();
            let names = || {
                self.settings
                    .keys()
                    .chain(self.values.keys())
                    .chain(self.patterns.keys())
                    .map(|name| texts.get(&**name).copied().unwrap_or(name).as_str())
            };
            let help = did_you_mean(name, names()).unwrap_or_else(|| {
                match names().take(20).collect::<Vec<_>>()[..] {
                    [] => "the machine has nothing to set".to_owned(),
                    ref names => format!("these can be set: {}", names.join(", ")),
                }
            });
            return error(
                format!("`{name}` is not a guard, a computed time or a fallible action"),
                help,
            );
        };
        let setting = match (setting, value) {
            (Setting::Guard(_), "true" | "false") => Setting::Guard(value == "true"),
            (Setting::Guard(_), _) => {
                return error(
                    format!("`{name}` is a guard"),
                    format!("write `set {name} true` or `set {name} false`"),
                );
            }
            (Setting::Fails(_), "fail" | "ok") => Setting::Fails(value == "fail"),
            (Setting::Fails(_), _) => {
                return error(
                    format!("`{name}` is a fallible action"),
                    format!("write `set {name} fail` or `set {name} ok`"),
                );
            }
            (Setting::Time(_), "never") => Setting::Time(None),
            (Setting::Time(_), _) => Setting::Time(Some(time(chart, value)?)),
        };
        Ok(Command::Set(name.to_owned(), setting))
    }
}

fn check_given(name: &str, kind: Given, text: &str) -> Result<(), ScriptError> {
    let is_bool = matches!(text, "true" | "false");
    let (fits, what, example) = match kind {
        Given::Bool => (is_bool, "a `bool`", "true"),
        Given::Number => (
            !is_bool && payload::is_value(text) && payload::number(text).is_some(),
            "a whole number",
            "2",
        ),
        Given::Result => (
            payload::is_value(text),
            "the result that a choice matches",
            "Ok(_)",
        ),
    };
    match fits {
        true => Ok(()),
        false => error(
            format!("`{name}` gives {what}"),
            format!("write one like this: `set {name} {example}`"),
        ),
    }
}

fn check_payload(chart: &Chart, event: EventId, text: &str) -> Result<(), ScriptError> {
    let (label, fields) = (&chart[event].label, &chart[event].fields);
    if payload::is_too_long(text) {
        return error(
            "this payload is too long",
            format!(
                "keep it under {} bytes and {} brackets",
                payload::LONGEST,
                payload::DEEPEST
            ),
        );
    }
    if matches!(fields, syn::Fields::Unit) {
        return error(
            format!("`{label}` has no payload"),
            format!("write `send {label}`"),
        );
    }
    if payload::parse(text, fields).is_some() {
        return Ok(());
    }
    let shape = fields.iter().map(|field| {
        field
            .ident
            .as_ref()
            .map_or("…".to_owned(), |name| format!("{name}: …"))
    });
    let shape = shape.collect::<Vec<_>>().join(", ");
    let shape = if matches!(fields, syn::Fields::Named(_)) {
        format!(" {{ {shape} }}")
    } else {
        format!("({shape})")
    };
    error(
        format!("`{text}` is not a payload of `{label}`"),
        format!("write `send {label}{shape}`, or leave the payload out"),
    )
}

/// A `#` inside a payload's brackets or quotes starts no comment.
fn without_comment(line: &str) -> &str {
    let marks = line.match_indices('#').take(payload::LONGEST);
    let mut befores = marks.map(|(at, _)| &line[..at]);
    let is_whole = |before: &&str| {
        !before.contains(['(', '{', '"']) || before.parse::<proc_macro2::TokenStream>().is_ok()
    };
    befores.find(is_whole).unwrap_or(line)
}

/// Under a clock, a time is rounded up to whole ticks.
fn time(chart: &Chart, text: &str) -> Result<u128, ScriptError> {
    let (number, unit) = units::split_unit(text);
    let amount = match (unit.trim(), chart.clock) {
        ("ticks" | "tick", None) => {
            return error(
                "`ticks` needs a machine with a clock",
                "write a time such as `250ms`",
            );
        }
        ("ticks" | "tick", Some(_)) => units::scaled(number, 1),
        (unit, clock) => {
            let nanos = units::nanos_in(unit).and_then(|scale| units::scaled(number, scale));
            nanos.and_then(|nanos| {
                clock.map_or(Some(nanos), |rate| {
                    Some(nanos.checked_mul(rate.into())?.div_ceil(SECOND))
                })
            })
        }
    };
    let limit = if chart.clock.is_some() {
        u32::MAX.into()
    } else {
        std::time::Duration::MAX.as_nanos()
    };
    match amount {
        Some(amount) if amount <= limit => Ok(amount),
        Some(_) => error(
            format!("`{text}` is too long a time"),
            "advance in several steps",
        ),
        None => error(
            format!("`{text}` is not a time"),
            "write one like `7s`, `1.5s`, `250ms`, `2min`, or `150 ticks` under a clock",
        ),
    }
}

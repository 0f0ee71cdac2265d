//! Reads one line of a script as a command for one chart.

use super::{Answer, Command, ScriptError, Setting, SettingId, Topic, Vocabulary, error};
use crate::{Message, Payload, StartIn};
use statechart_chart::pattern::{self, Scalar, Shape, Type};
use statechart_chart::{Chart, EventId, StateId};
use statechart_source::suggest::did_you_mean;
use statechart_syntax::units::{self, SECOND};
use syn::parse::Parser;

/// Values go to a recursive parser, so their bytes and their brackets have limits.
const LONGEST_VALUE: usize = 512;
const DEEPEST_VALUE: usize = 64;

impl Vocabulary {
    /// `None` for a line with nothing but a comment.
    pub fn read(&self, chart: &Chart, line: &str) -> Result<Option<Command>, ScriptError> {
        let line = without_comment(line).trim();
        let (word, rest) = first_word(line);
        let hook = chart.hook_ids().find(|&hook| chart[hook].name.text == line);
        let is_event = self.events.contains_key(line);
        let command = match (word, hook) {
            ("", _) => return Ok(None),
            (_, Some(hook)) => Command::Hook(hook),
            ("poll", _) if rest.is_empty() => Command::Poll,
            ("start", _) if rest == "over" && !is_event => Command::StartOver,
            ("start" | "restore", _)
                if !is_event && matches!(first_word(rest), ("in", names) if !names.is_empty()) =>
            {
                let names = first_word(rest).1;
                let is_one = chart
                    .named_states()
                    .any(|state| chart[state].label == names);
                let names = names.split(|letter| letter == '&' && !is_one);
                let states = names.map(|name| read_state(chart, name.trim()));
                Command::StartIn(StartIn {
                    states: states.collect::<Result<_, _>>()?,
                    skips_actions: word == "restore",
                })
            }
            ("send" | "advance" | "set", _) if rest.is_empty() && !is_event => {
                return error(
                    format!("`{word}` needs more"),
                    "write `send NAME`, `advance 7s` or `set NAME VALUE`",
                );
            }
            ("send", _) if !rest.is_empty() => self.send(chart, rest)?,
            ("advance", _) if !rest.is_empty() => Command::Advance(time(chart, rest)?),
            ("set", _) if !rest.is_empty() => self.set(chart, rest)?,
            _ => self.send(chart, line)?,
        };
        Ok(Some(command))
    }

    /// Whether the line is a `set` of something that the chart does not ask for, as after an edit.
    pub fn sets_nothing(&self, chart: &Chart, line: &str) -> bool {
        let (word, rest) = first_word(without_comment(line).trim());
        let (name, _) = self.split_setting(rest);
        word == "set"
            && !rest.is_empty()
            && self.read(chart, line).is_err()
            && self.names_like(name).is_empty()
    }

    fn event(&self, chart: &Chart, name: &str) -> Option<EventId> {
        let by_path = || {
            let name = name.strip_prefix(&chart.name.text)?.strip_prefix("::")?;
            chart
                .event_ids()
                .find(|&event| chart[event].name.text == name)
        };
        if !chart.matches_event_prefixes {
            return self.events.get(name).copied().or_else(by_path);
        }
        let prefixes = std::iter::successors(Some(name), |name| Some(name.rsplit_once('.')?.0));
        let labelled = |label: &str| {
            let event = self.events.get(label).copied();
            event.filter(|&event| chart[event].label == label)
        };
        let by_prefix = || prefixes.chain(["*"]).find_map(labelled);
        by_path()
            .or_else(by_prefix)
            .filter(|_| !name.contains(char::is_whitespace))
    }

    fn send(&self, chart: &Chart, text: &str) -> Result<Command, ScriptError> {
        let payload_at = text
            .find(['(', '{'])
            .filter(|_| !self.events.contains_key(text));
        let (name, payload) = text.split_at(payload_at.unwrap_or(text.len()));
        let name = name.trim();
        match self.event(chart, name) {
            Some(event) if chart[event].is_internal => error(
                format!("`{name}` is an internal event, which only `raise` makes"),
                "send what leads the machine to raise it",
            ),
            Some(event) => Ok(Command::Send(Message::event(
                event,
                read_payload(chart, event, payload)?,
            ))),
            None if chart.matches_event_prefixes && !name.contains(char::is_whitespace) => {
                Ok(Command::Discard(name.to_owned()))
            }
            None => self.no_such_event(chart, name),
        }
    }

    fn no_such_event<T>(&self, chart: &Chart, name: &str) -> Result<T, ScriptError> {
        let hooks = chart.hooks.iter().map(|hook| hook.name.text.as_str());
        let events = self.events.keys().map(String::as_str);
        let known = events
            .chain(hooks)
            .chain(["send", "advance", "set", "poll"]);
        let (word, _) = first_word(name);
        let sent = chart.events.iter().filter(|event| !event.is_internal);
        let labels: Vec<&str> = sent.take(20).map(|event| event.label.as_str()).collect();
        let help =
            did_you_mean(word, known.filter(|&known| known != word)).unwrap_or_else(
                || match labels[..] {
                    [] => "the machine has no events".to_owned(),
                    _ => format!("its events are: {}", labels.join(", ")),
                },
            );
        error(format!("`{}` has no event `{name}`", chart.name.text), help)
    }

    /// Reads what follows `set`. Of namesakes, it is about those that the answers fit.
    fn set(&self, chart: &Chart, text: &str) -> Result<Command, ScriptError> {
        let (name, values) = self.split_setting(text);
        let namesakes = self.named(chart, name)?;
        let mut topics = Vec::from_iter(namesakes.iter().map(|&id| self[id].topic));
        topics.sort();
        let read_as = |topic: Topic, value: &str| {
            let setting = namesakes
                .iter()
                .map(|&id| &self[id])
                .find(|setting| setting.topic == topic);
            Ok((
                topic,
                read_answer(
                    chart,
                    name,
                    setting.expect("the topic is one of theirs"),
                    value,
                )?,
            ))
        };
        let read = |value: &str| {
            let mut readings = topics.iter().map(|&topic| read_as(topic, value));
            readings
                .find(Result::is_ok)
                .unwrap_or_else(|| read_as(topics[topics.len() - 1], value))
        };
        let answers = in_turn(values).into_iter().map(read);
        let (kinds, answers): (Vec<Topic>, Vec<Answer>) = answers.collect::<Result<_, _>>()?;
        if kinds.iter().any(|&kind| kind != kinds[0]) {
            return error(
                format!("these answers for `{name}` are of different kinds"),
                "give each kind a `set` of its own",
            );
        }
        // What a call gives to a var, it gives to a `match` too.
        let is_meant = |&id: &SettingId| {
            self[id].topic == kinds[0]
                || self[id].topic == Topic::Result && matches!(answers[0], Answer::Value(_))
        };
        Ok(Command::Set(
            namesakes.iter().copied().filter(is_meant).collect(),
            answers,
        ))
    }

    /// A name may have spaces in it, and a block's text is the same however it is spaced.
    fn split_setting<'a>(&'a self, line: &'a str) -> (&'a str, &'a str) {
        let earlier = self
            .names
            .range::<str, _>((std::ops::Bound::Unbounded, std::ops::Bound::Excluded(line)));
        let (word, rest) = first_word(line);
        let mut alike = earlier
            .rev()
            .map(|(name, _)| name)
            .take_while(|name| name.starts_with(word));
        let begins_line = |name: &&String| {
            line.strip_prefix(&**name)
                .is_some_and(|rest| rest.starts_with(char::is_whitespace))
        };
        if let Some(name) = alike.find(begins_line) {
            return (name, line[name.len()..].trim());
        }
        let Some(end) = line.rfind('}').filter(|_| line.starts_with('{')) else {
            return (word, rest);
        };
        let (text, value) = line.split_at(end + 1);
        let letters = |text: &str| text.split_whitespace().collect::<String>();
        let wanted = letters(text);
        let known = self.names.keys().find(|known| letters(known) == wanted);
        (known.map_or(text, String::as_str), value.trim())
    }

    /// `LINE:COLUMN` also names a place in an imported file.
    fn names_like(&self, name: &str) -> Vec<&str> {
        if let Some((exact, _)) = self.names.get_key_value(name) {
            return vec![exact];
        }
        let is_there = |full: &&str| {
            name.contains(':') && full.split_once(':').is_some_and(|(_, place)| place == name)
        };
        self.names
            .keys()
            .map(String::as_str)
            .filter(is_there)
            .collect()
    }

    /// At least one.
    fn named(&self, chart: &Chart, name: &str) -> Result<&[SettingId], ScriptError> {
        match self.names_like(name)[..] {
            [] => self.no_such_setting(chart, name),
            [only] => Ok(&self.names[only]),
            ref several => error(
                format!("several files have a block at {name}"),
                format!("say which: {}", several.join(" or ")),
            ),
        }
    }

    fn no_such_setting<T>(&self, chart: &Chart, name: &str) -> Result<T, ScriptError> {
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
        let mut texts = Vec::from_iter(self.setting_ids().map(|id| &*self[id].text));
        texts.sort();
        texts.dedup();
        let help = did_you_mean(name, texts.iter().copied()).unwrap_or_else(|| match texts.len() {
            0 => "the machine has nothing to set".to_owned(),
            count => format!("these can be set: {}", texts[..count.min(20)].join(", ")),
        });
        error(
            format!("`{name}` is not a guard, a computed time or a fallible action"),
            help,
        )
    }
}

fn first_word(text: &str) -> (&str, &str) {
    let parts = text.split_once(char::is_whitespace);
    parts.map_or((text, ""), |(word, rest)| (word, rest.trim()))
}

/// The state that `name` means: its `name()`, its path, or the end of its path if no other ends so.
/// A path may begin with the machine's name.
pub fn read_state(chart: &Chart, name: &str) -> Result<StateId, ScriptError> {
    let states = || chart.named_states();
    let exact = states().find(|&state| chart[state].label == name);
    if let Some(state) = exact.or_else(|| states().find(|&state| chart.path(state) == name)) {
        return Ok(state);
    }
    let ends_so = |&state: &StateId| {
        let mut path = chart.lineage(state).map(|outer| &*chart[outer].name.text);
        name.rsplit('.').all(|part| path.next() == Some(part))
    };
    let machine = &chart.name.text;
    match states().filter(ends_so).collect::<Vec<_>>()[..] {
        [state] => Ok(state),
        [] => {
            let help = did_you_mean(name, states().map(|state| &*chart[state].label));
            error(
                format!("`{machine}` has no state `{name}`"),
                help.unwrap_or_else(|| "write its name, or the end of its path".to_owned()),
            )
        }
        ref several => {
            let labels = Vec::from_iter(
                several
                    .iter()
                    .map(|&state| format!("`{}`", chart[state].label)),
            );
            error(
                format!("`{machine}` has several states called `{name}`"),
                format!("write {}", labels.join(" or ")),
            )
        }
    }
}

fn read_answer(
    chart: &Chart,
    name: &str,
    setting: &Setting,
    text: &str,
) -> Result<Answer, ScriptError> {
    let either = |what: &str, [yes, no]: [&str; 2]| {
        if text == yes || text == no {
            return Ok(text == yes);
        }
        error(
            format!("`{name}` is {what}"),
            format!("write `set {name} {yes}` or `set {name} {no}`"),
        )
    };
    let value = |what: &str, example: &str, fits: fn(&Shape) -> bool| {
        let pat = (!is_too_long(text)).then(|| syn::Pat::parse_single.parse_str(text).ok());
        let pat = pat.flatten().filter(|pat| !pattern::is_rest(pat));
        match pat.map(|pat| Shape::of(&pat, &setting.ty)).filter(fits) {
            Some(value) => Ok(Answer::Value(value)),
            None => error(
                format!("`{name}` gives {what}"),
                format!("write one like this: `set {name} {example}`"),
            ),
        }
    };
    match setting.topic {
        Topic::Guard => either("a guard", ["true", "false"]).map(Answer::Holds),
        Topic::Pattern => either("a pattern", ["true", "false"]).map(Answer::Holds),
        Topic::Failure => either("a fallible action", ["fail", "ok"]).map(Answer::Fails),
        Topic::Time if text == "never" => Ok(Answer::Time(None)),
        Topic::Time => Ok(Answer::Time(Some(time(chart, text)?))),
        Topic::Flag => value("a `bool`", "true", |value| {
            matches!(value, Shape::Scalar(Scalar::Bool(_)))
        }),
        Topic::Number => value("a whole number", "2", |value| {
            matches!(value, Shape::Scalar(Scalar::Integer(_)))
        }),
        Topic::Result => value("a result to match", "Ok(_)", |_| true),
    }
}

fn is_too_long(text: &str) -> bool {
    let nesting = text.matches(['(', '[', '{', '&', '<', '@', '-', '!', '*']);
    text.len() > LONGEST_VALUE || nesting.count() > DEEPEST_VALUE
}

fn read_payload(chart: &Chart, event: EventId, text: &str) -> Result<Payload, ScriptError> {
    let (label, fields) = (&chart[event].label, &chart[event].fields);
    if text.is_empty() {
        return Ok(Payload::LeftOut);
    } else if is_too_long(text) {
        let help = format!("keep it under {LONGEST_VALUE} bytes and {DEEPEST_VALUE} brackets");
        return error("this payload is too long", help);
    } else if matches!(fields, syn::Fields::Unit) {
        return error(
            format!("`{label}` has no payload"),
            format!("write `send {label}`"),
        );
    }
    let parsed = text
        .parse()
        .ok()
        .and_then(|tokens| statechart_syntax::pattern::parse(&tokens).ok());
    let Some(parts) = parsed.and_then(|payload| pattern::by_field(&payload, fields).ok()) else {
        let example =
            pattern::spell_fields(fields, &vec![Shape::Opaque("…".to_owned()); fields.len()]);
        return error(
            format!("`{text}` is not a payload of `{label}`"),
            format!("write `send {label}{example}`, or leave the payload out"),
        );
    };
    let values = parts.iter().zip(Type::of_fields(fields));
    let values = values.map(|(part, ty)| {
        part.as_ref()
            .map_or(Shape::Any, |part| Shape::of(part, &ty))
    });
    Ok(Payload::Fields(values.collect()))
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

/// A `#` inside a payload's brackets or quotes starts no comment.
fn without_comment(line: &str) -> &str {
    let marks = line.match_indices('#').take(LONGEST_VALUE);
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
    match amount {
        Some(amount) if amount <= statechart_plan::longest_time(chart) => Ok(amount),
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

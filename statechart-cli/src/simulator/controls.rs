//! Takes a chart, and gives what a person can do to it: events, hooks and settings.

use serde::Serialize;
use statechart_dsl::__private::chart::{Chart, EventId, Pattern, Signal, Transition};
use statechart_dsl::__private::interpret::{Asked, Message, Payload, SettingId, Topic, Vocabulary};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Serialize)]
pub struct Controls<'a> {
    /// Ticks a second.
    clock: Option<u32>,
    /// Those that can be sent.
    events: Vec<Event<'a>>,
    hooks: Vec<Hook<'a>>,
    settings: Vec<Switch>,
    values: Vec<Value<'a>>,
    /// For each transition, the line of script that sends its event.
    triggers: Vec<Option<String>>,
}

#[derive(Serialize)]
struct Event<'a> {
    label: &'a str,
    docs: String,
    line: String,
    payload: Option<PayloadField<'a>>,
}

#[derive(Serialize)]
struct PayloadField<'a> {
    /// What goes before and after it in a script.
    brackets: [&'static str; 2],
    hint: String,
    /// The patterns that the chart tells apart, without their brackets.
    choices: Vec<&'a str>,
}

#[derive(Serialize)]
struct Hook<'a> {
    name: &'a str,
    docs: String,
}

#[derive(Serialize)]
struct Switch {
    name: String,
    /// A block's text, which outlives an edit as its position does not.
    spelling: String,
    kind: &'static str,
    /// Inline Rust, whose name is only a position.
    code: Option<String>,
    /// The states that ask for it.
    states: Vec<usize>,
}

/// What Rust gives to a var, a `match` or an `if let`.
#[derive(Serialize)]
struct Value<'a> {
    name: String,
    choices: Vec<&'a str>,
}

impl<'a> Controls<'a> {
    pub fn new(chart: &'a Chart) -> Self {
        let vocabulary = Vocabulary::new(chart);
        let patterns = patterns(chart);
        let send_line =
            |event| vocabulary.send_line(chart, &Message::event(event, Payload::LeftOut));
        let events = chart
            .event_ids()
            .zip(&patterns)
            .filter(|&(id, _)| !chart[id].is_internal)
            .map(|(id, patterns)| Event {
                label: &chart[id].label,
                docs: docs(&chart[id].docs),
                line: send_line(id),
                payload: payload(chart, id, patterns),
            });
        let events: Vec<Event> = events.collect();
        let triggers = chart.transitions.iter().map(|transition| {
            let (event, pattern) =
                triggering(transition).find(|&(event, _)| !chart[event].is_internal)?;
            Some(send_line(event) + pattern.map_or("", |pattern| &pattern.text))
        });
        let hooks = chart.hooks.iter().map(|hook| Hook {
            name: &hook.name.text,
            docs: docs(&hook.docs),
        });
        let switches = vocabulary.setting_ids().filter_map(|id| {
            let setting = &vocabulary[id];
            Some(Switch {
                kind: switch_kind(setting.topic)?,
                name: vocabulary.short_name(id).to_owned(),
                spelling: setting.text.clone(),
                code: setting.is_inline.then(|| setting.text.clone()),
                states: setting.states.iter().map(|state| state.index()).collect(),
            })
        });
        let values = vocabulary.setting_ids().filter_map(|id| {
            Some(Value {
                choices: choices(chart, &vocabulary, id)?,
                name: vocabulary[id].text.clone(),
            })
        });
        let (mut settings, mut values) = (Vec::from_iter(switches), Vec::from_iter(values));
        settings.sort_by_key(|switch| switch.name.clone());
        values.sort_by_key(|value| value.name.clone());
        Self {
            clock: chart.clock,
            hooks: hooks.collect(),
            settings,
            values,
            triggers: triggers.collect(),
            events,
        }
    }
}

/// `None` for what is not a switch.
pub fn switch_kind(topic: Topic) -> Option<&'static str> {
    match topic {
        Topic::Guard => Some("guard"),
        Topic::Time => Some("time"),
        Topic::Failure => Some("failure"),
        Topic::Pattern | Topic::Flag | Topic::Number | Topic::Result => None,
    }
}

/// `None` for what is not a value.
fn choices<'a>(chart: &'a Chart, vocabulary: &Vocabulary, id: SettingId) -> Option<Vec<&'a str>> {
    let setting = &vocabulary[id];
    match setting.topic {
        Topic::Flag => Some(vec!["false", "true"]),
        Topic::Number => Some(Vec::new()),
        Topic::Result => {
            let is_own = |asked| vocabulary.id(chart, asked) == Some(id);
            let mut patterns = BTreeSet::new();
            for &state in &setting.states {
                let is_matched = chart[state]
                    .subject
                    .as_deref()
                    .map(Asked::Result)
                    .is_some_and(is_own);
                for transition in chart[state].transitions.iter().map(|&id| &chart[id]) {
                    patterns.extend(is_matched.then_some(&*transition.written.trigger));
                    for asked in transition.guard.iter().flat_map(Asked::in_guard) {
                        if let Asked::Scrutinee(binder) = asked
                            && is_own(asked)
                        {
                            // `_` shows no match, so it stands for any other value.
                            patterns.extend([
                                binder
                                    .pattern
                                    .text
                                    .trim_start_matches('(')
                                    .strip_suffix(')')
                                    .unwrap_or_default(),
                                "_",
                            ]);
                        }
                    }
                }
            }
            Some(patterns.into_iter().collect())
        }
        Topic::Pattern | Topic::Guard | Topic::Time | Topic::Failure => None,
    }
}

/// For each event, the patterns that do not match every payload, by their text.
pub fn patterns(chart: &Chart) -> Vec<BTreeMap<&str, &Pattern>> {
    let mut patterns = vec![BTreeMap::new(); chart.events.len()];
    for (event, pattern) in chart.transitions.iter().flat_map(triggering) {
        patterns[event.index()].extend(pattern.map(|pattern| (&*pattern.text, pattern)));
    }
    patterns
}

/// The events that a transition names, each with its pattern if that can fail.
fn triggering(transition: &Transition) -> impl Iterator<Item = (EventId, Option<&Pattern>)> {
    let alternatives = transition.trigger.alternatives();
    alternatives.iter().filter_map(|alternative| {
        let Signal::Event(event) = alternative.signal else {
            return None;
        };
        let pattern = alternative
            .pattern
            .as_deref()
            .filter(|pattern| !pattern.is_irrefutable);
        Some((event, pattern))
    })
}

fn payload<'a>(
    chart: &Chart,
    id: EventId,
    patterns: &BTreeMap<&'a str, &Pattern>,
) -> Option<PayloadField<'a>> {
    let fields = &chart[id].fields;
    let is_named = fields.iter().next()?.ident.is_some();
    let hint = fields.iter().map(|field| match &field.ident {
        Some(name) => format!("{name}: _"),
        None => "_".to_owned(),
    });
    let inside = |&pattern: &&'a str| pattern[1..pattern.len() - 1].trim();
    Some(PayloadField {
        brackets: if is_named { [" { ", " }"] } else { ["(", ")"] },
        hint: hint.collect::<Vec<_>>().join(", "),
        choices: patterns.keys().map(inside).collect(),
    })
}

fn docs(lines: &[String]) -> String {
    let lines = lines.iter().map(|line| line.trim());
    lines.collect::<Vec<_>>().join("\n")
}

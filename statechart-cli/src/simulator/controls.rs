//! Takes a chart, and gives what a person can do to it: events, hooks and settings.

use crate::trace::send_line;
use serde::Serialize;
use statechart_dsl::__private::chart::{Chart, EventId, Guard, Signal, StateId, Transition};
use statechart_dsl::__private::interpret::{Given, Setting, Vocabulary, action_name, time_name};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Serialize)]
pub struct Controls<'a> {
    /// Ticks a second.
    clock: Option<u32>,
    /// Those that can be sent.
    events: Vec<Event<'a>>,
    hooks: Vec<Hook<'a>>,
    settings: Vec<Switch<'a>>,
    values: Vec<Value<'a>>,
    /// For each transition, the line of script that sends its event.
    triggers: Vec<Option<String>>,
}

#[derive(Serialize)]
struct Event<'a> {
    label: &'a str,
    docs: String,
    line: String,
    payload: Option<Payload<'a>>,
}

#[derive(Serialize)]
struct Payload<'a> {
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
struct Switch<'a> {
    name: String,
    /// A block's text, which outlives an edit as its position does not.
    spelling: String,
    kind: &'static str,
    /// Inline Rust, whose name is only a position.
    code: Option<&'a str>,
    /// The states that ask for it.
    states: Vec<usize>,
}

/// What Rust gives to a var or to a `match`.
#[derive(Serialize)]
struct Value<'a> {
    name: String,
    choices: Vec<&'a str>,
}

impl<'a> Controls<'a> {
    pub fn new(chart: &'a Chart) -> Self {
        let vocabulary = Vocabulary::new(chart);
        let patterns = patterns(chart);
        let events = chart
            .event_ids()
            .zip(&patterns)
            .filter(|&(id, _)| !chart[id].is_internal)
            .map(|(id, patterns)| Event {
                label: &chart[id].label,
                docs: docs(&chart[id].docs),
                line: send_line(chart, &vocabulary, id),
                payload: payload(chart, id, patterns),
            });
        let events: Vec<Event> = events.collect();
        let triggers = chart.transitions.iter().map(|transition| {
            let (event, pattern) =
                triggering(transition).find(|&(event, _)| !chart[event].is_internal)?;
            Some(send_line(chart, &vocabulary, event) + pattern.unwrap_or_default())
        });
        let hooks = chart.hooks.iter().map(|hook| Hook {
            name: &hook.name.text,
            docs: docs(&hook.docs),
        });
        let (uses, texts) = (uses(chart), texts(&vocabulary));
        let settings = vocabulary.settings.iter().map(|(name, setting)| Switch {
            name: name.clone(),
            spelling: (*texts.get(&**name).unwrap_or(&&**name)).to_owned(),
            kind: match setting {
                Setting::Guard(_) => "guard",
                Setting::Time(_) => "time",
                Setting::Fails(_) => "failure",
            },
            code: uses
                .get(&**name)
                .map(|it| it.0)
                .filter(|_| texts.contains_key(&**name)),
            states: uses
                .get(&**name)
                .iter()
                .flat_map(|it| &it.1)
                .map(|it| it.index())
                .collect(),
        });
        let values = vocabulary.values.iter().map(|(name, &(kind, _))| Value {
            name: (*texts.get(&**name).unwrap_or(&&**name)).to_owned(),
            choices: match kind {
                Given::Bool => vec!["false", "true"],
                Given::Number => Vec::new(),
                Given::Result => arms(chart, name)
                    .collect::<BTreeSet<_>>()
                    .into_iter()
                    .collect(),
            },
        });
        Self {
            clock: chart.clock,
            hooks: hooks.collect(),
            settings: settings.collect(),
            values: values.collect(),
            triggers: triggers.collect(),
            events,
        }
    }
}

/// The patterns of each choice that matches what `name` gives.
fn arms<'a>(chart: &'a Chart, name: &str) -> impl Iterator<Item = &'a str> {
    let choices = chart.states.iter().filter(move |it| {
        it.subject
            .as_ref()
            .is_some_and(|subject| action_name(subject) == name)
    });
    choices
        .flat_map(|it| &it.transitions)
        .map(|&arm| &*chart[arm].written.trigger)
}

/// For each event, the patterns that do not match every payload.
pub fn patterns(chart: &Chart) -> Vec<BTreeSet<&str>> {
    let mut patterns = vec![BTreeSet::new(); chart.events.len()];
    for (event, pattern) in chart.transitions.iter().flat_map(triggering) {
        patterns[event.index()].extend(pattern);
    }
    patterns
}

/// The events that a transition names, each with its pattern if that can fail.
fn triggering(transition: &Transition) -> impl Iterator<Item = (EventId, Option<&str>)> {
    let alternatives = transition.trigger.alternatives();
    alternatives.iter().filter_map(|alternative| {
        let Signal::Event(event) = alternative.signal else {
            return None;
        };
        let pattern = alternative
            .pattern
            .as_deref()
            .filter(|it| !it.is_irrefutable);
        Some((event, pattern.map(|it| &*it.text)))
    })
}

fn payload<'a>(chart: &Chart, id: EventId, patterns: &BTreeSet<&'a str>) -> Option<Payload<'a>> {
    let fields = &chart[id].fields;
    let is_named = fields.iter().next()?.ident.is_some();
    let hint = fields.iter().map(|field| match &field.ident {
        Some(name) => format!("{name}: _"),
        None => "_".to_owned(),
    });
    let inside = |&pattern: &&'a str| pattern[1..pattern.len() - 1].trim();
    Some(Payload {
        brackets: if is_named { [" { ", " }"] } else { ["(", ")"] },
        hint: hint.collect::<Vec<_>>().join(", "),
        choices: patterns.iter().map(inside).collect(),
    })
}

/// The text of the block at each position.
pub fn texts(vocabulary: &Vocabulary) -> BTreeMap<&str, &str> {
    let texts = vocabulary.texts.iter();
    let pairs = texts.flat_map(|(text, names)| names.iter().map(move |name| (&**name, &**text)));
    pairs.collect()
}

/// How the chart writes each thing that a script can set, and in which states.
fn uses(chart: &Chart) -> BTreeMap<&str, (&str, BTreeSet<StateId>)> {
    let mut uses = BTreeMap::new();
    for id in chart.state_ids() {
        let transitions = || chart[id].transitions.iter().map(|&it| &chart[it]);
        let lists = chart[id]
            .action_lists()
            .chain(transitions().map(|it| &it.actions));
        let actions = lists.flatten().map(|it| (action_name(it), &*it.text));
        let times = transitions()
            .filter_map(|it| Some((time_name(it.trigger.time()?)?, &*it.written.trigger)));
        let atoms = transitions()
            .flat_map(|it| &it.guard)
            .flat_map(Guard::atoms);
        let guards = atoms.filter_map(|guard| match guard {
            Guard::Call(call) => Some((&*call.name.text, &*call.text)),
            Guard::Block(block) => Some((&*block.position, &*block.text)),
            _ => None,
        });
        for (name, code) in actions.chain(times).chain(guards) {
            uses.entry(name)
                .or_insert((code, BTreeSet::new()))
                .1
                .insert(id);
        }
    }
    uses
}

fn docs(lines: &[String]) -> String {
    let lines = lines.iter().map(|line| line.trim());
    lines.collect::<Vec<_>>().join("\n")
}

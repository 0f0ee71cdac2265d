//! Takes the text on an arrow or in a state, and gives its parts: `trigger [guard] / action`.

use crate::translation::conditions::outer_offsets;
use pest::Parser;
use pest::iterators::{Pair, Pairs};
use statechart_syntax::units::UNITS;

#[derive(pest_derive::Parser)]
#[grammar = "diagram/label.pest"]
struct Grammar;

pub fn parse(rule: Rule, text: &str) -> Option<Pairs<'_, Rule>> {
    Grammar::parse(rule, text).ok()
}

/// The text of a part, without any `r#`.
pub fn part<'i>(pair: &Pair<'i, Rule>, rule: Rule) -> Option<&'i str> {
    let found = pair.clone().into_inner().find(|it| it.as_rule() == rule);
    found.map(|it| it.as_str().trim_start_matches("r#"))
}

#[derive(Clone, Default)]
pub struct Label {
    /// From `2.` before it: its place among its state's transitions.
    pub order: Option<u32>,
    pub is_first: bool,
    pub timer: Option<String>,
    /// As it is written, on one line.
    pub trigger: String,
    pub guard: Option<String>,
    /// One, until the prongs of a fork add theirs.
    pub actions: Vec<String>,
    /// `reenter`, `push`, `pop` or `reset`.
    pub way: Option<&'static str>,
}

pub enum Trigger<'a> {
    Any,
    Done(&'a str),
    /// With whether it has a payload that is left out.
    Event(&'a str, bool),
    Prose(&'a str),
    During(&'a str),
    /// `after` or `every`, with a time as a chart writes it, or else the text that gives it.
    Timer(&'static str, Result<String, &'a str>),
}

/// How many a trigger's prose may have, since weighing each reads the whole text.
const MOST_SLASHES: usize = 16;

const WAYS: [&str; 4] = ["reenter", "push", "pop", "reset"];

impl Label {
    pub fn new(text: &str) -> Self {
        let (mut label, mut rest) = (Self::default(), text.trim());
        for way in WAYS {
            if let Some(before) = rest.strip_suffix(&format!("«{way}»")) {
                (label.way, rest) = (Some(way), before.trim_end());
            }
        }
        for pair in parse(Rule::head, rest).into_iter().flatten() {
            match pair.as_rule() {
                Rule::order => label.order = pair.as_str().trim_end_matches('.').parse().ok(),
                Rule::first => label.is_first = true,
                Rule::timer => label.timer = part(&pair, Rule::name).map(str::to_owned),
                _ => rest = pair.as_str(),
            }
        }
        let (trigger, guard, action) = split(rest);
        label.trigger = one_line(trigger.trim_end_matches(';'));
        label.guard = guard
            .map(|it| it.trim().to_owned())
            .filter(|it| !it.is_empty());
        label.actions.extend(action.map(|it| it.trim().to_owned()));
        let when = parse(Rule::triggers, &label.trigger)
            .and_then(|mut it| it.find(|it| it.as_rule() == Rule::when));
        if let Some(condition) = when.and_then(|it| part(&it, Rule::rest)).map(str::to_owned) {
            label.guard = Some(label.guard.map_or(condition.clone(), |guard| {
                format!("{condition} && ({guard})")
            }));
            label.trigger.clear();
        }
        label
    }

    /// In our own drawings, what is handed to the target follows a `→`.
    pub fn without_handing(text: &str) -> Self {
        let Some((before, target)) = text.rsplit_once('→') else {
            return Self::new(text);
        };
        let way = WAYS
            .into_iter()
            .find(|&way| target.split_whitespace().next() == Some(way));
        // On an initial arrow it comes before the actions.
        let actions = target.split_once('/').filter(|_| before.trim().is_empty());
        Self {
            way,
            ..Self::new(&actions.map_or(before.to_owned(), |it| format!("/{}", it.1)))
        }
    }

    pub fn is_else(&self) -> bool {
        let text = self.guard.as_deref().unwrap_or(&self.trigger);
        ["else", "otherwise"]
            .iter()
            .any(|word| text.eq_ignore_ascii_case(word))
    }

    pub fn says_when(&self) -> bool {
        !self.trigger.is_empty() || self.guard.is_some()
    }

    /// In a drawing of ours, whatever follows `after` is a time. In another, it may be prose.
    pub fn triggers(&self, is_ours: bool) -> Vec<Trigger<'_>> {
        let Some(pairs) = parse(Rule::triggers, &self.trigger) else {
            return Vec::from_iter(
                (!self.trigger.is_empty()).then_some(Trigger::Prose(&self.trigger)),
            );
        };
        let triggers = pairs.filter_map(|pair| {
            Some(match pair.as_rule() {
                Rule::any => Trigger::Any,
                Rule::done => Trigger::Done(part(&pair, Rule::path)?),
                Rule::during => Trigger::During(part(&pair, Rule::name)?),
                // Each pattern is another case, and so another event.
                Rule::event if part(&pair, Rule::patterns).is_some() => {
                    Trigger::Prose(pair.as_str())
                }
                Rule::event if pair.as_str() == "r#done" => Trigger::Prose("done"),
                Rule::event => Trigger::Event(
                    part(&pair, Rule::name)?,
                    part(&pair, Rule::bindings).is_some_and(|it| it.len() > 2),
                ),
                Rule::time => timer(&pair, is_ours).unwrap_or(Trigger::Prose(pair.as_str())),
                _ => return None,
            })
        });
        triggers.collect()
    }
}

fn timer<'a>(pair: &Pair<'a, Rule>, is_ours: bool) -> Option<Trigger<'a>> {
    let keyword = if part(pair, Rule::every).is_some() {
        "every"
    } else {
        "after"
    };
    let text = pair.as_str()[keyword.len()..].trim();
    let literal = part(pair, Rule::number)
        .zip(part(pair, Rule::unit))
        .and_then(|(number, unit)| {
            let unit = unit.to_lowercase();
            let is_it = |name: &str| {
                name == unit || name.len() > 3 && name.strip_suffix('s') == Some(&unit)
            };
            match UNITS
                .iter()
                .find(|it| is_it(it.0) || it.2.iter().any(|name| is_it(name)))
            {
                Some((unit, ..)) => Some(format!("{number}{unit}")),
                None if is_it("days") || unit == "d" => {
                    Some(format!("{}h", number.parse::<u32>().ok()?.checked_mul(24)?))
                }
                None => (is_ours && is_it("ticks")).then(|| format!("{number} ticks")),
            }
        });
    let inside = text.strip_prefix('(').and_then(|it| it.strip_suffix(')'));
    let is_computed = !text.is_empty()
        && (is_ours || inside.is_some() || text.ends_with("()") && !text.contains(' '));
    (literal.is_some() || is_computed)
        .then(|| Trigger::Timer(keyword, literal.ok_or(inside.unwrap_or(text))))
}

pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The trigger, the guard and the action.
fn split(text: &str) -> (&str, Option<&str>, Option<&str>) {
    let outer = outer(text);
    let slashes = outer
        .iter()
        .copied()
        .filter(|&at| text[at..].starts_with('/'));
    let slash = slashes
        .take(MOST_SLASHES)
        .find(|&at| is_separator(text, at));
    let (head, action) = slash.map_or((text, None), |at| (&text[..at], Some(&text[at + 1..])));
    let open = outer
        .iter()
        .position(|&at| at < head.len() && text[at..].starts_with('['));
    let Some(open) = open else {
        return (head, None, action);
    };
    let end = outer
        .get(open + 1)
        .map_or(head.len(), |&at| at.min(head.len()));
    let Some(guard) = head[outer[open] + 1..end].strip_suffix(']') else {
        return (head, None, action);
    };
    match (head[..outer[open]].trim(), head[end..].trim()) {
        (trigger, "" | ";") | ("", trigger) => (trigger, Some(guard), action),
        (trigger, _) => (trigger, Some(guard), Some(&text[end..])),
    }
}

/// The offsets of what is outside brackets. Prose may have an apostrophe that closes nothing.
fn outer(text: &str) -> Vec<usize> {
    outer_offsets(text)
        .or_else(|| outer_offsets(&text.replace(['\'', '"', '`'], " ")))
        .unwrap_or_else(|| {
            let (mut is_in_guard, letters) = (false, text.char_indices());
            let is_outside = |&(_, letter): &(usize, char)| {
                let now = letter == '[' || is_in_guard && letter != ']';
                !std::mem::replace(&mut is_in_guard, now)
            };
            letters.filter(is_outside).map(|it| it.0).collect()
        })
}

/// `SYN/ACK` is an event and an action, and `I/O error` is prose.
fn is_separator(text: &str, slash: usize) -> bool {
    let (before, after) = (&text[..slash], &text[slash + 1..]);
    let is_tight =
        before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric);
    let is_address =
        before.ends_with([':', '/']) && after.starts_with('/') || before.ends_with(":/");
    !is_address
        && (!is_tight || !text.contains(' ') || looks_like_code(after) || moment(before).is_some())
}

pub fn looks_like_code(text: &str) -> bool {
    text.trim_end().ends_with([')', ';', '}']) || text.contains('=')
}

/// The chart's word for a trigger such as `entry`, or `do` for a state's activity.
pub fn moment(trigger: &str) -> Option<&'static str> {
    let word = trigger
        .get(..trigger.len().min(16))?
        .to_lowercase()
        .replace([' ', '_'], "");
    match word.strip_prefix("on").unwrap_or(&word) {
        "entry" | "enter" => Some("enter"),
        other => ["exit", "suspend", "resume", "do"]
            .into_iter()
            .find(|&it| it == other),
    }
}

/// The statements of an action, if `;` or `,` parts it.
pub fn statements(action: &str) -> Vec<&str> {
    let marks = outer_offsets(action)
        .unwrap_or_default()
        .into_iter()
        .filter(|&at| action[at..].starts_with([';', ',']));
    let mut start = 0;
    let parts = marks
        .chain([action.len()])
        .map(|end| action[std::mem::replace(&mut start, end + 1)..end].trim());
    parts.filter(|it| !it.is_empty()).collect()
}

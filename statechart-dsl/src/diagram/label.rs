//! Takes the text on an arrow or in a state, and gives its parts: `trigger [guard] / action`.

use super::doubt::{Doubt, is_condition};
use crate::translation::conditions::outer_offsets;
use crate::translation::names::is_identifier;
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
    let found = pair
        .clone()
        .into_inner()
        .find(|inner| inner.as_rule() == rule);
    found.map(|inner| inner.as_str().trim_start_matches("r#"))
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
    /// About how it was cut into its parts.
    pub doubts: Vec<Doubt>,
}

pub enum Trigger<'a> {
    Any,
    Done(&'a str),
    /// Its name, and its whole text if it has a payload.
    Event(&'a str, Option<&'a str>),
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
        let (trigger, guard, action) = split(rest, &mut label.doubts);
        let mut lines = trigger.trim().lines();
        if lines.clone().count() > 1 && lines.all(|line| is_identifier(line.trim())) {
            label.doubts.push(Doubt::Lines);
        }
        let is_label = |line: &str| {
            let head = line
                .split_once('/')
                .and_then(|split| split.0.split('[').next());
            head.is_some_and(|head| is_identifier(head.trim()))
        };
        if action.is_some_and(|action| action.trim().lines().skip(1).any(is_label)) {
            label.doubts.push(Doubt::SecondLabel);
        }
        label.trigger = one_line(trigger.trim_end_matches(';'));
        label.guard = guard
            .map(|guard| guard.trim().to_owned())
            .filter(|guard| !guard.is_empty());
        label
            .actions
            .extend(action.map(|action| action.trim().to_owned()));
        let when = parse(Rule::triggers, &label.trigger)
            .and_then(|mut pairs| pairs.find(|pair| pair.as_rule() == Rule::when));
        if let Some(condition) = when
            .and_then(|when| part(&when, Rule::rest))
            .map(str::to_owned)
        {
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
            ..Self::new(&actions.map_or(before.to_owned(), |split| format!("/{}", split.1)))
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
        let text = &*self.trigger;
        formal_triggers(text, is_ours).unwrap_or_else(|| {
            let alternatives = match is_condition(text) {
                true => vec![text],
                false => parts(text, &['|']),
            };
            let each = alternatives.into_iter().flat_map(|text| {
                formal_triggers(text, is_ours).unwrap_or_else(|| vec![Trigger::Prose(text)])
            });
            each.collect()
        })
    }
}

/// `None` for prose.
fn formal_triggers(text: &str, is_ours: bool) -> Option<Vec<Trigger<'_>>> {
    let triggers = parse(Rule::triggers, text)?.filter_map(|pair| {
        Some(match pair.as_rule() {
            Rule::any => Trigger::Any,
            Rule::done => Trigger::Done(part(&pair, Rule::path)?),
            Rule::during => Trigger::During(part(&pair, Rule::name)?),
            Rule::scoped | Rule::when => Trigger::Prose(pair.as_str()),
            // Each pattern is another case, and so another event.
            Rule::event if part(&pair, Rule::patterns).is_some() => Trigger::Prose(pair.as_str()),
            Rule::event if pair.as_str() == "r#done" => Trigger::Prose("done"),
            Rule::event => Trigger::Event(
                part(&pair, Rule::name)?,
                has_payload(&pair).then_some(pair.as_str()),
            ),
            Rule::time => timer(&pair, is_ours).unwrap_or(Trigger::Prose(pair.as_str())),
            _ => return None,
        })
    });
    Some(triggers.collect())
}

pub fn has_payload(event: &Pair<'_, Rule>) -> bool {
    part(event, Rule::bindings).is_some_and(|brackets| brackets.len() > "()".len())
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
                .find(|known| is_it(known.0) || known.2.iter().any(|name| is_it(name)))
            {
                Some((unit, ..)) => Some(format!("{number}{unit}")),
                None if is_it("days") || unit == "d" => {
                    Some(format!("{}h", number.parse::<u32>().ok()?.checked_mul(24)?))
                }
                None => (is_ours && is_it("ticks")).then(|| format!("{number} ticks")),
            }
        });
    let inside = text
        .strip_prefix('(')
        .and_then(|rest| rest.strip_suffix(')'));
    let is_computed = !text.is_empty()
        && (is_ours || inside.is_some() || text.ends_with("()") && !text.contains(' '));
    (literal.is_some() || is_computed)
        .then(|| Trigger::Timer(keyword, literal.ok_or(inside.unwrap_or(text))))
}

pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The trigger, the guard and the action.
fn split<'a>(
    text: &'a str,
    doubts: &mut Vec<Doubt>,
) -> (&'a str, Option<&'a str>, Option<&'a str>) {
    let outer = outer(text);
    let slashes = outer
        .iter()
        .copied()
        .filter(|&at| text[at..].starts_with('/'));
    let slash = slashes.take(MOST_SLASHES).find(|&at| {
        let (begins_action, is_sure) = read_slash(text, at);
        doubts.extend((!is_sure && doubts.is_empty()).then_some(Doubt::Slash { begins_action }));
        begins_action
    });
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
    if guard.starts_with('[') && guard.ends_with(']') {
        doubts.push(Doubt::DoubleBrackets);
    }
    match (head[..outer[open]].trim(), head[end..].trim()) {
        (trigger, "" | ";") | ("", trigger) => (trigger, Some(guard), action),
        (trigger, _) => {
            doubts.push(Doubt::AfterGuard);
            (trigger, Some(guard), Some(&text[end..]))
        }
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
            letters.filter(is_outside).map(|letter| letter.0).collect()
        })
}

/// Whether the slash begins an action, and whether that is sure. It does in `SYN/ACK`. It probably
/// does in `stop/save the time` and `open /dev`, and probably does not in `I/O error` or `sum/count > 1`.
fn read_slash(text: &str, slash: usize) -> (bool, bool) {
    let (before, after) = (&text[..slash], &text[slash + 1..]);
    if before.ends_with([':', '/']) && after.starts_with('/') || before.ends_with(":/") {
        return (false, true);
    }
    let is_gap = |letter: char| !letter.is_alphanumeric();
    let words = [before.rsplit(is_gap).next(), after.split(is_gap).next()];
    let words = words.map(Option::unwrap_or_default);
    if !text.contains(char::is_whitespace) || looks_like_code(after) || moment(before).is_some() {
        return (true, true);
    } else if words.contains(&"") {
        let begins_path =
            !words[1].is_empty() && before.trim_end().ends_with(char::is_alphanumeric);
        return (true, !begins_path);
    }
    let is_short = |word: &&str| word.chars().count() == 1 || word.parse::<u64>().is_ok();
    (!words.iter().all(is_short) && !is_condition(after), false)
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
    let word = word.strip_suffix("action").unwrap_or(&word);
    match word.strip_prefix("on").unwrap_or(word) {
        "entry" | "enter" => Some("enter"),
        other => ["exit", "suspend", "resume", "do"]
            .into_iter()
            .find(|&word| word == other),
    }
}

/// The statements of an action, if `;` or `,` parts it.
pub fn statements(action: &str) -> Vec<&str> {
    parts(action, &[';', ','])
}

/// What stands between the `marks` that are outside all brackets.
fn parts<'a>(text: &'a str, marks: &[char]) -> Vec<&'a str> {
    let ends = outer_offsets(text)
        .unwrap_or_default()
        .into_iter()
        .filter(|&at| text[at..].starts_with(marks));
    let mut start = 0;
    let parts = ends
        .chain([text.len()])
        .map(|end| text[std::mem::replace(&mut start, end + 1)..end].trim());
    parts.filter(|part| !part.is_empty()).collect()
}

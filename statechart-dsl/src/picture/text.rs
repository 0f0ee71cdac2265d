//! Takes the parts of states and transitions and gives the rows of text a picture shows for them,
//! in UML's notation: `trigger [guard] / actions`.

use super::model::Line;
use statechart_chart::{Action, Chart, Effect, Initial, StateId, Transition};
use std::rc::Rc;

/// Widths are in characters.
const EDGE_WIDTH: usize = 30;
const LINE_WIDTH: usize = 46;
/// Inline Rust can run to pages; a picture shows how it starts.
const LONGEST_PART: usize = 160;
const LONGEST_DOCS: usize = 1000;

/// The text with what cannot be shown spelt as in Rust, and cut if it is very long.
pub fn shown(text: &str) -> String {
    cut(printable(text), LONGEST_PART)
}

pub fn printable(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        // Line separators, and the two characters that XML has no spelling for.
        if c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}') {
            out.extend(c.escape_default());
        } else {
            out.push(c);
        }
    }
    out
}

fn cut(mut text: String, longest: usize) -> String {
    if text.len() > longest
        && let Some((end, _)) = text.char_indices().nth(longest)
    {
        text.truncate(end);
        text.push('…');
    }
    text
}

pub fn docs(docs: &[String]) -> String {
    if docs.is_empty() {
        return String::new();
    }
    let lines = docs.iter().flat_map(|doc| doc.split('\n'));
    let lines: Vec<String> = lines.map(|line| printable(line.trim())).collect();
    cut(lines.join("\n").trim().to_owned(), LONGEST_DOCS)
}

/// The state's own name, or its `#[name]` if that says something else.
pub fn title(chart: &Chart, state: StateId) -> String {
    let (name, label) = (&chart[state].name.text, &chart[state].label);
    let is_derived = state == StateId::ROOT || label.rsplit('.').next() == Some(name);
    shown(if is_derived { name } else { label })
}

pub fn state_lines(chart: &Chart, id: StateId) -> Vec<Line> {
    let state = &chart[id];
    let mut lines = Vec::new();
    let mut add = |parts: &[String], transition| {
        let rows = wrap(parts, LINE_WIDTH);
        lines.push(Line { rows, transition });
    };
    for constant in chart.constants.iter().filter(|_| id == StateId::ROOT) {
        add(&[shown(&constant.text)], None);
    }
    for &var in &state.vars {
        add(&[shown(&chart[var].text)], None);
    }

    for datum in &state.data {
        add(&[shown(&datum.text)], None);
    }
    for (word, lists) in [
        ("entry", &state.enter),
        ("exit", &state.exit),
        ("suspend", &state.suspend),
        ("resume", &state.resume),
    ] {
        for list in lists {
            add(&[word.to_owned(), actions(list)], None);
        }
    }
    for (hook, list) in &state.during {
        let during = format!("during {}", chart[*hook].name.text);
        add(&[during, actions(list)], None);
    }
    for task in chart.tasks_of(id).map(|task| &chart[task]) {
        add(
            &[
                format!("task {}", shown(&task.call.text)),
                format!("=> {}", shown(&chart[task.event].label)),
            ],
            None,
        );
    }
    if !state.defers.is_empty() {
        let events = state
            .defers
            .iter()
            .map(|&(event, _)| &*chart[event].name.text);
        let events = events.collect::<Vec<_>>().join(" | ");
        add(&[format!("defer {}", shown(&events))], None);
    }
    for &id in &state.transitions {
        if matches!(chart[id].effect, Effect::Stay) {
            let mut parts = transition_parts(chart, &chart[id]);
            if chart[id].actions.is_empty() {
                parts.push("/ –".to_owned());
            }
            add(&parts, Some(id));
        }
    }
    lines
}

pub fn transition_rows(chart: &Chart, transition: &Transition) -> Vec<String> {
    wrap(&transition_parts(chart, transition), EDGE_WIDTH)
}

pub fn initial_rows(chart: &Chart, initial: &Initial) -> Vec<String> {
    let handed = initial.targets.handed.iter().map(|(state, values)| {
        let values: Vec<&str> = values.iter().map(|value| &*value.text).collect();
        let name = &chart[*state].name.text;
        shown(&format!("→ {name}({})", values.join(", ")))
    });
    let parts: Vec<_> = handed.chain([actions(&initial.actions)]).collect();
    wrap(&parts, EDGE_WIDTH)
}

fn transition_parts(chart: &Chart, transition: &Transition) -> Vec<String> {
    let written = &transition.written;
    let trigger = written.trigger.strip_prefix("on ");
    let subject = chart[transition.source].subject.as_ref();
    let prefix = match &transition.timer_name {
        Some(name) => format!("{}:", shown(&name.text)),
        None if transition.is_first => "«first»".to_owned(),
        None => subject.map_or(String::new(), |subject| {
            format!("{} →", shown(&subject.text))
        }),
    };
    let mut parts = vec![
        prefix,
        match trigger.unwrap_or(&written.trigger) {
            pattern if transition.arm.is_some() => shown(pattern),
            "_" => "any event".to_owned(),
            "else" => "[else]".to_owned(),
            trigger => shown(trigger),
        },
    ];
    if !written.guard.is_empty() {
        parts.push(format!("[{}]", shown(&written.guard)));
    }
    parts.push(actions(&transition.actions));
    // The arrow shows where a transition goes; words are for what it cannot show.
    parts.push(match &transition.effect {
        Effect::Go { targets, .. }
        | Effect::Push { targets, .. }
        | Effect::Reset { targets, .. }
            if !targets.handed.is_empty() =>
        {
            format!("→ {}", shown(&written.target))
        }
        Effect::Go { reenter: true, .. } => "«reenter»".to_owned(),
        Effect::Push { .. } => "«push»".to_owned(),
        Effect::Reset { .. } => "«reset»".to_owned(),
        Effect::Pop { .. } => "«pop»".to_owned(),
        Effect::Go { .. } | Effect::Stay => String::new(),
    });
    parts
}

fn actions(list: &[Rc<Action>]) -> String {
    if list.is_empty() {
        return String::new();
    }
    let texts: Vec<String> = list.iter().map(|action| shown(&action.text)).collect();
    format!("/ {}", texts.join(", "))
}

/// Fills rows with whole parts where they fit, and else with their words.
fn wrap(parts: &[String], width: usize) -> Vec<String> {
    let mut rows: Vec<String> = Vec::new();
    let mut add = |piece: &str| match rows.last_mut() {
        Some(row)
            if row.chars().count() + piece.chars().count() < width || row == "/" || row == "|" =>
        {
            row.push(' ');
            row.push_str(piece);
        }
        _ => rows.push(piece.to_owned()),
    };
    for part in parts.iter().filter(|part| !part.is_empty()) {
        if part.len() <= width + width / 3 {
            add(part);
        } else {
            part.split_whitespace().for_each(&mut add);
        }
    }
    rows
}

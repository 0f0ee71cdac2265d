//! Makes distinct Rust names from another format's ids, events and scripts.

use statechart_chart::naming;
use std::collections::HashMap;
use unicode_ident::{is_xid_continue, is_xid_start};

/// Words that the chart language would misread where a name goes.
const NEEDS_RAW: &[&str] = &[
    "do", "done", "error", "if", "in", "pop", "push", "raise", "reenter", "reset",
];

/// Names that would collide with the machine's generated types, or with `StateId::ALL`.
const NO_STATES: &[&str] = &[
    "State", "StateId", "Event", "EventId", "Actions", "Views", "Data", "ALL",
];

/// Hands out names that stay distinct in any case style, as generated types and fields need.
pub struct Names {
    /// For each name in lower case without underscores, the last number put after it.
    taken: HashMap<String, usize>,
    /// Goes before a name that does not begin with a letter.
    prefix: &'static str,
}

impl Names {
    pub fn new(prefix: &'static str, reserved: &[&str]) -> Self {
        let reserved = reserved
            .iter()
            .chain(&["self", "super", "crate", "true", "false"]);
        Self {
            taken: reserved.map(|name| (key(name), 1)).collect(),
            prefix,
        }
    }

    pub fn of_states() -> Self {
        Self::new("S", NO_STATES)
    }

    pub fn of_events() -> Self {
        Self::new("E", &["ALL", "from_name"])
    }

    /// Lets a name be `True` or `False`, as those after a choice often are.
    #[cfg(feature = "diagrams")]
    pub fn with_booleans(mut self) -> Self {
        self.taken
            .retain(|name, _| name != "true" && name != "false");
        self
    }

    /// The name nearest to `wanted`, as a chart spells it.
    pub fn claim(&mut self, wanted: &str) -> String {
        let mut stem = if wanted.chars().all(is_xid_continue) {
            wanted.to_owned()
        } else {
            words(wanted).collect::<Vec<_>>().join("_")
        };
        if !stem.trim_start_matches('_').starts_with(is_xid_start) {
            stem.insert_str(0, self.prefix);
        }
        let (mut name, stem_key) = (stem.clone(), key(&stem));
        while self.taken.contains_key(&key(&name)) {
            let number = self.taken.entry(stem_key.clone()).or_default();
            *number += 1;
            name = format!("{stem}_{number}");
        }
        self.taken.insert(key(&name), 1);
        raw(&name)
    }
}

/// As a chart spells the name.
pub fn raw(name: &str) -> String {
    format!(
        "{}{name}",
        if NEEDS_RAW.contains(&name) { "r#" } else { "" }
    )
}

fn key(name: &str) -> String {
    name.to_uppercase().to_lowercase().replace('_', "")
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    // Unicode lets a name have the joiners, which mostly come out of emoji.
    text.split(|letter| matches!(letter, '_' | '\u{200c}' | '\u{200d}') || !is_xid_continue(letter))
        .filter(|word| !word.is_empty())
}

pub fn is_identifier(text: &str) -> bool {
    text.starts_with(|first| first == '_' || is_xid_start(first))
        && text.chars().all(is_xid_continue)
}

/// The `f` of `f`, `f()` or `f();`.
pub fn plain_call(script: &str) -> Option<&str> {
    let script = script.trim().trim_end_matches(';').trim_end();
    Some(script.strip_suffix("()").unwrap_or(script)).filter(|name| is_identifier(name))
}

/// The start of a script, in snake case: `lives <= 0` gives `lives_le_0`.
pub fn summary(script: &str) -> String {
    const OPERATORS: &[(&str, &str)] = &[
        ("!==", " ne "),
        ("!=", " ne "),
        ("===", " is "),
        ("==", " is "),
        ("<=", " le "),
        (">=", " ge "),
        ("<", " lt "),
        (">", " gt "),
        ("&&", " and "),
        ("||", " or "),
        ("!", " not "),
    ];
    let start: String = script.trim().chars().take(200).collect();
    let spelt = OPERATORS
        .iter()
        .fold(start, |text, (operator, word)| text.replace(operator, word));
    let words: Vec<_> = words(&spelt).take(8).map(naming::snake).collect();
    words
        .join("_")
        .chars()
        .filter(|&letter| is_xid_continue(letter))
        .collect()
}

/// `#[name = "…"]` and a line break, unless `name` says it already.
pub fn label_attribute(name: &str, label: &str) -> String {
    if name.trim_start_matches("r#") == label {
        String::new()
    } else {
        format!("#[name = {label:?}]\n")
    }
}

/// The first words of some prose as one name: `coin inserted` gives `CoinInserted`.
#[cfg(feature = "diagrams")]
pub fn camel(prose: &str) -> String {
    let first: Vec<_> = words(prose).take(8).collect();
    naming::upper_camel(&first.join("_"))
}

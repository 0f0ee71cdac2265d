//! Gives each event of a sketch a Rust name, and lists those that are used.

use crate::diagram::doubt::is_condition;
use crate::diagram::label::Trigger;
use crate::diagram::sketch::Sketch;
use crate::translation::names::{Names, camel, is_identifier, label_attribute, summary};
use statechart_source::Span;
use std::collections::{HashMap, HashSet};

pub struct Events<'a> {
    names: Names,
    /// The name of each text that the drawing has.
    by_text: HashMap<String, String>,
    /// Those that the drawing names itself.
    written: HashSet<&'a str>,
    /// The ways in which each event's payload is written.
    payloads: HashMap<&'a str, HashSet<String>>,
    used: HashSet<String>,
    /// The first spelling of each, by its text without capitals and spaces.
    spellings: HashMap<String, String>,
    /// Of `events { … }`, each with where it is first named.
    pub variants: Vec<(String, Span)>,
}

impl<'a> Events<'a> {
    /// Those that are Rust names choose first, so that they stay as they are.
    pub fn new(sketch: &'a Sketch) -> Self {
        let mut events = Self {
            names: Names::of_events().with_booleans(),
            by_text: HashMap::new(),
            written: HashSet::new(),
            payloads: HashMap::new(),
            used: HashSet::new(),
            spellings: HashMap::new(),
            variants: Vec::new(),
        };
        for trigger in sketch
            .arrows
            .iter()
            .flat_map(|arrow| arrow.label.triggers(sketch.is_ours))
        {
            if let Trigger::Event(name, Some(whole)) = trigger {
                let payloads = events.payloads.entry(name).or_default();
                payloads.insert(whole.replace(' ', ""));
            }
            if let Trigger::Event(text, _) = trigger
                && events.written.insert(text)
            {
                events
                    .by_text
                    .insert(text.to_owned(), events.names.claim(text));
            }
        }
        events
    }

    /// Whether its brackets tell cases apart, as in `recv(syn)` and `recv(ack)`.
    pub fn has_cases(&self, name: &str) -> bool {
        self.payloads.get(name).is_some_and(|ways| ways.len() > 1)
    }

    /// An earlier event that differs from this one only in capitals and spaces.
    pub fn twin(&mut self, text: &str) -> Option<&str> {
        let plain = text.to_lowercase().replace([' ', '_'], "");
        let first = self.spellings.entry(plain).or_insert_with(|| text.into());
        (first != text).then_some(first)
    }

    pub fn named(&mut self, text: &str, span: Span) -> String {
        let claim = || {
            self.names.claim(&if is_identifier(text) {
                text.to_owned()
            } else if is_condition(text) {
                camel(&summary(text))
            } else {
                camel(text)
            })
        };
        let name = self
            .by_text
            .entry(text.to_owned())
            .or_insert_with(claim)
            .clone();
        if self.used.insert(name.clone()) {
            self.variants
                .push((label_attribute(&name, text) + &name, span));
        }
        name
    }

    /// For an arrow with no label. It is another event than one that the drawing calls the same.
    pub fn after_target(&mut self, target: &str, span: Span) -> String {
        let target = target.trim_start_matches("r#");
        match self.written.contains(target) {
            true => self.named(&format!("To{}", camel(target)), span),
            false => self.named(target, span),
        }
    }
}

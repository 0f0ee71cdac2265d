//! Lists a file's events, and turns a transition's descriptors into the events they match.

use super::elements::{WILDCARD, attribute, attribute_span, tag};
use super::outline::Outline;
use super::timeouts::Timeouts;
use crate::translation::names::{Names, is_identifier, label_attribute};
use roxmltree::Node;
use statechart_source::Span;
use std::collections::{BTreeMap, HashSet};
use std::ops::Bound;

pub struct Events<'a> {
    /// In the order of their first mention.
    list: Vec<Event<'a>>,
    by_label: BTreeMap<String, usize>,
    /// Each state that can be done, by the name of the event that says so.
    done: BTreeMap<String, usize>,
}

struct Event<'a> {
    label: &'a str,
    name: String,
    span: Span,
}

/// The event that the element puts on the machine's internal queue, if that is all it does.
pub fn raised<'a>(node: Node<'a, '_>) -> Option<&'a str> {
    let is_internal_send = || {
        let is_plain = node
            .attributes()
            .all(|attribute| matches!(attribute.name(), "event" | "target" | "id"));
        attribute(node, "target") == Some("#_internal")
            && is_plain
            && node.first_element_child().is_none()
    };
    attribute(node, "event")
        .filter(|_| tag(node) == "raise" || tag(node) == "send" && is_internal_send())
}

/// The entries whose key is `descriptor`, or begins with it and a dot.
fn matching<'m>(
    map: &'m BTreeMap<String, usize>,
    descriptor: &str,
) -> impl Iterator<Item = usize> + use<'m> {
    // `/` follows `.` in ASCII.
    let longer = map.range((
        Bound::Included(format!("{descriptor}.")),
        Bound::Excluded(format!("{descriptor}/")),
    ));
    map.get(descriptor)
        .into_iter()
        .chain(longer.map(|(_, index)| index))
        .copied()
}

impl<'a> Events<'a> {
    pub fn collect(outline: &Outline<'a, '_>, timeouts: &Timeouts<'a, '_>) -> Self {
        let can_be_done = (0..outline.states.len()).filter(|&state| outline.can_be_done(state));
        let done = can_be_done.map(|state| {
            (
                format!(
                    "done.state.{}",
                    outline.id(state).unwrap_or(&outline.states[state].name)
                ),
                state,
            )
        });
        let mut events = Self {
            list: Vec::new(),
            by_label: BTreeMap::new(),
            done: done.collect(),
        };
        let mut mentions = Vec::new();
        for state in 0..outline.states.len() {
            for transition in outline.transitions(state) {
                let named = timeouts
                    .other_descriptors(transition)
                    .filter(|descriptor| !events.is_only_done(descriptor, outline));
                mentions.extend(named.map(|descriptor| (descriptor, transition)));
            }
            let blocks = outline.states[state]
                .node
                .children()
                .flat_map(|part| match tag(part) {
                    "initial" => part.children().collect(),
                    "transition" | "onentry" | "onexit" => vec![part],
                    _ => Vec::new(),
                });
            mentions.extend(
                blocks
                    .flat_map(|block| block.children())
                    .filter_map(|node| Some((raised(node)?, node))),
            );
        }
        mentions.sort_by_key(|(_, node)| node.range().start);
        for (label, node) in mentions {
            events.by_label.entry(label.to_owned()).or_insert_with(|| {
                events.list.push(Event {
                    label,
                    name: String::new(),
                    span: attribute_span(node, "event"),
                });
                events.list.len() - 1
            });
        }
        let mut names = Names::of_events();
        let (plain, spelt): (Vec<_>, Vec<_>) = events
            .list
            .iter_mut()
            .partition(|event| is_identifier(event.label));
        for event in plain.into_iter().chain(spelt) {
            event.name = names.claim(if event.label == WILDCARD {
                "other"
            } else {
                event.label
            });
        }
        events
    }

    fn is_only_done(&self, descriptor: &str, outline: &Outline<'_, '_>) -> bool {
        descriptor != "done" && self.done_states(descriptor, outline).next().is_some()
    }

    /// A state named outright counts even if it can never be done; the checker will say so.
    fn done_states(
        &self,
        descriptor: &str,
        outline: &Outline<'_, '_>,
    ) -> impl Iterator<Item = usize> {
        let named = descriptor
            .strip_prefix("done.state.")
            .and_then(|id| outline.find(id));
        named
            .filter(|&state| outline.tag(state) != "history")
            .into_iter()
            .chain(matching(&self.done, descriptor))
    }

    /// Each variant of `events { … }`, with where the event is first named.
    pub fn variants(&self) -> impl Iterator<Item = (String, Span)> {
        self.list.iter().map(|event| {
            (
                label_attribute(&event.name, event.label) + &event.name,
                event.span,
            )
        })
    }

    pub fn name(&self, label: &str) -> &str {
        &self.list[self.by_label[label]].name
    }

    /// What goes after `on` in `source`.
    pub fn alternatives(
        &self,
        descriptors: &[&str],
        source: usize,
        outline: &Outline<'_, '_>,
    ) -> String {
        if descriptors.contains(&WILDCARD) {
            return "_".to_owned();
        }
        let (mut alternatives, mut seen) = (Vec::new(), HashSet::new());
        for descriptor in descriptors
            .iter()
            .filter(|&&descriptor| seen.insert(descriptor))
        {
            alternatives.extend(
                matching(&self.by_label, descriptor).map(|event| self.list[event].name.clone()),
            );
            alternatives.extend(self.done_states(descriptor, outline).map(|state| {
                match state == source {
                    true => "done".to_owned(),
                    false => format!("done({})", outline.states[state].name),
                }
            }));
        }
        let mut seen = HashSet::new();
        alternatives.retain(|alternative| seen.insert(alternative.clone()));
        alternatives.join(" | ")
    }
}

//! Turns executable content into named functions for the user to implement.

use super::elements::{attribute, tag, tag_span};
use crate::translation::Findings;
use crate::translation::functions::{Functions, Purpose};
use crate::translation::names::{plain_call, summary};
use roxmltree::Node;

impl Functions {
    /// For an element of executable content, or an `<invoke>`.
    pub fn element(
        &mut self,
        purpose: Purpose,
        node: Node<'_, '_>,
        findings: &mut Findings,
    ) -> String {
        let kind = node.tag_name().name();
        let body: String = node
            .children()
            .filter(Node::is_text)
            .filter_map(|text| text.text())
            .collect();
        let telling = [
            "location",
            "event",
            "sendid",
            "label",
            "id",
            "name",
            "src",
            "cond",
            "array",
            "expr",
            "eventexpr",
        ];
        let detail = telling
            .into_iter()
            .find_map(|name| attribute(node, name))
            .unwrap_or(&body);
        let wanted = match plain_call(&body).filter(|_| tag(node) == "script") {
            Some(name) => name.to_owned(),
            None if purpose == Purpose::Stop => summary(&format!("stop {kind} {detail}")),
            None => summary(&format!("{kind} {detail}")),
        };
        let what = if purpose == Purpose::Stop {
            "ending this `<invoke>` on exit".to_owned()
        } else {
            format!("this `<{kind}>`")
        };
        self.add(
            purpose,
            &wanted,
            &source(node),
            (&what, tag_span(node)),
            findings,
        )
    }
}

/// An element as it was written, without the indentation of its place.
pub fn source(node: Node<'_, '_>) -> String {
    let mut lines = node.document().input_text()[node.range()].lines();
    let first = lines.next().unwrap_or("");
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let margin = lines
        .clone()
        .filter(|line| !line.trim().is_empty())
        .map(indent)
        .min()
        .unwrap_or(0);
    let rest = lines.map(|line| &line[margin.min(indent(line))..]);
    std::iter::once(first)
        .chain(rest)
        .collect::<Vec<_>>()
        .join("\n")
}

/// Whether the element only says how an editor draws the chart.
pub fn is_layout(node: Node<'_, '_>) -> bool {
    let name = node.tag_name();
    let name = format!("{} {}", name.namespace().unwrap_or(""), name.name()).to_lowercase();
    let marks = [
        "editor", "layout", "geometry", "metadata", "diagram", "viz", "visual",
    ];
    tag(node).is_empty() && marks.iter().any(|mark| name.contains(mark))
}

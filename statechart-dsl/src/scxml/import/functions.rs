//! Turns scripts and executable content into named functions for the user to implement.

use super::names::{Names, plain_call, summary};
use super::{Findings, attribute, tag, tag_span};
use crate::source::Span;
use roxmltree::Node;
use std::collections::HashMap;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Purpose {
    Guard,
    Time,
    Action,
    /// Ends what an `<invoke>` began.
    Stop,
}

pub struct Functions {
    names: Names,
    /// The same source, for the same purpose, is one function.
    by_source: HashMap<(Purpose, String), String>,
    /// Each `action f();` or `guard g();`, with its docs.
    pub declarations: Vec<(String, Span)>,
}

impl Functions {
    pub fn new() -> Self {
        Self {
            names: Names::new("run_", &["observe"]),
            by_source: HashMap::new(),
            declarations: Vec::new(),
        }
    }

    /// For a `cond` or a `delayexpr`.
    pub fn script(
        &mut self,
        purpose: Purpose,
        script: &str,
        span: Span,
        findings: &mut Findings,
    ) -> String {
        let wanted = plain_call(script).map_or_else(|| summary(script), str::to_owned);
        let what = if purpose == Purpose::Guard {
            "this condition"
        } else {
            "this delay"
        };
        self.add(purpose, &wanted, script, (what, span), findings)
    }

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

    fn add(
        &mut self,
        purpose: Purpose,
        wanted: &str,
        source: &str,
        (what, span): (&str, Span),
        findings: &mut Findings,
    ) -> String {
        let key = (purpose, source.to_owned());
        if let Some(name) = self.by_source.get(&key) {
            return name.clone();
        }
        // In a time, a name with a capital would be Rust's.
        let is_capital = purpose == Purpose::Time && wanted.starts_with(char::is_uppercase);
        let name = self.names.claim(&if is_capital {
            format!("delay_{}", summary(wanted))
        } else {
            wanted.to_owned()
        });
        let (keyword, noun, lead) = match purpose {
            Purpose::Guard => ("guard", "guard", "Whether this holds:"),
            Purpose::Time => ("action", "time", "The time that this gives:"),
            Purpose::Action => ("action", "action", "Does what this did:"),
            Purpose::Stop => ("action", "action", "Ends what this began:"),
        };
        self.declarations
            .push((format!("{}{keyword} {name}();\n", docs(lead, source)), span));
        let help = format!("implement `{name}` in Rust; its doc comment has the original");
        findings.warn(
            span,
            format!("{what} is left to implement, as the {noun} `{name}`"),
            help,
        );
        self.by_source.insert(key, name.clone());
        name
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

/// A doc comment that shows `source` as text, so that rustdoc runs none of it.
pub fn docs(lead: &str, source: &str) -> String {
    let longest_run = source
        .split(|letter| letter != '`')
        .map(str::len)
        .max()
        .unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    let mut docs = format!("/// {lead}\n///\n/// {fence}text\n");
    for line in source.split('\n') {
        // rustc refuses these in a comment.
        let is_unsafe = |letter: char| {
            letter.is_control()
                || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        };
        let line = format!(
            "/// {}",
            line.replace('\t', "    ").replace(is_unsafe, "\u{fffd}")
        );
        docs.push_str(line.trim_end());
        docs.push('\n');
    }
    docs + &format!("/// {fence}\n")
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

//! Tells what a PlantUML drawing is, if it is no state diagram. Most begin with the same `@startuml`.

use crate::diagram::statement::{Drawing, End, Line, Statement};
use statechart_source::Span;

/// Each kind, and what its lines begin with.
const KINDS: &[(&str, &[&str])] = &[
    (
        "a sequence",
        &[
            "participant ",
            "autonumber",
            "activate ",
            "deactivate ",
            "alt ",
            "loop ",
            "opt ",
            "group ",
            "boundary ",
            "control ",
            "note over ",
        ],
    ),
    (
        "an activity",
        &[
            "start",
            "stop",
            "(*)",
            "if (",
            "while (",
            "repeat",
            "fork",
            "partition ",
        ],
    ),
    (
        "a class",
        &["class ", "abstract ", "interface ", "enum ", "annotation "],
    ),
    ("an object", &["object ", "map "]),
    ("an entity relationship", &["entity "]),
    ("a timing", &["robust ", "concise ", "binary ", "clock "]),
    ("a use case", &["usecase ", "("]),
    ("a component", &["component ", "["]),
    (
        "a deployment",
        &[
            "node ",
            "cloud ",
            "artifact ",
            "database ",
            "rectangle ",
            "folder ",
        ],
    ),
    ("a network", &["nwdiag"]),
    ("an activity", &[":"]),
];

pub fn by_header(drawing: &Drawing) -> Option<(String, Span)> {
    let header = drawing.lines.first()?;
    let rest = header.text.strip_prefix("@start")?;
    let kind = rest
        .split(|letter: char| !letter.is_alphanumeric())
        .next()
        .filter(|word| !word.eq_ignore_ascii_case("uml"))?;
    Some((format!("a PlantUML `{kind}`"), header.span))
}

/// As PlantUML itself does, this takes a drawing of nothing but arrows for a sequence diagram.
pub fn by_content(statements: &[(Statement, Span)], unread: &[&Line]) -> Option<(String, Span)> {
    let is_of_states = |statement: &Statement| match statement {
        Statement::State { .. } => true,
        Statement::Arrow { from, to, .. } => {
            !matches!((from, to), (End::State(..), End::State(..)))
        }
        _ => false,
    };
    if statements
        .iter()
        .any(|statement| is_of_states(&statement.0))
    {
        return None;
    }
    let by_word = KINDS.iter().find_map(|(kind, starts)| {
        let begins_so = |line: &&&Line| {
            !line.text.starts_with("[*]")
                && starts
                    .iter()
                    .any(|start| line.text.to_lowercase().starts_with(start))
        };
        Some((*kind, unread.iter().find(begins_so)?.span))
    });
    let by_link = || {
        let is_of_classes = |line: &&&Line| {
            ["<|", "|>", "*--", "--*", "o--", "--o"]
                .iter()
                .any(|arrow| line.text.contains(arrow))
        };
        Some(("a class", unread.iter().find(is_of_classes)?.span))
    };
    let by_arrows = || {
        let arrow = statements
            .iter()
            .find(|statement| matches!(statement.0, Statement::Arrow { .. }));
        let has_texts = statements
            .iter()
            .any(|statement| matches!(statement.0, Statement::Text(..)));
        let message = unread
            .iter()
            .find(|line| line.text.contains("->>"))
            .map(|line| line.span);
        Some((
            "a sequence",
            arrow
                .map(|statement| statement.1)
                .or(message)
                .filter(|_| !has_texts)?,
        ))
    };
    let by_default = || {
        let is_slip = |line: &&Line| line.text.contains("[*]") || line.text.starts_with("state ");
        Some((
            "another kind of",
            unread.first().filter(|_| !unread.iter().any(is_slip))?.span,
        ))
    };
    let (kind, span) = by_word
        .or_else(by_link)
        .or_else(by_arrows)
        .or_else(by_default)?;
    Some((format!("{kind} diagram"), span))
}

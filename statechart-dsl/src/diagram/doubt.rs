//! The text in a label that can be read in two ways, and the warning that says which way was taken.

use crate::translation::Findings;
use statechart_source::Span;

#[derive(Clone)]
pub enum Doubt {
    /// A `/` between two words of prose.
    Slash { begins_action: bool },
    /// Text follows the guard with no `/`.
    AfterGuard,
    /// A guard is itself in brackets, as a link is.
    DoubleBrackets,
    /// Each line of the trigger could be an event.
    Lines,
    /// This prose has the signs of a condition.
    Condition(String),
    /// This prose may list several events.
    List(String),
    /// This prose has a square bracket.
    Bracket(String),
    /// This prose begins as a timer does.
    Time(String),
    /// An `else` leaves a state that has no eventless transition.
    Else(String),
}

impl Doubt {
    /// About prose that becomes one event.
    pub fn of_prose(text: &str) -> Option<Self> {
        let lower = text.to_lowercase();
        let doubt = if text.contains(['[', ']']) {
            Self::Bracket
        } else if is_condition(text) || lower.starts_with("if ") {
            Self::Condition
        } else if (lower.starts_with("after") || lower.starts_with("every"))
            && text.contains(|letter: char| letter.is_ascii_digit())
        {
            Self::Time
        } else {
            let outside_remark = lower.split('(').next().unwrap_or_default();
            let is_list = outside_remark.contains(',') || outside_remark.contains(" or ");
            return is_list.then(|| Self::List(text.to_owned()));
        };
        Some(doubt(text.to_owned()))
    }

    pub fn warn(&self, span: Span, findings: &mut Findings) {
        let (message, help) = match self {
            Self::Slash { begins_action } => (
                match begins_action {
                    true => "the `/` in this label is read as the start of an action".into(),
                    false => "the `/` in this label is read as part of a word".into(),
                },
                "put spaces around a `/` that begins an action, and reword any other",
            ),
            Self::AfterGuard => (
                "what follows the guard is read as an action".into(),
                "write `event [guard] / action`",
            ),
            Self::DoubleBrackets => (
                "what is in `[[…]]` is read as a guard".into(),
                "write a guard in single brackets, and move a link to a note",
            ),
            Self::Lines => (
                "the lines of this label are read as one event".into(),
                "if each is an event, put `|` between them",
            ),
            Self::Condition(text) => (
                format!("`{text}` is read as an event, not as a condition"),
                "put a guard in square brackets, and an action after a `/`",
            ),
            Self::List(text) => (
                format!("`{text}` is read as one event"),
                "if it is several, put `|` between them",
            ),
            Self::Bracket(text) => (
                format!("`{text}` is read as an event, with its brackets"),
                "write `event [guard] / action`, with one guard",
            ),
            Self::Time(text) => (
                format!("`{text}` is read as an event, not as a timer"),
                "write a timer as `after 5s` or `every 250ms`",
            ),
            Self::Else(text) => (
                format!(
                    "`{text}` is read as an event, since the other arrows from its state wait for events"
                ),
                "write `event [else]`, or give the state the stereotype `<<choice>>`",
            ),
        };
        findings.warn(span, message, help);
    }
}

/// Whether prose has an operator, as `level > 0` and `!timeout` do.
pub fn is_condition(text: &str) -> bool {
    let text = text.replace("->", "");
    text.starts_with('!') || text.contains(['<', '>', '=']) || text.contains("&&")
}

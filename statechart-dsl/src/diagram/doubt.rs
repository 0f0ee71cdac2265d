//! The text in a label that can be read in two ways, and the warning that says which way was taken.

use crate::translation::Findings;
use statechart_source::Span;
use statechart_syntax::units::UNITS;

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
    /// A later line of the action could be a label of its own.
    SecondLabel,
    /// Nothing follows the `/` of an `entry` or the like.
    NoAction,
    /// An arrow with no label leaves a state that can finish. It is taken on this event.
    Completion(String),
    /// This text stands before the guard of a choice's branch.
    Branch(String),
    /// This event's brackets could also name its payload.
    Case(String),
    /// These two events differ only in capitals and spaces.
    Twins(String, String),
    /// This prose has the signs of an action.
    Action(String),
    /// This prose has the signs of a condition.
    Condition(String),
    /// This prose may list several events.
    List(String),
    /// This prose has a square bracket.
    Bracket(String),
    /// This prose begins as a timer does, or has a time in it.
    Time(String),
    /// An `else` leaves a state that has no eventless transition.
    Else(String),
}

impl Doubt {
    /// About prose that becomes one event.
    pub fn of_prose(text: &str) -> Option<Self> {
        let lower = text.to_lowercase();
        let has_word = |word: &&str| lower.split([' ', '(']).any(|own| own == *word);
        let doubt = if text.contains(['[', ']']) {
            Self::Bracket
        } else if is_condition(text) || ["if", "when", "unless"].iter().any(has_word) {
            Self::Condition
        } else if text.contains([';', '^']) || text.contains("()") && text.contains(' ') {
            Self::Action
        } else if begins_as_timer(&lower) || has_time(&lower) {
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
            Self::SecondLabel => (
                "all lines after the first `/` are read as one action".into(),
                "if a line is another transition, give it an arrow of its own",
            ),
            Self::NoAction => (
                "no action follows the `/`, so this line is left out".into(),
                "write the action on the same line",
            ),
            Self::Completion(event) => (
                format!("this arrow is taken on the event `{event}`, not when its state finishes"),
                "label it `done`, or with the event that is meant",
            ),
            Self::Branch(text) => (
                format!("a choice waits for no event, so `{text}` is only kept as a doc comment"),
                "if it is part of the condition, put it inside the brackets",
            ),
            Self::Case(text) => (
                format!("`{text}` is read as an event of its own, not as one with a payload"),
                "if it is a payload, give it the same name on every arrow",
            ),
            Self::Twins(first, second) => (
                format!("`{first}` and `{second}` are read as two events"),
                "if they are one, spell them alike",
            ),
            Self::Action(text) => (
                format!("`{text}` is read as one event, with no action"),
                "put an action after a `/`",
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

fn begins_as_timer(lower: &str) -> bool {
    let rest = (lower.strip_prefix("after")).or(lower.strip_prefix("every"));
    rest.is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
}

/// Whether some number has a unit of time, as in `wait 5 seconds`.
fn has_time(lower: &str) -> bool {
    let words = Vec::from_iter(lower.split(|letter: char| !letter.is_alphanumeric()));
    let is_unit = |word| (UNITS.iter()).any(|unit| unit.0 == word || unit.2.contains(&word));
    words.iter().enumerate().any(|(at, word)| {
        match word.trim_start_matches(|letter: char| letter.is_ascii_digit()) {
            rest if rest == *word => false,
            "" => words.get(at + 1).is_some_and(|&next| is_unit(next)),
            unit => is_unit(unit),
        }
    })
}

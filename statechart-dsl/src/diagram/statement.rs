//! What a drawing says, whichever language it is in.

use crate::translation::Findings;
use statechart_source::finding::Finding;
use statechart_source::{FileId, Span, limits};

pub struct Drawing {
    /// Otherwise it is PlantUML.
    pub is_mermaid: bool,
    /// From `@startuml`, or from the heading above it.
    pub name: Option<String>,
    pub lines: Vec<Line>,
    /// Its first line.
    pub span: Span,
}

/// Without the space around it.
#[derive(Clone)]
pub struct Line {
    pub text: String,
    pub span: Span,
}

impl Line {
    /// Of a text that begins at `offset` in its file.
    pub fn all(text: &str, file: FileId, mut offset: usize) -> impl Iterator<Item = Self> {
        text.split_inclusive('\n').map(move |line| {
            let (text, start) = (
                line.trim(),
                offset + line.trim_end().len() - line.trim().len(),
            );
            offset += line.len();
            // Text pasted from a web page or a word processor has other spaces.
            let is_odd_space = |letter: char| letter.is_whitespace() && letter != '\t';
            Self {
                text: text.replace(is_odd_space, " "),
                span: Span::new(file, start..start + text.len()),
            }
        })
    }
}

pub fn too_many_lines(span: Span) -> Finding {
    Finding::invalid(
        span,
        format!(
            "the file's diagrams have more than {} lines",
            limits::DRAWING_LINES
        ),
    )
    .help("split it into several files")
}

/// A drawing's statements, or what it is instead, as in "a class diagram", and the line that shows it.
pub type Reading = Result<Vec<(Statement, Span)>, (String, Span)>;

/// A state's id, after those of any states that it is said to be in.
pub type Path = Vec<String>;

/// Its texts are as a picture would show them.
pub enum Statement {
    State {
        path: Path,
        title: Option<String>,
        kind: Option<Kind>,
    },
    /// Names a state without saying where it belongs.
    Mention(Path),
    /// The `{` of the last state that was declared.
    Open,
    /// A `{` that only groups things in the picture.
    Group,
    Close,
    /// Between two regions.
    Divider,
    Arrow {
        from: End,
        to: End,
        label: String,
    },
    Text(Path, String),
    Note(Subject, String),
    Title(String),
    /// What our own drawings keep in a comment, such as `clock 60hz`.
    Setting(String),
}

pub enum End {
    /// `[*]`
    Terminal,
    State(Path, Option<Kind>),
    /// Of that state, or else of the one that the arrow is written in.
    History {
        of: Option<Path>,
        deep: bool,
    },
}

pub enum Subject {
    State(Path),
    LastArrow,
    /// The state that it is written in.
    Around,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    Plain,
    Parallel,
    Stack,
    Final,
    /// Also an entry or exit point.
    Choice,
    History {
        deep: bool,
    },
    /// Where an initial arrow begins.
    Start,
    /// A fork or a join.
    Bar,
    /// No longer part of the sketch.
    Gone,
}

impl Kind {
    pub fn of_stereotype(name: &str) -> Option<Self> {
        Some(match &*name.trim().to_lowercase() {
            "choice" | "junction" | "entrypoint" | "exitpoint" | "inputpin" | "outputpin"
            | "expansioninput" | "expansionoutput" => Self::Choice,
            "fork" | "join" => Self::Bar,
            "start" => Self::Start,
            "end" => Self::Final,
            "history" => Self::History { deep: false },
            "history*" => Self::History { deep: true },
            _ => return None,
        })
    }

    pub fn can_hold_states(self) -> bool {
        matches!(self, Self::Plain | Self::Parallel | Self::Stack)
    }
}

/// A character from a number, as in `&#59;`, or from one of the names that people write.
pub fn entity(name: &str) -> Option<char> {
    let named = [
        ("quot", '"'),
        ("amp", '&'),
        ("lt", '<'),
        ("gt", '>'),
        ("apos", '\''),
        ("nbsp", ' '),
        ("colon", ':'),
        ("semi", ';'),
        ("num", '#'),
    ];
    let by_name = named
        .into_iter()
        .find(|entry| entry.0 == name)
        .map(|entry| entry.1);
    by_name.or_else(|| char::from_u32(name.parse().ok()?))
}

/// The error for a line that its grammar refuses.
pub fn unreadable(line: &Line, language: &str) -> Finding {
    let help = match line.text.as_str() {
        text if text.matches('"').count() % 2 == 1 => "close the quotes",
        text if text.contains(['“', '”', '–', '—', '→']) => {
            "write plain quotes and dashes, as in `A --> B`"
        }
        text if text.contains('>') => {
            "write an arrow as `A --> B : label`, and give a name with spaces an id: `state \"Long name\" as A`"
        }
        _ => "write `state A`, `A --> B : label` or `A : text`",
    };
    Finding::invalid(
        line.span,
        format!("this line is not part of a {language} state diagram"),
    )
    .help(help)
}

pub fn leave_stereotype_out(name: &str, span: Span, findings: &mut Findings) {
    findings.warn(
        span,
        format!("`<<{name}>>` is no kind of state, and is left out"),
        "the kinds are `choice`, `fork`, `join`, `start`, `end`, `history` and `history*`",
    );
}

pub fn unclosed(span: Span, closer: &str) -> Finding {
    Finding::invalid(span, "this is never closed")
        .help(format!("end it with `{closer}`; is the file cut short?"))
}

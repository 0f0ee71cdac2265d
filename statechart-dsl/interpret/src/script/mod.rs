//! Scripts: typed commands, with one parser, one printer and one runner.
//!
//! A script stands in for the user's Rust. Each thing that a chart asks of Rust is a [`Setting`],
//! and `set` gives it an [`Answer`].

mod answers;
mod parse;
mod print;
mod recorder;
mod scripted;
mod session;
mod vocabulary;

pub use parse::read_state;
pub use print::format_time;
pub use recorder::Recorder;
pub use scripted::{Oracle, Progress};
pub use session::{Report, Session};
pub(crate) use vocabulary::action_name;
pub use vocabulary::{Asked, Setting, SettingId, Topic, Vocabulary};

use crate::{Message, StartIn};
use statechart_chart::HookId;
use statechart_chart::pattern::Shape;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
    Send(Message),
    /// In ticks under a clock, else in nanoseconds.
    Advance(u128),
    Poll,
    /// Sends an event of this name, which a chart read from SCXML has no use for.
    Discard(String),
    Hook(HookId),
    /// Starts the machine again, before any other step.
    StartIn(StartIn),
    /// Starts the machine again, under the current settings.
    StartOver,
    /// Each time that one of the settings is asked for, it gets the next answer. The last stays.
    Set(Vec<SettingId>, Vec<Answer>),
}

impl Command {
    pub fn is_start(&self) -> bool {
        matches!(self, Self::StartIn(_) | Self::StartOver)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    /// Of a guard or a pattern.
    Holds(bool),
    Fails(bool),
    /// `None` is never due.
    Time(Option<u128>),
    /// For a var or a `match`.
    Value(Shape),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScriptError {
    pub message: String,
    pub help: String,
}

pub(crate) fn error<T>(
    message: impl Into<String>,
    help: impl Into<String>,
) -> Result<T, ScriptError> {
    Err(ScriptError {
        message: message.into(),
        help: help.into(),
    })
}

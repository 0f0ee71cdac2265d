//! Runs a plan without compiling it.
//!
//! A [`Machine`] does what generated code does, and asks a [`Host`] for everything that is the
//! user's Rust. A [`Session`] is a machine whose host is a script: a list of [`Command`]s, which a
//! chart's [`Vocabulary`] reads and prints. A [`Recorder`] writes the script for a run that is known.
//!
//! A part of `statechart-dsl`, and not API: it changes in any release.

#![doc(hidden)]

mod execute;
mod host;
mod machine;
mod payload;
mod script;
mod settle;
mod start_in;

pub use host::{Host, Notice, Route};
pub use machine::{Failure, Machine, Outcome, Reply, RunningTimer};
pub use payload::{Message, Payload};
pub use script::{
    Answer, Asked, Command, Oracle, Progress, Recorder, Report, ScriptError, Session, Setting,
    SettingId, Topic, Vocabulary, format_time, read_state,
};
pub use start_in::StartIn;

//! Runs a plan without compiling it.
//!
//! A [`Machine`] does what generated code does, and asks a [`Host`] for everything that is the
//! user's Rust. A [`Session`] is a machine whose host is driven by a script.
//!
//! A part of `statechart-dsl`, and not API: it changes in any release.

#![doc(hidden)]

mod answers;
mod execute;
mod host;
mod literal;
mod machine;
mod payload;
mod script;
mod session;
mod settle;
mod start_in;
mod traced;

pub use answers::{Topic, pattern_name};
pub use host::{Host, Notice, Route};
pub use literal::{Literal, literal};
pub use machine::{Failure, Machine, Message, Outcome, Reply};
pub use payload::{fits_result, matches};
pub use script::{
    Command, Given, ScriptError, Setting, Vocabulary, action_name, format_time, time_name,
};
pub use session::{Report, Session};
pub use start_in::StartIn;
pub use traced::{fingerprint, traced_action, traced_time, transition_names};

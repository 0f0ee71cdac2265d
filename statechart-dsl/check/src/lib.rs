//! Takes a chart and its plan, and gives what can be proved about every run of it.
//!
//! [`model`] cuts the plan down to what decides the next state, [`search`] finds the states that
//! can be reached, [`witnesses`] turns runs into scripts, [`prover`] settles questions with them,
//! and [`findings`] asks the questions. No rule of the semantics is decided here.
//!
//! A part of `statechart-dsl`, and not API: it changes in any release.

#![doc(hidden)]

mod findings;
mod model;
mod prover;
mod search;
#[cfg(feature = "tools")]
mod tools;
mod witnesses;

pub use findings::{run, run_on, run_reporting, spell};
pub use prover::{Answer, Progress, Reachability};
pub use search::Engine;
#[cfg(feature = "tools")]
pub use tools::*;

//! What every command does with files and streams.

pub mod failure;
pub mod folders;
pub mod input;
pub mod output;
mod progress;
pub mod save;
pub mod script;
pub mod traces;
pub mod watch;

//! The last pass over the items. It reads what each state does, now that every name is declared.

mod actions;
mod assertions;
pub mod body;
mod choices;
mod conditions;
pub mod initial;
mod patterns;
mod targets;
pub mod tasks;
mod transitions;
mod triggers;

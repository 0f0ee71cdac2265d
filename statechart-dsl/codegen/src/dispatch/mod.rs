//! The plan's program as methods of the machine's core.

pub mod arguments;
pub mod arms;
mod bit_tests;
pub mod bodies;
pub mod callees;
mod children;
pub mod conditions;
pub mod procedures;
pub mod settling;
pub mod shortcuts;
mod statements;
pub mod steps;
mod timers;

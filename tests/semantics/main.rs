//! The semantics, as the interpreter shows them.

mod answers;
mod payloads;
mod random_charts;
mod reference;
mod rules;
mod traces;

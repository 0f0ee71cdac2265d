//! What `#[statechart(trace)]` adds: a recorder in the core, and calls that tell it what happens.

pub mod calls;
pub mod tracer;
pub mod versions;

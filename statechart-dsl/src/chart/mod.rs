//! The chart: one machine with its names resolved and its fragments expanded.
//!
//! A chart is well formed even when its source had errors. What could not be resolved is left
//! out, so that later stages never meet a fault and the macro can still emit the machine's types.

mod behaviour;
mod ids;
mod machine;
mod state;
mod tree;

pub use behaviour::*;
pub use ids::*;
pub use machine::*;
pub use state::*;

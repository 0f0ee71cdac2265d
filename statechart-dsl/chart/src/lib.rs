//! The chart: one machine with its names resolved and its fragments expanded.
//!
//! A chart is well formed even when its source had errors. What could not be resolved is left
//! out, so that later stages never meet a fault and the macro can still emit the machine's types.
//!
//! A part of `statechart-dsl`, and not API: it changes in any release.

#![doc(hidden)]

mod behaviour;
mod calls;
mod children;
mod former;
mod formula;
mod ids;
mod lints;
mod machine;
mod mentions;
pub mod naming;
mod parts;
pub mod pattern;
mod state;
pub mod traced;
mod tree;
mod vars;

pub use behaviour::*;
pub use calls::Calls;
pub use children::*;
pub use former::*;
pub use formula::*;
pub use ids::*;
pub use machine::*;
pub use mentions::*;
pub use pattern::Pattern;
pub use state::*;
pub use tree::joined;
pub use vars::*;

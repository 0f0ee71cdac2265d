//! What every pass of the compiler shares: syntax trees, the chart, its plan, and a run of that plan.
//!
//! A part of `statechart-dsl`, and not API: it changes in any release.

#![doc(hidden)]

pub mod chart;
pub mod interpret;
pub mod plan;
pub mod source;
pub mod syntax;

//! The texts read in a compilation, places in them, and what the compiler says about those places.
//!
//! A part of `statechart-dsl`, and not API: it changes in any release.

#![doc(hidden)]

mod files;
pub mod finding;
pub mod limits;
pub mod report;
pub mod suggest;

pub use files::*;

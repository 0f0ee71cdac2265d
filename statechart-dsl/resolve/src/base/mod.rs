//! What every other part stands on: the chart being built, its findings, and the copies of fragments.

pub mod attributes;
pub mod constants;
pub mod diagnostics;
pub mod draft;
pub mod expansions;
pub mod graph;
pub mod rust;
pub mod scope;
pub mod types;

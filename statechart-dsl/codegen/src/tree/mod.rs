//! Statements and conditions as small trees, which are simplified as they are built and printed last.
//!
//! Their leaves are tokens, which nothing here looks into.

pub mod code;
pub mod test;

//! The `statechart!` macro.

//! The `statechart` command.

fn main() {}

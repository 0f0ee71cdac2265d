//! What only the command line asks of the checker.

mod cover;
mod ways;

pub use cover::cover;
pub use ways::{Explanation, Passage, Way, explain, explain_at_a_glance};

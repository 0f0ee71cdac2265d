//! What only the command line asks of the checker.

mod cover;
mod guide;
mod ways;

pub use crate::witnesses::Script;
pub use cover::cover;
pub use guide::Guide;
pub use ways::{Explanation, Passage, Way, explain, explain_at_a_glance};

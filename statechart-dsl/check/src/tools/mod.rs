//! What only the command line asks of the checker.

mod cover;
mod guide;
mod situations;
mod ways;

pub use cover::cover;
pub use guide::Guide;
pub use situations::{Detail, Occurrence, Situation, occurrences};
pub use ways::{Explanation, Passage, Way, explain, explain_at_a_glance};

use crate::prover::{Found, Prover, Query};

/// The lines of a script that has been tried on the interpreter.
pub type Script = Vec<String>;

impl Prover<'_> {
    fn script(&mut self, query: &mut Query) -> Option<Script> {
        let Found::Yes(evidence) = self.find(query) else {
            return None;
        };
        let witness = self.witness(query, evidence, usize::MAX)?;
        Some(witness.replay.lines(self.chart, self.plan))
    }
}

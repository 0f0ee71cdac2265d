//! What its place in the chart adds to a finding: a level, and the way there.

use super::{Chart, ExpansionId, Level, Lint, StateId};
use statechart_source::finding::{Code, Finding, Severity};

impl Chart {
    /// What the attributes of `state` and its ancestors say about `code`, if anything. `own` are
    /// those of a transition, event or assertion in it, and win.
    pub fn level(&self, code: Code, state: StateId, own: &[Lint]) -> Option<Level> {
        let outer = self
            .lineage(state)
            .flat_map(|state| self[state].lints.iter().rev());
        let mut lints = own.iter().rev().chain(outer);
        let lint = lints.find(|lint| lint.code.is_none_or(|named| named == code))?;
        (code != Code::Invalid).then_some(lint.level)
    }

    /// `finding` at its [level](Self::level), or `None` if it is allowed there.
    pub fn judge(&self, mut finding: Finding, state: StateId, own: &[Lint]) -> Option<Finding> {
        match self.level(finding.code, state, own) {
            Some(Level::Allow) => return None,
            Some(Level::Warn) => finding.severity = Severity::Warning,
            Some(Level::Deny) => finding.severity = Severity::Error,
            None => {}
        }
        Some(finding)
    }

    /// An error in a fragment that has one copy, also pointing at that copy's `include`.
    pub fn with_only_include(&self, finding: Finding) -> Finding {
        let mut copies = self
            .expansion_ids()
            .take_while(|_| finding.is_error())
            .filter(|&copy| self[copy].body.holds(finding.span));
        let is_new = |&copy: &ExpansionId| {
            finding
                .labels
                .iter()
                .all(|(span, _)| *span != self[copy].include.span)
        };
        let only = copies
            .next()
            .filter(is_new)
            .filter(|_| copies.next().is_none());
        self.with_includes(finding, only)
    }

    /// `finding`, also pointing at each `include` that led to `copy`.
    pub fn with_includes(&self, mut finding: Finding, copy: Option<ExpansionId>) -> Finding {
        for copy in std::iter::successors(copy, |&copy| self[copy].outer).take(3) {
            let include = &self[copy].include;
            finding = finding.label(include.span, format!("in this copy of `{}`", include.text));
        }
        finding
    }
}

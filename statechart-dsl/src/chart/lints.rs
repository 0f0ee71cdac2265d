//! The level of a finding at a place in the chart.

use super::{Chart, Level, Lint, StateId};
use crate::finding::{Code, Finding, Severity};

impl Chart {
    /// What the attributes of `state` and its ancestors say about `code`, if anything. `own` are
    /// those of a transition, event or assertion in it, and win.
    pub fn level(&self, code: Code, state: StateId, own: &[Lint]) -> Option<Level> {
        if code == Code::Invalid {
            return None;
        }
        let mut level = last_level(own, code);
        let mut around = Some(state);
        while let (None, Some(state)) = (level, around) {
            level = last_level(&self[state].lints, code);
            around = self[state].parent;
        }
        level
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
}

fn last_level(lints: &[Lint], code: Code) -> Option<Level> {
    let mut level = None;
    for lint in lints {
        if lint.code.is_none() || lint.code == Some(code) {
            level = Some(lint.level);
        }
    }
    level
}

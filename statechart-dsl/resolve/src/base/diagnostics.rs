//! Collects one machine's findings, and holds back errors that only follow from earlier ones.

use rustc_hash::FxHashSet;
use statechart_chart::{Chart, ExpansionId};
use statechart_source::finding::Finding;
use statechart_source::{Span, limits, suggest};

#[derive(Default)]
pub struct Diagnostics<'a> {
    /// Each with the copy of a fragment that was being read.
    findings: Vec<(Finding, Option<ExpansionId>)>,
    errors: usize,
    /// The words of items that were left out. Those items may have declared them.
    skipped: FxHashSet<&'a str>,
    /// A whole fragment or subtree was left out, so any name may be missing.
    has_gaps: bool,
}

impl<'a> Diagnostics<'a> {
    pub fn add(&mut self, finding: Finding, copy: Option<ExpansionId>) {
        self.errors += usize::from(finding.is_error());
        if self.has_room() {
            self.findings.push((finding, copy));
        }
    }

    pub fn errors(&self) -> usize {
        self.errors
    }

    pub fn has_room(&self) -> bool {
        self.errors <= limits::ERRORS
    }

    pub fn skip(&mut self, word: &'a str) {
        self.skipped.insert(word);
    }

    pub fn note_gap(&mut self) {
        self.has_gaps = true;
    }

    pub fn was_skipped(&self, word: &str) -> bool {
        self.skipped.contains(word)
    }

    pub fn has_skipped_any(&self) -> bool {
        self.has_gaps || !self.skipped.is_empty()
    }

    /// Whether to report that `word` is unknown. An earlier error may be the reason.
    pub fn should_report(&self, word: &str) -> bool {
        self.has_room() && !self.has_gaps && !self.was_skipped(word)
    }

    /// The known name that `word` is most likely a slip for.
    pub fn closest<'n>(
        &self,
        word: &str,
        known: impl IntoIterator<Item = &'n str>,
    ) -> Option<&'n str> {
        suggest::closest(word, known.into_iter().take(suggest::effort(self.errors)))
    }

    pub fn did_you_mean<'n>(
        &self,
        word: &str,
        known: impl IntoIterator<Item = &'n str>,
    ) -> Option<String> {
        suggest::did_you_mean(word, self.closest(word, known))
    }

    /// A finding in a fragment also points at the `include` of its copy.
    pub fn into_findings(self, chart: &Chart) -> Vec<Finding> {
        let locate = |(finding, current): (Finding, _)| {
            let around = std::iter::successors(current, |&copy: &ExpansionId| chart[copy].outer);
            let others = chart.expansion_ids().take_while(|_| finding.is_error());
            let copy = around
                .chain(others)
                .find(|&copy| chart[copy].body.holds(finding.span));
            chart.with_includes(finding, copy).about(chart.id)
        };
        self.findings.into_iter().map(locate).collect()
    }
}

/// The error for a second declaration of `name`.
pub fn twice(span: Span, first: Span, what: &str, name: &str) -> Finding {
    Finding::invalid(span, format!("{what} `{name}` is declared twice"))
        .label(first, "first declared here")
        .help("rename one of them")
}

/// "1 field", "2 fields"
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

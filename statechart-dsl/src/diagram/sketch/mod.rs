//! Takes a drawing's statements, and gives its states and arrows in shapes that a chart can have.

mod bars;
mod graph;
mod marks;
mod place;
mod texts;

pub use graph::{Arrow, ROOT, Sketch};

use super::statement::{Drawing, Statement};
use crate::translation::Findings;
use statechart_source::Span;
use statechart_source::finding::Finding;

/// After an error, only its names mean anything.
pub fn read(
    drawing: &Drawing,
    statements: Vec<(Statement, Span)>,
    findings: &mut Findings,
) -> Sketch {
    let mut sketch = place::sketch(drawing, statements, findings);
    if findings.errors == 0 && sketch.nodes[ROOT].children.is_empty() {
        let finding = Finding::invalid(drawing.span, "this diagram has no states");
        findings.error(finding.help("begin with `[*] --> Idle`"));
    }
    if findings.errors == 0 {
        for arrow in sketch.arrows.iter().filter(|_| !sketch.is_ours) {
            for doubt in &arrow.label.doubts {
                doubt.warn(arrow.span, findings);
            }
        }
        sketch.demote_misused_marks(findings);
        sketch.resolve_bars(findings);
        sketch.settle_marks(findings);
    }
    sketch
}

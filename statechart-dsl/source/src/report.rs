//! Takes findings, and gives them as text for people.

use crate::Sources;
use crate::finding::{Code, Finding};

impl Finding {
    /// `error` or `warning`.
    pub fn severity_name(&self) -> &'static str {
        if self.is_error() { "error" } else { "warning" }
    }

    /// What follows the message and its places, each with its kind: `help` or `note`.
    pub fn footers(&self) -> Vec<(&'static str, String)> {
        let mut footers = Vec::new();
        if !self.witness.is_empty() {
            footers.push((
                "note",
                format!("this run shows it:\n{}", self.witness.join("\n")),
            ));
        }
        footers.extend(self.help.clone().map(|help| ("help", help)));
        footers
    }
}

/// `PATH:LINE:COLUMN: warning[code]: message`, and a line for each label and footer.
pub fn brief(finding: &Finding, sources: &Sources) -> String {
    let code = if finding.code == Code::Invalid {
        String::new()
    } else {
        format!("[{}]", finding.code.name())
    };
    let mut text = format!(
        "{}: {}{code}: {}",
        sources.location(finding.span),
        finding.severity_name(),
        finding.message
    );
    for (span, label) in &finding.labels {
        text.push_str(&format!("\n  {}: {label}", sources.location(*span)));
    }
    for (kind, footer) in finding.footers() {
        text.push_str(&format!("\n  {kind}: {}", footer.replace('\n', "\n    ")));
    }
    text
}

/// Every finding with its lines of source, as rustc would show it.
pub fn render(findings: &[Finding], sources: &Sources, in_colour: bool) -> String {
    let rendered = findings
        .iter()
        .map(|finding| one(finding, sources, in_colour) + "\n\n");
    rendered.collect()
}

#[cfg(not(feature = "pretty"))]
fn one(finding: &Finding, sources: &Sources, _in_colour: bool) -> String {
    brief(finding, sources)
}

#[cfg(feature = "pretty")]
fn one(finding: &Finding, sources: &Sources, in_colour: bool) -> String {
    use crate::Span;
    use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

    // Excerpts stay small, so that a report costs the same in a file of any size.
    const NEAR: u32 = 4_000;
    let line_around = |span: Span| sources[span.file].line_around(span.start);
    let mut places =
        std::iter::once(finding.span).chain(finding.labels.iter().map(|label| label.0));
    if places.any(|span| line_around(span).len() > NEAR as usize) {
        return brief(finding, sources);
    }
    let mut excerpts = vec![vec![(finding.span, None)]];
    for (span, label) in &finding.labels {
        if span.file == finding.span.file && span.start.abs_diff(finding.span.start) < NEAR {
            excerpts[0].push((*span, Some(label)));
        } else {
            excerpts.push(vec![(*span, Some(label))]);
        }
    }
    let snippets = excerpts.into_iter().map(|marks| {
        let file = marks[0].0.file;
        let lines = marks.iter().map(|mark| line_around(mark.0));
        let lines = lines
            .reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
            .unwrap_or_default();
        let annotations = marks.into_iter().map(|(span, label)| {
            let range = span.start as usize - lines.start
                ..line_around(span).end.min(span.end as usize) - lines.start;
            match label {
                None => AnnotationKind::Primary.span(range),
                Some(label) => AnnotationKind::Context.span(range).label(label),
            }
        });
        Snippet::source(&sources[file].text[lines.clone()])
            .line_start(sources.position(Span::new(file, lines.clone())).0)
            .path(sources[file].path.to_string_lossy())
            .annotations(annotations)
    });
    let level = if finding.is_error() {
        Level::ERROR
    } else {
        Level::WARNING
    };
    let title = match (level.primary_title(&finding.message), finding.code) {
        (title, Code::Invalid) => title,
        (title, code) => title.id(code.name()),
    };
    let footers = finding.footers().into_iter().map(|(kind, text)| {
        // Unlike a title, a message is printed as it is.
        let text = text.replace(
            |letter: char| letter.is_control() && letter != '\n',
            "\u{fffd}",
        );
        if kind == "help" {
            Level::HELP
        } else {
            Level::NOTE
        }
        .message(text)
    });
    let renderer = if in_colour {
        Renderer::styled()
    } else {
        Renderer::plain()
    };
    renderer.render(&[Group::with_title(title)
        .elements(snippets)
        .elements(footers)])
}

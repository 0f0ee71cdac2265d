//! Takes Markdown, and gives the blocks that are fenced as Mermaid or PlantUML.

use super::statement::{Drawing, Line};
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use statechart_source::{FileId, Span, limits};

/// Each has the name of the last heading before it.
pub fn drawings(text: &str, file: FileId) -> Vec<Drawing> {
    let (mut drawings, mut heading) = (Vec::new(), None);
    let mut events =
        Parser::new_ext(text, Options::ENABLE_YAML_STYLE_METADATA_BLOCKS).into_offset_iter();
    while let Some((event, range)) = events.next() {
        match event {
            Event::Start(Tag::Heading { .. }) => {
                let parts = events
                    .by_ref()
                    .take_while(|event| !matches!(event.0, Event::End(TagEnd::Heading(_))));
                let words = parts.filter_map(|(part, _)| match part {
                    Event::Text(text) | Event::Code(text) => Some(text.into_string()),
                    _ => None,
                });
                heading = Some(
                    words
                        .collect::<String>()
                        .chars()
                        .take(200)
                        .collect::<String>(),
                );
            }
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                // Some tools write `{mermaid}`, `{.plantuml}` or `kroki-plantuml`.
                let mut words = info
                    .split(|letter: char| !letter.is_alphanumeric())
                    .filter(|word| !matches!(*word, "" | "kroki"));
                let is_mermaid = match &*words.next().unwrap_or("").to_lowercase() {
                    "mermaid" | "mmd" => true,
                    "plantuml" | "puml" | "uml" => false,
                    _ => continue,
                };
                // In a list or a quotation, each line is a piece of its own.
                let pieces = events
                    .by_ref()
                    .take_while(|event| !matches!(event.0, Event::End(_)));
                let lines = pieces
                    .flat_map(|(_, piece)| Line::all(&text[piece.clone()], file, piece.start));
                let fence = Line::all(&text[range.clone()], file, range.start).next();
                drawings.push(Drawing {
                    is_mermaid,
                    name: heading.clone(),
                    lines: lines.take(limits::DRAWING_LINES + 1).collect(),
                    span: fence.map_or(Span::default(), |fence| fence.span),
                });
            }
            _ => {}
        }
    }
    drawings
}

//! Takes PlantUML and Mermaid state diagrams, and gives the same machines in the chart language.
//!
//! | Stage | Gives |
//! |---|---|
//! | `markdown`, `plantuml::blocks` | The lines of each drawing |
//! | `plantuml`, `mermaid` | Its `statement`s, which are the same for both |
//! | `sketch` | A tree of states, and arrows with their `label`s, in shapes that a chart can have |
//! | `write` | Chart text |

mod doubt;
mod label;
mod markdown;
mod mermaid;
mod plantuml;
mod sketch;
mod statement;
mod write;

use crate::format::Format;
use crate::translation::names::{Names, camel};
use crate::translation::{Findings, Translation};
use statechart_source::finding::{Code, Finding, MachineId};
use statechart_source::{Span, limits};
use statechart_syntax::Syntax;
use statement::{Drawing, Line};
use std::path::Path;

/// The syntax's spans point at the drawings' lines, and its `translations` are the `.sc` texts.
pub fn read(path: &Path, bytes: &[u8]) -> Syntax {
    let mut syntax = Syntax::default();
    let file = match statechart_source::decode(bytes) {
        Ok(text) => syntax.sources.add(path, &text),
        Err(fault) => {
            syntax.refuse(path, fault);
            return syntax;
        }
    };
    let text = &syntax.sources[file].text;
    let drawings = match Format::of(path) {
        Format::Markdown => markdown::drawings(text, file),
        format => vec![Drawing {
            is_mermaid: format == Format::Mermaid,
            name: None,
            lines: Line::all(text, file, 0)
                .take(limits::DRAWING_LINES + 1)
                .collect(),
            span: Line::all(text, file, 0)
                .find(|line| !line.text.is_empty())
                .map_or(Span::default(), |line| line.span),
        }],
    };
    if let Some(excess) = drawings
        .iter()
        .flat_map(|drawing| &drawing.lines)
        .nth(limits::DRAWING_LINES)
    {
        syntax.findings.push(statement::too_many_lines(excess.span));
        return syntax;
    }
    let drawings = drawings.into_iter().flat_map(|drawing| {
        if drawing.is_mermaid {
            vec![drawing]
        } else {
            plantuml::blocks(drawing)
        }
    });

    let mut includes = plantuml::Includes::default();
    let (mut machines, mut others, mut found) =
        (Names::new("Machine_", &[]), Vec::new(), Vec::new());
    for drawing in drawings {
        let mut findings = Findings::new(Code::DiagramImport);
        let statements = match drawing.is_mermaid {
            true => mermaid::read(&drawing, &mut findings),
            false => plantuml::read(&drawing, &mut includes, &mut syntax, &mut findings),
        };
        let sketch = match statements {
            Ok(statements) => sketch::read(&drawing, statements, &mut findings),
            Err(other) => {
                others.push(other);
                continue;
            }
        };
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let wanted = sketch.name.clone().unwrap_or_else(|| {
            camel(
                drawing
                    .name
                    .as_deref()
                    .or(sketch.title.as_deref())
                    .unwrap_or(&stem),
            )
        });
        let name = machines.claim(&wanted);
        let mut translation = Translation::default();
        if findings.errors == 0 {
            translation = write::machine(&sketch, &name, &mut findings);
        } else {
            // So that `--machine` can pick it, or leave its errors out.
            translation.put(
                drawing.span,
                &format!("pub machine {name} {{ state Unread; }}\n"),
            );
        }
        let id = MachineId(syntax.translations.len());
        found.extend(findings.list.into_iter().map(|finding| finding.about(id)));
        syntax.add_translation(translation.text, &translation.origins);
    }
    if syntax.translations.is_empty() {
        found.extend(others.iter().take(limits::ERRORS).map(|(kind, span)| {
            Finding::invalid(*span, format!("this is {kind}, not a state diagram"))
                .help("a state diagram has `stateDiagram-v2` in Mermaid, and `[*]` or `state` in PlantUML")
        }));
        found.extend(others.is_empty().then(|| {
            Finding::invalid(Span::default(), "this file has no state diagram")
                .help("put one in a block that is fenced as `mermaid` or `plantuml`")
        }));
    }
    syntax.findings.extend(found);
    syntax
}

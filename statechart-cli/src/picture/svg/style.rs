//! The style sheet of an SVG picture.

use super::font::{BODY, FAMILY, TITLE};
use statechart_dsl::__private::picture::Shade;
use std::fmt::Write;

/// Each can be set from outside, as the CSS variable `--sc-NAME`.
const COLOURS: [(&str, &str); 12] = [
    ("paper", "#ffffff"),
    ("text", "#0f172a"),
    ("soft-text", "#556277"),
    ("line", "#3f4c61"),
    ("state", "#e9f0fb"),
    ("group", "#f6f8fc"),
    ("choice", "#fff5d9"),
    ("layer", "#f0eafd"),
    ("stack", "#6d3fc4"),
    ("reset", "#b4530a"),
    ("unreachable", "#a3aab5"),
    ("unreachable-fill", "#f3f4f6"),
];

/// A selector, a property and its colour. Later rules win.
const PAINTS: [(&str, &str, &str); 24] = [
    (".sc-paper, .sc-label", "fill", "paper"),
    (".sc-title, .sc-text", "fill", "text"),
    (".sc-tag", "fill", "soft-text"),
    (".sc-shape, .sc-rule, .sc-path", "stroke", "line"),
    (".sc-dot, .sc-head", "fill", "line"),
    (".sc-shape", "fill", "state"),
    (".sc-compound > .sc-shape", "fill", "paper"),
    (".sc-odd > .sc-shape", "fill", "group"),
    (".sc-choice > .sc-shape", "fill", "choice"),
    (
        ".sc-history > .sc-shape, .sc-elsewhere > .sc-shape, .sc-beneath > .sc-shape",
        "fill",
        "paper",
    ),
    (".sc-layer > .sc-shape", "fill", "layer"),
    (
        ".sc-layer > .sc-shape, .sc-beneath > .sc-shape",
        "stroke",
        "stack",
    ),
    (".sc-push > .sc-path, .sc-pop > .sc-path", "stroke", "stack"),
    (".sc-push > .sc-head, .sc-pop > .sc-head", "fill", "stack"),
    (".sc-push > .sc-text, .sc-pop > .sc-text", "fill", "stack"),
    (".sc-reset > .sc-path", "stroke", "reset"),
    (
        ".sc-reset > .sc-head, .sc-reset > .sc-text",
        "fill",
        "reset",
    ),
    (".sc-elsewhere > .sc-title", "fill", "soft-text"),
    (".sc-unreachable > .sc-shape", "fill", "unreachable-fill"),
    (
        ".sc-unreachable > .sc-shape, .sc-unreachable > .sc-rule",
        "stroke",
        "unreachable",
    ),
    (".sc-unreachable > .sc-path", "stroke", "unreachable"),
    (
        ".sc-unreachable > .sc-dot, .sc-unreachable > .sc-head",
        "fill",
        "unreachable",
    ),
    (
        ".sc-unreachable > .sc-title, .sc-unreachable > .sc-tag",
        "fill",
        "unreachable",
    ),
    (".sc-unreachable .sc-text", "fill", "unreachable"),
];

const SHAPES: &str = "\
.sc-shape { stroke-width: 1.2 }
.sc-rule { fill: none; stroke-width: 0.7 }
.sc-path { fill: none; stroke-width: 1.2 }
.sc-layer > .sc-shape, .sc-push > .sc-path, .sc-reset > .sc-path { stroke-width: 2 }
.sc-region > .sc-shape { stroke-dasharray: 6 4 }
.sc-elsewhere > .sc-shape, .sc-beneath > .sc-shape { stroke-dasharray: 2 3 }
.sc-pop > .sc-path, .sc-default > .sc-path { stroke-dasharray: 5 3 }
";

pub fn sheet() -> String {
    let fonts = format!("'{FAMILY}', 'Liberation Sans', Arial, Helvetica, sans-serif");
    let mut sheet = format!(
        ".sc-title, .sc-text, .sc-tag {{ font-family: {fonts}; font-size: {}px; white-space: pre }}\n\
         .sc-title {{ font-size: {}px; font-weight: bold }}\n{SHAPES}",
        BODY.size, TITLE.size,
    );
    // Viewers that know no variables skip the second set of rules whole.
    let mut themed = String::new();
    for (selector, property, name) in PAINTS {
        for (_, colour) in COLOURS.iter().filter(|colour| colour.0 == name) {
            let _ = writeln!(sheet, "{selector} {{ {property}: {colour} }}");
            let _ = writeln!(
                themed,
                "{selector} {{ {property}: var(--sc-{name}, {colour}) }}"
            );
        }
    }
    format!("{sheet}@supports (fill: var(--sc-paper)) {{\n{themed}}}\n")
}

/// The rules that follow the others in a picture of a trace or of an edit.
pub fn shades() -> String {
    let rules = Shade::ALL
        .into_iter()
        .chain([Shade::ADDED, Shade::CHANGED])
        .map(
            |Shade {
                 name,
                 fill,
                 ink,
                 width,
             }| {
                format!(
                    ".sc-{name} > .sc-shape {{ fill: {fill} }}\n\
             .sc-{name} > .sc-path {{ stroke: {ink}; stroke-width: {width}.2 }}\n\
             .sc-edge.sc-{name} > .sc-head, .sc-edge.sc-{name} > .sc-text {{ fill: {ink} }}\n"
                )
            },
        );
    rules.collect()
}

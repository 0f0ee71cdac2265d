//! Tells a file's format from its name.

use std::path::Path;

/// What a file holds, by its extension.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Chart,
    Rust,
    Scxml,
    Plantuml,
    Mermaid,
    Markdown,
}

impl Format {
    pub fn of(path: &Path) -> Self {
        match &*extension(path) {
            "rs" => Self::Rust,
            "scxml" | "xml" => Self::Scxml,
            "puml" | "plantuml" | "pu" => Self::Plantuml,
            "mmd" | "mermaid" => Self::Mermaid,
            "md" | "markdown" => Self::Markdown,
            _ => Self::Chart,
        }
    }

    /// Whether it is read by way of chart text.
    pub fn is_translated(self) -> bool {
        !matches!(self, Self::Chart | Self::Rust)
    }
}

/// In lower case.
pub fn extension(path: &Path) -> String {
    path.extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
}

//! Turns the protocol's URIs and UTF-16 positions into paths and byte offsets, and back.

use lsp_types::{Position, Range, Uri};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use statechart_dsl::__private::source::{Sources, Span};
use std::path::{Path, PathBuf};

pub fn path(uri: &Uri) -> PathBuf {
    canonical(&spelt_path(uri))
}

/// With its links. A document that is no file, such as `untitled:1`, has its URI for a path.
pub fn spelt_path(uri: &Uri) -> PathBuf {
    let Some(rest) = uri.as_str().strip_prefix("file:") else {
        return uri.as_str().into();
    };
    let rest = percent_decode_str(rest).decode_utf8_lossy();
    let local = ["///", "//localhost/"]
        .iter()
        .find_map(|host| rest.strip_prefix(host));
    PathBuf::from(match local {
        Some(path) if cfg!(windows) => path.to_owned(),
        Some(path) => format!("/{path}"),
        None => rest.into_owned(),
    })
}

/// One path for a file, however it was reached, and whether or not it has been saved yet.
pub fn canonical(path: &Path) -> PathBuf {
    let known = path.ancestors().find_map(|start| {
        let rest = path.strip_prefix(start).ok()?;
        Some(start.canonicalize().ok()?.iter().chain(rest).collect())
    });
    known.unwrap_or_else(|| path.to_owned())
}

pub fn uri(path: &Path) -> Uri {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
        .remove(b'/')
        .remove(b'.')
        .remove(b'-')
        .remove(b'_')
        .remove(b'~');
    let mut path = path.to_string_lossy().into_owned();
    if cfg!(windows) {
        path = path
            .replacen(r"\\?\UNC\", r"\\", 1)
            .replacen(r"\\?\", "", 1)
            .replace('\\', "/");
    }
    let scheme = match path.strip_prefix("//") {
        Some(_) => "file:",
        None if path.starts_with('/') => "file://",
        None => "file:///",
    };
    let text = format!("{scheme}{}", utf8_percent_encode(&path, ESCAPED));
    text.parse().expect("every special character is escaped")
}

pub fn range(sources: &Sources, span: Span) -> Range {
    let file = &sources[span.file];
    let position = |offset: u32| {
        let (line, _) = sources.position(Span {
            start: offset,
            ..span
        });
        let before = &file.text[file.line_around(offset).start..offset as usize];
        Position::new(line as u32 - 1, before.encode_utf16().count() as u32)
    };
    Range::new(position(span.start), position(span.end))
}

/// In a text whose lines end in `\n`. A position past an end is that end.
pub fn offset(text: &str, position: Position) -> u32 {
    let lines = text.split_inclusive('\n').take(position.line as usize);
    let start: usize = lines.map(str::len).sum();
    let mut units = 0;
    let within = text[start..].find(|character: char| {
        units += character.len_utf16();
        character == '\n' || units > position.character as usize
    });
    within.map_or(text.len(), |within| start + within) as u32
}

pub fn whole(text: &str) -> Range {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let last = text.rsplit('\n').next().unwrap_or_default();
    let end = Position::new(
        text.matches('\n').count() as u32,
        last.encode_utf16().count() as u32,
    );
    Range::new(Position::default(), end)
}

//! The texts read in a compilation, and places in them.

use crate::limits;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// One of the texts read in a compilation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(pub u32);

/// A range of bytes in one text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(file: FileId, range: std::ops::Range<usize>) -> Self {
        Self {
            file,
            start: range.start as u32,
            end: range.end as u32,
        }
    }

    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn holds(self, inner: Self) -> bool {
        self.file == inner.file && self.start <= inner.start && inner.end <= self.end
    }

    /// From this span's start to the end of `last`.
    #[must_use]
    pub fn to(self, last: Self) -> Self {
        Self {
            end: self.end.max(last.end),
            ..self
        }
    }
}

#[derive(Default)]
pub struct Sources {
    files: Vec<SourceFile>,
}

pub struct SourceFile {
    pub path: PathBuf,
    /// Every line ends in `\n` alone.
    pub text: String,
    line_starts: Vec<u32>,
}

impl SourceFile {
    /// The line that holds `offset`, without its line break.
    pub fn line_around(&self, offset: u32) -> std::ops::Range<usize> {
        let next = self.line_starts.partition_point(|&at| at <= offset);
        let end = self
            .line_starts
            .get(next)
            .map_or(self.text.len(), |&at| at as usize - 1);
        self.line_starts[next - 1] as usize..end
    }
}

impl Sources {
    pub fn add(&mut self, path: &Path, text: &str) -> FileId {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let later_lines = text.match_indices('\n').map(|(at, _)| at as u32 + 1);
        self.files.push(SourceFile {
            path: path.to_owned(),
            line_starts: std::iter::once(0).chain(later_lines).collect(),
            text,
        });
        FileId(self.files.len() as u32 - 1)
    }

    /// The file that was asked for, then those it imports.
    pub fn files(&self) -> &[SourceFile] {
        &self.files
    }

    /// The line and column at which `span` starts, both from 1; columns count characters.
    pub fn position(&self, span: Span) -> (usize, usize) {
        let file = &self[span.file];
        let line = file.line_starts.partition_point(|&at| at <= span.start);
        let before = &file.text[file.line_starts[line - 1] as usize..span.start as usize];
        (line, before.chars().count() + 1)
    }

    /// The shortest end of a file's path that no other file's has, with `/` between its parts.
    pub fn short_name(&self, file: FileId) -> String {
        let path = &self[file].path;
        let parts: Vec<_> = path.iter().map(|part| part.to_string_lossy()).collect();
        let others = self.files.iter().filter(|other| other.path != *path);
        let shared = others.map(|other| {
            let ends = path.iter().rev().zip(other.path.iter().rev());
            ends.take_while(|(own, other)| own == other).count()
        });
        parts[parts.len().saturating_sub(shared.max().unwrap_or(0) + 1)..].join("/")
    }

    /// `PATH:LINE:COLUMN`
    pub fn location(&self, span: Span) -> String {
        let (line, column) = self.position(span);
        format!("{}:{line}:{column}", self[span.file].path.display())
    }
}

impl std::ops::Index<FileId> for Sources {
    type Output = SourceFile;

    fn index(&self, id: FileId) -> &SourceFile {
        &self.files[id.0 as usize]
    }
}

/// Reads at most one byte more than a file may hold, so that [`decode`] can refuse it.
pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let limit = limits::FILE_BYTES as u64 + 1;
    std::fs::File::open(path)?
        .take(limit)
        .read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Why bytes are not a text.
pub struct Undecodable {
    /// The text up to the fault.
    pub before: String,
    pub message: String,
    pub help: &'static str,
}

/// UTF-8, or UTF-16 if a byte order mark says so.
pub fn decode(bytes: &[u8]) -> Result<String, Undecodable> {
    if bytes.len() > limits::FILE_BYTES {
        return Err(Undecodable {
            before: String::new(),
            message: format!("the file is larger than {} MiB", limits::FILE_BYTES >> 20),
            help: "split it into several machines",
        });
    }
    let fault = |before: &[u8], encoding: &str| Undecodable {
        before: String::from_utf8_lossy(before).into_owned(),
        message: format!("the file is not {encoding} text"),
        help: "save it as UTF-8",
    };
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let (pairs, odd) = bytes.as_chunks();
        let units: Vec<u16> = pairs.iter().copied().map(unit).collect();
        let text = String::from_utf16(&units).ok();
        text.filter(|text| odd.is_empty() && !text.starts_with('\0'))
            .ok_or_else(|| fault(&[], "UTF-16"))
    };
    match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0, ..] | [_, 0, ..] => Err(fault(&[], "UTF-8")),
        _ => std::str::from_utf8(bytes)
            .map(str::to_owned)
            .map_err(|error| fault(&bytes[..error.valid_up_to()], "UTF-8")),
    }
}

//! All that has been read, and how one more text is added to it.

use crate::token::{Run, Tokens};
use crate::tree::Item;
use crate::{lex, parse};
use statechart_source::finding::Finding;
use statechart_source::{FileId, Sources, Span};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Texts that an `import` reads in place of the files on disk, by canonical path.
pub type Unsaved = BTreeMap<PathBuf, Arc<str>>;

/// Everything read from one file or macro call, and from the files it imports.
#[derive(Default)]
pub struct Syntax {
    pub sources: Sources,
    pub tokens: Tokens,
    /// One, except that a Rust file has one for each `statechart!`.
    pub documents: Vec<Document>,
    pub findings: Vec<Finding>,
    /// For another format, the `.sc` text that each of its machines became, unformatted.
    pub translations: Vec<String>,
    /// Whether an event goes by any name that begins with its own and a dot, as in SCXML.
    pub matches_event_prefixes: bool,
    /// The files that it names and that are not there.
    pub missing: Vec<PathBuf>,
    pub(crate) unsaved: Unsaved,
}

pub struct Document {
    pub items: Vec<Item>,
    /// The items of every file that it imports, directly or not.
    pub imported: Vec<Item>,
    /// False after a fault in its tokens or brackets: the tree is then a guess, and any further
    /// error would be noise.
    pub is_sound: bool,
    /// False if an imported file could not be read, so that fragments may be missing.
    pub has_all_imports: bool,
}

impl Syntax {
    /// Reads `text`, which was made from the files added so far. Each of `origins` is an offset
    /// in `text`, and the place in those files which the text from there on stands for.
    pub fn add_translation(&mut self, text: String, origins: &[(usize, Span)]) {
        let origin = |span: Span| {
            origins[origins.partition_point(|&(at, _)| at <= span.start as usize) - 1].1
        };
        let (run, faults) = lex::lex(&text, FileId(0), &mut self.tokens);
        self.findings
            .extend(faults.into_iter().map(|fault| Finding {
                span: origin(fault.span),
                ..fault
            }));
        for token in &mut self.tokens.list[run.indices()] {
            token.span = origin(token.span);
        }
        let is_sound = !self.findings.iter().any(Finding::is_error);
        let items = self.parse(run, is_sound);
        self.documents.push(Document {
            items,
            imported: Vec::new(),
            is_sound,
            has_all_imports: true,
        });
        self.translations.push(text);
    }

    /// Adds a file and gives its tokens, and whether they were free of faults.
    pub(crate) fn lex_bytes(&mut self, path: &Path, bytes: &[u8]) -> (Run, bool) {
        match statechart_source::decode(bytes) {
            Ok(text) => {
                let file = self.sources.add(path, &text);
                self.lex(file)
            }
            Err(fault) => {
                self.refuse(path, fault);
                (Run::default(), false)
            }
        }
    }

    pub fn refuse(&mut self, path: &Path, fault: statechart_source::Undecodable) {
        let file = self.sources.add(path, &fault.before);
        let end = self.sources[file].text.len();
        let finding = Finding::invalid(Span::new(file, end..end), fault.message);
        self.findings.push(finding.help(fault.help));
    }

    fn lex(&mut self, file: FileId) -> (Run, bool) {
        let (run, findings) = lex::lex(&self.sources[file].text, file, &mut self.tokens);
        let is_sound = findings.is_empty();
        self.findings.extend(findings);
        (run, is_sound)
    }

    pub(crate) fn parse(&mut self, run: Run, is_sound: bool) -> Vec<Item> {
        let (items, findings) = parse::parse(&self.tokens, run);
        self.findings
            .extend(findings.into_iter().filter(|_| is_sound));
        items
    }
}

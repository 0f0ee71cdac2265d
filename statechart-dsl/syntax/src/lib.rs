//! Takes a `.sc` file, a macro's input or a Rust file, and gives syntax trees.
//!
//! All of them become the same tokens, which one grammar reads. A fault never stops the reading:
//! it is reported, and the tree holds what could be understood.
//!
//! A part of `statechart-dsl`, and not API: it changes in any release.

#![doc(hidden)]

#[rustfmt::skip]
#[allow(dead_code)]
mod generated;
mod imports;
mod lex;
pub mod lifetimes;
mod macro_input;
mod mistakes;
mod parse;
pub mod pattern;
mod rust;
mod spell;
mod token;
pub mod tree;
pub mod trees;
pub mod units;

pub use lex::block_comment_len;
pub use token::{Run, Token, TokenKind, Tokens};

use statechart_source::finding::Finding;
use statechart_source::{FileId, Sources, Span};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use tree::Item;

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
    unsaved: Unsaved,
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
    /// The contents of the `.sc` file at `path`.
    pub fn from_chart_file(path: &Path, bytes: &[u8]) -> Self {
        Self::from_editor(path, bytes, Unsaved::new())
    }

    /// The same, as an editor has it and the files it imports.
    pub fn from_editor(path: &Path, bytes: &[u8], unsaved: Unsaved) -> Self {
        let mut syntax = Self {
            unsaved,
            ..Self::default()
        };
        let (run, is_sound) = syntax.lex_bytes(path, bytes);
        syntax.add_document(run, is_sound, path.parent().unwrap_or(path));
        syntax
    }

    /// The `statechart!` calls in the Rust file at `path`.
    pub fn from_rust_file(path: &Path, bytes: &[u8]) -> Self {
        let mut syntax = Self::default();
        let (run, is_sound) = syntax.lex_bytes(path, bytes);
        let absolute = std::path::absolute(path).unwrap_or_default();
        let mut folders = path.ancestors().chain(absolute.ancestors()).skip(1);
        let crate_root = folders.find(|folder| folder.join("Cargo.toml").is_file());
        for call in macro_calls(&syntax.tokens, run) {
            syntax.add_document(call, is_sound, crate_root.or(path.parent()).unwrap_or(path));
        }
        if syntax.documents.is_empty() && is_sound {
            let finding = Finding::invalid(Span::default(), "this file has no `statechart!`");
            syntax.findings.push(
                finding.help("a call that uses a macro's `$` variables cannot be read in place"),
            );
        }
        syntax
    }

    pub fn from_macro(input: proc_macro2::TokenStream, crate_root: &Path) -> Self {
        let mut syntax = Self::default();
        let (text, refusal) = macro_input::print(input, &mut syntax.tokens);
        syntax.sources.add(Path::new("statechart!"), &text);
        match refusal {
            Some(refusal) => syntax.findings.push(refusal),
            None => syntax.add_document(Run::new(0, syntax.tokens.list.len()), true, crate_root),
        }
        syntax
    }

    /// The `.sc` file at `path` by itself, as a formatter needs it. It may be empty.
    pub fn without_imports(path: &Path, bytes: &[u8]) -> Self {
        let mut syntax = Self::default();
        let (run, is_sound) = syntax.lex_bytes(path, bytes);
        let items = syntax.parse(run, is_sound);
        syntax.documents.push(Document {
            items,
            imported: Vec::new(),
            is_sound,
            has_all_imports: false,
        });
        syntax
    }

    /// The `statechart!` calls in the Rust file at `path` by themselves, each with the brackets
    /// around its input. There may be none.
    pub fn calls_without_imports(path: &Path, bytes: &[u8]) -> (Self, Vec<(Run, Vec<Item>)>) {
        let mut syntax = Self::default();
        let (run, is_sound) = syntax.lex_bytes(path, bytes);
        let calls = macro_calls(&syntax.tokens, run).into_iter();
        let calls = calls.map(|it| {
            (
                Run::new(it.start - 1, it.end + 1),
                syntax.parse(it, is_sound),
            )
        });
        let calls = calls.collect();
        (syntax, calls)
    }

    /// Whether the Rust file has a `statechart!` that can be read in place.
    pub fn has_macro_call(path: &Path, bytes: &[u8]) -> bool {
        let mut syntax = Self::default();
        let (run, _) = syntax.lex_bytes(path, bytes);
        !macro_calls(&syntax.tokens, run).is_empty()
    }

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
    fn lex_bytes(&mut self, path: &Path, bytes: &[u8]) -> (Run, bool) {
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

    fn parse(&mut self, run: Run, is_sound: bool) -> Vec<Item> {
        let (items, findings) = parse::parse(&self.tokens, run);
        self.findings
            .extend(findings.into_iter().filter(|_| is_sound));
        items
    }

    fn add_document(&mut self, run: Run, is_sound: bool, folder: &Path) {
        let items = self.parse(run, is_sound);
        if items.is_empty() && is_sound {
            let span = if run.end == 0 {
                Span::default()
            } else {
                self.tokens.span(run)
            };
            let finding = Finding::invalid(span, "the chart is empty");
            self.findings
                .push(finding.help("begin with `machine Name { state Idle; }`"));
        }
        let path = self.sources[FileId(0)].path.clone();
        let mut importer = imports::Importer::new(self, &path);
        importer.follow(&items, folder);
        let (imported, has_all_imports) = (importer.items, importer.is_complete);
        self.documents.push(Document {
            items,
            imported,
            is_sound,
            has_all_imports,
        });
    }
}

/// The input of each `statechart!`, except those in a macro that fills them in.
fn macro_calls(tokens: &Tokens, file: Run) -> Vec<Run> {
    let mut calls = Vec::new();
    let mut at = file.start;
    while at + 2 < file.end {
        if tokens.text(at) == "statechart"
            && tokens.text(at + 1) == "!"
            && tokens[at + 2].kind == TokenKind::Open
        {
            let call = tokens.tree(at + 2);
            if call.indices().all(|at| tokens.text(at) != "$") {
                calls.push(call.inside());
            }
            at = call.end;
        } else {
            at += 1;
        }
    }
    calls
}

//! Takes a `.sc` file, a Rust file or a macro's input, and gives its [`Syntax`].

use crate::documents::{Document, Syntax, Unsaved};
use crate::token::{Run, TokenKind, Tokens};
use crate::tree::Item;
use crate::{imports, macro_input};
use statechart_source::finding::Finding;
use statechart_source::{FileId, Span};
use std::path::Path;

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

    /// The `.sc` file at `path` by itself, as a formatter needs call. It may be empty.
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
        let calls = calls.map(|call| {
            (
                Run::new(call.start - 1, call.end + 1),
                syntax.parse(call, is_sound),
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

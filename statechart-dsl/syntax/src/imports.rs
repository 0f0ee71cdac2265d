//! Takes a document's `import`s, and gives the items of the files they reach.

use crate::documents::Syntax;
use crate::token::Run;
use crate::tree::{Item, ItemKind};
use rustc_hash::FxHashSet;
use statechart_source::finding::Finding;
use statechart_source::limits;
use std::path::{Path, PathBuf};

pub(super) struct Importer<'a> {
    syntax: &'a mut Syntax,
    /// The files being read, outermost first, each with its canonical path.
    chain: Vec<(PathBuf, PathBuf)>,
    seen: FxHashSet<PathBuf>,
    pub items: Vec<Item>,
    /// Whether every file could be read.
    pub is_complete: bool,
}

impl<'a> Importer<'a> {
    pub fn new(syntax: &'a mut Syntax, importing: &Path) -> Self {
        let canonical = importing.canonicalize().unwrap_or_default();
        Self {
            syntax,
            chain: vec![(importing.to_owned(), canonical)],
            seen: FxHashSet::default(),
            items: Vec::new(),
            is_complete: true,
        }
    }

    pub fn follow(&mut self, items: &[Item], folder: &Path) {
        for item in items {
            if let ItemKind::Import { path } = item.kind
                && let Err(finding) = self.import(path, folder)
            {
                self.syntax.findings.push(*finding);
                self.is_complete = false;
            }
        }
    }

    fn import(&mut self, token: usize, folder: &Path) -> Result<(), Box<Finding>> {
        let tokens = &self.syntax.tokens;
        let name = tokens.parse(
            Run::single(token),
            "a file's name",
            <syn::LitStr as syn::parse::Parse>::parse,
        )?;
        let (path, span) = (folder.join(name.value()), tokens[token].span);
        if !path.is_file() {
            self.syntax.missing.push(path.clone());
        }
        let error =
            |message: String, help: &str| Box::new(Finding::invalid(span, message).help(help));
        let unreadable = |cause: std::io::Error| {
            error(
                format!("cannot read `{}`: {cause}", path.display()),
                "the path is relative to the importing file; in a macro, to the crate's root",
            )
        };
        let canonical = path.canonicalize().map_err(unreadable)?;
        if let Some(start) = self.chain.iter().position(|(_, open)| *open == canonical) {
            let files = self.chain[start..]
                .iter()
                .map(|(path, _)| path)
                .chain([&path]);
            let names: Vec<_> = files
                .map(|file| file.file_name().unwrap_or_default().to_string_lossy())
                .collect();
            let message = format!("these files import each other: {}", names.join(" → "));
            return Err(error(message, "move what they share to a file of its own"));
        }
        if self.chain.len() > limits::INCLUDE_DEPTH {
            let message = format!(
                "imports are nested more than {} deep",
                limits::INCLUDE_DEPTH
            );
            return Err(error(message, "import the files side by side"));
        }
        if !canonical.is_file() {
            return Err(error(
                format!("`{}` is not a file", path.display()),
                "name a `.sc` file",
            ));
        }
        if !self.seen.insert(canonical.clone()) {
            return Ok(());
        }
        let bytes = match self.syntax.unsaved.get(&canonical) {
            Some(text) => text.as_bytes().to_vec(),
            None => statechart_source::read(&path).map_err(unreadable)?,
        };
        let (run, is_sound) = self.syntax.lex_bytes(&path, &bytes);
        let items = self.syntax.parse(run, is_sound);
        self.is_complete &= is_sound;
        self.chain.push((path.clone(), canonical));
        self.follow(&items, path.parent().unwrap_or(folder));
        self.chain.pop();
        self.items.extend(items);
        Ok(())
    }
}

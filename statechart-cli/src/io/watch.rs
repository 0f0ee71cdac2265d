//! Tells when a chart file, or one that it imports, has changed.
//!
//! It polls, which works on every file system and with editors that save by renaming.

use statechart_dsl::__private::passes::Compilation;
use statechart_dsl::__private::syntax::Syntax;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// `None` for a file that is missing. It stays watched, for when it is back.
type Stamp = Option<(Option<SystemTime>, u64)>;

#[derive(Default)]
pub struct Watch(BTreeMap<PathBuf, Stamp>);

impl Watch {
    pub fn new(file: &Path) -> Self {
        Self([(file.to_owned(), stamp(file))].into())
    }

    pub fn add(&mut self, compilation: &Compilation) {
        self.add_files(&compilation.syntax);
    }

    /// Also watches every file that was read for `syntax`, and each that was missing.
    pub fn add_files(&mut self, syntax: &Syntax) {
        let read = syntax.sources.files().iter().map(|file| &file.path);
        for path in read.chain(&syntax.missing) {
            self.0
                .entry(path.clone())
                .or_insert_with_key(|path| stamp(path));
        }
    }

    /// Since this was last asked. Ask before reading, so that no change is missed.
    pub fn changed(&mut self) -> Vec<PathBuf> {
        let changed = self.0.iter_mut().filter_map(|(path, seen)| {
            let now = stamp(path);
            (std::mem::replace(seen, now) != now).then(|| path.clone())
        });
        changed.collect()
    }

    pub fn has_changed(&mut self) -> bool {
        !self.changed().is_empty()
    }
}

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok(), metadata.len()))
}

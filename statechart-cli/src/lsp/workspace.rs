//! The editor's open texts and the chart files around them. Takes a path, and gives its charts.

use super::places;
use crate::io::folders;
use lsp_types::{Location, Uri};
use serde_json::Value;
use statechart_dsl::__private::chart::{self, Chart};
use statechart_dsl::__private::finding::Finding;
use statechart_dsl::__private::passes::extension;
use statechart_dsl::__private::source::{self, Sources, Span};
use statechart_dsl::__private::syntax::{Syntax, Unsaved};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone)]
pub struct Workspace {
    /// As the editor spells them.
    folders: Vec<PathBuf>,
    /// Each open file's URI as the editor spells it, and its version.
    open: BTreeMap<PathBuf, (Uri, i32)>,
    texts: Unsaved,
}

/// One file, read with those that it imports.
pub struct Unit {
    pub syntax: Syntax,
    pub charts: Vec<Chart>,
    /// Of syntax and names only.
    pub findings: Vec<Finding>,
    /// The canonical path of each of the syntax's files.
    pub paths: Vec<PathBuf>,
}

impl Workspace {
    /// From the parameters of `initialize`.
    pub fn new(params: &Value) -> Self {
        let folders = params["workspaceFolders"].as_array().into_iter().flatten();
        let uris = folders
            .map(|folder| &folder["uri"])
            .chain([&params["rootUri"]]);
        let uris = uris.filter_map(|uri| uri.as_str()?.parse().ok());
        let folders: BTreeSet<_> = uris.map(|uri| places::spelt_path(&uri)).collect();
        Self {
            folders: folders.into_iter().collect(),
            open: BTreeMap::new(),
            texts: Unsaved::new(),
        }
    }

    pub fn set(&mut self, uri: &Uri, version: i32, text: &str) {
        let path = places::path(uri);
        self.open.insert(path.clone(), (uri.clone(), version));
        // The compiler would drop a byte order mark, but the editor counts one that it sends.
        match text.strip_prefix('\u{feff}') {
            Some(rest) => self.suppose(path, &format!(" {rest}")),
            None => self.suppose(path, text),
        }
    }

    /// Has the file read as `text` from now on.
    pub fn suppose(&mut self, path: PathBuf, text: &str) {
        self.texts.insert(path, text.into());
    }

    pub fn close(&mut self, uri: &Uri) {
        // A deleted file's path may no longer be what it was when it was opened.
        self.open.retain(|path, (open, _)| {
            let stays = open != uri;
            if !stays {
                self.texts.remove(path);
            }
            stays
        });
    }

    pub fn open_paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.open.keys()
    }

    pub fn version(&self, path: &Path) -> Option<i32> {
        Some(self.open.get(path)?.1)
    }

    /// Through the same links as the workspace, or else as an open file near it.
    pub fn uri(&self, path: &Path) -> Uri {
        if let Some((uri, _)) = self.open.get(path) {
            return uri.clone();
        }
        let open: Vec<_> = self
            .open
            .values()
            .map(|document| places::spelt_path(&document.0))
            .collect();
        let folders = self.folders.iter().map(PathBuf::as_path);
        let mut folders = folders.chain(open.iter().flat_map(|file| file.ancestors().skip(1)));
        let spelt = folders.find_map(|folder| {
            Some(folder.join(path.strip_prefix(folder.canonicalize().ok()?).ok()?))
        });
        places::uri(spelt.as_deref().unwrap_or(path))
    }

    pub fn location(&self, sources: &Sources, span: Span) -> Location {
        let uri = self.uri(&places::canonical(&sources[span.file].path));
        Location::new(uri, places::range(sources, span))
    }

    pub fn text(&self, path: &Path) -> Option<Arc<str>> {
        let on_disk = || {
            let bytes = path.is_file().then(|| source::read(path).ok())??;
            Some(source::decode(&bytes).ok()?.into())
        };
        self.texts.get(path).cloned().or_else(on_disk)
    }

    pub fn syntax(&self, path: &Path) -> Option<Syntax> {
        Some(Syntax::from_editor(
            path,
            self.text(path)?.as_bytes(),
            self.texts.clone(),
        ))
    }

    pub fn unit(&self, path: &Path) -> Option<Unit> {
        let syntax = self.syntax(path)?;
        let (charts, findings) = chart::resolve(&syntax);
        let files = syntax.sources.files().iter();
        let paths = files.map(|file| places::canonical(&file.path)).collect();
        Some(Unit {
            syntax,
            charts,
            findings,
            paths,
        })
    }

    /// The file's unit, then every unit that shares a file with one before it. A name in a
    /// fragment means something only in the machines that include it.
    pub fn linked_units(&self, path: &Path) -> Option<Vec<Unit>> {
        let may_link = |path: &Path| {
            self.text(path)
                .is_some_and(|text| text.contains("import") || text.contains("fragment"))
        };
        let mut units = vec![self.unit(path)?];
        if !may_link(path) {
            return Some(units);
        }
        let mut files: BTreeSet<PathBuf> = self.open.keys().cloned().collect();
        let whole = self
            .folders
            .iter()
            .map(|folder| (folder.as_path(), usize::MAX));
        for (folder, depth) in whole.chain(path.parent().map(|folder| (folder, 1))) {
            let found = folders::files_in(folder, depth).flatten();
            let charts = found.filter(|file| extension(file) == "sc");
            files.extend(charts.map(|file| places::canonical(&file)));
        }
        files.retain(|other| other != path && may_link(other));

        let mut others: Vec<Unit> = files.iter().filter_map(|other| self.unit(other)).collect();
        let mut next = 0;
        while let Some(paths) = units.get(next).map(|unit| unit.paths.clone()) {
            units.extend(others.extract_if(.., |other| {
                other.paths.iter().any(|path| paths.contains(path))
            }));
            next += 1;
        }
        Some(units)
    }
}

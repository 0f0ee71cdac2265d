//! Takes a folder, and gives the files under it that may be a user's charts.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

/// In order, and at most `depth` folders down. Hidden files and what Cargo and npm keep are left
/// out. A folder is walked once, however many links lead to it.
pub fn files_in(folder: &Path, depth: usize) -> impl Iterator<Item = walkdir::Result<PathBuf>> {
    let mut seen = HashSet::new();
    let is_wanted = move |entry: &DirEntry| {
        let is_seen = entry.file_type().is_dir()
            && entry
                .path()
                .canonicalize()
                .is_ok_and(|path| !seen.insert(path));
        !is_seen && (entry.depth() == 0 || !is_hidden(entry.path()) && !is_built(entry))
    };
    let walk = WalkDir::new(folder)
        .max_depth(depth)
        .follow_links(true)
        .sort_by_file_name();
    walk.into_iter()
        .filter_entry(is_wanted)
        .filter_map(|entry| match entry {
            Ok(entry) => (!entry.file_type().is_dir()).then(|| Ok(entry.into_path())),
            Err(fault) => match fault.path() {
                Some(path) if fault.loop_ancestor().is_some() || is_hidden(path) => None,
                // A broken link matters only to a caller that goes on to read it.
                Some(path) if !path.exists() => Some(Ok(path.to_owned())),
                _ => Some(Err(fault)),
            },
        })
}

/// Editors keep their lock and swap files under such names.
fn is_hidden(path: &Path) -> bool {
    path.file_name()
        .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

fn is_built(entry: &DirEntry) -> bool {
    let (path, name) = (entry.path(), entry.file_name());
    entry.file_type().is_dir()
        && (name == "node_modules"
            || name == "target" && path.with_file_name("Cargo.toml").exists()
            || path.join("CACHEDIR.TAG").exists())
}

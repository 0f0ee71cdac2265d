//! Writes a command's result to a file or standard output, and its findings to standard error.

use crate::failure::Failure;
use statechart_dsl::__private::finding::Finding;
use statechart_dsl::__private::report;
use statechart_dsl::__private::source::Sources;
use std::fs;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

/// To standard output if there is no `path`, or it is `-`.
pub fn write(path: Option<&Path>, contents: &[u8]) -> Result<(), Failure> {
    match path.filter(|&path| path != Path::new("-")) {
        Some(path) => replace(path, contents).map_err(Failure::file("write", path)),
        None => {
            let mut stdout = io::stdout().lock();
            stdout.write_all(contents)?;
            Ok(stdout.flush()?)
        }
    }
}

/// Refuses to write a command's result over the file that it was made from.
pub fn write_from(source: &Path, path: Option<&Path>, contents: &[u8]) -> Result<(), Failure> {
    if let Some(path) = path.and_then(|path| path.canonicalize().ok())
        && path.is_file()
        && source.canonicalize().is_ok_and(|source| source == path)
    {
        return Err(Failure::Usage(format!(
            "the output would replace `{}`; give `-o` another file",
            source.display()
        )));
    }
    write(path, contents)
}

/// The file is either as it was or whole. A link to it stays a link.
fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return fs::write(path, contents);
    }
    if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    // Opened as any new file is, since a temporary one would be private to its owner.
    let mut draft = tempfile::Builder::new()
        .prefix(".statechart")
        .make_in(folder, |path| fs::File::create_new(path))?;
    draft.write_all(contents)?;
    if let Some(old) = old {
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.persist(&path)?;
    Ok(())
}

/// Whether to colour what goes to `stream`.
pub fn wants_colour(stream: &impl IsTerminal) -> bool {
    let variable = |name| std::env::var_os(name).unwrap_or_default();
    stream.is_terminal() && variable("NO_COLOR").is_empty() && variable("TERM") != "dumb"
}

pub fn findings(findings: &[Finding], sources: &Sources) {
    to_stderr(&report::render(
        findings,
        sources,
        wants_colour(&io::stderr()),
    ));
}

/// Unlike `eprint!`, does not panic if nobody reads.
pub fn to_stderr(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}

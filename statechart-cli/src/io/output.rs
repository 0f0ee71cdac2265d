//! Writes a command's result to a file or standard output, and its findings to standard error.

use super::failure::Failure;
use super::save;
use same_file::Handle;
use statechart_dsl::__private::finding::{self, Finding};
use statechart_dsl::__private::source::Sources;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

pub fn print(contents: &[u8]) -> Result<(), Failure> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(contents)?;
    Ok(stdout.flush()?)
}

/// To standard output if there is no `path`, or it is `-`. Never over a file that it was made from.
pub fn write(sources: &Sources, path: Option<&Path>, contents: &[u8]) -> Result<(), Failure> {
    let path = path.filter(|&path| path != Path::new("-"));
    protect(sources, path)?;
    match path {
        Some(path) => save::write(path, contents).map_err(Failure::file("write", path)),
        None => print(contents),
    }
}

/// Fails if the file, or else standard output, is one of the sources.
pub fn protect(sources: &Sources, path: Option<&Path>) -> Result<(), Failure> {
    let destination = path.map_or_else(|| Handle::stdout().ok(), identity);
    let mut inputs = sources.files().iter().map(|file| &file.path);
    if destination.is_some()
        && let Some(input) = inputs.find(|input| identity(input) == destination)
    {
        return Err(Failure::Usage(format!(
            "the output would replace `{}`; give `-o` another file",
            input.display()
        )));
    }
    Ok(())
}

/// Only of a plain file, since opening a pipe would wait for its other end.
fn identity(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok())?
}

/// Whether to colour what goes to `stream`.
pub fn wants_colour(stream: &impl IsTerminal) -> bool {
    let variable = |name| std::env::var_os(name).unwrap_or_default();
    stream.is_terminal() && variable("NO_COLOR").is_empty() && variable("TERM") != "dumb"
}

pub fn findings(findings: &[Finding], sources: &Sources) {
    to_stderr(&finding::render(
        findings,
        sources,
        wants_colour(&io::stderr()),
    ));
}

/// Unlike `eprint!`, does not panic if nobody reads.
pub fn to_stderr(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}

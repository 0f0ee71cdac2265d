//! Takes chart files in a build script, and gives Rust files in `OUT_DIR`.

use super::warning::{condition, warning};
use crate::passes::{self, Compilation, Goal};
use proc_macro2::{Span, TokenStream};
use quote::quote;
use statechart_source::finding::Code;
use statechart_source::report;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::{fmt, fs, io};

/// Lists the files written by the last run, so that those of charts now gone can be removed.
const MANIFEST: &str = "statechart-outputs.txt";

/// Why [`compile`] failed.
///
/// `Debug` and `Display` both give the whole report, so `main` can simply return it.
pub struct Error {
    report: String,
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.report.trim_end())
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl std::error::Error for Error {}

impl Error {
    fn io(verb: &str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self {
            report: format!("cannot {verb} `{}`: {cause}", path.display()),
        }
    }
}

/// Compiles a chart file, or every `.sc` and `.scxml` file under a folder, from a build script.
///
/// `charts/ghost.sc` is then included with `statechart_runtime::include_chart!("ghost")`, and
/// `charts/foes/boss.sc` with `include_chart!("foes/boss")`. Cargo runs the script again when a
/// chart or a file that it imports is changed, added or removed.
///
/// Cargo shows the charts' warnings. Each is also a warning of rustc's where its chart is included,
/// so `-D warnings` refuses it, unless it only tells how SCXML or a drawing was converted.
///
/// ```no_run
/// fn main() -> Result<(), statechart_dsl::Error> {
///     statechart_dsl::compile("charts")
/// }
/// ```
///
/// # Errors
///
/// If a chart has errors, or a file cannot be read or written.
pub fn compile(path: impl AsRef<Path>) -> Result<(), Error> {
    // One script may call this several times.
    static WRITTEN: Mutex<BTreeMap<PathBuf, PathBuf>> = Mutex::new(BTreeMap::new());
    let Some(out_dir) = std::env::var_os("OUT_DIR") else {
        let report =
            "`OUT_DIR` is not set: call `statechart_dsl::compile` from `build.rs`".to_owned();
        return Err(Error { report });
    };
    let mut written = WRITTEN.lock().unwrap_or_else(PoisonError::into_inner);
    let mut build = Build {
        out_dir: Path::new(&out_dir),
        written: &mut written,
        for_cargo: Vec::new(),
    };
    let result = build.compile(path.as_ref());
    for line in build.for_cargo {
        println!("cargo::{line}");
    }
    result
}

pub struct Build<'a> {
    pub out_dir: &'a Path,
    /// The chart behind each file in `out_dir`.
    pub written: &'a mut BTreeMap<PathBuf, PathBuf>,
    /// Instructions, without their `cargo::`.
    pub for_cargo: Vec<String>,
}

impl Build<'_> {
    pub fn compile(&mut self, path: &Path) -> Result<(), Error> {
        self.watch(path);
        let mut charts = Vec::new();
        let base = if path.is_dir() {
            charts = files_in(path)?;
            charts.retain(|file| matches!(&*crate::format::extension(file), "sc" | "scxml"));
            path
        } else {
            charts.push(path.to_owned());
            path.parent().unwrap_or(path)
        };
        if charts.is_empty() {
            self.warn(&format!(
                "`{}` holds no `.sc` or `.scxml` file",
                path.display()
            ));
        }
        // On a disk that ignores case, a stale `Lamp.rs` is the file that `lamp.rs` is written to.
        self.remove_stale()?;
        let mut reports = Vec::new();
        for chart in &charts {
            let output = chart
                .strip_prefix(base)
                .unwrap_or(chart)
                .with_extension("rs");
            let result = passes::with_deep_stack(|| self.compile_file(chart, output));
            reports.extend(result.err().map(|error| error.to_string()));
        }
        self.write_manifest()?;
        if reports.is_empty() {
            Ok(())
        } else {
            Err(Error {
                report: reports.join("\n\n"),
            })
        }
    }

    fn compile_file(&mut self, chart: &Path, output: PathBuf) -> Result<(), Error> {
        let bytes = statechart_source::read(chart).map_err(Error::io("read", chart))?;
        let destination = self.out_dir.join(&output);
        if let Some(other) = self
            .written
            .insert(output, chart.to_owned())
            .filter(|other| other != chart)
        {
            let (first, second) = (other.display(), chart.display());
            return Err(Error {
                report: format!(
                    "`{first}` and `{second}` would be included by the same name; rename one"
                ),
            });
        }
        let mut compilation =
            passes::run(passes::read(chart, &bytes), &Goal::code_for_a_file(), None);
        let sources = &compilation.syntax.sources;
        for import in &sources.files()[1..] {
            self.watch(&import.path);
        }
        if compilation.has_errors() {
            let report = report::render(&compilation.findings, sources, false);
            return Err(Error {
                report: format!("could not compile `{}`\n\n{report}", chart.display()),
            });
        }
        for warning in &compilation.findings {
            self.warn(&report::brief(warning, sources));
        }
        let warnings = warnings_for_rustc(&compilation);
        if let Some(machine) = compilation.machines.last_mut() {
            machine.code.extend(warnings);
        }
        let folder = destination.parent().unwrap_or(self.out_dir);
        fs::create_dir_all(folder).map_err(Error::io("create", folder))?;
        let text = passes::rust_file(compilation.machines, &compilation.syntax);
        fs::write(&destination, text).map_err(Error::io("write", &destination))
    }

    fn watch(&mut self, path: &Path) {
        // A line break would end the instruction, and begin another.
        let path = path.to_string_lossy().replace(['\n', '\r'], " ");
        self.for_cargo.push(format!("rerun-if-changed={path}"));
    }

    fn warn(&mut self, text: &str) {
        self.for_cargo
            .extend(text.lines().map(|line| format!("warning={line}")));
    }

    fn remove_stale(&self) -> Result<(), Error> {
        let manifest = self.out_dir.join(MANIFEST);
        for output in fs::read_to_string(&manifest)
            .unwrap_or_default()
            .lines()
            .map(Path::new)
        {
            let path = self.out_dir.join(output);
            if !self.written.contains_key(output) && path.is_file() {
                fs::remove_file(&path).map_err(Error::io("remove", &path))?;
            }
        }
        Ok(())
    }

    fn write_manifest(&self) -> Result<(), Error> {
        let manifest = self.out_dir.join(MANIFEST);
        let names = self.written.keys().filter_map(|output| output.to_str());
        let lines: Vec<_> = names.filter(|name| !name.contains('\n')).collect();
        fs::write(&manifest, lines.join("\n")).map_err(Error::io("write", &manifest))
    }
}

/// Cargo's own warnings cannot fail a build, so rustc repeats their first lines.
fn warnings_for_rustc(compilation: &Compilation) -> TokenStream {
    // These have no fix in their file, and no `allow`.
    let is_of_conversion = |code| matches!(code, Code::ScxmlImport | Code::DiagramImport);
    let findings = compilation.findings.iter();
    let warnings = findings
        .filter(|finding| !is_of_conversion(finding.code))
        .map(|finding| {
            let place = compilation.syntax.sources.location(finding.span);
            let message = format!("{place}: {}", finding.message);
            let condition = condition(finding, &compilation.machines);
            let warning = warning(finding.code, &message, Span::call_site());
            quote!(#condition #warning)
        });
    warnings.collect()
}

/// Every file under `folder` that is not hidden, in order. This takes no library, since the macro's
/// users would have to build it.
fn files_in(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let mut files = Vec::new();
    walk(folder, &mut BTreeSet::new(), &mut files)?;
    Ok(files)
}

/// A folder is walked once, however many links lead to it.
fn walk(
    folder: &Path,
    seen: &mut BTreeSet<PathBuf>,
    files: &mut Vec<PathBuf>,
) -> Result<(), Error> {
    if !seen.insert(folder.canonicalize().map_err(Error::io("read", folder))?) {
        return Ok(());
    }
    let mut paths = BTreeSet::new();
    for entry in fs::read_dir(folder).map_err(Error::io("read", folder))? {
        let entry = entry.map_err(Error::io("read", folder))?;
        // Editors keep their lock and swap files under such names.
        if !entry.file_name().to_string_lossy().starts_with('.') {
            paths.insert(entry.path());
        }
    }
    for path in paths {
        if path.is_dir() {
            walk(&path, seen, files)?;
        } else {
            files.push(path);
        }
    }
    Ok(())
}

//! Takes the files that changed, and gives the findings that the editor must show anew.

use super::places;
use super::workspace::Workspace;
use crate::io::watch::Watch;
use lsp_types::{
    Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, DiagnosticTag, NumberOrString,
    PublishDiagnosticsParams, Uri,
};
use statechart_dsl::__private::finding::{Code, Finding};
use statechart_dsl::__private::passes::{self, Goal};
use statechart_dsl::__private::source::Sources;
use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Board {
    /// Every file that a report has read, or tried to.
    watch: Watch,
    /// By open file.
    reports: BTreeMap<PathBuf, Report>,
}

#[derive(Default)]
struct Report {
    /// The file and each that it imports, with the URI that its findings were shown under.
    files: BTreeMap<PathBuf, (Uri, Vec<Diagnostic>)>,
    /// If so, a change to any file may supply what is missing.
    lacks_imports: bool,
}

impl Board {
    pub fn refresh(
        &mut self,
        workspace: &Workspace,
        mut stale: BTreeSet<PathBuf>,
    ) -> Vec<PublishDiagnosticsParams> {
        let on_disk = self
            .watch
            .changed()
            .into_iter()
            .map(|path| places::canonical(&path));
        stale.extend(on_disk.filter(|path| workspace.version(path).is_none()));
        if stale.is_empty() {
            return Vec::new();
        }
        let mut touched = BTreeMap::new();
        let mut touch = |report: &Report| {
            touched.extend(
                report
                    .files
                    .iter()
                    .map(|(path, (uri, _))| (path.clone(), uri.clone())),
            );
        };
        self.reports.retain(|path, report| {
            let is_fresh = workspace.version(path).is_some()
                && !report.lacks_imports
                && !report.files.keys().any(|file| stale.contains(file));
            if !is_fresh {
                touch(report);
            }
            is_fresh
        });
        for path in workspace.open_paths() {
            if !self.reports.contains_key(path)
                && let Ok(Some(report)) = catch_unwind(AssertUnwindSafe(|| {
                    report(workspace, path, &mut self.watch)
                }))
            {
                touch(&report);
                self.reports.insert(path.clone(), report);
            }
        }
        let publish = |(path, uri): (PathBuf, Uri)| {
            PublishDiagnosticsParams::new(uri, self.findings_in(&path), workspace.version(&path))
        };
        touched.into_iter().map(publish).collect()
    }

    /// A fragment's file has the findings of every open machine that includes it, each once.
    fn findings_in(&self, path: &Path) -> Vec<Diagnostic> {
        let reports = self
            .reports
            .values()
            .filter_map(|report| report.files.get(path));
        let mut all: Vec<_> = reports.flat_map(|(_, found)| found.clone()).collect();
        all.sort_by(|a, b| (a.range.start, &a.message).cmp(&(b.range.start, &b.message)));
        all.dedup_by(|a, b| a.range == b.range && a.message == b.message);
        all
    }
}

fn report(workspace: &Workspace, path: &Path, watch: &mut Watch) -> Option<Report> {
    let syntax = workspace.syntax(path)?;
    watch.add_files(&syntax);
    let compilation = passes::run(syntax, &Goal::Check, None);
    let sources = &compilation.syntax.sources;
    let lacks_imports = compilation
        .syntax
        .documents
        .iter()
        .any(|document| !document.has_all_imports);
    let mut files = BTreeMap::new();
    for (index, file) in (0..).zip(sources.files()) {
        let path = if index == 0 {
            path.to_owned()
        } else {
            places::canonical(&file.path)
        };
        let findings = compilation
            .findings
            .iter()
            .filter(|finding| finding.span.file.0 == index);
        let found = findings
            .map(|finding| diagnostic(workspace, sources, finding))
            .collect();
        files.insert(path.clone(), (workspace.uri(&path), found));
    }
    Some(Report {
        files,
        lacks_imports,
    })
}

fn diagnostic(workspace: &Workspace, sources: &Sources, finding: &Finding) -> Diagnostic {
    let mut message = finding.message.clone();
    for (kind, text) in finding.footers() {
        message += &format!("\n{kind}: {text}");
    }
    let related = finding
        .labels
        .iter()
        .map(|(span, label)| DiagnosticRelatedInformation {
            location: workspace.location(sources, *span),
            message: label.clone(),
        });
    let is_unused = matches!(
        finding.code,
        Code::UnreachableState | Code::DeadTransition | Code::UnusedEvent
    );
    Diagnostic {
        range: places::range(sources, finding.span),
        severity: Some(match finding.is_error() {
            true => DiagnosticSeverity::ERROR,
            false => DiagnosticSeverity::WARNING,
        }),
        code: Some(NumberOrString::String(finding.code.name().to_owned())),
        source: Some("statechart".to_owned()),
        message,
        related_information: Some(related.collect()),
        tags: is_unused.then(|| vec![DiagnosticTag::UNNECESSARY]),
        ..Diagnostic::default()
    }
}

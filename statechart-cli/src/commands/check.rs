//! `statechart check`: the findings of chart files, for people or as JSON.

use crate::io::failure::Failure;
use crate::io::{input, output};
use serde::Serialize;
use statechart_dsl::__private::chart::Chart;
use statechart_dsl::__private::finding::{Finding, Severity};
use statechart_dsl::__private::passes::Goal;
use statechart_dsl::__private::source::Sources;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// Report errors, and states and transitions that cannot work as written
#[derive(clap::Args)]
pub struct Args {
    /// .sc, .scxml, .puml, .mmd, .md or .rs files, or folders
    #[arg(required = true, value_name = "FILE", value_hint = clap::ValueHint::AnyPath)]
    files: Vec<PathBuf>,
    /// Check only the machine of this name
    #[arg(long, value_name = "NAME")]
    machine: Option<String>,
    /// Print the findings as JSON, on standard output
    #[arg(long)]
    json: bool,
    /// Make every warning an error
    #[arg(long, short = 'D', value_name = "WHAT", value_parser = ["warnings"])]
    deny: Option<String>,
}

#[derive(Serialize)]
struct Report {
    findings: Vec<Entry>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    fragments: Vec<Fragment>,
}

/// One that was checked by itself.
#[derive(Serialize)]
struct Fragment {
    name: String,
    file: String,
    /// The names that it needs from outside, by their kind.
    needs: BTreeMap<&'static str, Vec<String>>,
}

impl Fragment {
    fn new(chart: &Chart, file: &Path) -> Option<Self> {
        let mut needs = BTreeMap::<_, Vec<_>>::new();
        for need in &chart.outside.as_ref()?.needs {
            needs
                .entry(need.kind)
                .or_default()
                .push(need.name.text.clone());
        }
        Some(Self {
            name: chart.name.text.clone(),
            file: file.display().to_string(),
            needs,
        })
    }

    fn note(&self) -> String {
        let kinds = self
            .needs
            .iter()
            .map(|(kind, names)| format!("  {kind}s: {}\n", names.join(", ")));
        format!(
            "note: fragment `{}` in {} needs from outside\n{}",
            self.name,
            self.file,
            kinds.collect::<String>()
        )
    }
}

#[derive(Serialize)]
struct Entry {
    code: &'static str,
    severity: &'static str,
    message: String,
    file: String,
    line: usize,
    column: usize,
    states: Vec<String>,
    witness: Vec<String>,
    help: Option<String>,
}

impl Entry {
    fn new(finding: Finding, sources: &Sources) -> Self {
        let (line, column) = sources.position(finding.span);
        Self {
            code: finding.code.name(),
            severity: finding.severity_name(),
            message: finding.message,
            file: sources[finding.span.file].path.display().to_string(),
            line,
            column,
            states: finding.states,
            witness: finding.witness,
            help: finding.help,
        }
    }
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let mut failures = Vec::new();
    let (mut entries, mut fragments) = (Vec::new(), Vec::new());
    let mut missing_machine = args.machine.as_deref();
    for file in input::files(&args.files, &["sc", "scxml"]) {
        let compile = |file: PathBuf| {
            Ok((
                input::compile(&file, &Goal::Check, args.machine.as_deref())?,
                file,
            ))
        };
        let (mut compilation, file) = match file.and_then(compile) {
            Ok(compiled) => compiled,
            Err(failure) => {
                failures.push(failure);
                continue;
            }
        };
        if let Some(name) = &args.machine {
            if input::has_machine(&compilation, name) {
                missing_machine = None;
            } else if !compilation.machines.is_empty() {
                continue;
            }
        }
        for finding in compilation
            .findings
            .iter_mut()
            .filter(|_| args.deny.is_some())
        {
            finding.severity = Severity::Error;
        }
        failures.extend(compilation.has_errors().then_some(Failure::Reported));
        let sources = &compilation.syntax.sources;
        if !args.json {
            output::findings(&compilation.findings, sources);
        }
        fragments.extend(
            compilation
                .machines
                .iter()
                .filter_map(|machine| Fragment::new(&machine.chart, &file)),
        );
        entries.extend(
            compilation
                .findings
                .into_iter()
                .map(|finding| Entry::new(finding, sources)),
        );
    }
    if let Some(name) = missing_machine.filter(|_| failures.is_empty()) {
        failures.push(Failure::Usage(format!("no machine is called `{name}`")));
    }
    if args.json {
        let json = serde_json::to_string(&Report {
            findings: entries,
            fragments,
        })
        .expect("findings are plain data");
        failures.extend(output::print((json + "\n").as_bytes()).err());
    } else {
        let needy = fragments
            .iter()
            .filter(|fragment| !fragment.needs.is_empty());
        output::to_stderr(&(needy.map(Fragment::note).collect::<String>() + &summary(&entries)));
    }
    failures
        .into_iter()
        .reduce(Failure::and)
        .map_or(Ok(()), Err)
}

/// "1 error, 2 warnings", or nothing.
fn summary(entries: &[Entry]) -> String {
    let counts = ["error", "warning"].into_iter().filter_map(|severity| {
        match entries
            .iter()
            .filter(|entry| entry.severity == severity)
            .count()
        {
            0 => None,
            1 => Some(format!("1 {severity}")),
            count => Some(format!("{count} {severity}s")),
        }
    });
    let text = counts.collect::<Vec<_>>().join(", ");
    if text.is_empty() { text } else { text + "\n" }
}

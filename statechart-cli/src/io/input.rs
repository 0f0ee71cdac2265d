//! Takes a command's `FILE` and `--machine`, and gives the compiled machines.

use super::failure::Failure;
use super::{folders, output};
use statechart_dsl::__private::chart::{Chart, StateId};
use statechart_dsl::__private::finding::Code;
use statechart_dsl::__private::interpret::{ScriptError, read_state};
use statechart_dsl::__private::passes::{self, Compilation, Goal, Machine};
use statechart_dsl::__private::source;
use statechart_dsl::__private::syntax::Syntax;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Input {
    /// A .sc, .scxml, .puml or .mmd file, a .rs file with `statechart!` in it, or a .md file with a state diagram
    #[arg(value_hint = clap::ValueHint::FilePath)]
    pub file: PathBuf,
    /// Which machine, if the file has several
    #[arg(long, value_name = "NAME")]
    pub machine: Option<String>,
}

/// Shows nothing, and fails only if the file cannot be read.
pub fn compile(file: &Path, goal: &Goal, machine: Option<&str>) -> Result<Compilation, Failure> {
    let bytes = source::read(file).map_err(Failure::file("read", file))?;
    let syntax = passes::read(file, &bytes);
    Ok(match goal {
        Goal::Check => {
            super::progress::shown(|report| passes::run_reporting(syntax, goal, machine, report))
        }
        Goal::Plan | Goal::Code(_) => passes::run(syntax, goal, machine),
    })
}

/// The paths, each folder replaced by the files under it that have one of the `extensions`, and its
/// Rust files that call `statechart!`. What Cargo and npm keep there is left out.
pub fn files(paths: &[PathBuf], extensions: &[&str]) -> Vec<Result<PathBuf, Failure>> {
    let is_chart = |file: &PathBuf| match &*passes::extension(file) {
        "rs" => source::read(file).is_ok_and(|bytes| Syntax::has_macro_call(file, &bytes)),
        other => extensions.contains(&other),
    };
    let expand = |path: &PathBuf| {
        if !path.is_dir() {
            return vec![Ok(path.clone())];
        }
        let files: Vec<_> = match folders::files_in(path, usize::MAX).collect() {
            Ok(files) => files,
            Err(fault) => return vec![Err(Failure::Usage(fault.to_string()))],
        };
        let charts: Vec<_> = files.into_iter().filter(is_chart).map(Ok).collect();
        if charts.is_empty() {
            output::to_stderr(&format!("warning: `{}` holds no chart\n", path.display()));
        }
        charts
    };
    paths.iter().flat_map(expand).collect()
}

impl Input {
    /// Fails, with the errors shown, unless the chart is valid. Other findings do not stop it,
    /// and are not shown.
    pub fn load(&self, goal: &Goal) -> Result<Compilation, Failure> {
        let compilation = compile(&self.file, goal, self.machine.as_deref())?;
        if compilation
            .findings
            .iter()
            .any(|finding| finding.code == Code::Invalid)
        {
            output::findings(&compilation.findings, &compilation.syntax.sources);
            return Err(Failure::Reported);
        }
        match &self.machine {
            Some(name) if !has_machine(&compilation, name) => {
                Err(self.usage(&compilation, &format!("has no machine `{name}`")))
            }
            _ => Ok(compilation),
        }
    }

    /// The one machine of what [`Self::load`] gave.
    pub fn only_machine<'a>(&self, compilation: &'a Compilation) -> Result<&'a Machine, Failure> {
        match &compilation.machines[..] {
            [] => Err(self.usage(compilation, "has no machine")),
            [only] => Ok(only),
            // Namesakes are in different modules, or under different `#[cfg]`s.
            [first, ..] if self.machine.is_some() => Ok(first),
            _ => Err(self.usage(compilation, "has several machines")),
        }
    }

    pub fn usage(&self, compilation: &Compilation, problem: &str) -> Failure {
        let choices = compilation
            .machines
            .iter()
            .map(|machine| format!("`--machine {}`", machine.chart.name.text));
        let choices = choices.collect::<Vec<_>>().join(" or ");
        let help = if choices.is_empty() {
            choices
        } else {
            format!("; choose with {choices}")
        };
        Failure::Usage(format!("`{}` {problem}{help}", self.file.display()))
    }
}

pub fn has_machine(compilation: &Compilation, name: &str) -> bool {
    compilation
        .machines
        .iter()
        .any(|machine| machine.chart.name.text == name)
}

pub fn state(chart: &Chart, name: &str) -> Result<StateId, Failure> {
    read_state(chart, name)
        .map_err(|ScriptError { message, help }| Failure::Usage(format!("{message}; {help}")))
}

//! The subcommands. Each has a file, with its `Args` and its `run`.

mod check;
mod completions;
mod convert;
mod coverage;
mod diff;
mod explain;
mod fmt;
mod generate;
mod lsp;
mod paths;
mod render;
mod run;
mod serve;

use crate::io::failure::Failure;

/// Check, draw, run, format and convert statecharts.
///
/// Exit status: 0 if all is well, 1 if a chart or script has errors, 2 for bad usage or a file
/// that cannot be read or written.
#[derive(clap::Parser)]
#[command(name = "statechart", version)]
pub enum Command {
    Check(check::Args),
    Render(render::Args),
    Gen(generate::Args),
    Convert(convert::Args),
    Fmt(fmt::Args),
    Run(run::Args),
    Serve(serve::Args),
    Explain(explain::Args),
    Paths(paths::Args),
    Coverage(coverage::Args),
    Diff(diff::Args),
    Lsp(lsp::Args),
    Completions(completions::Args),
}

impl Command {
    pub fn run(&self) -> Result<(), Failure> {
        match self {
            Self::Check(args) => check::run(args),
            Self::Render(args) => render::run(args),
            Self::Gen(args) => generate::run(args),
            Self::Convert(args) => convert::run(args),
            Self::Fmt(args) => fmt::run(args),
            Self::Run(args) => run::run(args),
            Self::Serve(args) => serve::run(args),
            Self::Explain(args) => explain::run(args),
            Self::Paths(args) => paths::run(args),
            Self::Coverage(args) => coverage::run(args),
            Self::Diff(args) => diff::run(args),
            Self::Lsp(args) => lsp::run(args),
            Self::Completions(args) => completions::run(args),
        }
    }
}

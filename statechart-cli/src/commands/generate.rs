//! `statechart gen`: a chart's Rust, formatted.

use crate::io::failure::Failure;
use crate::io::input::Input;
use crate::io::output;
use statechart_dsl::__private::passes::{self, Goal};
use std::path::PathBuf;

/// Write the Rust that a chart compiles to
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// Write to this file, not to standard output
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let compilation = args.input.load(&Goal::code_for_a_file())?;
    output::findings(&compilation.findings, &compilation.syntax.sources);
    if compilation.has_errors() {
        return Err(Failure::Reported);
    }
    let text = passes::rust_file(compilation.machines, &compilation.syntax);
    output::write(
        &compilation.syntax.sources,
        args.output.as_deref(),
        text.as_bytes(),
    )
}

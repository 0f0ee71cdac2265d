//! `statechart lsp`: the language server.

use crate::io::failure::Failure;
use crate::io::output;

/// Run the language server for `.sc` files, on standard input and output
#[derive(clap::Args)]
pub struct Args {
    /// Changes nothing; some editors always pass it
    #[arg(long, hide = true)]
    stdio: bool,
}

pub fn run(_: &Args) -> Result<(), Failure> {
    crate::lsp::serve().map_err(|fault| {
        output::to_stderr(&format!("error: {fault}\n"));
        Failure::Reported
    })
}

//! The `statechart` command. Each folder imports only those below it.
//!
//! | Folder | Holds |
//! |---|---|
//! | `commands` | A file for each subcommand, with its `Args` and its `run` |
//! | `lsp`, `simulator` | The two servers |
//! | `diff` | What an edit changes, and whether old saves still load |
//! | `formatter`, `picture` | Charts as tidy text, and as images |
//! | `io` | Reading charts, writing results, and failing |
//! | `trace` | Reading what a program's machines recorded |

mod commands;
mod diff;
mod formatter;
mod io;
mod lsp;
mod picture;
mod simulator;
mod trace;

use clap::Parser;
use io::failure::Failure;
use statechart_dsl::__private::passes;
use std::process::ExitCode;

fn main() -> ExitCode {
    let command = commands::Command::parse();
    match passes::with_deep_stack(|| command.run()) {
        Ok(()) | Err(Failure::ClosedPipe) => ExitCode::SUCCESS,
        Err(Failure::Reported) => ExitCode::from(1),
        Err(Failure::Usage(message)) => {
            io::output::to_stderr(&format!("error: {message}\n"));
            ExitCode::from(2)
        }
    }
}

//! `statechart serve`: a page on which to step through a chart.

use crate::io::failure::Failure;
use crate::io::input::Input;
use std::path::PathBuf;

/// Step through a chart in a browser, or watch a program run it
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// The port on 127.0.0.1; 0 picks a free one [default: 7278, or a free one if that is taken]
    #[arg(long, short)]
    port: Option<u16>,
    /// Show what a program recorded here, and follow it as it grows; `-` is standard input
    #[arg(long, value_name = "TRACE", value_hint = clap::ValueHint::FilePath)]
    trace: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    crate::simulator::serve(&args.input, args.port, args.trace.as_deref())
}

//! `statechart fmt`: lays out charts in the standard way.

use crate::formatter;
use crate::io::failure::Failure;
use crate::io::{input, output, save};
use statechart_dsl::__private::passes;
use statechart_dsl::__private::source::{self, limits};
use std::io::Read;
use std::path::{Path, PathBuf};

/// Lay out .sc files, and each `statechart!` in .rs files, in the standard way
#[derive(clap::Args)]
pub struct Args {
    /// The files or folders to rewrite; `-` formats standard input to standard output
    #[arg(required = true, value_name = "FILE", value_hint = clap::ValueHint::AnyPath)]
    files: Vec<PathBuf>,
    /// Change nothing: print what would change, and fail if anything would
    #[arg(long)]
    check: bool,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let failures = input::files(&args.files, &["sc"])
        .into_iter()
        .filter_map(|file| file.and_then(|file| format_file(&file, args.check)).err());
    failures.reduce(Failure::and).map_or(Ok(()), Err)
}

fn format_file(file: &Path, only_check: bool) -> Result<(), Failure> {
    if passes::Format::of(file).is_translated() {
        return Err(Failure::Usage(format!(
            "`fmt` takes `.sc` and `.rs` files, not `{}`",
            file.display()
        )));
    }
    let is_stdin = file == Path::new("-");
    let mut old = Vec::new();
    if is_stdin {
        std::io::stdin()
            .take(limits::FILE_BYTES as u64 + 1)
            .read_to_end(&mut old)?;
    } else {
        old = source::read(file).map_err(Failure::file("read", file))?;
    }
    let old_text = source::decode(&old).unwrap_or_default();
    let new = match &*passes::extension(file) {
        "rs" => formatter::format_macro_calls(file, &old),
        _ => formatter::format(file, &old).map(|new| formatter::with_line_ends_of(&old_text, new)),
    };
    let new = new.map_err(|syntax| {
        output::findings(&syntax.findings, &syntax.sources);
        Failure::Reported
    })?;
    match (only_check, new.as_bytes() == old) {
        (true, false) => {
            let name = file.display().to_string();
            let diff = similar::TextDiff::configure()
                .timeout(std::time::Duration::from_secs(1))
                .diff_lines(&old_text, &new);
            let mut report = diff.unified_diff().header(&name, &name).to_string();
            if report.is_empty() {
                report = format!("{name} is not UTF-8\n");
            }
            Err(output::print(report.as_bytes())
                .err()
                .into_iter()
                .fold(Failure::Reported, Failure::and))
        }
        (false, _) if is_stdin => output::print(new.as_bytes()),
        (false, false) => save::replace(file, new.as_bytes()).map_err(Failure::file("write", file)),
        _ => Ok(()),
    }
}

//! `statechart diff`: what an edit changes, and whether old saves still load.

use crate::diff::{Diff, machines};
use crate::io::failure::Failure;
use crate::io::input::Input;
use crate::io::output;
use crate::picture;
use statechart_dsl::__private::passes::{Goal, Machine};
use statechart_dsl::__private::picture::View;
use std::path::PathBuf;

/// List what an edit changes, and say whether every save of the old chart loads in the new
#[derive(clap::Args)]
pub struct Args {
    /// The chart before the edit
    #[arg(value_hint = clap::ValueHint::FilePath)]
    old: PathBuf,
    /// The chart after it
    #[arg(value_hint = clap::ValueHint::FilePath)]
    new: PathBuf,
    /// Compare only this machine of NEW
    #[arg(long, value_name = "NAME")]
    machine: Option<String>,
    /// Write a line of JSON for each machine
    #[arg(long)]
    json: bool,
    /// Also draw the new chart, with the changes marked, in the format that the extension names
    #[arg(short, long, value_name = "PICTURE")]
    output: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let format = args.output.as_deref().map(super::render::format_of);
    let format = format.transpose().map_err(Failure::Usage)?;
    let [before, after] = [&args.old, &args.new].map(|file| Input {
        file: file.clone(),
        machine: None,
    });
    let (old, new) = (before.load(&Goal::Plan)?, after.load(&Goal::Plan)?);
    let is_wanted =
        |machine: &Machine| (args.machine.iter()).all(|name| *name == machine.chart.name.text);
    let wanted = Vec::from_iter(new.machines.iter().filter(|machine| is_wanted(machine)));
    if wanted.is_empty() {
        let name = args.machine.as_ref().map(|name| format!(" `{name}`"));
        let problem = format!("has no machine{}", name.unwrap_or_default());
        return Err(after.usage(&new, &problem));
    }
    let diffs = machines::compare(&old, &new, is_wanted);
    if let Some((format, file)) = format.zip(args.output.as_deref()) {
        if wanted.len() > 1 && args.machine.is_none() {
            return Err(after.usage(&new, "has several machines, and a picture shows one"));
        }
        output::protect(&old.syntax.sources, Some(file))?;
        let mut picture = picture::of(wanted[0], View::default());
        diffs[0].mark(&mut picture);
        let bytes = format.write(&picture, &wanted[0].chart);
        let bytes = bytes.map_err(|cause| Failure::Usage(cause.to_string()))?;
        output::write(&new.syntax.sources, Some(file), &bytes)?;
    }
    let report = |diff: &Diff| match (args.json, diffs.len()) {
        (true, _) => serde_json::to_string(diff).map(|line| line + "\n"),
        (false, 1) => Ok(diff.to_string()),
        (false, _) => Ok(format!("== {} ==\n{diff}\n", diff.machine)),
    };
    let text: Result<String, _> = diffs.iter().map(report).collect();
    let text = text.map_err(std::io::Error::from)?;
    let printed = output::print(text.as_bytes());
    // A reader that stops early must not turn a refusal into success.
    if diffs.iter().any(Diff::refuses_a_save) {
        Err(Failure::Reported)
    } else {
        printed
    }
}

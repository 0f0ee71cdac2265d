//! `statechart diff`: what an edit changes, and whether old saves still load.

use crate::diff::{Diff, Version};
use crate::io::failure::Failure;
use crate::io::input::Input;
use crate::io::output;
use crate::picture;
use statechart_dsl::__private::passes::Goal;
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
    /// Which machine of NEW, if it has several
    #[arg(long, value_name = "NAME")]
    machine: Option<String>,
    /// Write one JSON object
    #[arg(long)]
    json: bool,
    /// Also draw the new chart, with the changes marked, in the format that the extension names
    #[arg(short, long, value_name = "PICTURE")]
    output: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let format = args.output.as_deref().map(super::render::format_of);
    let format = format.transpose().map_err(Failure::Usage)?;
    let [before, after] =
        [(&args.old, None), (&args.new, args.machine.clone())].map(|(file, machine)| Input {
            file: file.clone(),
            machine,
        });
    let (old, new) = (before.load(&Goal::Plan)?, after.load(&Goal::Plan)?);
    let machine = after.only_machine(&new)?;
    let mut names = std::iter::once(&machine.chart.name.text).chain(&machine.chart.former.machine);
    let named = |name: &String| old.machines.iter().find(|old| old.chart.name.text == *name);
    let earlier = match (names.find_map(named), &old.machines[..]) {
        (Some(earlier), _) | (None, [earlier]) => earlier,
        (None, _) => {
            let (file, name) = (args.old.display(), &machine.chart.name.text);
            return Err(Failure::Usage(format!(
                "`{file}` has no machine `{name}`; if it was renamed, say so with `#[statechart(was = \"…\")]`"
            )));
        }
    };
    let diff = Diff::new(Version::new(earlier, &old), Version::new(machine, &new));
    if let Some((format, file)) = format.zip(args.output.as_deref()) {
        output::protect(&old.syntax.sources, Some(file))?;
        let mut picture = picture::of(machine, View::default());
        diff.mark(&mut picture);
        let bytes = format.write(&picture, &machine.chart);
        let bytes = bytes.map_err(|cause| Failure::Usage(cause.to_string()))?;
        output::write(&new.syntax.sources, Some(file), &bytes)?;
    }
    let text = match args.json {
        true => serde_json::to_string(&diff).map_err(std::io::Error::from)? + "\n",
        false => diff.to_string(),
    };
    let printed = output::print(text.as_bytes());
    // A reader that stops early must not turn a refusal into success.
    if diff.refuses_a_save() {
        Err(Failure::Reported)
    } else {
        printed
    }
}

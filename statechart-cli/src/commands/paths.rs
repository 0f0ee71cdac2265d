//! `statechart paths`: scripts that between them take every live transition.

use super::explain;
use crate::io::failure::Failure;
use crate::io::input::Input;
use crate::io::output;
use serde::Serialize;
use statechart_dsl::__private::chart::TransitionId;
use statechart_dsl::__private::check;
use statechart_dsl::__private::passes::{Goal, Machine};

/// Write a few scripts that between them take every transition that can be taken
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// Print the scripts as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report {
    scripts: Vec<Vec<String>>,
    unforced: Vec<String>,
    not_proven: Vec<String>,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let compilation = args.input.load(&Goal::Plan)?;
    let Machine { chart, plan, .. } = args.input.only_machine(&compilation)?;
    let cover = check::cover(chart, plan);
    let spelt = |ids: Vec<TransitionId>| {
        let spell = |id| explain::transition(chart, &compilation.syntax.sources, id);
        ids.into_iter().map(spell).collect()
    };
    let report = Report {
        scripts: cover.scripts,
        unforced: spelt(cover.unforced),
        not_proven: spelt(cover.open),
    };
    let text = if args.json {
        serde_json::to_string(&report).expect("scripts are plain data") + "\n"
    } else {
        text(&report)
    };
    output::print(text.as_bytes())
}

/// Paragraphs, each a script or only comments.
fn text(report: &Report) -> String {
    let mut paragraphs = Vec::new();
    for (script, nth) in report.scripts.iter().zip(1..) {
        let lines: String = script.iter().map(|line| format!("{line}\n")).collect();
        paragraphs.push(format!(
            "# script {nth} of {}\n{lines}",
            report.scripts.len()
        ));
    }
    for (title, transitions) in [
        ("no script was found that forces these", &report.unforced),
        (
            "the search ran out of budget before it knew whether these can be taken",
            &report.not_proven,
        ),
    ] {
        let lines: String = transitions
            .iter()
            .map(|transition| format!("#   {}\n", transition.replace(char::is_control, " ")))
            .collect();
        paragraphs.extend((!lines.is_empty()).then(|| format!("# {title}:\n{lines}")));
    }
    if paragraphs.is_empty() {
        paragraphs.push("# no transition can be taken\n".to_owned());
    }
    paragraphs.join("\n")
}

//! `statechart convert`: between the chart language and SCXML, and from a diagram to either.

use crate::formatter;
use crate::io::failure::Failure;
use crate::io::input::Input;
use crate::io::output;
use statechart_dsl::__private::finding::Finding;
use statechart_dsl::__private::passes::{self, Compilation, Format, Goal};
use statechart_dsl::__private::scxml;
use std::path::{Path, PathBuf};

/// Convert between .sc and SCXML, or from PlantUML or Mermaid to either
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// A .sc, .scxml or .xml file; without it, the other form goes to standard output
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let is_scxml = |path: &Path| Format::of(path) == Format::Scxml;
    let is_translated = Format::of(&args.input.file).is_translated();
    let to_scxml = match args
        .output
        .as_deref()
        .filter(|&path| path != Path::new("-"))
    {
        None => !is_translated,
        Some(path) if is_scxml(path) => true,
        Some(path) if is_translated && passes::extension(path) == "sc" => false,
        Some(path) => {
            let wanted = if is_translated { ".sc" } else { ".scxml" };
            return Err(Failure::Usage(format!(
                "cannot convert to `{}`; give `-o` a name that ends in `{wanted}`",
                path.display()
            )));
        }
    };
    let compilation = args.input.load(&Goal::Plan)?;
    let sources = &compilation.syntax.sources;
    output::findings(&compilation.findings, sources);
    let text = if to_scxml {
        let (text, losses) = scxml::export(&args.input.only_machine(&compilation)?.chart);
        output::findings(&losses, sources);
        if losses.iter().any(Finding::is_error) {
            return Err(Failure::Reported);
        }
        text
    } else {
        chart_text(&compilation, &args.input.file)?
    };
    output::write(sources, args.output.as_deref(), text.as_bytes())
}

fn chart_text(compilation: &Compilation, file: &Path) -> Result<String, Failure> {
    let texts = compilation
        .machines
        .iter()
        .map(|machine| &*compilation.syntax.translations[machine.chart.id.0]);
    let translation = texts.collect::<Vec<_>>().join("\n");
    // Only a translation past the limit on a file's size can fail here.
    formatter::format(file, translation.as_bytes()).map_err(|syntax| {
        output::findings(&syntax.findings, &syntax.sources);
        Failure::Reported
    })
}

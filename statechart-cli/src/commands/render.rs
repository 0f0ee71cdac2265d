//! `statechart render`: a machine's picture.

use crate::io::failure::Failure;
use crate::io::input::{self, Input};
use crate::io::watch::Watch;
use crate::io::{output, traces};
use crate::picture::{self, Format};
use statechart_dsl::__private::passes::{self, Goal};
use statechart_dsl::__private::picture::View;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::Duration;

const WATCH_INTERVAL: Duration = Duration::from_millis(150);

/// Draw a machine
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// Write to this file, not to standard output
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// By default the one that OUT's extension names, or DOT on standard output
    #[arg(long)]
    format: Option<Format>,
    /// Show this many levels of states, and draw the last closed
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    depth: Option<u16>,
    /// Show only this state, and the far ends of its transitions
    #[arg(long, value_name = "STATE")]
    focus: Option<String>,
    /// Show how often this trace entered each state and took each transition; may be repeated
    #[arg(long, value_name = "TRACE", value_hint = clap::ValueHint::FilePath)]
    trace: Vec<PathBuf>,
    /// Draw again whenever the chart changes
    #[arg(long, requires = "output")]
    watch: bool,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let format = format(args)?;
    if args.watch {
        watch(args, format)
    } else {
        render(args, format)
    }
}

fn format(args: &Args) -> Result<Format, Failure> {
    let file = args
        .output
        .as_deref()
        .filter(|&path| path != Path::new("-"));
    match (args.format, file) {
        (Some(Format::Png), None) if io::stdout().is_terminal() => Err(Failure::Usage(
            "a PNG is not text; write it to a file with `-o`".to_owned(),
        )),
        (Some(format), _) => Ok(format),
        (None, None) => Ok(Format::Dot),
        (None, Some(file)) => format_of(file)
            .map_err(|problem| Failure::Usage(format!("{problem}, or give `--format`"))),
    }
}

pub fn format_of(file: &Path) -> Result<Format, String> {
    Format::of_extension(&passes::extension(file)).ok_or_else(|| {
        let file = file.display();
        format!("`{file}` names no format; end it in .svg, .png, .dot, .mmd or .puml")
    })
}

fn render(args: &Args, format: Format) -> Result<(), Failure> {
    let compilation = args.input.load(&Goal::Plan)?;
    let machine = args.input.only_machine(&compilation)?;
    let focus = args.focus.as_deref();
    let view = View {
        focus: focus
            .map(|name| input::state(&machine.chart, name))
            .transpose()?,
        depth: args.depth.map(usize::from),
        ..View::default()
    };
    let mut picture = picture::of(machine, view);
    if !args.trace.is_empty() {
        let tallies = traces::tally(
            std::slice::from_ref(machine),
            &args.trace,
            args.output.as_deref(),
        )?;
        picture::shade(&mut picture, &tallies[0]);
    }
    let bytes = format.write(&picture, &machine.chart);
    let bytes = bytes.map_err(|cause| Failure::Usage(cause.to_string()))?;
    if format == Format::Mermaid {
        let (count, most) = (
            String::from_utf8_lossy(&bytes).encode_utf16().count(),
            picture::MOST_MERMAID_CHARACTERS,
        );
        if count > most {
            output::to_stderr(&format!(
                "warning: this is {count} characters, and Mermaid refuses over {most} unless its `maxTextSize` is raised\n \
                 help: show less with `--focus STATE` or `--depth N`, or write SVG\n"
            ));
        }
    }
    output::write(&compilation.syntax.sources, args.output.as_deref(), &bytes)
}

fn watch(args: &Args, format: Format) -> Result<(), Failure> {
    let file = &args.input.file;
    let mut watch = Watch::new(file);
    watch.add(&input::compile(file, &Goal::Plan, None)?);
    loop {
        match render(args, format) {
            Ok(()) => output::to_stderr(&format!("drew {}\n", file.display())),
            Err(Failure::ClosedPipe) => return Ok(()),
            Err(Failure::Usage(message)) => output::to_stderr(&format!("error: {message}\n")),
            Err(Failure::Reported) => {}
        }
        while !watch.has_changed() {
            std::thread::sleep(WATCH_INTERVAL);
        }
        if let Ok(compilation) = input::compile(file, &Goal::Plan, None) {
            watch.add(&compilation);
        }
    }
}

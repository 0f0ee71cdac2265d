//! Takes the traces that a command names, and gives what they say of each machine.

use super::failure::Failure;
use super::output;
use crate::trace::{Reader, Tally};
use statechart_dsl::__private::passes::Machine;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

pub const CHUNK: usize = 64 * 1024;

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// Warns of whatever makes the counts doubtful. A command's `output` may not be one of the traces.
pub fn tally<'a>(
    machines: &'a [Machine],
    traces: &[PathBuf],
    output: Option<&Path>,
) -> Result<Vec<Tally<'a>>, Failure> {
    let mut tallies: Vec<_> = machines
        .iter()
        .map(|machine| Tally::new(&machine.chart))
        .collect();
    for path in traces {
        let name = path.display();
        if output.is_some_and(|output| {
            path.is_file()
                && output.is_file()
                && same_file::is_same_file(output, path).unwrap_or(false)
        }) {
            return Err(Failure::Usage(format!(
                "the output would replace `{name}`; name another file"
            )));
        }
        let skipped = read(path, &mut tallies)
            .map_err(Failure::file("read", path))?
            .skipped;
        if let Some(why) = skipped.of_format() {
            return Err(Failure::Usage(format!("cannot read `{name}`: {why}")));
        }
        warn(skipped.of_damage().map(|note| format!("`{name}`: {note}")));
    }
    tallies.iter().for_each(|tally| warn(tally.caveat()));
    Ok(tallies)
}

fn warn(warning: Option<String>) {
    if let Some(warning) = warning {
        output::to_stderr(&format!("warning: {warning}\n"));
    }
}

fn read(path: &Path, tallies: &mut [Tally]) -> io::Result<Reader> {
    let source: Box<dyn Read> = if is_stdin(path) {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path)?)
    };
    let (mut source, mut reader) = (BufReader::with_capacity(CHUNK, source), Reader::default());
    while let bytes @ [_, ..] = source.fill_buf()? {
        reader.feed(bytes, &mut |line| {
            tallies.iter_mut().try_for_each(|tally| tally.add(line))
        });
        let length = bytes.len();
        source.consume(length);
    }
    reader.rest(&mut |line| tallies.iter_mut().try_for_each(|tally| tally.add(line)));
    Ok(reader)
}

//! The steps of a script on standard input.

use super::output;
use statechart_dsl::__private::interpret::ScriptError;
use std::collections::VecDeque;
use std::io::{self, BufRead, IsTerminal, Read};

const LONGEST_LINE: u64 = 64 * 1024;

pub struct Script {
    /// The steps that are left of the last line read.
    rest: VecDeque<String>,
    number: u64,
    pub is_typed: bool,
}

impl Script {
    pub fn from_stdin() -> Self {
        Self {
            rest: VecDeque::new(),
            number: 0,
            is_typed: io::stdin().is_terminal(),
        }
    }
}

impl Iterator for Script {
    /// A step, with the number of its line.
    type Item = io::Result<(u64, Result<String, ScriptError>)>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.rest.is_empty() {
            if self.is_typed {
                output::to_stderr("> ");
            }
            self.number += 1;
            match read_line().transpose()? {
                // A file from an old Mac ends its lines with a carriage return alone.
                Ok(Ok(line)) => self
                    .rest
                    .extend(line.trim_end().split('\r').map(str::to_owned)),
                faulty => return Some(faulty.map(|line| (self.number, line))),
            }
        }
        Some(Ok((self.number, Ok(self.rest.pop_front()?))))
    }
}

fn read_line() -> io::Result<Option<Result<String, ScriptError>>> {
    let mut bytes = Vec::new();
    let length = io::stdin()
        .lock()
        .take(LONGEST_LINE)
        .read_until(b'\n', &mut bytes)?;
    let error = |message: &str, help: &str| {
        Err(ScriptError {
            message: message.to_owned(),
            help: help.to_owned(),
        })
    };
    Ok((length > 0).then(|| match String::from_utf8(bytes) {
        _ if length as u64 == LONGEST_LINE => {
            error("the line is longer than 64 KiB", "write one step a line")
        }
        Ok(line) if !line.contains('\0') => Ok(line.trim_start_matches('\u{feff}').to_owned()),
        _ => error("the script is not UTF-8 text", "save it as UTF-8"),
    }))
}

//! The steps of a script on standard input, with a look ahead that keeps nobody waiting.

use super::output;
use statechart_dsl::__private::interpret::ScriptError;
use std::collections::VecDeque;
use std::io::{self, BufRead, IsTerminal, Read};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use std::{iter, thread};

const LONGEST_LINE: u64 = 64 * 1024;
const MOST_STEPS_AHEAD: usize = 4_096;
/// A program at the other end of a pipe may write nothing until it has read the start.
const PATIENCE: Duration = Duration::from_millis(250);

/// A step, with the number of its line.
type Step = io::Result<(u64, Result<String, ScriptError>)>;

pub struct Script {
    ahead: VecDeque<Step>,
    rest: Receiver<Step>,
    pub is_typed: bool,
}

impl Script {
    pub fn from_stdin() -> Self {
        Self {
            ahead: VecDeque::new(),
            rest: script_steps(),
            is_typed: io::stdin().is_terminal(),
        }
    }

    /// The first step that is not skipped, if it has been written already.
    pub fn peek_past(&mut self, is_skipped: impl Fn(&str) -> bool) -> Option<&str> {
        while !self.is_typed && self.ahead.len() < MOST_STEPS_AHEAD {
            self.ahead.push_back(self.rest.recv_timeout(PATIENCE).ok()?);
            if !self.last_ahead().is_some_and(&is_skipped) {
                break;
            }
        }
        self.last_ahead()
    }

    fn last_ahead(&self) -> Option<&str> {
        self.ahead.back()?.as_ref().ok()?.1.as_deref().ok()
    }
}

impl Iterator for Script {
    type Item = Step;

    fn next(&mut self) -> Option<Step> {
        if self.is_typed {
            output::to_stderr("> ");
        }
        self.ahead.pop_front().or_else(|| self.rest.recv().ok())
    }
}

fn script_steps() -> Receiver<Step> {
    let (sender, steps) = mpsc::sync_channel(MOST_STEPS_AHEAD);
    thread::spawn(move || {
        for (number, line) in (1..).zip(iter::from_fn(|| read_line().transpose())) {
            match line {
                // A file from an old Mac ends its lines with a carriage return alone.
                Ok(Ok(line)) => line
                    .trim_end()
                    .split('\r')
                    .try_for_each(|step| sender.send(Ok((number, Ok(step.to_owned())))).ok())?,
                Ok(Err(error)) => sender.send(Ok((number, Err(error)))).ok()?,
                Err(error) => return sender.send(Err(error)).ok(),
            }
        }
        Some(())
    });
    steps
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

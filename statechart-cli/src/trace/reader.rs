//! Takes bytes as they come, and gives the lines of a trace that are among them.

use super::line::{FORMAT, Line};
use serde::Deserialize;

/// Inside a JSON string its quotes would be escaped, so it can only begin a line.
const MARK: &str = "{\"statechart\":";
const LONGEST_LINE: usize = 16 << 20;

/// What looked like a trace's line, and could not be used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Skipped {
    pub damaged: u64,
    pub newer_format: Option<u32>,
}

impl Skipped {
    pub fn of_format(&self) -> Option<String> {
        let format = self.newer_format?;
        Some(format!(
            "some lines are in format {format}, and this `statechart` reads format {FORMAT}; install a newer one"
        ))
    }

    pub fn of_damage(&self) -> Option<String> {
        match self.damaged {
            0 => None,
            1 => Some("1 damaged line was skipped".to_owned()),
            count => Some(format!("{count} damaged lines were skipped")),
        }
    }
}

pub struct Reader {
    decoder: encoding_rs::Decoder,
    /// What has no line break after it yet.
    rest: String,
    pub skipped: Skipped,
}

impl Default for Reader {
    fn default() -> Self {
        Self {
            decoder: encoding_rs::UTF_8.new_decoder(),
            rest: String::new(),
            skipped: Skipped::default(),
        }
    }
}

/// Gives `None` for a line that makes no sense.
type Each<'a> = &'a mut dyn FnMut(&Line) -> Option<()>;

impl Reader {
    pub fn feed(&mut self, bytes: &[u8], each: Each) {
        let (known, room) = (
            self.rest.len(),
            self.decoder.max_utf8_buffer_length(bytes.len()),
        );
        self.rest.reserve(room.unwrap_or_default());
        let _ = self.decoder.decode_to_string(bytes, &mut self.rest, false);
        let end = match self.rest[known..].rfind(['\n', '\r']) {
            Some(at) => known + at + 1,
            None if self.rest.len() > LONGEST_LINE => self.rest.len(),
            None => return,
        };
        for text in self.rest[..end].lines() {
            read(text, &mut self.skipped, each);
        }
        self.rest.drain(..end);
    }

    /// There is no more for now. A last line that is cut is no damage, since the rest may yet come.
    pub fn rest(&mut self, each: Each) {
        let last = self.rest.rfind(MARK).unwrap_or(0);
        let end = if parse(&self.rest[last..]).is_some() {
            self.rest.len()
        } else {
            last
        };
        read(&self.rest[..end], &mut self.skipped, each);
        self.rest.drain(..end);
    }
}

/// A logger may have put something before it, or after.
fn parse(text: &str) -> Option<Line<'_>> {
    Line::deserialize(&mut serde_json::Deserializer::from_str(text)).ok()
}

fn read(text: &str, skipped: &mut Skipped, each: Each) {
    let mut starts = text.match_indices(MARK).map(|(at, _)| at).peekable();
    // A tool such as `jq` may have spaced it or sorted its keys.
    let is_rewritten =
        starts.peek().is_none() && text.contains("\"statechart\"") && parse(text).is_some();
    let mut start = starts.next().or(is_rewritten.then_some(0));
    while let Some(at) = start {
        start = starts.next();
        let text = &text[at..start.unwrap_or(text.len())];
        let line = parse(text);
        match line
            .as_ref()
            .map(|line| line.format)
            .or_else(|| format_of(text))
        {
            Some(format) if format > FORMAT => skipped.newer_format = Some(format),
            _ => skipped.damaged += u64::from(line.and_then(|line| each(&line)).is_none()),
        }
    }
}

/// Of a line whose other keys may mean anything.
fn format_of(text: &str) -> Option<u32> {
    let line = serde_json::Value::deserialize(&mut serde_json::Deserializer::from_str(text));
    line.ok()?["statechart"].as_u64()?.try_into().ok()
}

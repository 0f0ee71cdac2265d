//! What the readers of other formats share. Each writes the text of a `.sc` file, with a way back from
//! each part to its source. So the language's rules are checked in one place, and `convert` shows
//! exactly what is compiled.

pub mod conditions;
pub mod functions;
pub mod names;

use statechart_source::finding::{Code, Finding};
use statechart_source::{Span, limits};

#[derive(Default)]
pub struct Translation {
    pub text: String,
    /// From each of these offsets on, the text stands for that place in the source.
    pub origins: Vec<(usize, Span)>,
}

impl Translation {
    pub fn put(&mut self, origin: Span, text: &str) {
        self.origins.push((self.text.len(), origin));
        self.text.push_str(text);
    }

    pub fn append(&mut self, other: &Self) {
        let offset = self.text.len();
        self.origins.extend(
            other
                .origins
                .iter()
                .map(|&(at, origin)| (offset + at, origin)),
        );
        self.text.push_str(&other.text);
    }
}

pub struct Findings {
    /// Of its warnings.
    code: Code,
    pub list: Vec<Finding>,
    pub errors: usize,
}

impl Findings {
    pub fn new(code: Code) -> Self {
        Self {
            code,
            list: Vec::new(),
            errors: 0,
        }
    }

    pub fn is_full(&self) -> bool {
        self.errors >= limits::ERRORS
    }

    pub fn error(&mut self, finding: Finding) {
        if !self.is_full() {
            self.errors += 1;
            self.list.push(finding);
        }
    }

    pub fn warn(&mut self, span: Span, message: impl Into<String>, help: impl Into<String>) {
        self.list
            .push(Finding::new(self.code, span, message).help(help));
    }
}

//! Turns code in another language into named functions for the user to implement.

use super::Findings;
use super::names::{Names, plain_call, summary};
use statechart_source::Span;
use std::collections::HashMap;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Purpose {
    Guard,
    Time,
    Action,
    /// What a var is given.
    #[cfg(feature = "diagrams")]
    Value,
    /// Ends what an `<invoke>` began.
    Stop,
}

pub struct Functions {
    pub names: Names,
    /// The same source, for the same purpose, is one function.
    by_source: HashMap<(Purpose, String), String>,
    /// Each `action f();` or `guard g();`, with its docs.
    pub declarations: Vec<(String, Span)>,
}

impl Functions {
    pub fn new() -> Self {
        Self {
            names: Names::new("run_", &["observe"]),
            by_source: HashMap::new(),
            declarations: Vec::new(),
        }
    }

    /// For a condition or a delay.
    pub fn script(
        &mut self,
        purpose: Purpose,
        script: &str,
        span: Span,
        findings: &mut Findings,
    ) -> String {
        let wanted = plain_call(script).map_or_else(|| summary(script), str::to_owned);
        let what = if purpose == Purpose::Guard {
            "this condition"
        } else {
            "this delay"
        };
        self.add(purpose, &wanted, script, (what, span), findings)
    }

    /// Gives its name, which is near to `wanted`.
    pub fn add(
        &mut self,
        purpose: Purpose,
        wanted: &str,
        source: &str,
        (what, span): (&str, Span),
        findings: &mut Findings,
    ) -> String {
        let key = (purpose, source.to_owned());
        if let Some(name) = self.by_source.get(&key) {
            return name.clone();
        }
        // In a time, a name with a capital would be Rust's.
        let is_capital = purpose == Purpose::Time && wanted.starts_with(char::is_uppercase);
        let name = self.names.claim(&if is_capital {
            format!("delay_{}", summary(wanted))
        } else {
            wanted.to_owned()
        });
        let (keyword, noun, lead) = match purpose {
            Purpose::Guard => ("guard", "guard", "Whether this holds:"),
            Purpose::Time => ("action", "time", "The time that this gives:"),
            Purpose::Action => ("action", "action", "Does what this did:"),
            #[cfg(feature = "diagrams")]
            Purpose::Value => ("action", "action", "The value that this gives:"),
            Purpose::Stop => ("action", "action", "Ends what this began:"),
        };
        self.declarations
            .push((format!("{}{keyword} {name}();\n", docs(lead, source)), span));
        let help = format!("implement `{name}` in Rust; its doc comment has the original");
        findings.warn(
            span,
            format!("{what} is left to implement, as the {noun} `{name}`"),
            help,
        );
        self.by_source.insert(key, name.clone());
        name
    }
}

/// A doc comment that shows `source` as text, so that rustdoc runs none of it.
pub fn docs(lead: &str, source: &str) -> String {
    let longest_run = source
        .split(|letter| letter != '`')
        .map(str::len)
        .max()
        .unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    let mut docs = format!("/// {lead}\n///\n/// {fence}text\n");
    docs.extend(source.split('\n').map(doc_line));
    docs + &format!("/// {fence}\n")
}

pub fn doc_line(line: &str) -> String {
    // rustc refuses these in a comment.
    let is_unsafe = |letter: char| {
        letter.is_control() || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let line = format!(
        "/// {}",
        line.replace('\t', "    ").replace(is_unsafe, "\u{fffd}")
    );
    line.trim_end().to_owned() + "\n"
}

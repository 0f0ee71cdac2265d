//! Takes a trace's lines, and counts how often each state was entered and each transition taken.
//!
//! It keeps nothing of a line, so its size is the chart's.

use super::Lexicon;
use super::line::{Happening, Kind, Line};
use statechart_dsl::__private::chart::Chart;
use statechart_dsl::__private::chart::traced::is_traced;
use std::collections::BTreeSet;

const MOST_STRANGERS: usize = 5;

pub struct Tally<'a> {
    chart: &'a Chart,
    lexicon: Lexicon,
    pub steps: u64,
    entries: Vec<u64>,
    /// A trace that starts mid-run has states that it never saw entered.
    was_active: Vec<bool>,
    pub transitions: Vec<u64>,
    is_of_another_version: bool,
    /// A few of the names that the chart lacks.
    strangers: BTreeSet<String>,
    /// The first other machine that had a line.
    other_machine: Option<String>,
}

impl<'a> Tally<'a> {
    pub fn new(chart: &'a Chart) -> Self {
        Self {
            chart,
            lexicon: Lexicon::new(chart),
            steps: 0,
            entries: vec![0; chart.states.len()],
            was_active: vec![false; chart.states.len()],
            transitions: vec![0; chart.transitions.len()],
            is_of_another_version: false,
            strangers: BTreeSet::new(),
            other_machine: None,
        }
    }

    /// A line of another machine counts for nothing.
    pub fn add(&mut self, line: &Line) -> Option<()> {
        if line.machine != self.chart.name.text {
            self.other_machine
                .get_or_insert_with(|| line.machine.escape_debug().to_string());
            return Some(());
        } else if line.called.is_some() {
            return Some(());
        }
        let (mut facts, mut text) = (String::new(), String::with_capacity(256));
        line.add_facts(&mut facts);
        line.happening(&facts, &mut text);
        let what: Happening = serde_json::from_str(&text).ok()?;
        self.steps += u64::from(line.is_last_part());
        self.is_of_another_version |= !self.lexicon.is_of(&line.chart);

        let mut strangers = Vec::new();
        for name in what.names(Kind::Take) {
            match self.lexicon.transitions.get(name) {
                Some(id) => self.transitions[id.index()] += 1,
                None => strangers.push(name),
            }
        }
        for name in what.names(Kind::Enter) {
            match self.lexicon.states.get(name) {
                Some(id) => self.entries[id.index()] += 1,
                None => strangers.push(name),
            }
        }
        let present =
            [&what.active, &what.suspended].map(|names| self.lexicon.states_called(names));
        for state in present
            .into_iter()
            .flatten()
            .flat_map(|state| self.chart.lineage(state))
        {
            self.was_active[state.index()] = true;
        }
        let room = MOST_STRANGERS - self.strangers.len();
        self.strangers
            .extend(strangers.into_iter().take(room).map(str::to_owned));
        Some(())
    }

    /// How often each was entered.
    pub fn states(&self) -> Vec<u64> {
        let both = self.entries.iter().zip(&self.was_active);
        both.map(|(&entries, &was)| entries.max(was.into()))
            .collect()
    }

    /// What the reader should know before believing the counts.
    pub fn caveat(&self) -> Option<String> {
        let machine = &self.chart.name.text;
        if self.steps == 0 {
            let fault = match &self.other_machine {
                Some(other) => format!("steps of `{other}` were recorded, but none of `{machine}`"),
                None => format!("no step of `{machine}` was recorded"),
            };
            let help = match self.other_machine {
                _ if !is_traced(self.chart) => "it needs `#[statechart(trace)]`",
                Some(_) => "if that is meant, pick another with `--machine`",
                None => {
                    "`statechart-runtime` needs its feature `std` or `critical-section`, and the program must say where its trace goes"
                }
            };
            return Some(format!("{fault}; {help}"));
        }
        let strangers = self
            .strangers
            .iter()
            .map(|name| format!("`{}`", name.replace(char::is_control, " ")));
        let strangers = match strangers.collect::<Vec<_>>().join(", ") {
            none if none.is_empty() => none,
            some => format!(", and not such as {some}"),
        };
        self.is_of_another_version.then(|| {
            format!("steps were recorded from another version of `{machine}`; what still matches by name is counted{strangers}")
        })
    }
}

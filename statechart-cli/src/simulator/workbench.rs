//! Takes the page's questions, and answers them from the last version of the file that was valid.

use super::description::{Entry, describe};
use super::replay::{self, Offer, Replay, Run};
use super::spelling;
use super::timeline::{Cursor, Look, Timeline};
use crate::io::failure::Failure;
use crate::io::input::{self, Input};
use crate::io::watch::Watch;
use crate::trace::{Detail, Lexicon};
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};
use statechart_dsl::__private::check::Guide;
use statechart_dsl::__private::finding::Code;
use statechart_dsl::__private::passes::{Compilation, Goal, Machine};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "snake_case")]
pub enum Question {
    /// Looks at the files, and gives a number that grows whenever they have changed.
    Revision,
    Chart {
        machine: Option<String>,
    },
    Run {
        machine: String,
        script: Vec<String>,
    },
    /// The script as `statechart run` takes it.
    Save {
        machine: String,
        script: Vec<String>,
    },
    /// A script that ends in the state.
    Way {
        machine: String,
        state: String,
    },
    Trace {
        machine: String,
        place: Cursor,
    },
    Export {
        machine: String,
        place: Cursor,
        brief: bool,
    },
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Reply<'a> {
    Revision(String),
    Chart(File<'a>),
    Run(Box<Run<'a>>),
    Script(Offer),
    Trace(Box<Look>),
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct File<'a> {
    file: String,
    path: String,
    trace: Option<String>,
    is_machine_given: bool,
    errors: &'a [Entry],
    machine: Option<&'a RawValue>,
}

pub struct Workbench<'a> {
    input: &'a Input,
    watch: Watch,
    revision: u64,
    /// Why the file, as it is now, cannot be run.
    errors: Vec<Entry>,
    /// No file can be watched for an import that was never found.
    lacks_an_import: bool,
    good: Option<Version>,
    timeline: Option<Timeline>,
}

/// A valid version of the file, with at least one machine.
struct Version {
    compilation: Compilation,
    /// One for each machine.
    lexicons: Vec<Lexicon>,
    /// By the machine's place in the file, made when first asked for.
    descriptions: BTreeMap<usize, Box<RawValue>>,
    replays: BTreeMap<usize, Replay>,
}

impl<'a> Workbench<'a> {
    /// The file may have errors, but it must be there.
    pub fn open(input: &'a Input, timeline: Option<Timeline>) -> Result<Self, Failure> {
        let mut workbench = Self {
            input,
            watch: Watch::new(&input.file),
            revision: 0,
            errors: Vec::new(),
            lacks_an_import: false,
            good: None,
            timeline,
        };
        workbench.load()?;
        if let (Some(name), Some(good)) = (&input.machine, &workbench.good)
            && good.find(name).is_none()
        {
            return Err(input.usage(&good.compilation, &format!("has no machine `{name}`")));
        }
        Ok(workbench)
    }

    fn load(&mut self) -> Result<(), Failure> {
        let mut compilation = input::compile(&self.input.file, &Goal::Plan, None)?;
        self.watch.add(&compilation);
        let syntax = &compilation.syntax;
        self.lacks_an_import = syntax
            .documents
            .iter()
            .any(|document| !document.has_all_imports);
        let findings = compilation.findings.iter();
        self.errors = findings
            .filter(|finding| finding.code == Code::Invalid)
            .map(|finding| Entry::new(finding.clone(), &syntax.sources))
            .collect();
        if self.errors.is_empty() {
            if compilation.machines.is_empty() {
                return Err(self.input.usage(&compilation, "has no machine"));
            }
            let charts = compilation
                .machines
                .iter_mut()
                .map(|machine| &mut machine.chart);
            // A trace names a transition as it is written.
            let lexicons = charts.map(|chart| {
                let lexicon = Lexicon::new(chart);
                spelling::use_labels(chart);
                lexicon
            });
            self.good = Some(Version {
                lexicons: lexicons.collect(),
                compilation,
                descriptions: BTreeMap::new(),
                replays: BTreeMap::new(),
            });
        }
        Ok(())
    }

    fn refresh(&mut self) {
        let has_changed = self.watch.has_changed();
        if has_changed || self.lacks_an_import {
            let before = std::mem::take(&mut self.errors);
            if let Err(Failure::Usage(message)) = self.load() {
                self.errors = vec![Entry::of_the_file(message)];
            }
            self.revision += u64::from(has_changed || self.errors != before);
        }
    }

    /// `None` if there is no such machine, state or trace.
    pub fn answer(&mut self, question: Question) -> Option<Reply<'_>> {
        Some(match question {
            Question::Revision => {
                self.refresh();
                // With the process, so that a page notices a server that was started again.
                Reply::Revision(format!("{}.{}", std::process::id(), self.revision))
            }
            Question::Chart { machine } => {
                self.refresh();
                Reply::Chart(self.file(machine.as_ref()))
            }
            Question::Run { machine, script } => {
                Reply::Run(self.good.as_mut()?.run(&machine, &script)?.into())
            }
            Question::Save { machine, script } => {
                let (machine, _) = self.good.as_ref()?.machine(&machine)?;
                Reply::Script(replay::for_saving(&machine.chart, script))
            }
            Question::Way { machine, state } => {
                Reply::Script(self.good.as_ref()?.way(&machine, &state)?)
            }
            Question::Trace { machine, place } => {
                let (machine, lexicon) = self.good.as_ref()?.machine(&machine)?;
                Reply::Trace(
                    self.timeline
                        .as_mut()?
                        .look(machine, lexicon, &place)
                        .into(),
                )
            }
            Question::Export {
                machine,
                place,
                brief,
            } => {
                let (machine, lexicon) = self.good.as_ref()?.machine(&machine)?;
                let detail = if brief {
                    Detail::Brief
                } else {
                    Detail::EveryCall
                };
                Reply::Script(
                    self.timeline
                        .as_ref()?
                        .export(machine, lexicon, &place, detail),
                )
            }
        })
    }

    fn file(&mut self, wanted: Option<&String>) -> File<'_> {
        let machine = self.good.as_mut().map(|good| {
            let index = wanted
                .into_iter()
                .chain(&self.input.machine)
                .find_map(|name| good.find(name));
            good.describe(index.unwrap_or(0))
        });
        let file = &self.input.file;
        File {
            file: file.display().to_string(),
            path: full_path(file).unwrap_or_default().display().to_string(),
            trace: self
                .timeline
                .as_ref()
                .map(|timeline| timeline.path.display().to_string()),
            is_machine_given: self.input.machine.is_some(),
            errors: &self.errors,
            machine,
        }
    }
}

impl Version {
    fn find(&self, name: &str) -> Option<usize> {
        let mut machines = self.compilation.machines.iter();
        machines.position(|machine| machine.chart.name.text == name)
    }

    fn machine(&self, name: &str) -> Option<(&Machine, &Lexicon)> {
        let index = self.find(name)?;
        Some((&self.compilation.machines[index], &self.lexicons[index]))
    }

    fn way(&self, name: &str, label: &str) -> Option<Offer> {
        let (Machine { chart, plan, .. }, lexicon) = self.machine(name)?;
        let (state, mut guide) = (*lexicon.states.get(label)?, Guide::new(chart, plan));
        Some(match guide.to_state(state) {
            script @ Some(_) => Offer {
                script,
                caveat: None,
            },
            None if guide.is_unreachable(state) => {
                Offer::refused(format!("No run enters `{label}`."))
            }
            None => Offer::refused(format!(
                "No run into `{label}` was found within the checker's budget."
            )),
        })
    }

    fn run(&mut self, name: &str, script: &[String]) -> Option<Run<'_>> {
        let index = self.find(name)?;
        let machine = &self.compilation.machines[index];
        let replay = self.replays.entry(index);
        let replay = replay.or_insert_with(|| Replay::new(machine));
        Some(replay.run(machine, script))
    }

    fn describe(&mut self, index: usize) -> &RawValue {
        let as_json =
            || to_raw_value(&describe(&self.compilation, index)).expect("it is plain data");
        self.descriptions.entry(index).or_insert_with(as_json)
    }
}

/// The same from whichever folder the file is named, and even while an editor is replacing it.
fn full_path(file: &Path) -> Option<PathBuf> {
    let folder = std::path::absolute(file).ok()?.parent()?.canonicalize();
    Some(folder.ok()?.join(file.file_name()?))
}

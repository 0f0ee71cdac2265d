//! Takes a place in a trace, and gives the instances, the steps around it and what to light.

use super::follow::{Followed, Follower};
use super::narrative::{Moment, Narrator, Row};
use super::replay::Offer;
use super::selection::{Filter, Selection};
use super::succession;
use crate::trace::{self, Detail, Instance, Lexicon, Recording};
use serde::{Deserialize, Serialize};
use statechart_dsl::__private::chart::Chart;
use statechart_dsl::__private::chart::traced::is_traced;
use statechart_dsl::__private::passes::Machine;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// How many steps an answer tells of, on each side of the current one.
const STEPS_AROUND: usize = 40;
const MOST_INSTANCES: usize = 100;

/// What the page is looking at.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Cursor {
    instance: Option<usize>,
    /// How many instances there were when the user chose this one. Only a later one takes over.
    known: usize,
    /// A step's order; `None` follows the end.
    at: Option<u64>,
    /// Goes to this one of the steps that pass the filter.
    rank: Option<usize>,
    /// Goes this many of those steps on, or back.
    shift: isize,
    filter: Filter,
    /// Part of an instance's name.
    search: String,
}

#[derive(Serialize)]
pub struct Look {
    /// How many instances there are, of any machine.
    known: usize,
    /// How many steps the trace has, since it last began again.
    total: u64,
    machines: BTreeSet<String>,
    notes: Vec<String>,
    view: Option<View>,
}

/// One instance, around one of its steps.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct View {
    instance: usize,
    instances: Vec<Listed>,
    instance_count: usize,
    at: Option<u64>,
    /// `None` before the instance has started.
    order: Option<u64>,
    rank: usize,
    count: usize,
    rows: Vec<Row>,
    now: Moment,
}

#[derive(Serialize)]
struct Listed {
    index: usize,
    name: String,
    steps: usize,
    leaves: Option<Vec<String>>,
}

pub struct Timeline {
    pub path: PathBuf,
    follower: Follower,
    selection: Selection,
}

impl Timeline {
    pub fn open(path: &Path) -> Self {
        Self {
            path: path.to_owned(),
            follower: Follower::spawn(path),
            selection: Selection::default(),
        }
    }

    pub fn look(
        &mut self,
        Machine { chart, .. }: &Machine,
        lexicon: &Lexicon,
        place: &Cursor,
    ) -> Look {
        let mut followed = self.follower.lock();
        let recording = &followed.recording;
        let all = &recording.instances;
        let is_own =
            |&index: &usize| all[index].machine == chart.name.text && !all[index].steps.is_empty();
        let own: Vec<_> = (0..all.len()).filter(is_own).collect();
        let chosen = choose(recording, &own, place);
        let narrator = Narrator { chart, lexicon };
        let view = chosen.map(|chosen| {
            let passing = self
                .selection
                .refresh(chosen, &all[chosen], &place.filter, &narrator);
            View::new(recording, &own, chosen, passing, place, &narrator)
        });
        let look = Look {
            known: all.len(),
            total: recording.steps - recording.earlier_steps,
            machines: all
                .iter()
                .map(|instance| instance.machine.clone())
                .collect(),
            notes: notes(&followed, chart, lexicon, chosen),
            view,
        };
        if let Some(chosen) = chosen.filter(|_| !place.is_following()) {
            followed.paused_in = Some(recording.generation_of(chosen));
        }
        look
    }

    /// The run up to the place, as a script.
    pub fn export(
        &self,
        Machine { chart, plan, .. }: &Machine,
        lexicon: &Lexicon,
        place: &Cursor,
        detail: Detail,
    ) -> Offer {
        // A copy, so that whoever writes the trace is not kept waiting.
        let steps = place.instance.and_then(|index| {
            let followed = self.follower.lock();
            let instance = followed.recording.instances.get(index)?;
            let last = instance.step_at(place.at.unwrap_or(u64::MAX))?;
            Some(instance.steps[..=last].to_vec())
        });
        let Some(steps) = steps else {
            return Offer::refused("This instance has not started yet.");
        };
        match trace::export(chart, plan, lexicon, &steps, detail) {
            Ok(export) => Offer {
                script: Some(export.lines),
                caveat: export.caveat,
            },
            Err(why) => Offer::refused(why),
        }
    }
}

impl Cursor {
    fn is_moving(&self) -> bool {
        self.rank.is_some() || self.shift != 0
    }

    fn is_following(&self) -> bool {
        self.at.is_none() && !self.is_moving()
    }
}

impl View {
    fn new(
        recording: &Recording,
        own: &[usize],
        chosen: usize,
        passing: &[usize],
        place: &Cursor,
        narrator: &Narrator,
    ) -> Self {
        let instance = &recording.instances[chosen];
        let current = current(instance, passing, place);
        let order = current.map(|step| instance.steps[step].order);
        // Another instance is shown as it was at the same moment.
        let at = order.filter(|_| place.is_moving()).or(place.at);
        let passed = passing.partition_point(|&step| Some(step) <= current);
        let around =
            passed.saturating_sub(STEPS_AROUND + 1)..passing.len().min(passed + STEPS_AROUND);
        let is_listed = |&index: &usize| {
            [recording.generation, recording.generation_of(chosen)]
                .contains(&recording.generation_of(index))
        };
        let listable: Vec<_> = own.iter().copied().filter(is_listed).collect();
        Self {
            instance: chosen,
            instances: listed(
                recording,
                &listable,
                chosen,
                at.unwrap_or(u64::MAX),
                &place.search,
            ),
            instance_count: listable.len(),
            at,
            order,
            rank: passed.saturating_sub(1),
            count: passing.len(),
            rows: passing[around]
                .iter()
                .map(|&step| narrator.row(instance, step))
                .collect(),
            now: current
                .map(|step| narrator.now(instance, step))
                .unwrap_or_default(),
        }
    }
}

/// While the page follows, a new instance takes over from an old one.
fn choose(recording: &Recording, own: &[usize], place: &Cursor) -> Option<usize> {
    let Some(chosen) = place.instance.filter(|index| own.contains(index)) else {
        return succession::first_choice(recording, own);
    };
    let successor = place
        .is_following()
        .then(|| succession::successor(recording, own, chosen));
    successor
        .flatten()
        .filter(|&index| index >= place.known)
        .or(Some(chosen))
}

/// `None` before the instance's first step.
fn current(instance: &Instance, passing: &[usize], place: &Cursor) -> Option<usize> {
    let here = instance.step_at(place.at.unwrap_or(u64::MAX));
    let rank = match (place.rank, place.shift) {
        (Some(rank), _) => rank,
        (None, 0) => return here,
        (None, shift @ ..0) => match passing.partition_point(|&step| Some(step) < here) {
            0 => return here,
            before => before.saturating_add_signed(shift),
        },
        (None, shift) => match passing.partition_point(|&step| Some(step) <= here) {
            all if all == passing.len() => return here,
            next => next.saturating_add_signed(shift - 1),
        },
    };
    passing.get(rank).or(passing.last()).copied().or(here)
}

/// The newest that match, and the chosen one.
fn listed(
    recording: &Recording,
    own: &[usize],
    chosen: usize,
    moment: u64,
    search: &str,
) -> Vec<Listed> {
    let earlier =
        own.partition_point(|&index| recording.generation_of(index) < recording.generation);
    let name = |nth: usize| {
        let Instance {
            called, machine, ..
        } = &recording.instances[own[nth]];
        let (number, suffix) = match nth.checked_sub(earlier) {
            Some(nth) => (nth + 1, ""),
            None => (nth + 1, " (earlier run)"),
        };
        match called {
            Some((name, 1)) => format!("{name}{suffix}"),
            Some((name, namesake)) => format!("{name} ({namesake}){suffix}"),
            None => format!("{machine} {number}{suffix}"),
        }
    };
    let search = search.to_lowercase();
    let found = (0..own.len())
        .rev()
        .filter(|&nth| name(nth).to_lowercase().contains(&search));
    let shown: BTreeSet<_> = found
        .take(MOST_INSTANCES)
        .chain(own.binary_search(&chosen))
        .collect();
    let entry = |nth: usize| {
        let instance = &recording.instances[own[nth]];
        let standing = instance
            .step_at(moment)
            .and_then(|step| instance.standing(step));
        Listed {
            index: own[nth],
            name: name(nth),
            steps: instance.steps.len(),
            leaves: standing.map(|what| what.active.clone()),
        }
    };
    shown.into_iter().map(entry).collect()
}

fn notes(
    followed: &Followed,
    chart: &Chart,
    lexicon: &Lexicon,
    chosen: Option<usize>,
) -> Vec<String> {
    let (recording, machine) = (&followed.recording, &chart.name.text);
    let mut notes = Vec::from_iter(followed.trouble.clone());
    if let Some(chosen) = chosen {
        notes.extend(succession::note(recording, chosen));
        if !lexicon.is_of(&recording.instances[chosen].fingerprint) {
            notes.push(format!(
                "This was recorded from another version of `{machine}`. What still matches by name is shown."
            ));
        }
    } else {
        let other = recording
            .instances
            .last()
            .filter(|other| other.machine != *machine);
        notes.extend(match other {
            Some(other) => Some(format!(
                "The trace has steps of `{}`, but none of `{machine}`.",
                other.machine
            )),
            None if followed.trouble.is_some() => None,
            None => {
                Some("The trace has no steps yet. Start the program that writes it.".to_owned())
            }
        });
        notes.extend(
            (!is_traced(chart)).then(|| format!("`{machine}` needs `#[statechart(trace)]`.")),
        );
    }
    let skipped = [followed.skipped.of_format(), followed.skipped.of_damage()];
    notes.extend(
        skipped
            .into_iter()
            .flatten()
            .map(|what| format!("In the trace, {what}.")),
    );
    notes
}

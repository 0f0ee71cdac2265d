//! Takes a place in a trace, and gives the instances, the steps around it and what to light.

use super::follow::{Followed, Follower};
use super::narrative::{Moment, Narrator, Row};
use super::replay::Offer;
use crate::trace::{self, Call, Detail, Happening, Instance, Kind, Lexicon};
use serde::{Deserialize, Serialize};
use statechart_dsl::__private::chart::StateId;
use statechart_dsl::__private::passes::Machine;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// How many steps an answer tells of, on each side of the current one.
const STEPS_AROUND: usize = 40;
const MOST_INSTANCES: usize = 100;

/// What the page is looking at. It means nothing in another generation of the trace.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Cursor {
    generation: u64,
    instance: Option<usize>,
    /// How many instances the page has heard of.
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

#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Filter {
    state: String,
    event: String,
    shows_quiet: bool,
}

#[derive(Serialize)]
pub struct Look {
    generation: u64,
    /// How many instances there are, of any machine.
    known: usize,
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
    order: u64,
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

/// The steps that pass a filter. It is kept, since scrubbing asks for the same many times.
#[derive(Default)]
struct Selection {
    /// The generation, the instance, the filter and the chart's fingerprint.
    of: (u64, usize, Filter, String),
    looked_at: usize,
    steps: Vec<usize>,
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
        mut place: Cursor,
    ) -> Look {
        let followed = self.follower.lock();
        if place.generation != followed.generation {
            (place.instance, place.known, place.at) = (None, 0, None);
        }
        let all = &followed.recording.instances;
        let is_own =
            |&index: &usize| all[index].machine == chart.name.text && !all[index].steps.is_empty();
        let own: Vec<_> = (0..all.len()).filter(is_own).collect();
        let chosen = choose(all, &own, &place);
        let mut look = Look {
            generation: followed.generation,
            known: all.len(),
            total: followed.recording.steps,
            machines: all
                .iter()
                .map(|instance| instance.machine.clone())
                .collect(),
            notes: notes(&followed, &chart.name.text, lexicon, chosen),
            view: None,
        };
        let Some(chosen) = chosen else {
            return look;
        };
        let (instance, narrator) = (&all[chosen], Narrator { chart, lexicon });
        let of = (
            followed.generation,
            chosen,
            place.filter.clone(),
            lexicon.fingerprint.clone(),
        );
        let passing = self.selection.refresh(of, instance, &narrator);
        let current = current(instance, passing, &place);
        let order = instance.steps[current].order;
        let is_following = place.at.is_none() && place.rank.is_none() && place.shift == 0;
        // Another instance is shown as it was at the same moment.
        let moment = if is_following {
            u64::MAX
        } else {
            place
                .at
                .filter(|_| place.rank.is_none() && place.shift == 0)
                .unwrap_or(order)
        };

        let rank = passing.partition_point(|&it| it <= current);
        let around =
            &passing[rank.saturating_sub(STEPS_AROUND + 1)..passing.len().min(rank + STEPS_AROUND)];
        let around: BTreeSet<_> = around.iter().copied().chain([current]).collect();
        look.view = Some(View {
            instance: chosen,
            instances: listed(all, &own, chosen, moment, &place.search),
            instance_count: own.len(),
            at: (!is_following).then_some(moment),
            order,
            rank: rank.saturating_sub(1),
            count: passing.len(),
            rows: around
                .into_iter()
                .map(|step| narrator.row(instance, step))
                .collect(),
            now: narrator.now(instance, current),
        });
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
        let steps = {
            let followed = self.follower.lock();
            let instance = place
                .instance
                .filter(|_| place.generation == followed.generation);
            let instance = instance.and_then(|it| followed.recording.instances.get(it));
            instance.and_then(|it| {
                Some(
                    it.steps
                        .get(..=it.step_at(place.at.unwrap_or(u64::MAX)).unwrap_or(0))?
                        .to_vec(),
                )
            })
        };
        let Some(steps) = steps else {
            return Offer::refused("The trace has begun again.");
        };
        match trace::export(chart, plan, lexicon, &steps, detail) {
            Some(export) => Offer {
                script: Some(export.lines),
                caveat: export.caveat,
            },
            None => Offer::refused(
                "The run up to here cannot be repeated, and this chart cannot start in these states.",
            ),
        }
    }
}

/// While the page follows, a new instance takes over from an old one of its name.
fn choose(all: &[Instance], own: &[usize], place: &Cursor) -> Option<usize> {
    let chosen = place
        .instance
        .filter(|it| own.contains(it))
        .or(own.first().copied())?;
    let name = all[chosen].name().filter(|_| place.at.is_none());
    let is_heir = |&&it: &&usize| {
        it > chosen && it >= place.known && name.is_some() && all[it].name() == name
    };
    Some(own.iter().rfind(is_heir).copied().unwrap_or(chosen))
}

fn current(instance: &Instance, passing: &[usize], place: &Cursor) -> usize {
    let here = instance.step_at(place.at.unwrap_or(u64::MAX)).unwrap_or(0);
    let rank = match (place.rank, place.shift) {
        (Some(rank), _) => rank,
        (None, 0) => return here,
        (None, shift @ ..0) => match passing.partition_point(|&it| it < here) {
            0 => return here,
            before => before.saturating_add_signed(shift),
        },
        (None, shift) => match passing.partition_point(|&it| it <= here) {
            all if all == passing.len() => return here,
            next => next.saturating_add_signed(shift - 1),
        },
    };
    passing
        .get(rank)
        .or(passing.last())
        .copied()
        .unwrap_or(here)
}

/// The newest that match, and the chosen one.
fn listed(
    all: &[Instance],
    own: &[usize],
    chosen: usize,
    moment: u64,
    search: &str,
) -> Vec<Listed> {
    let name = |nth: usize| {
        let Instance {
            called, machine, ..
        } = &all[own[nth]];
        match called {
            Some((name, 1)) => name.clone(),
            Some((name, namesake)) => format!("{name} ({namesake})"),
            None => format!("{machine} {}", nth + 1),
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
        let instance = &all[own[nth]];
        let standing = instance
            .step_at(moment)
            .and_then(|it| instance.standing(it));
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
    machine: &str,
    lexicon: &Lexicon,
    chosen: Option<usize>,
) -> Vec<String> {
    let all = &followed.recording.instances;
    let of_instance = match chosen.map(|it| &all[it]) {
        Some(instance) if instance.fingerprint == lexicon.fingerprint => None,
        Some(_) => Some(format!(
            "This was recorded from another version of `{machine}`. What still matches by name is shown."
        )),
        None if followed.trouble.is_some() => None,
        None => Some(match all.first().filter(|it| it.machine != machine) {
            Some(other) => format!(
                "The trace has steps of `{}`, but none of `{machine}`.",
                other.machine
            ),
            None => {
                format!("The trace has no steps yet. `{machine}` needs `#[statechart(trace)]`.")
            }
        }),
    };
    let skipped = [followed.skipped.of_format(), followed.skipped.of_damage()];
    let skipped = skipped
        .into_iter()
        .flatten()
        .map(|it| format!("In the trace, {it}."));
    followed
        .trouble
        .iter()
        .cloned()
        .chain(of_instance)
        .chain(skipped)
        .collect()
}

impl Selection {
    fn refresh(
        &mut self,
        of: (u64, usize, Filter, String),
        instance: &Instance,
        narrator: &Narrator,
    ) -> &[usize] {
        if self.of != of {
            *self = Self {
                of,
                ..Self::default()
            };
        }
        let (Narrator { chart, lexicon }, filter) = (narrator, &self.of.2);
        let state = lexicon.states.get(&filter.state);
        let is_within = |name: &str| {
            let is_inside = |(&outer, &inner): (&StateId, _)| chart.holds(outer, inner);
            name == filter.state || state.zip(lexicon.states.get(name)).is_some_and(is_inside)
        };
        let is_there = |what: &Happening| what.active.iter().any(|it| is_within(it));
        for index in self.looked_at..instance.steps.len() {
            let what = &*instance.steps[index].what;
            let sent = what.name.as_deref().filter(|_| what.call == Call::Send);
            let has_event = || {
                sent.into_iter()
                    .chain(what.names(Kind::Offer))
                    .any(|it| it == filter.event)
            };
            let has_state = || {
                is_there(what)
                    || what.names(Kind::Enter).any(is_within)
                    || index
                        .checked_sub(1)
                        .is_some_and(|it| is_there(&instance.steps[it].what))
            };
            if (filter.shows_quiet || !what.is_quiet() || !instance.steps[index].follows_on)
                && (filter.event.is_empty() || has_event())
                && (filter.state.is_empty() || has_state())
            {
                self.steps.push(index);
            }
        }
        self.looked_at = instance.steps.len();
        &self.steps
    }
}

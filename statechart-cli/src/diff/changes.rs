//! Pairs the parts of two versions, and lists those that differ.

use super::parts::{self, Part, PartKind};
use super::{Pairing, Timers, Version};
use statechart_dsl::__private::chart::{Chart, DatumId, Kind, StateId, TransitionId, Trigger};
use std::collections::{BTreeMap, HashMap, VecDeque};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Edit {
    Added,
    Removed,
    Renamed,
    Changed,
}

#[derive(serde::Serialize)]
pub struct Change {
    pub change: Edit,
    pub kind: PartKind,
    /// The state that it is written in, unless it is one or belongs to the whole machine.
    pub state: Option<String>,
    pub old: Option<String>,
    pub new: Option<String>,
    /// In the new chart, or for what was removed in the old.
    pub location: String,
    /// The new chart's state that it is, or is or was written in.
    #[serde(skip)]
    pub place: StateId,
    #[serde(skip)]
    pub transition: Option<TransitionId>,
}

impl Change {
    fn new(change: Edit, version: Version, part: &Part, [old, new]: [Option<&String>; 2]) -> Self {
        let is_in_a_state = matches!(
            part.kind,
            PartKind::Data | PartKind::Behaviour | PartKind::Transition | PartKind::Timer
        );
        Self {
            change,
            kind: part.kind,
            state: is_in_a_state.then(|| version.name(part.state)),
            old: old.cloned(),
            new: new.cloned(),
            location: version.sources.location(part.span),
            place: part.state,
            transition: part.transition,
        }
    }

    /// A whole machine was added or removed.
    pub fn of_machine(change: Edit, version: Version) -> Self {
        let name = &version.chart.name;
        let text = |wanted| (change == wanted).then(|| format!("machine {}", name.text));
        Self {
            change,
            kind: PartKind::Machine,
            state: None,
            old: text(Edit::Removed),
            new: text(Edit::Added),
            location: version.sources.location(name.span),
            place: StateId::ROOT,
            transition: None,
        }
    }
}

/// For each old part, the index of the new one that it became.
fn successors(old: &[Part], new: &[Part]) -> Vec<Option<usize>> {
    let keys: [fn(&Part) -> [&str; 2]; 3] = [
        |part| {
            [
                &part.identities[usize::from(part.kind == PartKind::Timer)],
                &part.meaning,
            ]
        },
        |part| [&part.identities[0], ""],
        |part| [&part.identities[1], ""],
    ];
    let (mut found, mut is_taken) = (vec![None; old.len()], vec![false; new.len()]);
    for key in keys {
        let mut free = HashMap::<_, VecDeque<_>>::new();
        for (at, part) in new.iter().enumerate().filter(|&(at, _)| !is_taken[at]) {
            free.entry((part.kind, &part.owner, key(part)))
                .or_default()
                .push_back(at);
        }
        for (part, successor) in old
            .iter()
            .zip(&mut found)
            .filter(|(_, successor)| successor.is_none())
        {
            *successor = free
                .get_mut(&(part.kind, &part.owner, key(part)))
                .and_then(VecDeque::pop_front);
            if let Some(at) = *successor {
                is_taken[at] = true;
            }
        }
    }
    found
}

pub fn list(pairing: &Pairing, timers: &Timers) -> Vec<Change> {
    let (old, new) = (parts::of_old(pairing, timers), parts::of_new(pairing.new));
    let mut changes = Vec::new();
    let mut is_kept = vec![false; new.len()];
    // By new state: the new ids of what it has kept, in the old order.
    let mut orders = BTreeMap::<_, Vec<_>>::new();
    for (before, successor) in old.iter().zip(successors(&old, &new)) {
        let Some(at) = successor else {
            changes.push(removal(pairing, before));
            continue;
        };
        let after = &new[at];
        is_kept[at] = true;
        orders
            .entry(after.state)
            .or_default()
            .extend(after.transition);
        if is_renamed(pairing, before, after) {
            changes.push(Change::new(
                Edit::Renamed,
                pairing.new,
                after,
                [before.name.as_ref(), after.name.as_ref()],
            ));
        }
        if before.meaning != after.meaning {
            changes.push(Change::new(
                Edit::Changed,
                pairing.new,
                after,
                [Some(&before.text), Some(&after.text)],
            ));
        }
    }
    // A new state's `initial` goes without saying.
    let is_plain = |part: &Part| {
        part.identities[0] == "initial" && pairing.new.chart[part.state].initial.is_none()
    };
    for (part, _) in new
        .iter()
        .zip(is_kept)
        .filter(|(part, is_kept)| !is_kept && !is_plain(part))
    {
        changes.push(Change::new(
            Edit::Added,
            pairing.new,
            part,
            [None, Some(&part.text)],
        ));
    }
    changes.extend(
        orders
            .into_iter()
            .filter_map(|(state, order)| reordered_transitions(pairing.new, state, &order)),
    );
    changes.extend(
        pairing
            .states()
            .flat_map(|(from, to)| {
                [reordered_regions, reordered_children].map(|find| find(pairing, from, to))
            })
            .flatten(),
    );
    changes.sort_by_key(|change| change.change);
    changes
}

/// A part that is gone, or a state that a `was` has merged into another.
fn removal(pairing: &Pairing, part: &Part) -> Change {
    let (old, new) = (pairing.old, pairing.new);
    let mut change = match pairing
        .state(part.state)
        .filter(|_| part.kind == PartKind::State)
    {
        Some(heir) => Change::new(
            Edit::Renamed,
            old,
            part,
            [part.name.as_ref(), Some(&new.name(heir))],
        ),
        None => Change::new(Edit::Removed, old, part, [Some(&part.text), None]),
    };
    let place = old
        .chart
        .lineage(part.state)
        .find_map(|outer| pairing.state(outer));
    (change.place, change.transition) = (place.unwrap_or(StateId::ROOT), None);
    change
}

/// What only follows the state around it is not.
fn is_renamed(pairing: &Pairing, before: &Part, after: &Part) -> bool {
    let (old, new) = (pairing.old.chart, pairing.new.chart);
    let owners = match before.kind {
        PartKind::State => (old[before.state].parent, new[after.state].parent),
        PartKind::Data => (Some(before.state), Some(after.state)),
        _ => return before.name != after.name,
    };
    let [from, to] =
        [before, after].map(|part| part.name.as_ref().and_then(|path| path.rsplit('.').next()));
    from != to || owners.0.and_then(|owner| pairing.state(owner)) != owners.1
}

fn reordering(
    version: Version,
    state: StateId,
    what: &str,
    [old, new]: [Vec<String>; 2],
) -> Change {
    let [old, new] = [old, new].map(|order| Some(format!("{what} {}", order.join(", then "))));
    Change {
        change: Edit::Changed,
        kind: PartKind::Behaviour,
        state: Some(version.name(state)),
        old,
        new,
        location: version.sources.location(version.chart[state].name.span),
        place: state,
        transition: None,
    }
}

/// Whether it matters which of two transitions of one state is written first.
fn compete(chart: &Chart, one: TransitionId, other: TransitionId) -> bool {
    let (one, other) = (&chart[one], &chart[other]);
    let once = |trigger: &Trigger| match trigger {
        Trigger::After(time) if one.timer_name.is_none() && other.timer_name.is_none() => {
            time.literal()
        }
        _ => None,
    };
    match (&one.trigger, &other.trigger) {
        (Trigger::Eventless, Trigger::Eventless) => true,
        (first, second) if first.time().is_some() && second.time().is_some() => once(first)
            .zip(once(second))
            .is_none_or(|(first, second)| first == second),
        (first, second) => one.is_first == other.is_first && first.overlaps(second),
    }
}

fn reordered_transitions(
    version: Version,
    state: StateId,
    order: &[TransitionId],
) -> Option<Change> {
    let chart = version.chart;
    let places: HashMap<_, _> = chart[state].transitions.iter().zip(0..).collect();
    if order.is_sorted_by_key(|id| places[id]) {
        return None;
    }
    let mut pairs = (order.iter().enumerate())
        .flat_map(|(at, one)| order[at + 1..].iter().map(move |other| (one, other)));
    let (one, other) =
        pairs.find(|&(one, other)| places[one] > places[other] && compete(chart, *one, *other))?;
    let [one, other] = [one, other].map(|&id| format!("`{}`", chart[id].written.line()));
    Some(reordering(
        version,
        state,
        "tries",
        [vec![one.clone(), other.clone()], vec![other, one]],
    ))
}

/// Regions act in the order that they are written.
fn reordered_regions(pairing: &Pairing, from: StateId, to: StateId) -> Option<Change> {
    let (old, new) = (pairing.old.chart, pairing.new.chart);
    if old[from].kind != Kind::Parallel || new[to].kind != Kind::Parallel {
        return None;
    }
    let images = old[from]
        .children
        .iter()
        .filter_map(|&region| pairing.state(region));
    let before: Vec<_> = images
        .filter(|&region| new[region].parent == Some(to))
        .collect();
    let mut after = before.clone();
    after.sort();
    let names = |order: &[StateId]| {
        order
            .iter()
            .map(|&region| new[region].name.text.clone())
            .collect()
    };
    (before != after).then(|| reordering(pairing.new, to, "runs", [names(&before), names(&after)]))
}

/// So do child machines whose timers are due together.
fn reordered_children(pairing: &Pairing, from: StateId, to: StateId) -> Option<Change> {
    let (old, new) = (pairing.old.chart, pairing.new.chart);
    let images = (old.children_of(from)).filter_map(|(datum, _)| pairing.datum(datum));
    let before: Vec<_> = images.collect();
    let mut after = before.clone();
    after.sort();
    let names = |order: &[DatumId]| {
        let data = order.iter().map(|&datum| new.datum(datum));
        data.map(|datum| datum.name.text.clone()).collect()
    };
    (before != after).then(|| reordering(pairing.new, to, "runs", [names(&before), names(&after)]))
}

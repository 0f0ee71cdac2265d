//! The states of a timed model, and what each step from one asks of the clocks and does to them.

use super::zone::{Amount, Bound, Source, Zone};
use crate::model::{Cause, Clock, ClockOp, Mark, Model, Order, Symmetry, Values};
use crate::search::{Meter, concrete};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::Cell;
use std::hash::Hash;
use std::rc::Rc;

pub struct Location {
    pub values: Rc<Values>,
    /// Those that count, the live ones first. In a zone they are numbered from 1.
    pub clocks: Vec<Clock>,
    /// Worked out when first needed.
    edges: Option<Rc<[Rc<Edge>]>>,
}

pub struct Edge {
    pub by: usize,
    pub cause: Cause,
    pub marks: Rc<[Mark]>,
    pub to: usize,
    pub guard: Rc<[Bound]>,
    pub sources: Rc<[Source]>,
    /// If time then passes, how many of the clocks count it.
    pub waits: Option<usize>,
    /// Whether the search has yet found a zone that allows it.
    pub is_taken: Cell<bool>,
}

#[derive(Default)]
pub struct Locations {
    pub all: Vec<Location>,
    numbers: FxHashMap<Rc<Values>, usize>,
    /// Many edges have the same.
    marks: FxHashSet<Rc<[Mark]>>,
    guards: FxHashSet<Rc<[Bound]>>,
    sources: FxHashSet<Rc<[Source]>>,
}

fn shared<T: Eq + Hash>(known: &mut FxHashSet<Rc<[T]>>, items: Vec<T>) -> Rc<[T]> {
    known.get(&items[..]).cloned().unwrap_or_else(|| {
        let items = Rc::<[T]>::from(items);
        known.insert(items.clone());
        items
    })
}

impl Location {
    /// What its clocks were called before the copies of a region were put in this order.
    pub fn clocks_before(&self, symmetry: &Symmetry, order: &Order) -> Vec<Clock> {
        let before = |&clock: &Clock| symmetry.clock_before(clock, &self.values, order);
        self.clocks.iter().map(before).collect()
    }
}

impl Locations {
    pub fn number(&mut self, model: &Model, values: &Values) -> usize {
        if let Some(&number) = self.numbers.get(values) {
            return number;
        }
        let values = Rc::new(values.clone());
        self.numbers.insert(values.clone(), self.all.len());
        self.all.push(Location {
            clocks: model.clocks.counting(&values),
            values,
            edges: None,
        });
        self.all.len() - 1
    }

    /// `None` if the meter runs out first.
    pub fn edges(
        &mut self,
        model: &Model,
        from: usize,
        meter: &mut Meter,
    ) -> Option<Rc<[Rc<Edge>]>> {
        if let Some(edges) = &self.all[from].edges {
            return Some(edges.clone());
        }
        let steps = concrete::all_steps(model, &self.all[from].values, meter);
        if meter.is_spent() {
            return None;
        }
        let (mut edges, mut met) = (Vec::new(), FxHashSet::default());
        let symmetry = &model.symmetry;
        for mut step in steps {
            if step.marks.is_empty()
                && step.clock_ops.is_empty()
                && step.to == *self.all[from].values
            {
                continue;
            }
            let order = symmetry.order(&step.to);
            if !symmetry.is_empty() {
                meter.used += step.to.len() as u64 / 4;
                step.to = symmetry.ordered(&step.to, &order);
                step.marks.retain(|&mark| !symmetry.tells_apart(mark));
            }
            let (cause, to) = (model.moves[step.by].cause, self.number(model, &step.to));
            let (old, new) = (&self.all[from].clocks, &self.all[to].clocks);
            let sources = sources(
                old,
                &self.all[to].clocks_before(symmetry, &order),
                &step.clock_ops,
            );
            let sources = shared(&mut self.sources, sources);
            let marks = shared(&mut self.marks, step.marks);
            if met.insert((step.by, to, Rc::as_ptr(&marks), Rc::as_ptr(&sources))) {
                let live =
                    |clocks: &[Clock]| clocks.partition_point(|&clock| clock < model.clocks.live);
                edges.push(Rc::new(Edge {
                    by: step.by,
                    cause,
                    marks,
                    to,
                    guard: shared(&mut self.guards, guard(cause, &old[..live(old)], symmetry)),
                    sources,
                    waits: matches!(cause, Cause::Wait | Cause::Late).then(|| live(new)),
                    is_taken: Cell::new(false),
                }));
            }
        }
        Some(self.all[from].edges.insert(edges.into()).clone())
    }
}

/// Of the clocks that are due together the lowest fires first, and `advance` leaves none due.
fn guard(cause: Cause, live: &[Clock], symmetry: &Symmetry) -> Vec<Bound> {
    let firing = match cause {
        Cause::Due(clock) | Cause::Opens(clock) | Cause::Skips(clock) => clock,
        Cause::Return => Clock::MAX,
        _ => return Vec::new(),
    };
    let earlier = (1..)
        .zip(live)
        .filter(|&(_, &clock)| clock == firing || symmetry.precedes(clock, firing));
    let bounds = earlier.map(|(at, &clock)| {
        if clock == firing {
            (at, 0, 0)
        } else {
            (0, at, -1)
        }
    });
    bounds.collect()
}

/// Follows each new clock back through the step, to a length or to an old clock.
pub fn sources(old: &[Clock], new: &[Clock], ops: &[ClockOp]) -> Vec<Source> {
    let source = |&(mut clock): &Clock| {
        for op in ops.iter().rev() {
            match *op {
                ClockOp::Start(started, least, most) if started == clock => {
                    return (0, least as Amount, most as Amount);
                }
                ClockOp::Copy { to, from } if to == clock => clock = from,
                ClockOp::Start(..) | ClockOp::Copy { .. } => {}
            }
        }
        let at = old.iter().position(|&other| other == clock);
        (at.map_or(0, |at| at + 1), 0, 0)
    };
    [(0, 0, 0)]
        .into_iter()
        .chain(new.iter().map(source))
        .collect()
}

impl Edge {
    /// The part of the zone where it can be taken.
    pub fn enabled(&self, zone: &Zone) -> Option<Zone> {
        zone.clone().meeting(self.guard.iter().copied())
    }

    /// Where it leads from the zone, before any waiting.
    pub fn taken(&self, zone: &Zone) -> Option<Zone> {
        if self.guard.is_empty() {
            Some(zone.assigned(&self.sources))
        } else {
            Some(self.enabled(zone)?.assigned(&self.sources))
        }
    }

    /// The part of `within` from which it leads into `goal`, as exact as [`Zone::earlier`].
    pub fn leading_to(&self, goal: &Zone, within: &Zone) -> Option<Zone> {
        let enabled = self.enabled(within)?;
        match self.waits {
            Some(live) => {
                let earlier = goal.earlier(live, enabled.assigned(&self.sources))?;
                earlier.before_assigning(&self.sources, enabled)
            }
            None => goal.before_assigning(&self.sources, enabled),
        }
    }
}

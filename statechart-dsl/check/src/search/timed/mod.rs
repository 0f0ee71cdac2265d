//! A space that follows time: each state of the model comes with the zones that its clocks reach.
//!
//! It is explored only as far as questions need, and its cost depends on how timers interleave,
//! not on the unit of their lengths.

mod costs;
mod explore;
mod locations;
mod runs;
mod zone;

pub use explore::Doubt;

use super::{Burden, Goal, Hop, Meter, Microstep, Set, Space, Steps, concrete};
use crate::model::{Mark, Model, Test, Values};
use explore::{Arc, Node, Zones};
use statechart_chart::Chart;
use statechart_plan::Plan;
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;
use zone::Zone;

/// How much work the first look at a space does. Each later one does half as much again.
const FIRST_LOOK: u64 = 1_500;
/// How much work is done between two reports of progress.
const SLICE: u64 = 500_000;

/// A run that comes to one state so often is circling.
const ROUNDS: usize = 3;

/// Some of a node's zone.
#[derive(Clone)]
enum Part {
    Whole,
    /// At least one.
    Zones(Vec<Zone>),
}

/// By node.
type Parts = BTreeMap<usize, Part>;

pub struct Timed {
    zones: Zones,
    /// What a [`Set`] indexes. Growing makes them void.
    sets: Vec<Rc<Parts>>,
    reached: Option<Set>,
    stride: u64,
}

impl Part {
    fn zones<'a>(&'a self, node: &'a Node) -> &'a [Zone] {
        match self {
            Self::Whole => std::slice::from_ref(&*node.zone),
            Self::Zones(zones) => zones,
        }
    }

    fn of(zones: Vec<Zone>) -> Option<Self> {
        (!zones.is_empty()).then_some(Self::Zones(zones))
    }
}

fn unite(parts: &mut Parts, node: usize, more: Part) {
    match (parts.get_mut(&node), more) {
        (Some(Part::Whole), _) => {}
        (Some(Part::Zones(zones)), Part::Zones(more)) => zones.extend(more),
        (_, more) => _ = parts.insert(node, more),
    }
}

/// Takes `other` out of the zones, and gives whether any of it was there.
fn subtract(zones: &mut Vec<Zone>, other: &Zone, meter: &mut Meter) -> bool {
    let mut has_met = false;
    for zone in std::mem::take(zones) {
        let rest = if other.includes(&zone) {
            Some(Vec::new())
        } else {
            zone.minus(other)
        };
        meter.used += zone.cost() * (2 + rest.as_ref().map_or(0, Vec::len)) as u64;
        has_met |= rest.is_some();
        zones.extend(rest.unwrap_or_else(|| vec![zone]));
    }
    has_met
}

/// The part of the arc's first node from which it leads into `goal`. Where no zone says that
/// exactly it errs towards too much, unless the steps leave out what is doubtful.
fn sources(
    zones: &Zones,
    arc: &Arc,
    goal: (usize, &Part),
    steps: &Steps,
    meter: &mut Meter,
) -> Option<Part> {
    let (from, edge) = (&zones.nodes[arc.from], &arc.edge);
    meter.used += 1;
    if from.is_replaced || meter.is_spent() || !steps.admit(edge.cause, &edge.marks) {
        return None;
    } else if arc.is_total && matches!(goal.1, Part::Whole) {
        return Some(Part::Whole);
    }
    let mut found = Vec::new();
    for zone in goal.1.zones(&zones.nodes[goal.0]) {
        let parts = edge
            .waits
            .filter(|&live| !zone.is_separable(live))
            .and_then(|live| {
                let is_sure = steps.without.contains(&Mark::Doubtful);
                zone.separated(live).or_else(|| {
                    found.extend(zone.before_assigning(&edge.sources, Zone::clone(&from.zone)));
                    is_sure.then(|| zone.ends(live))
                })
            });
        for part in parts.as_deref().unwrap_or(std::slice::from_ref(zone)) {
            meter.used += 3 * part.cost();
            found.extend(edge.leading_to(part, &from.zone));
        }
    }
    Part::of(found)
}

impl Timed {
    pub fn new(model: Rc<Model>, doubt: Doubt, meter: Meter) -> Self {
        let zones = Zones::new(model, doubt, meter);
        Self {
            zones,
            sets: vec![Rc::default()],
            reached: None,
            stride: FIRST_LOOK,
        }
    }

    fn parts(&self, set: Set) -> Rc<Parts> {
        self.sets[set.0 as usize].clone()
    }

    fn add(&mut self, parts: Parts) -> Set {
        if parts.is_empty() {
            return Set::EMPTY;
        }
        self.zones.meter.used += parts.len() as u64;
        self.sets.push(Rc::new(parts));
        Set(self.sets.len() as u32 - 1)
    }

    fn those(&mut self, keep: fn(&Node) -> bool) -> Set {
        let nodes = self.zones.nodes.iter().enumerate();
        let kept = nodes.filter(|entry| !entry.1.is_replaced && keep(entry.1));
        self.add(kept.map(|(at, _)| (at, Part::Whole)).collect())
    }

    fn values(&self, node: usize) -> &Values {
        &self.zones.locations.all[self.zones.nodes[node].location].values
    }

    /// Each arc that is one of the steps, with the node where it ends.
    fn arcs<'a>(&'a self, steps: &'a Steps) -> impl Iterator<Item = (usize, &'a Arc)> {
        let nodes = &self.zones.nodes;
        let arcs = (0..)
            .zip(nodes)
            .flat_map(|(to, node)| node.arcs_in.iter().map(move |arc| (to, arc)));
        arcs.filter(|(_, arc)| {
            !nodes[arc.from].is_replaced && steps.admit(arc.edge.cause, &arc.edge.marks)
        })
    }
}

impl Space for Timed {
    fn model(&self) -> &Rc<Model> {
        &self.zones.model
    }

    fn meter(&mut self) -> &mut Meter {
        &mut self.zones.meter
    }

    fn is_complete(&self) -> bool {
        self.zones.is_finished() && !self.zones.has_gaps
    }

    fn has_gaps(&self) -> bool {
        self.zones.has_gaps
    }

    /// A quarter of the meter is left for questions.
    fn grow(&mut self, report: &dyn Fn(u64, usize)) -> bool {
        let Meter { used, limit } = self.zones.meter;
        let until = used.saturating_add(self.stride).min(limit / 4 * 3);
        if self.zones.is_finished() || used >= until {
            return false;
        }
        while self.zones.meter.used < until && !self.zones.is_finished() {
            self.zones.explore(until.min(self.zones.meter.used + SLICE));
            report(self.zones.meter.used - used, self.zones.kept);
        }
        self.stride = self.stride.saturating_add(self.stride / 2);
        self.sets.truncate(1);
        self.reached = None;
        true
    }

    fn circling(&mut self) -> Option<Set> {
        let nodes = &self.zones.nodes;
        let at_rest = |&node: &usize| self.zones.model.at_rest.holds(self.values(node));
        let mut counts = vec![(0, 0); self.zones.locations.all.len()];
        for (at, node) in nodes.iter().enumerate() {
            counts[node.location] = (counts[node.location].0 + 1, at);
        }
        counts.retain(|&(count, last)| count >= ROUNDS && at_rest(&last));
        let (_, last) = counts.into_iter().max()?;
        let run = std::iter::successors(Some(last), |&node| Some(nodes[node].parent.as_ref()?.0));
        let mut visits =
            Vec::from_iter(run.filter(at_rest).map(|node| (nodes[node].location, node)));
        visits.sort();
        let rounds = visits
            .chunk_by(|a, b| a.0 == b.0)
            .filter(|visits| visits.len() >= ROUNDS);
        let end = rounds.map(|visits| visits[visits.len() - 1].1).max()?;
        Some(self.add(Parts::from([(end, Part::Whole)])))
    }

    fn burdens(&self, chart: &Chart, plan: &Plan) -> Vec<Burden> {
        self.costliest_clocks(chart, plan)
    }

    fn reached(&mut self) -> Set {
        let reached = self.reached.unwrap_or_else(|| self.those(|_| true));
        *self.reached.insert(reached)
    }

    fn frontier(&mut self) -> Set {
        self.those(|node| node.has_gap || !node.is_explored)
    }

    fn filter(&mut self, set: Set, test: &Test) -> Set {
        let parts = self.parts(set);
        self.zones.meter.used += parts.len() as u64;
        let mut known = vec![None; self.zones.locations.all.len()];
        let kept = parts.iter().filter(|&(&node, _)| {
            *known[self.zones.nodes[node].location]
                .get_or_insert_with(|| test.holds(self.values(node)))
        });
        let kept = kept.map(|(&node, part)| (node, part.clone())).collect();
        self.add(kept)
    }

    fn and(&mut self, a: Set, b: Set) -> Set {
        let (a, b, meter) = (self.parts(a), self.parts(b), &mut self.zones.meter);
        let common = a
            .iter()
            .filter_map(|(&node, own)| match (own, b.get(&node)?) {
                (Part::Whole, part) | (part, Part::Whole) => Some((node, part.clone())),
                (Part::Zones(own), Part::Zones(others)) => {
                    meter.used += own[0].cost() * (own.len() * others.len()) as u64;
                    let pairs = own
                        .iter()
                        .flat_map(|a| others.iter().filter_map(|b| a.and(b)));
                    Some((node, Part::of(pairs.collect())?))
                }
            });
        let common = common.collect();
        self.add(common)
    }

    fn or(&mut self, a: Set, b: Set) -> Set {
        let mut parts = Parts::clone(&self.parts(a));
        for (&node, part) in self.parts(b).iter() {
            unite(&mut parts, node, part.clone());
        }
        self.add(parts)
    }

    fn minus(&mut self, a: Set, b: Set) -> Set {
        let (a, b) = (self.parts(a), self.parts(b));
        let Zones { nodes, meter, .. } = &mut self.zones;
        let rest = a.iter().filter_map(|(&node, own)| match b.get(&node) {
            None => Some((node, own.clone())),
            Some(Part::Zones(others)) if !meter.is_spent() => {
                let mut zones = own.zones(&nodes[node]).to_vec();
                others
                    .iter()
                    .for_each(|other| _ = subtract(&mut zones, other, meter));
                Some((node, Part::of(zones)?))
            }
            Some(_) => None,
        });
        let rest = rest.collect();
        self.add(rest)
    }

    fn contains(&self, set: Set, state: &[u32]) -> bool {
        self.parts(set)
            .keys()
            .any(|&node| self.values(node) == state)
    }

    fn pick(&self, set: Set) -> Option<Values> {
        Some(self.values(*self.parts(set).keys().next()?).clone())
    }

    fn is_live(&mut self, mark: Mark) -> bool {
        self.zones.marks.contains(&mark)
    }

    fn before(&mut self, steps: &Steps) -> Set {
        let (mut parts, mut work) = (Parts::new(), self.zones.nodes.len() as u64);
        for (_, arc) in self.arcs(steps) {
            if arc.edge.guard.is_empty() {
                unite(&mut parts, arc.from, Part::Whole);
            } else if let Some(zone) = arc.edge.enabled(&self.zones.nodes[arc.from].zone) {
                work += zone.cost();
                unite(&mut parts, arc.from, Part::Zones(vec![zone]));
            }
        }
        self.zones.meter.used += work;
        self.add(parts)
    }

    /// Before any waiting.
    fn after(&mut self, steps: &Steps) -> Set {
        let (mut parts, mut work) = (Parts::new(), self.zones.nodes.len() as u64);
        for (to, arc) in self
            .arcs(steps)
            .filter(|entry| entry.1.edge.waits.is_none())
        {
            if let Some(zone) = arc.edge.taken(&self.zones.nodes[arc.from].zone) {
                work += zone.cost();
                unite(&mut parts, to, Part::Zones(vec![zone]));
            }
        }
        self.zones.meter.used += work;
        self.add(parts)
    }

    fn stepping_to(&mut self, set: Set, steps: &Steps) -> Set {
        let (mut parts, mut meter) = (Parts::new(), self.zones.meter);
        for (&node, part) in self.parts(set).iter() {
            for arc in &self.zones.nodes[node].arcs_in {
                if let Some(found) = sources(&self.zones, arc, (node, part), steps, &mut meter) {
                    unite(&mut parts, arc.from, found);
                }
            }
        }
        self.zones.meter = meter;
        self.add(parts)
    }

    fn leading_to(&mut self, set: Set, steps: &Steps) -> Set {
        let (nodes, mut meter) = (&self.zones.nodes, self.zones.meter);
        let mut parts = Parts::new();
        // For each node met so far, what is not yet known to lead there.
        let mut rests: Vec<Option<Vec<Zone>>> = vec![None; nodes.len()];
        let mut ahead: VecDeque<_> = Parts::clone(&self.parts(set)).into_iter().collect();
        ahead
            .make_contiguous()
            .sort_by_key(|entry| !matches!(entry.1, Part::Whole));
        while let Some((node, part)) = ahead.pop_front().filter(|_| !meter.is_spent()) {
            let news = match (part, &mut rests[node]) {
                (_, Some(rest)) if rest.is_empty() => None,
                (Part::Whole, rest) => {
                    *rest = Some(Vec::new());
                    Some(Part::Whole)
                }
                (Part::Zones(mut zones), rest) => {
                    let rest = rest.get_or_insert_with(|| vec![Zone::clone(&nodes[node].zone)]);
                    zones.retain(|zone| subtract(rest, zone, &mut meter));
                    if rest.is_empty() {
                        Some(Part::Whole)
                    } else {
                        Part::of(zones)
                    }
                }
            };
            let Some(news) = news else { continue };
            for arc in &nodes[node].arcs_in {
                if rests[arc.from].as_ref().is_some_and(Vec::is_empty) {
                    continue;
                }
                // Whole nodes cost next to nothing, and spare the work on their parts.
                match sources(&self.zones, arc, (node, &news), steps, &mut meter) {
                    Some(Part::Whole) => ahead.push_front((arc.from, Part::Whole)),
                    Some(found) => ahead.push_back((arc.from, found)),
                    None => {}
                }
            }
            unite(&mut parts, node, news);
        }
        self.zones.meter = meter;
        self.add(parts)
    }

    fn path(&mut self, from: &[u32], goal: Goal, _: usize) -> Option<Vec<Hop>> {
        (from == self.zones.model.unstarted()).then(|| self.run_to(goal, 0))?
    }

    fn other_path(&mut self, goal: Goal, nth: usize) -> Option<Vec<Hop>> {
        self.run_to(goal, nth)
    }

    fn cycle(&mut self, set: Set) -> Option<Vec<Mark>> {
        self.cycle_from(set)
    }

    fn step(&mut self, hop: &Hop, wished: &[(usize, u32)]) -> Option<Microstep> {
        concrete::best_step(&self.zones.model, hop, wished, &mut self.zones.meter)
    }
}

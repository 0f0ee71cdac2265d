//! Finds the zones of each state, nearest first, keeping only those that no other includes.

use super::locations::{Edge, Locations};
use super::zone::Zone;
use crate::model::{Cause, Mark, Model};
use crate::search::Meter;
use rustc_hash::FxHashSet;
use std::collections::VecDeque;
use std::mem::{swap, take};
use std::rc::Rc;

/// What storing a node or an arc costs on the meter, besides its zone.
const STORING_COST: u64 = 6;

/// What to do with a step that cannot be followed exactly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Doubt {
    /// Every state that is found is then reached by a run.
    Skip,
    /// Every state that a run reaches is then found.
    Assume,
}

/// A state of the model with some of the times that its clocks can have.
pub struct Node {
    pub location: usize,
    pub zone: Rc<Zone>,
    /// The step that found it.
    pub parent: Option<(usize, Rc<Edge>)>,
    pub arcs_in: Vec<Arc>,
    pub is_explored: bool,
    /// Some step from it was skipped.
    pub has_gap: bool,
    /// A larger zone came before its turn, and stands in for it.
    pub is_replaced: bool,
}

/// A step from a node, that ends in the node which lists it.
pub struct Arc {
    pub from: usize,
    pub edge: Rc<Edge>,
    /// Whether it can be taken, and end there, whatever the clocks of `from` say.
    pub is_total: bool,
}

pub struct Zones {
    pub model: Rc<Model>,
    pub meter: Meter,
    pub locations: Locations,
    /// In the order of how many calls it takes to reach them.
    pub nodes: Vec<Node>,
    pub marks: FxHashSet<Mark>,
    pub has_gaps: bool,
    /// How many zones no other includes.
    pub kept: usize,
    doubt: Doubt,
    /// Many nodes have the same.
    distinct: FxHashSet<Rc<Zone>>,
    /// For each location, the nodes whose zones no other includes.
    largest: Vec<Vec<usize>>,
    /// Nodes to go on from within a call or by waiting, which comes first, and by another call.
    under_way: VecDeque<usize>,
    resting: VecDeque<usize>,
}

impl Zones {
    pub fn new(model: Rc<Model>, doubt: Doubt, meter: Meter) -> Self {
        let mut locations = Locations::default();
        let start = locations.number(&model, &model.unstarted());
        let mut zones = Self {
            model,
            meter,
            locations,
            nodes: Vec::new(),
            marks: FxHashSet::default(),
            has_gaps: false,
            kept: 0,
            doubt,
            distinct: FxHashSet::default(),
            largest: Vec::new(),
            under_way: VecDeque::new(),
            resting: VecDeque::new(),
        };
        zones.insert(start, Zone::without_clocks(), None);
        zones
    }

    pub fn is_finished(&self) -> bool {
        self.under_way.is_empty() && self.resting.is_empty()
    }

    /// Goes on until the meter reads `until`.
    pub fn explore(&mut self, until: u64) {
        while self.meter.used < until {
            let begins_calls = self.under_way.is_empty();
            let Some(&from) = self.under_way.front().or(self.resting.front()) else {
                return;
            };
            let location = self.nodes[from].location;
            let Some(edges) = self.locations.edges(&self.model, location, &mut self.meter) else {
                return;
            };
            self.under_way
                .pop_front()
                .or_else(|| self.resting.pop_front());
            if self.nodes[from].is_replaced {
                continue;
            }
            let is_a_call = |edge: &Edge| {
                edge.cause.begins_a_call() || matches!(edge.cause, Cause::Due(_) | Cause::Stray(_))
            };
            let mut has_more = false;
            self.nodes[from].is_explored = begins_calls;
            for edge in edges.iter() {
                if is_a_call(edge) == begins_calls {
                    self.follow(from, edge);
                } else {
                    has_more = !begins_calls;
                }
            }
            self.nodes[from].is_explored = !has_more;
            self.resting.extend(has_more.then_some(from));
        }
    }

    fn follow(&mut self, from: usize, edge: &Rc<Edge>) {
        self.meter.used += self.nodes[from].zone.cost();
        let Some(zone) = edge.taken(&self.nodes[from].zone) else {
            return;
        };
        let is_doubtful = self.doubt == Doubt::Skip && edge.marks.contains(&Mark::Doubtful);
        if is_doubtful || edge.marks.contains(&Mark::Truncated) {
            return self.leave_gap(from);
        }
        if !edge.is_taken.replace(true) {
            self.marks.extend(&*edge.marks);
        }
        let Some(live) = edge.waits else {
            return self.arrive(from, edge, zone, edge.guard.is_empty());
        };
        let later = zone.later(live);
        if zone.is_separable(live) || self.including(edge.to, &later).is_some() {
            return self.arrive(from, edge, later, true);
        }
        let parts = match (zone.separated(live), self.doubt) {
            (Some(parts), _) => parts,
            (None, Doubt::Assume) => return self.arrive(from, edge, later, true),
            (None, Doubt::Skip) => {
                self.leave_gap(from);
                zone.ends(live)
            }
        };
        for part in parts {
            self.meter.used += 2 * part.cost();
            self.arrive(from, edge, part.later(live), false);
        }
    }

    fn leave_gap(&mut self, from: usize) {
        self.nodes[from].has_gap = true;
        self.has_gaps = true;
    }

    fn including(&mut self, location: usize, zone: &Zone) -> Option<usize> {
        let known = self.largest.get(location)?;
        let at = known
            .iter()
            .rposition(|&node| self.nodes[node].zone.includes(zone));
        self.meter.used += (known.len() - at.unwrap_or(0)) as u64 / 2;
        Some(known[at?])
    }

    fn arrive(&mut self, from: usize, edge: &Rc<Edge>, zone: Zone, is_total: bool) {
        self.meter.used += STORING_COST;
        let known = self.including(edge.to, &zone);
        let to = known.unwrap_or_else(|| self.insert(edge.to, zone, Some((from, edge.clone()))));
        let edge = edge.clone();
        self.nodes[to].arcs_in.push(Arc {
            from,
            edge,
            is_total,
        });
    }

    fn insert(&mut self, location: usize, zone: Zone, parent: Option<(usize, Rc<Edge>)>) -> usize {
        self.largest.resize(self.locations.all.len(), Vec::new());
        let (known, nodes) = (&mut self.largest[location], &mut self.nodes);
        self.meter.used += STORING_COST + zone.cost() + known.len() as u64 / 2;
        let mut arcs_in = Vec::new();
        self.kept -= known.len();
        known.retain(|&other| {
            let other = &mut nodes[other];
            let is_included = zone.includes(&other.zone);
            if is_included && !other.is_explored {
                other.is_replaced = true;
                // A long list is handed on from node to node, so it is the short one that is copied.
                let mut more = take(&mut other.arcs_in);
                if more.len() > arcs_in.len() {
                    swap(&mut more, &mut arcs_in);
                }
                arcs_in.extend(more);
            }
            !is_included
        });
        known.push(nodes.len());
        self.kept += known.len();
        self.under_way.push_back(nodes.len());
        let zone = self.distinct.get(&zone).cloned().unwrap_or_else(|| {
            let zone = Rc::new(zone);
            self.distinct.insert(zone.clone());
            zone
        });
        nodes.push(Node {
            location,
            zone,
            parent,
            arcs_in,
            is_explored: false,
            has_gap: false,
            is_replaced: false,
        });
        nodes.len() - 1
    }
}

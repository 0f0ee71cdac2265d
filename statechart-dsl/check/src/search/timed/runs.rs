//! Turns a way through zones into one run, with the time that passes at each step.

use super::Timed;
use super::locations::Edge;
use super::zone::Zone;
use crate::model::Mark;
use crate::search::{Goal, Hop, Set, Steps};
use rustc_hash::FxHashMap;

impl Timed {
    fn hop(&self, from: usize, edge: &Edge, wait: Option<u128>) -> Hop {
        Hop {
            from: self.values(from).clone(),
            to: Some(self.zones.locations.all[edge.to].values.clone()),
            marks: edge.marks.clone(),
            by: Some(edge.by),
            wait,
        }
    }

    /// A run to the goal's `nth` nearest node, that waits as little as it can.
    pub(super) fn run_to(&mut self, goal: Goal, nth: usize) -> Option<Vec<Hop>> {
        let nodes = &self.zones.nodes;
        let mut hops = Vec::new();
        let (mut node, zone) = match goal {
            Goal::Set(set) => {
                let parts = self.parts(set);
                let (&node, part) = parts.iter().nth(nth)?;
                (node, part.zones(&nodes[node])[0].clone())
            }
            Goal::Marks(marks) => {
                let arcs = self.arcs(&Steps::ALL).map(|it| it.1);
                let mut arcs: Vec<_> = arcs
                    .filter(|arc| arc.edge.marks.iter().any(|it| marks.contains(it)))
                    .collect();
                arcs.sort_by_key(|arc| arc.from);
                let arc = arcs.get(nth)?;
                hops.push(self.hop(arc.from, &arc.edge, None));
                (arc.from, arc.edge.enabled(&nodes[arc.from].zone)?)
            }
        };
        let mut point = zone.corner(Zone::most);
        while let Some((parent, edge)) = &nodes[node].parent {
            let earlier = edge.leading_to(&point, &nodes[*parent].zone)?;
            let earlier = earlier.corner(if edge.waits.is_some() {
                Zone::least
            } else {
                Zone::most
            });
            let waited = || (earlier.assigned(&edge.sources).most(1) - point.most(1)) as u128;
            let wait = edge.waits.is_some_and(|live| live > 0).then(waited);
            hops.push(self.hop(*parent, edge, wait));
            (node, point) = (*parent, earlier);
        }
        self.zones.meter.used += nodes.len() as u64 + 20 * hops.len() as u64;
        hops.reverse();
        Some(hops)
    }

    /// No time passes in the set, so one point of it comes round.
    pub(super) fn cycle_from(&mut self, set: Set) -> Option<Vec<Mark>> {
        let parts = self.parts(set);
        let (&node, part) = parts.iter().next()?;
        let node = &self.zones.nodes[node];
        let mut at = (node.location, part.zones(node)[0].corner(Zone::most));
        let (mut met, mut marks) = (FxHashMap::default(), Vec::new());
        while !met.contains_key(&at) {
            let zones = &mut self.zones;
            zones.meter.used += at.1.cost();
            let edges = zones
                .locations
                .edges(&zones.model, at.0, &mut zones.meter)?;
            let mut sure = edges
                .iter()
                .filter(|it| !it.marks.contains(&Mark::Doubtful));
            let (edge, next) = sure.find_map(|edge| Some((edge, edge.taken(&at.1)?)))?;
            met.insert(std::mem::replace(&mut at, (edge.to, next)), marks.len());
            marks.extend(&edge.marks);
        }
        Some(marks.split_off(met[&at]))
    }
}

//! Turns a way through zones into one run, with the time that passes at each step.

use super::Timed;
use super::explore::Zones;
use super::locations::{Edge, sources};
use super::zone::Zone;
use crate::model::{Cause, Mark, Order};
use crate::search::{Goal, Hop, Set, Steps, concrete};
use rustc_hash::FxHashMap;
use std::rc::Rc;

impl Timed {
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
                let arcs = self.arcs(&Steps::ALL).map(|entry| entry.1);
                let mut arcs: Vec<_> = arcs
                    .filter(|arc| arc.edge.marks.iter().any(|mark| marks.contains(mark)))
                    .collect();
                arcs.sort_by_key(|arc| arc.from);
                let arc = arcs.get(nth)?;
                hops.push((arc.from, arc.edge.clone(), None));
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
            let wait = edge.waits.and_then(|live| {
                // The edge may have started a clock with any of several times.
                let started = earlier.assigned(&edge.sources);
                let needed = (1..=live).map(|clock| started.least(clock) - point.most(clock));
                needed.max().map(|time| time.max(0) as u128)
            });
            hops.push((*parent, edge.clone(), wait));
            (node, point) = (*parent, earlier);
        }
        self.zones.meter.used += nodes.len() as u64 + 20 * hops.len() as u64;
        hops.reverse();
        if !self.zones.model.symmetry.is_empty() {
            return self.unordered(&hops);
        }
        let hops = hops.into_iter().map(|(from, edge, wait)| Hop {
            from: self.values(from).clone(),
            to: Some(self.zones.locations.all[edge.to].values.to_vec()),
            marks: edge.marks.to_vec(),
            by: Some(edge.by),
            wait,
        });
        Some(hops.collect())
    }

    /// The same run, with each copy of a region keeping to its own part.
    fn unordered(&mut self, way: &[(usize, Rc<Edge>, Option<u128>)]) -> Option<Vec<Hop>> {
        let Zones {
            model,
            meter,
            locations,
            nodes,
            ..
        } = &mut self.zones;
        let symmetry = &model.symmetry;
        let (mut from, mut order) = (model.unstarted(), symmetry.unchanged());
        let mut hops = Vec::new();
        for (node, edge, wait) in way {
            let (old, new) = (
                &locations.all[nodes[*node].location],
                &locations.all[edge.to],
            );
            let own = |clock| symmetry.clock_before(clock, &old.values, &order);
            let cause = match edge.cause {
                Cause::Due(clock) => Cause::Due(own(clock)),
                Cause::Skips(clock) => Cause::Skips(own(clock)),
                other => other,
            };
            let old_clocks = old.clocks_before(symmetry, &order);
            let steps = concrete::all_steps(model, &from, meter).into_iter();
            let mut alike = steps.filter(|step| {
                let marks = step
                    .marks
                    .iter()
                    .filter(|&&mark| !symmetry.tells_apart(mark));
                model.moves[step.by].cause == cause && marks.eq(&*edge.marks)
            });
            let (step, next) = alike.find_map(|step| {
                let further = symmetry.order(&symmetry.ordered(&step.to, &order));
                let next = Order::from_iter(further.iter().map(|&place| order[place]));
                let new_clocks = new.clocks_before(symmetry, &next);
                let fits = symmetry.ordered(&step.to, &next) == *new.values
                    && sources(&old_clocks, &new_clocks, &step.clock_ops) == *edge.sources;
                fits.then_some((step, next))
            })?;
            order = next;
            hops.push(Hop {
                from: std::mem::replace(&mut from, step.to.clone()),
                to: Some(step.to),
                marks: step.marks,
                by: Some(step.by),
                wait: *wait,
            });
        }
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
                .filter(|edge| !edge.marks.contains(&Mark::Doubtful));
            let (edge, next) = sure.find_map(|edge| Some((edge, edge.taken(&at.1)?)))?;
            met.insert(std::mem::replace(&mut at, (edge.to, next)), marks.len());
            marks.extend(&*edge.marks);
        }
        Some(marks.split_off(met[&at]))
    }
}

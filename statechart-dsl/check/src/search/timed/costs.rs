//! Which timers and vars a search's zones are owed to.

use super::Timed;
use crate::model::{Cause, Timing};
use crate::search::Burden;
use rustc_hash::{FxHashMap, FxHashSet};
use statechart_chart::Chart;
use statechart_plan::Plan;
use std::collections::BTreeMap;

/// So many zones tell as much as all of them.
const SAMPLE: usize = 4_000;
/// A timer that can have fewer times left than this, and seldom fires, is not worth naming.
const FEW_TIMES: usize = 2;

impl Timed {
    /// The timers that fire most often and those that can have most times left, in turn.
    pub(super) fn costliest_clocks(&self, chart: &Chart, plan: &Plan) -> Vec<Burden> {
        let (model, nodes) = (&self.zones.model, &self.zones.nodes);
        let mut sharers: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for &timer in model.cone.iter().flat_map(|cone| &cone.timers) {
            let is_active = model
                .variables
                .test(&plan.layout.active(chart, chart[timer].source));
            let slot = plan.layout.timers[&timer].live;
            sharers.entry(slot).or_default().push((timer, is_active));
        }
        let mut known = FxHashMap::default();
        let mut timing_of = |clock, location: usize| {
            *known.entry((clock, location)).or_insert_with(|| {
                let Some(slot) = model.clocks.slot(clock) else {
                    return model.clocks.stopwatch(clock).map(Timing::Stopwatch);
                };
                let values = &self.zones.locations.all[location].values;
                let own = sharers
                    .get(&slot)?
                    .iter()
                    .find(|(_, is_active)| is_active.holds(values));
                own.map(|&(timer, _)| Timing::Timer(timer))
            })
        };
        let mut firings: BTreeMap<Timing, usize> = BTreeMap::new();
        let mut times: BTreeMap<Timing, FxHashSet<_>> = BTreeMap::new();
        // An odd stride does not keep in step with the parts of a call.
        for node in nodes.iter().step_by((nodes.len() / SAMPLE) | 1) {
            if let Some((parent, edge)) = &node.parent
                && let Cause::Due(clock) = edge.cause
                && let Some(timing) = timing_of(clock, nodes[*parent].location)
            {
                *firings.entry(timing).or_default() += 1;
            }
            for (at, &clock) in (1..).zip(&self.zones.locations.all[node.location].clocks) {
                if let Some(timing) = timing_of(clock, node.location) {
                    let left = (node.zone.least(at), node.zone.most(at));
                    times.entry(timing).or_default().insert(left);
                }
            }
        }
        let times = times
            .into_iter()
            .map(|(timing, times)| (timing, times.len()));
        let [often, varied] = [Vec::from_iter(firings), Vec::from_iter(times)].map(|mut counts| {
            counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
            let least = counts
                .first()
                .map_or(0, |&(_, most)| most / 4)
                .max(FEW_TIMES);
            counts.retain(|&(_, count)| count >= least);
            counts
        });
        let turns =
            (0..often.len().max(varied.len())).flat_map(|at| [often.get(at), varied.get(at)]);
        turns
            .flatten()
            .map(|&(timing, _)| match timing {
                Timing::Timer(timer) => Burden::Timer(timer),
                Timing::Stopwatch(stopwatch) => Burden::Var(stopwatch),
            })
            .collect()
    }
}

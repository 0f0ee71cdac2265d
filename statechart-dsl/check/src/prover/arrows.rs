//! Takes a chart and gives the states that some chain of arrows leads to.
//!
//! No run enters any other, so this much is known even when the search runs out of budget.

use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, Walker};
use rustc_hash::FxHashSet;
use statechart_chart::{Chart, Kind, StateId};

pub fn pointed_at(chart: &Chart) -> FxHashSet<StateId> {
    let arrows = (0..).zip(&chart.states).flat_map(|(from, state)| {
        let by_default = match state.kind {
            Kind::Parallel => state.children.len(),
            // A history that has no record may fall back on the first child.
            _ => usize::from(state.initial.is_none() || !state.histories.is_empty()),
        };
        let targets = state
            .transitions
            .iter()
            .filter_map(|&id| chart[id].effect.targets());
        let targets = targets.chain(state.initial.as_ref().map(|initial| &initial.targets));
        let next = state.children.iter().take(by_default).chain(&state.parent);
        next.chain(targets.flat_map(|targets| &targets.states))
            .map(move |to| (from, to.index() as u32))
    });
    // The root is a node even if no arrow touches it.
    let graph = DiGraph::<(), ()>::from_edges(arrows.chain([(0, 0)]));
    let met = Dfs::new(&graph, NodeIndex::new(0)).iter(&graph);
    met.map(|node| StateId::new(node.index())).collect()
}

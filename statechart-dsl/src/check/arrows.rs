//! Takes a chart and gives the states that some chain of arrows leads to.
//!
//! No run enters any other, so this much is known even when the search runs out of budget.

use crate::chart::{Chart, Kind};
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, Walker};

/// Indexed by state.
pub fn pointed_at(chart: &Chart) -> Vec<bool> {
    let mut graph = DiGraph::<(), ()>::new();
    let nodes: Vec<NodeIndex> = chart.states.iter().map(|_| graph.add_node(())).collect();
    for (state, &node) in chart.states.iter().zip(&nodes) {
        let by_default = match state.kind {
            Kind::Parallel => state.children.len(),
            // A history that has no record may fall back on the first child.
            _ => usize::from(state.initial.is_none() || !state.histories.is_empty()),
        };
        let transitions = state
            .transitions
            .iter()
            .filter_map(|&it| chart[it].effect.targets());
        let targets = transitions.chain(state.initial.iter().map(|initial| &initial.targets));
        let next = targets.flat_map(|targets| &targets.states);
        for next in next
            .chain(state.children.iter().take(by_default))
            .chain(&state.parent)
        {
            graph.add_edge(node, nodes[next.index()], ());
        }
    }
    let mut is_met = vec![false; nodes.len()];
    for node in Dfs::new(&graph, nodes[0]).iter(&graph) {
        is_met[node.index()] = true;
    }
    is_met
}

//! Finds the cycles of a graph.

use petgraph::graph::{DiGraph, NodeIndex};

/// Each set of nodes that all lead to each other, sorted. Kosaraju's search needs no recursion,
/// and a chain may be as long as the file.
pub fn cycles(graph: &DiGraph<(), ()>) -> impl Iterator<Item = Vec<NodeIndex>> {
    let parts = petgraph::algo::kosaraju_scc(graph).into_iter();
    let cyclic = parts.filter(|nodes| nodes.len() > 1 || graph.contains_edge(nodes[0], nodes[0]));
    cyclic.map(|mut nodes| {
        nodes.sort();
        nodes
    })
}

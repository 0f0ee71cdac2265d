//! Takes a picture and cuts each edge into legs, one for each box that it runs in.
//!
//! Every box can then be laid out alone, from the inside out. For that, the side on which an edge
//! crosses a border must be known beforehand, so siblings are put in top-to-bottom order here.

use super::geometry::Side;
use petgraph::graph::DiGraph;
use petgraph::visit::DfsPostOrder;
use statechart_dsl::__private::picture::{EdgeId, NodeId, Picture, Role, Shape};

#[derive(Clone, Copy, Debug)]
pub struct Leg {
    pub edge: EdgeId,
    /// Its place among the edge's legs, from the edge's start.
    pub order: usize,
    pub from: End,
    pub to: End,
    /// The edge's outermost leg.
    pub is_main: bool,
}

impl Leg {
    /// The label is on the leg that leaves the source, so that the two are read together.
    pub fn has_label(&self) -> bool {
        self.order == 0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum End {
    /// A side of one of the box's children.
    Child(NodeId, Side),
    /// A side of the box itself, from within.
    Border(Side),
}

impl End {
    /// Whether the leg hangs down from this end.
    pub fn is_upper(self) -> bool {
        matches!(self, Self::Child(_, Side::Bottom) | Self::Border(Side::Top))
    }
}

/// Each list is indexed by node.
pub struct Legs {
    pub within: Vec<Vec<Leg>>,
    /// The edges from a node to itself, which have no legs.
    pub loops: Vec<Vec<EdgeId>>,
    /// The sides on which edges from outside start or end on a node.
    pub touches: Vec<Vec<Side>>,
}

pub fn cut(picture: &Picture) -> Legs {
    let count = picture.nodes.len();
    let mut legs = Legs {
        within: vec![Vec::new(); count],
        loops: vec![Vec::new(); count],
        touches: vec![Vec::new(); count],
    };
    let ranks = ranks(picture);
    for edge in picture.edge_ids() {
        let (from, to) = (picture[edge].from, picture[edge].to);
        if from == to {
            legs.loops[from.index()].push(edge);
            continue;
        }
        let common = picture.common(from, to);
        let (out, into) = (climb(picture, from, common), climb(picture, to, common));
        let rank = |node: &NodeId| ranks[leader(picture, *node).index()];
        let (leaves, enters) = match (out.last().map(rank), into.last().map(rank)) {
            (Some(a), Some(b)) if a > b => (Side::Top, Side::Bottom),
            // Regions stand side by side, so an edge between two turns round beneath them.
            (Some(a), Some(b)) if a == b => (Side::Bottom, Side::Bottom),
            _ => (Side::Bottom, Side::Top),
        };

        let mut route = Vec::new();
        for pair in out.windows(2) {
            route.push((pair[1], End::Child(pair[0], leaves), End::Border(leaves)));
        }
        let end = |path: &[NodeId], side, border| match path.last() {
            Some(&child) => End::Child(child, side),
            None => End::Border(border),
        };
        let (start, finish) = (
            end(&out, leaves, Side::Top),
            end(&into, enters, Side::Bottom),
        );
        route.push((common, start, finish));
        for pair in into.windows(2).rev() {
            route.push((pair[1], End::Border(enters), End::Child(pair[0], enters)));
        }
        for (order, (around, from, to)) in route.into_iter().enumerate() {
            legs.within[around.index()].push(Leg {
                edge,
                order,
                from,
                to,
                is_main: around == common,
            });
        }
        for (node, side) in [(from, leaves), (to, enters)] {
            if node != common {
                legs.touches[node.index()].push(side);
            }
        }
    }
    legs
}

/// From `inner` out to the child of `outer` that holds it.
fn climb(picture: &Picture, inner: NodeId, outer: NodeId) -> Vec<NodeId> {
    let lineage = picture.lineage(inner);
    lineage.take_while(|&node| node != outer).collect()
}

/// Regions are placed as one piece, which the first of them stands for.
fn leader(picture: &Picture, node: NodeId) -> NodeId {
    let is_region = |node: &NodeId| picture[*node].role == Role::Region;
    let parent = picture[node].parent.filter(|_| is_region(&node));
    let first = parent.and_then(|parent| picture[parent].children.iter().copied().find(is_region));
    first.unwrap_or(node)
}

/// Orders siblings so that edges point down, but for those that close a cycle. The search starts
/// from the initial mark, which puts the first state on top.
fn ranks(picture: &Picture) -> Vec<usize> {
    let arrows = picture.edges.iter().filter_map(|edge| {
        let common = picture.common(edge.from, edge.to);
        let outermost = |end| Some(leader(picture, climb(picture, end, common).pop()?).index());
        Some((outermost(edge.from)?, outermost(edge.to)?))
    });
    let mut graph = DiGraph::<(), (), usize>::default();
    for _ in &picture.nodes {
        graph.add_node(());
    }
    graph.extend_with_edges(arrows);
    let mut starts: Vec<NodeId> = picture.node_ids().collect();
    starts.sort_by_key(|&node| match picture[node].shape {
        Shape::Initial => 0,
        Shape::Fork => 1,
        _ => 2,
    });

    let mut ranks = vec![0; picture.nodes.len()];
    let mut next_rank = ranks.len();
    let mut search = DfsPostOrder::empty(&graph);
    for start in starts {
        search.move_to(start.index().into());
        while let Some(node) = search.next(&graph) {
            next_rank -= 1;
            ranks[node.index()] = next_rank;
        }
    }
    ranks
}

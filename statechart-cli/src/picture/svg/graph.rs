//! The flat graph that one box is laid out as, whose links all point down, and its places.

use super::geometry::{Point, Rect, Side, Size};
use petgraph::graph::DiGraph;

#[derive(Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    pub ports: Vec<Port>,
    pub links: Vec<Link>,
}

pub struct Node {
    pub size: Size,
    pub row: Row,
    /// Whether the engine may choose where on their sides the ports go.
    pub has_loose_ports: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Row {
    Any,
    /// In a row of their own, above or below everything else.
    Outermost(Side),
}

pub struct Port {
    pub node: usize,
    pub side: Side,
    pub x: f64,
}

/// From a port on a bottom side to one on a top side.
pub struct Link {
    pub upper: usize,
    pub lower: usize,
    pub label: Option<Size>,
    /// The end that the label stays near.
    pub label_end: Side,
}

pub struct Arranged {
    pub nodes: Vec<Rect>,
    /// Each port's distance from the left of its node.
    pub ports: Vec<f64>,
    /// From the upper end to the lower.
    pub links: Vec<Vec<Point>>,
    pub labels: Vec<Option<Rect>>,
}

impl Graph {
    /// The nodes of a link, the upper first.
    pub fn ends(&self, link: &Link) -> [usize; 2] {
        [link.upper, link.lower].map(|port| self.ports[port].node)
    }

    /// The nodes, each before those that its links lead to.
    pub fn downwards(&self) -> Vec<usize> {
        let mut graph = DiGraph::<(), (), usize>::default();
        self.nodes.iter().for_each(|_| _ = graph.add_node(()));
        graph.extend_with_edges(
            self.links
                .iter()
                .map(|link| <(_, _)>::from(self.ends(link))),
        );
        let order = petgraph::algo::toposort(&graph, None).expect("links point down");
        order.into_iter().map(|node| node.index()).collect()
    }

    /// About how many points a layered drawing has to place: one wherever a link passes a row.
    pub fn points(&self) -> usize {
        let mut below = vec![Vec::new(); self.nodes.len()];
        for [upper, lower] in self.links.iter().map(|link| self.ends(link)) {
            below[upper].push(lower);
        }
        let mut rows = vec![0; self.nodes.len()];
        for upper in self.downwards() {
            for &lower in &below[upper] {
                // Labels have a row of their own between any two.
                rows[lower] = rows[lower].max(rows[upper] + 2);
            }
        }
        let last = rows.iter().max().copied().unwrap_or(0);
        let row = |node: usize| match self.nodes[node].row {
            Row::Outermost(Side::Bottom) => last,
            _ => rows[node],
        };
        let spans = self.links.iter().map(|link| self.ends(link));
        self.nodes.len()
            + spans
                .map(|[upper, lower]| row(lower) - row(upper))
                .sum::<usize>()
    }
}

//! Takes a graph too tangled for the engine, and gives its places in one pass.
//!
//! The nodes stand in one column. Each link leaves on a rung of its own, runs down a lane on the
//! right, and comes back on another rung. One of the two rungs carries its label.

use super::geometry::{Rect, Side, point};
use super::graph::{Arranged, Graph, Row};
use std::collections::BTreeSet;

const LANE: f64 = 11.0;
const RUNG: f64 = 8.0;
const GAP: f64 = 14.0;

pub fn arrange(graph: &Graph) -> Arranged {
    let mut arranged = Arranged {
        nodes: vec![Rect::default(); graph.nodes.len()],
        ports: graph.ports.iter().map(|port| port.x).collect(),
        links: vec![Vec::new(); graph.links.len()],
        labels: vec![None; graph.links.len()],
    };
    let labels_at = graph
        .nodes
        .iter()
        .map(|node| node.size.width)
        .fold(0.0, f64::max)
        + GAP;
    let labels = graph.links.iter().filter_map(|link| link.label);
    let lanes_at = labels_at + labels.map(|size| size.width).fold(0.0, f64::max) + GAP;
    // By node, the links that leave it and those that come to it, each with its port's place.
    let mut touching = vec![[Vec::new(), Vec::new()]; graph.nodes.len()];
    for (at, link) in graph.links.iter().enumerate() {
        for (end, port) in [link.upper, link.lower].into_iter().enumerate() {
            touching[graph.ports[port].node][end].push((at, graph.ports[port].x));
        }
    }
    let mut order = graph.downwards();
    order.sort_by_key(|&node| match graph.nodes[node].row {
        Row::Outermost(Side::Top) => 0,
        Row::Any => 1,
        Row::Outermost(Side::Bottom) => 2,
    });

    let mut lanes = vec![0; graph.links.len()];
    let (mut free, mut y) = (BTreeSet::from_iter(0..graph.links.len()), 0.0);
    // Gives the rung at one end of a link its height, and the label a place if it belongs there.
    let rung = |arranged: &mut Arranged, y: &mut f64, link: usize, end: Side| {
        let own = &graph.links[link];
        let [upper, lower] = graph.ends(own);
        let other = if end == Side::Top { lower } else { upper };
        // An end on the border has no rung.
        let is_only_rung = graph.nodes[other].row != Row::Any;
        let label = own.label.filter(|_| own.label_end == end || is_only_rung);
        let height = label.map_or(0.0, |size| size.height);
        *y += RUNG + height;
        if let Some(label) = label {
            arranged.labels[link] = Some(Rect::new(point(labels_at, *y - height), label));
        }
        *y - height / 2.0
    };
    let lane_x = |lane: usize| lanes_at + LANE * lane as f64;
    for node in order {
        let [mut leaving, mut coming] = std::mem::take(&mut touching[node]);
        // So that the rungs of one node do not cross each other's ends.
        coming.sort_by(|a, b| a.1.total_cmp(&b.1));
        leaving.sort_by(|a, b| b.1.total_cmp(&a.1));
        let is_border = graph.nodes[node].row != Row::Any;
        for &(link, x) in coming.iter().filter(|_| !is_border) {
            let y = rung(&mut arranged, &mut y, link, Side::Bottom);
            arranged.links[link].extend([point(lane_x(lanes[link]), y), point(x, y)]);
            free.insert(lanes[link]);
        }
        y += if is_border { 0.0 } else { GAP };
        let rect = Rect::new(point(0.0, y), graph.nodes[node].size);
        arranged.nodes[node] = rect;
        for (link, x) in coming {
            let x = if is_border { lane_x(lanes[link]) } else { x };
            arranged.links[link].push(point(x, y));
        }
        y += if is_border { 0.0 } else { rect.height + RUNG };
        for (link, x) in leaving {
            lanes[link] = free.pop_first().expect("there is a lane for each link");
            let lane = lane_x(lanes[link]);
            arranged.links[link] = if is_border {
                vec![point(lane, 0.0)]
            } else {
                let y = rung(&mut arranged, &mut y, link, Side::Top);
                vec![point(x, rect.bottom()), point(x, y), point(lane, y)]
            };
        }
        y += if is_border { 0.0 } else { GAP };
    }
    arranged
}

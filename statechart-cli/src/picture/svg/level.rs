//! Takes the children of one box, each already laid out, and the legs that run between them, and
//! gives their places.

use super::block::{Block, PITCH};
use super::elk::{Effort, Engine};
use super::geometry::{Point, Rect, Side, Size, point, size};
use super::graph::{Arranged, Graph, Link, Node, Port, Row};
use super::legs::{End, Leg};
use super::ports::{self, Slot};
use super::regions::{self, Region};
use super::{ladder, measure};
use statechart_dsl::__private::picture::{EdgeId, NodeId, Picture, Role, Shape};
use std::collections::{BTreeMap, HashSet};

/// Places in it are measured from its top left corner.
#[derive(Default)]
pub struct Level {
    pub size: Size,
    pub children: Vec<(NodeId, Rect)>,
    pub paths: Vec<Path>,
    /// Where legs leave for the box outside.
    pub crossings: Vec<(EdgeId, Side, f64)>,
}

pub struct Path {
    pub leg: Leg,
    /// In the edge's direction.
    pub points: Vec<Point>,
    pub label: Option<Rect>,
}

impl Level {
    /// Whether a leg runs out to this side, which leaves a margin there.
    pub fn reaches(&self, side: Side) -> bool {
        let mut ends = self
            .paths
            .iter()
            .flat_map(|path| [path.leg.from, path.leg.to]);
        ends.any(|end| end == End::Border(side))
    }

    pub fn new(
        engine: &Engine,
        picture: &Picture,
        blocks: &[Block],
        around: NodeId,
        legs: &[Leg],
        allowance: &mut f64,
    ) -> Result<Self, String> {
        if picture[around].children.is_empty() {
            return Ok(Self::default());
        }
        let mut builder = Builder {
            picture,
            blocks,
            graph: Graph::default(),
            members: BTreeMap::new(),
            slots: Vec::new(),
        };
        builder.add_children(around, legs);
        let wires: Vec<Wire> = legs.iter().map(|leg| builder.add_leg(leg)).collect();
        let arranged = builder.arrange(engine, allowance)?;

        let mut level = Self::default();
        for (&child, &(node, rect)) in &builder.members {
            let rect = rect.moved(arranged.nodes[node].origin());
            level.children.push((child, rect));
        }
        for (&leg, wire) in legs.iter().zip(wires) {
            let path = wire.path(leg, &arranged);
            for (end, at) in [(leg.from, 0), (leg.to, path.points.len() - 1)] {
                if let (End::Border(side), false) = (end, leg.is_main) {
                    level.crossings.push((leg.edge, side, path.points[at].x));
                }
            }
            level.paths.push(path);
        }
        let rects = arranged
            .nodes
            .iter()
            .chain(arranged.labels.iter().flatten());
        let corners = rects.map(|rect| point(rect.right(), rect.bottom()));
        for corner in corners.chain(arranged.links.iter().flatten().copied()) {
            level.size.width = level.size.width.max(corner.x);
            level.size.height = level.size.height.max(corner.y);
        }
        Ok(level)
    }
}

/// How a leg is put to the engine.
enum Wire {
    Link(usize),
    /// Two links that meet in a node, which holds the label.
    Turn {
        links: [usize; 2],
        node: usize,
    },
}

impl Wire {
    fn path(self, leg: Leg, arranged: &Arranged) -> Path {
        let (mut points, label);
        match self {
            Self::Link(link) => {
                (points, label) = (arranged.links[link].clone(), arranged.labels[link]);
                if !leg.from.is_upper() {
                    points.reverse();
                }
            }
            Self::Turn { links, node } => {
                let [down, up] = links.map(|link| &arranged.links[link]);
                let turn = arranged.nodes[node];
                let bend = |link: &[Point]| point(link[link.len() - 1].x, turn.centre().y);
                points = down.clone();
                points.extend([bend(down), bend(up)]);
                points.extend(up.iter().rev());
                let inner = size(turn.width - 2.0 * PITCH, turn.height);
                label = Some(Rect::new(point(turn.x + PITCH, turn.y), inner));
            }
        }
        Path { leg, points, label }
    }
}

struct Builder<'a> {
    picture: &'a Picture,
    blocks: &'a [Block],
    graph: Graph,
    /// Each child's node in the graph, and its place in that node.
    members: BTreeMap<NodeId, (usize, Rect)>,
    /// The ports on children.
    slots: Vec<(NodeId, Slot)>,
}

impl Builder<'_> {
    fn add_children(&mut self, around: NodeId, legs: &[Leg]) {
        let picture = self.picture;
        let is_region = |child: &NodeId| picture[*child].role == Role::Region;
        let children = picture[around].children.iter().copied();
        let (regions, others): (Vec<NodeId>, Vec<NodeId>) = children.partition(is_region);
        let ends: HashSet<End> = legs.iter().flat_map(|leg| [leg.from, leg.to]).collect();
        let blocks = self.blocks;
        let outer = |child: NodeId| {
            size(
                blocks[child.index()].full_width,
                blocks[child.index()].size.height,
            )
        };
        if !regions.is_empty() {
            let region = |&child: &NodeId| Region {
                size: outer(child),
                is_met_above: ends.contains(&End::Child(child, Side::Top)),
                is_met_below: ends.contains(&End::Child(child, Side::Bottom)),
            };
            let (whole, rects) = regions::pack(&Vec::from_iter(regions.iter().map(region)));
            let node = self.add_node(whole, Row::Any);
            for (child, mut rect) in regions.into_iter().zip(rects) {
                if !blocks[child.index()].loops.is_empty() {
                    rect.width = blocks[child.index()].size.width;
                }
                self.members.insert(child, (node, rect));
            }
        }
        for child in others {
            let node = self.add_node(outer(child), Row::Any);
            self.members.insert(
                child,
                (
                    node,
                    Rect::new(Point::default(), blocks[child.index()].size),
                ),
            );
        }
    }

    fn add_node(&mut self, size: Size, row: Row) -> usize {
        self.graph.nodes.push(Node {
            size,
            row,
            has_loose_ports: false,
        });
        self.graph.nodes.len() - 1
    }

    fn add_port(&mut self, node: usize, side: Side, x: f64) -> usize {
        self.graph.ports.push(Port { node, side, x });
        self.graph.ports.len() - 1
    }

    fn add_link(
        &mut self,
        upper: usize,
        lower: usize,
        label: Option<Size>,
        label_end: Side,
    ) -> usize {
        self.graph.links.push(Link {
            upper,
            lower,
            label,
            label_end,
        });
        self.graph.links.len() - 1
    }

    fn add_end(&mut self, edge: EdgeId, end: End) -> usize {
        match end {
            End::Border(side) => {
                let node = self.add_node(size(0.0, 0.0), Row::Outermost(side));
                let inward = match side {
                    Side::Top => Side::Bottom,
                    Side::Bottom => Side::Top,
                };
                self.add_port(node, inward, 0.0)
            }
            End::Child(child, side) => {
                let port = self.add_port(self.members[&child].0, side, 0.0);
                let mut crossings = self.blocks[child.index()].crossings.iter();
                let fixed = crossings
                    .find(|crossing| crossing.0 == edge)
                    .map(|crossing| crossing.2);
                self.slots.push((child, Slot { port, side, fixed }));
                port
            }
        }
    }

    fn add_leg(&mut self, leg: &Leg) -> Wire {
        let label = measure::label(&self.picture[leg.edge]).filter(|_| leg.has_label());
        let from = self.add_end(leg.edge, leg.from);
        let to = self.add_end(leg.edge, leg.to);
        match (leg.from, leg.to) {
            (End::Child(a, Side::Bottom), End::Child(b, Side::Bottom)) => {
                let label = label.unwrap_or_default();
                let width = label.width + 2.0 * PITCH;
                let node = self.add_node(size(width, label.height), Row::Any);
                let (down, up) = if a < b { (0.0, width) } else { (width, 0.0) };
                let links = [(from, down), (to, up)].map(|(upper, x)| {
                    let lower = self.add_port(node, Side::Top, x);
                    self.add_link(upper, lower, None, Side::Top)
                });
                Wire::Turn { links, node }
            }
            (start, _) if start.is_upper() => Wire::Link(self.add_link(from, to, label, Side::Top)),
            _ => Wire::Link(self.add_link(to, from, label, Side::Bottom)),
        }
    }

    /// The engine can order a node's ports only if none is fixed, and only over its whole width.
    /// So it is asked first for the order it would like, and again once each port has a place.
    fn arrange(&mut self, engine: &Engine, allowance: &mut f64) -> Result<Arranged, String> {
        self.slots
            .sort_by_key(|(child, slot)| (*child, slot.side == Side::Top));
        let sides = self
            .slots
            .chunk_by(|a, b| a.0 == b.0 && a.1.side == b.1.side);
        let sides: Vec<(NodeId, Vec<Slot>)> = sides
            .map(|side| (side[0].0, side.iter().map(|slot| slot.1).collect()))
            .collect();

        let unordered: Vec<f64> = (0..self.graph.ports.len())
            .map(|port| port as f64)
            .collect();
        self.place_ports(&sides, &unordered);
        let Some(effort) = Effort::within(allowance, &self.graph) else {
            return Ok(ladder::arrange(&self.graph));
        };
        for (child, slots) in &sides {
            if slots.len() > 1 && slots.iter().any(|slot| slot.fixed.is_none()) {
                self.graph.nodes[self.members[child].0].has_loose_ports = true;
            }
        }
        if self.graph.nodes.iter().any(|node| node.has_loose_ports) {
            let wished = engine.arrange(&self.graph, effort)?.ports;
            self.place_ports(&sides, &wished);
            for node in &mut self.graph.nodes {
                node.has_loose_ports = false;
            }
        }

        let mut arranged = engine.arrange(&self.graph, effort)?;
        let mut spans = vec![None; self.graph.ports.len()];
        for (child, slot) in &self.slots {
            let (node, rect) = self.members[child];
            let rect = rect.moved(arranged.nodes[node].origin());
            if slot.fixed.is_none() && self.picture[*child].shape == Shape::State {
                spans[slot.port] = Some(rect.x + PITCH..=rect.right() - PITCH);
            }
        }
        ports::straighten(&self.graph, &spans, &mut arranged);
        Ok(arranged)
    }

    fn place_ports(&mut self, sides: &[(NodeId, Vec<Slot>)], wished: &[f64]) {
        for (child, slots) in sides {
            let rect = self.members[child].1;
            for (port, x) in ports::spread(slots, wished, rect.width) {
                self.graph.ports[port].x = rect.x + x;
            }
        }
    }
}

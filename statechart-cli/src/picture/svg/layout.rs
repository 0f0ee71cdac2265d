//! Takes a picture and gives the place of every box, line and label.
//!
//! Boxes are laid out one at a time from the inside out, not in one nested run of the engine. That
//! keeps regions level and in order, the first state on top, and edges out of titles.

use super::block::Block;
use super::elk::Engine;
use super::geometry::{Point, Rect, Size, point, size};
use super::level::Level;
use super::{Error, legs};
use statechart_dsl::__private::picture::{Edge, NodeId, Picture, Shape};

const MARGIN: f64 = 10.0;
/// What the engine may spend on one picture, in the seconds that [`Effort`](super::elk::Effort) reckons.
const ALLOWANCE: f64 = 1.4;
/// A picture with more nodes gets more, in proportion.
const USUAL_NODES: f64 = 1_500.0;

pub struct Layout {
    pub size: Size,
    /// Indexed by node.
    pub boxes: Vec<Placed>,
    /// Indexed by edge.
    pub routes: Vec<Route>,
}

#[derive(Clone, Copy, Default)]
pub struct Placed {
    pub rect: Rect,
    /// A state's title and lines.
    pub header: Rect,
}

#[derive(Clone, Default)]
pub struct Route {
    /// At least two; each stretch is level or upright.
    pub points: Vec<Point>,
    pub label: Option<Rect>,
}

pub fn corner_radius(shape: Shape, rect: Rect) -> f64 {
    match shape {
        Shape::State | Shape::Final => 8.0,
        Shape::Choice => 0.0,
        Shape::Fork => 1.0,
        Shape::History { .. } | Shape::Initial | Shape::Pop => rect.height / 2.0,
    }
}

impl Layout {
    pub fn new(picture: &Picture) -> Result<Self, Error> {
        let scale = (picture.nodes.len() as f64 / USUAL_NODES).max(1.0);
        Self::within(picture, ALLOWANCE * scale)
    }

    /// Each box gets a share by its number of legs, and what it does not use goes to the rest.
    pub fn within(picture: &Picture, mut allowance: f64) -> Result<Self, Error> {
        let (legs, engine) = (legs::cut(picture), Engine::new());
        let mut legs_left: usize = legs.within.iter().map(Vec::len).sum();
        let mut blocks: Vec<Block> = picture.node_ids().map(|_| Block::default()).collect();
        for id in picture.node_ids().rev() {
            let own = &legs.within[id.index()];
            let mut share = allowance * own.len() as f64 / legs_left.max(1) as f64;
            (allowance, legs_left) = (allowance - share, legs_left - own.len());
            let level = Level::new(&engine, picture, &blocks, id, own, &mut share);
            allowance += share;
            blocks[id.index()] = Block::new(picture, &legs, id, level.map_err(Error::Engine)?);
        }
        Ok(Self::assemble(picture, &blocks))
    }

    /// Puts the blocks inside one another, and joins each edge's legs.
    fn assemble(picture: &Picture, blocks: &[Block]) -> Self {
        let frame = &blocks[NodeId::FRAME.index()];
        let mut boxes = vec![Placed::default(); blocks.len()];
        boxes[NodeId::FRAME.index()].rect = Rect::new(point(MARGIN, MARGIN), frame.size);
        let mut routes = vec![Route::default(); picture.edges.len()];
        let mut paths = Vec::new();
        for (at, block) in blocks.iter().enumerate() {
            let origin = boxes[at].rect.origin();
            boxes[at].header = block.header.moved(origin);
            // A region may have been widened. Edges that cross its border hold its contents in place.
            let spare = if block.crossings.is_empty() {
                boxes[at].rect.width - block.size.width
            } else {
                0.0
            };
            let inside = origin + block.contents_at + point((spare / 2.0).round(), 0.0);
            for (child, rect) in &block.contents.children {
                boxes[child.index()].rect = rect.moved(inside);
            }
            paths.extend(block.contents.paths.iter().map(|path| (path, inside)));
            for looped in &block.loops {
                routes[looped.edge.index()] = Route {
                    points: looped.points.iter().map(|&point| point + origin).collect(),
                    label: looped.label.map(|label| label.moved(origin)),
                };
            }
        }
        paths.sort_by_key(|(path, _)| path.leg.order);
        for (path, inside) in paths {
            let route = &mut routes[path.leg.edge.index()];
            route
                .points
                .extend(path.points.iter().map(|&point| point + inside));
            route.label = route.label.or(path.label.map(|label| label.moved(inside)));
        }
        for (edge, route) in picture.edges.iter().zip(&mut routes) {
            route.points = simplified(&route.points);
            route.label = route.label.filter(|_| !edge.rows.is_empty());
            attach(picture, &boxes, edge, &mut route.points);
        }
        let size = size(
            (frame.full_width + 2.0 * MARGIN).ceil(),
            (frame.size.height + 2.0 * MARGIN).ceil(),
        );
        Self {
            size,
            boxes,
            routes,
        }
    }
}

/// Without the points that are no corner, and the steps too small to draw.
fn simplified(points: &[Point]) -> Vec<Point> {
    let is_near = |a: f64, b: f64| (a - b).abs() < 1.6;
    let mut kept: Vec<Point> = Vec::new();
    for mut next in points.iter().copied() {
        if let Some(last) = kept.last().filter(|last| is_near(last.x, next.x)) {
            next.x = last.x;
        }
        while let [.., a, b] = kept[..]
            && ((a.x == b.x && b.x == next.x) || (is_near(a.y, b.y) && is_near(b.y, next.y)))
        {
            kept.pop();
        }
        kept.push(next);
    }
    kept
}

/// Moves the ends of an edge onto the outlines of its nodes.
fn attach(picture: &Picture, boxes: &[Placed], edge: &Edge, points: &mut [Point]) {
    let last = points.len() - 1;
    for (node, other, end, inner) in [
        (edge.from, edge.to, 0, 1),
        (edge.to, edge.from, last, last - 1),
    ] {
        let Placed { rect, header } = boxes[node.index()];
        let shape = picture[node].shape;
        let (centre, goes_down) = (rect.centre(), points[inner].y > points[end].y);
        let end = &mut points[end];
        if node == other {
            if shape == Shape::Choice {
                end.x -= (end.y - centre.y).abs() * rect.width / rect.height;
            }
        } else if picture.holds(node, other) {
            end.y = if goes_down {
                header.bottom()
            } else {
                rect.bottom()
            };
        } else {
            let aside = (end.x - centre.x).abs();
            let radius = corner_radius(shape, rect);
            let in_corner = (aside - (rect.width / 2.0 - radius)).clamp(0.0, radius);
            let inset = match shape {
                Shape::Choice => aside * rect.height / rect.width,
                _ => radius - (radius * radius - in_corner * in_corner).sqrt(),
            };
            end.y = if goes_down {
                rect.bottom() - inset
            } else {
                rect.y + inset
            };
        }
    }
}

//! Takes a node, with its contents laid out, and gives the box around them.

use super::geometry::{Point, Rect, Side, Size, point, size};
use super::legs::Legs;
use super::level::Level;
use super::measure;
use statechart_dsl::__private::picture::{EdgeId, NodeId, Picture, Shape};

/// The least distance between two edges on one side of a box.
pub const PITCH: f64 = 13.0;
/// Between a box and its contents.
const PADDING: f64 = 16.0;
const LOOP_WIDTH: f64 = 22.0;
const LOOP_HEIGHT: f64 = 14.0;
/// How much wider a box may get to have its title on the left.
const WORTH_OF_A_LEFT_TITLE: f64 = 90.0;

/// Places in it are measured from its top left corner.
#[derive(Default)]
pub struct Block {
    pub size: Size,
    /// With the loops and caption on its right.
    pub full_width: f64,
    pub header: Rect,
    pub contents: Level,
    pub contents_at: Point,
    /// Where edges cross its border.
    pub crossings: Vec<(EdgeId, Side, f64)>,
    pub loops: Vec<Loop>,
}

pub struct Loop {
    pub edge: EdgeId,
    pub points: [Point; 4],
    pub label: Option<Rect>,
}

impl Block {
    pub fn new(picture: &Picture, legs: &Legs, id: NodeId, contents: Level) -> Self {
        let node = &picture[id];
        let mut block = Self {
            size: measure::leaf(node),
            header: Rect::new(Point::default(), measure::header(node)),
            contents,
            ..Self::default()
        };
        if node.shape != Shape::Initial {
            for side in [Side::Top, Side::Bottom] {
                let touches = legs.touches[id.index()]
                    .iter()
                    .filter(|&&touched| touched == side);
                let crossings = block
                    .contents
                    .crossings
                    .iter()
                    .filter(|crossing| crossing.1 == side);
                // A crossing is not ours to move, and may waste up to a pitch.
                let room = (touches.count() + 2 * crossings.count() + 1) as f64 * PITCH;
                block.size.width = block.size.width.max(room);
            }
        }
        if !node.children.is_empty() {
            block.enclose_contents();
        }
        block.full_width =
            block.size.width + measure::caption(node).map_or(0.0, |caption| caption.width);
        block.add_loops(picture, &legs.loops[id.index()]);
        if node.children.is_empty() && node.lines.is_empty() {
            block.header.x = (block.size.width - block.header.width) / 2.0;
            block.header.y = (block.size.height - block.header.height) / 2.0;
        }
        block
    }

    fn enclose_contents(&mut self) {
        let inner = self.contents.size;
        let width = self.size.width.max(inner.width + 2.0 * PADDING);
        let centred = (width - inner.width) / 2.0;

        // The header goes where no edge from above runs through it.
        let from_above = self
            .contents
            .crossings
            .iter()
            .filter(|crossing| crossing.1 == Side::Top);
        let mut edges: Vec<f64> = from_above.map(|crossing| crossing.2 + centred).collect();
        edges.sort_by(f64::total_cmp);
        let header = self.header.width;
        let shift = edges.first().map_or(0.0, |first| (header - first).max(0.0));
        let mut best = (
            0.0,
            shift,
            width.max(centred + shift + inner.width + PADDING),
        );
        let mut cost = best.2 - WORTH_OF_A_LEFT_TITLE;
        for (at, &edge) in edges.iter().enumerate() {
            let fits = edges.get(at + 1).is_none_or(|next| next - edge >= header);
            let needed = width.max(edge + header);
            if fits && needed < cost {
                (best, cost) = ((edge, 0.0, needed), needed);
            }
        }
        let (header_x, shift, width) = best;

        let padding = |side| match self.contents.reaches(side) {
            true => 0.0,
            false => PADDING,
        };
        self.header.x = header_x;
        self.contents_at = point(centred + shift, self.header.height + padding(Side::Top));
        let height = self.contents_at.y + inner.height + padding(Side::Bottom);
        self.size = size(width, height);
        let crossings = self.contents.crossings.iter();
        let moved = crossings.map(|&(edge, side, x)| (edge, side, x + self.contents_at.x));
        self.crossings = moved.collect();
    }

    /// Stacks the loops down the right side, each with its label beside it.
    fn add_loops(&mut self, picture: &Picture, edges: &[EdgeId]) {
        let label = |edge: EdgeId| measure::label(&picture[edge]);
        let room = |edge| label(edge).map_or(0.0, |size| size.height).max(LOOP_HEIGHT) + 8.0;
        let total: f64 = edges.iter().copied().map(room).sum();
        if total > 0.0 {
            self.size.height = self.size.height.max(total + 8.0);
        }
        let (near, far) = (self.size.width, self.size.width + LOOP_WIDTH);
        let mut top = (self.size.height - total) / 2.0;
        for &edge in edges {
            let middle = top + room(edge) / 2.0;
            let (out, back) = (middle - LOOP_HEIGHT / 2.0, middle + LOOP_HEIGHT / 2.0);
            let points = [(near, out), (far, out), (far, back), (near, back)];
            let label = label(edge);
            let label =
                label.map(|size| Rect::new(point(far + 2.0, middle - size.height / 2.0), size));
            self.full_width = self.full_width.max(label.map_or(far, Rect::right));
            self.loops.push(Loop {
                edge,
                points: points.map(|(x, y)| point(x, y)),
                label,
            });
            top += room(edge);
        }
    }
}

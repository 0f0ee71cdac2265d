//! Chooses where on a box's side each edge meets it.

use super::block::PITCH;
use super::geometry::{Point, Side};
use super::graph::{Arranged, Graph};
use std::ops::RangeInclusive;

#[derive(Clone, Copy)]
pub struct Slot {
    pub port: usize,
    pub side: Side,
    /// Set for an edge that goes on inside the box, whose layout has placed it.
    pub fixed: Option<f64>,
}

/// Spreads the free ports of one side evenly among the fixed ones, in the order wished for.
pub fn spread(slots: &[Slot], wished: &[f64], width: f64) -> Vec<(usize, f64)> {
    let fixed = slots
        .iter()
        .filter_map(|slot| Some((slot.port, slot.fixed?)));
    let mut placed: Vec<(usize, f64)> = fixed.collect();
    let mut walls: Vec<f64> = placed
        .iter()
        .map(|port| port.1)
        .chain([0.0, width])
        .collect();
    walls.sort_by(f64::total_cmp);

    let mut slots = slots.to_vec();
    slots.sort_by(|a, b| wished[a.port].total_cmp(&wished[b.port]));
    let mut gaps = vec![Vec::new(); walls.len() - 1];
    let mut wanted = 0;
    for slot in slots {
        if slot.fixed.is_some() {
            wanted += 1;
            continue;
        }
        let has_room =
            |&gap: &usize| (gaps[gap].len() + 2) as f64 * PITCH <= walls[gap + 1] - walls[gap];
        let roomy = (0..gaps.len()).filter(has_room);
        let gap = roomy.min_by_key(|gap| gap.abs_diff(wanted));
        gaps[gap.unwrap_or(wanted)].push(slot.port);
    }
    for (ports, walls) in gaps.iter().zip(walls.windows(2)) {
        let step = (walls[1] - walls[0]) / (ports.len() + 1) as f64;
        let places = (1..).map(|nth| (walls[0] + step * f64::from(nth)).round());
        placed.extend(ports.iter().copied().zip(places));
    }
    placed
}

/// Takes the step out of each link whose port can slide, within its span, to where the link runs.
pub fn straighten(graph: &Graph, spans: &[Option<RangeInclusive<f64>>], arranged: &mut Arranged) {
    // One port moving can make room for another.
    for _ in 0..2 {
        for (at, link) in graph.links.iter().enumerate() {
            let mut points = std::mem::take(&mut arranged.links[at]);
            // The stretch that carries the label stays where it is.
            let label = arranged.labels[at].map(|label| label.centre().y);
            for port in [link.upper, link.lower] {
                if let (Some(span), &[start, _, bend, _, ..]) = (&spans[port], &points[..])
                    && span.contains(&bend.x)
                    && label.is_none_or(|y| (y < bend.y) != (start.y < bend.y))
                    && is_clear(arranged, bend, start.y)
                {
                    points.drain(1..3);
                    points[0].x = bend.x;
                }
                points.reverse();
            }
            arranged.links[at] = points;
        }
    }
}

/// Whether a line from `from` straight to height `y` would keep away from every node, label and
/// upright stretch.
fn is_clear(arranged: &Arranged, from: Point, y: f64) -> bool {
    let (top, bottom) = (from.y.min(y), from.y.max(y));
    let mut boxes = arranged
        .nodes
        .iter()
        .chain(arranged.labels.iter().flatten());
    let meets_box = boxes.any(|rect| {
        (rect.x - 3.0..rect.right() + 3.0).contains(&from.x)
            && rect.y + 0.5 < bottom
            && rect.bottom() - 0.5 > top
    });
    let mut stretches = arranged.links.iter().flat_map(|link| link.windows(2));
    !meets_box
        && !stretches.any(|ends| {
            (ends[0].x - from.x).abs() < PITCH - 3.0
                && (ends[0].x - ends[1].x).abs() < 0.5
                && ends[0].y.min(ends[1].y) <= bottom
                && ends[0].y.max(ends[1].y) >= top
        })
}

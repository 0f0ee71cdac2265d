//! Takes the sizes of a parallel state's regions, and gives their places: in columns, in order,
//! and stretched to fill one rectangle.

use super::geometry::{Rect, Size, point, size};
use std::ops::Range;

const GAP: f64 = 12.0;
/// Width over height. A shape outside these has to save area to be chosen.
const PLEASANT: (f64, f64) = (1.1, 2.4);

pub struct Region {
    /// With the loops on its right.
    pub size: Size,
    /// Whether an edge meets that side, so that no other region may lie there.
    pub is_met_above: bool,
    pub is_met_below: bool,
}

pub fn pack(regions: &[Region]) -> (Size, Vec<Rect>) {
    let tallest = regions
        .iter()
        .map(|region| region.size.height)
        .fold(0.0, f64::max);
    let stacked = height(regions);
    let limits = std::iter::successors(Some(tallest), |&height| {
        (height < stacked).then_some(height * 1.03 + 1.0)
    });
    let cost = |columns: &Vec<Range<usize>>| {
        let whole = whole(regions, columns);
        let shape = whole.width / whole.height;
        whole.width * whole.height * (shape / PLEASANT.1).max(PLEASANT.0 / shape).max(1.0).sqrt()
    };
    let ways = limits.map(|limit| columns(regions, limit));
    let columns = ways
        .min_by(|a, b| cost(a).total_cmp(&cost(b)))
        .unwrap_or_default();

    let whole = whole(regions, &columns);
    let (mut rects, mut x) = (Vec::new(), 0.0);
    for column in columns.into_iter().map(|range| &regions[range]) {
        let spare = (whole.height - height(column)) / column.len() as f64;
        let (mut y, width) = (0.0, width(column));
        for region in column {
            rects.push(Rect::new(
                point(x, y),
                size(width, region.size.height + spare),
            ));
            y += region.size.height + spare + GAP;
        }
        x += width + GAP;
    }
    (whole, rects)
}

fn columns(regions: &[Region], limit: f64) -> Vec<Range<usize>> {
    let (mut columns, mut used): (Vec<Range<usize>>, f64) = (Vec::new(), 0.0);
    for (at, region) in regions.iter().enumerate() {
        used += GAP + region.size.height;
        match columns.last_mut() {
            Some(column)
                if used <= limit && !region.is_met_above && !regions[at - 1].is_met_below =>
            {
                column.end += 1
            }
            _ => {
                columns.push(at..at + 1);
                used = region.size.height;
            }
        }
    }
    columns
}

fn width(column: &[Region]) -> f64 {
    column
        .iter()
        .map(|region| region.size.width)
        .fold(0.0, f64::max)
}

fn height(column: &[Region]) -> f64 {
    column
        .iter()
        .map(|region| region.size.height + GAP)
        .sum::<f64>()
        - GAP
}

fn whole(regions: &[Region], columns: &[Range<usize>]) -> Size {
    let columns = columns.iter().map(|range| &regions[range.clone()]);
    let width = columns
        .clone()
        .map(|column| width(column) + GAP)
        .sum::<f64>()
        - GAP;
    size(width, columns.map(height).fold(0.0, f64::max))
}

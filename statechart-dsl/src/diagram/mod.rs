//! Takes a chart and gives a [`Picture`] of it, and the Graphviz text that draws one.
//!
//! The picture says what is shown and what it reads; the formats only spell it. All but DOT, which
//! generated code carries, live in the command line.

mod graphviz;
mod picture;
mod pops;
mod text;
mod view;

pub use graphviz::to_dot;
pub use picture::*;
pub use view::View;

use crate::chart::Chart;

/// The whole chart as Graphviz text.
pub fn dot(chart: &Chart) -> String {
    to_dot(&Picture::new(chart, &View::default()))
}

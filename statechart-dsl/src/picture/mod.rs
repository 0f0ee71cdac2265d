//! Takes a chart and gives a [`Picture`] of it, and the Graphviz text that draws one.
//!
//! This folder alone decides what is shown and what it reads; a format only spells it. Generated
//! code carries DOT. The formats that only the command line writes are in its own `picture`.

mod dot;
mod model;
mod pops;
mod text;
mod view;

pub use dot::to_dot;
pub use model::*;
pub use view::View;

use statechart_chart::Chart;

/// The whole chart as Graphviz text.
pub fn dot(chart: &Chart) -> String {
    to_dot(&Picture::new(chart, &View::default()))
}

//! Takes the bytes of a trace, and gives the runs in it, how often each part of a chart ran, or a
//! script that repeats a run.
//!
//! A trace knows a chart's parts only by name, so reading one needs no chart.

mod lexicon;
mod line;
mod reader;
mod recorded;
mod recording;
mod script;
mod tally;

pub use lexicon::Lexicon;
pub use line::{Answer, Call, Fact, Happening, Kind};
pub use reader::{Reader, Skipped};
pub use recording::{Instance, Recording, Step};
pub use script::{Detail, export};
pub use tally::Tally;

//! Saves and loads machines with serde, without allocating.
//!
//! Generated code describes its chart in a [`Schema`] and hands over its variables as numbers.
//! This module turns those into names and back, and checks what it loads.

mod by_name;
mod configuration;
mod draft;
mod former;
mod load;
mod owned;
mod save;
mod schema;
mod timers;
mod types;

pub use by_name::{data, new_data};
pub use draft::Draft;
pub use former::Former;
pub use load::{Parts, load};
pub use owned::Value;
pub use save::{Contents, Sink, save};
pub use schema::*;
pub use timers::{Claim, Does, Key, Saved, Status, Target, Units, offer};
pub use types::line_up;

/// The format that is written, and the newest that opens.
const FORMAT: u32 = 3;

const TOP_FIELDS: &[&str] = &["format", "machine", "state"];
const STATE_FIELDS: &[&str] = &[
    "clock",
    "leaves",
    "suspended",
    "history",
    "timers",
    "types",
    "deferred",
    "data",
    "vars",
    "stopwatches",
];

/// The index of a flag's value.
pub fn flag(value: bool) -> u32 {
    value.into()
}

/// The value of a variable that has this index.
pub fn nth<T: Copy>(values: &[T], index: u32) -> T {
    values[index as usize]
}

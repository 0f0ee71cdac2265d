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

pub use by_name::{data, new_data};
pub use draft::Draft;
pub use former::Former;
pub use load::{Parts, load};
pub use owned::Value;
pub use save::{Contents, Sink, save};
pub use schema::*;
pub use timers::Units;

const TOP_FIELDS: &[&str] = &["format", "machine", "state"];
const STATE_FIELDS: &[&str] = &[
    "clock",
    "leaves",
    "suspended",
    "history",
    "timers",
    "deferred",
    "data",
    "vars",
    "stopwatches",
];

/// How many of [`STATE_FIELDS`] a format has.
const fn field_count(format: u32) -> usize {
    if format == 1 { 7 } else { STATE_FIELDS.len() }
}

/// The index of a flag's value.
pub fn flag(value: bool) -> u32 {
    value.into()
}

/// The value of a variable that has this index.
pub fn nth<T: Copy>(values: &[T], index: u32) -> T {
    values[index as usize]
}

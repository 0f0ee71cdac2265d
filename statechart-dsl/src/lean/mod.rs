//! Stand-ins for the generics of `std` that cost most to compile.
//!
//! Every user of the macro builds this crate, unoptimised. `BTreeMap`, `sort` and `collect` each
//! bring dozens of functions for every type they are used with, which made up more than half of
//! that build. These bring a few. `clippy.toml` keeps the others out.

mod gather;
mod map;
mod set;
mod sort;

pub use gather::{Container, Gather};
pub use map::SortedMap;
pub use set::SortedSet;
pub use sort::Order;

//! The types and traits that stand in the user's module.

mod accessors;
pub mod data;
mod debug;
pub mod events;
mod existing_events;
pub mod machine;
pub mod states;
pub mod storage;
pub mod traits;

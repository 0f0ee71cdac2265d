//! The types and traits that stand in the user's module.

mod data;
mod debug;
mod events;
mod existing_events;
mod machine;
mod states;
mod traits;

//! The first passes. They declare everything that can be named, before any name is looked up.

pub mod constants;
pub mod events;
pub mod labels;
pub mod machine;
pub mod method_names;
pub mod outline;
pub mod params;
pub mod repeats;
pub mod variables;

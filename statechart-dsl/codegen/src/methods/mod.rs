//! The machine's public methods, and the traits that it implements.

pub mod calls;
pub mod common_traits;
pub mod constants;
pub mod constructors;
pub mod mentions;
pub mod queries;
pub mod standard_traits;

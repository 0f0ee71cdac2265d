//! Takes a document's fragments, and gives a state's items with each `include` replaced by a copy.

pub mod catalog;
pub mod include;
pub mod substitute;

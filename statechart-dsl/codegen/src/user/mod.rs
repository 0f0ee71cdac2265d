//! Fits the user's own Rust into generated code: attributes, generics, patterns and expressions.

pub mod attributes;
mod blocks;
pub mod expressions;
pub mod generics;
pub mod needed_generics;
pub mod patterns;

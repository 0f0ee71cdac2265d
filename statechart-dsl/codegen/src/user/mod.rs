//! Fits the user's own Rust into generated code: calls, values, blocks and patterns.

mod blocks;
mod children;
pub mod expressions;
mod locals;
pub mod patterns;
pub mod pieces;
pub mod site;

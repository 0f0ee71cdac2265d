//! Takes an expression and its scope, and gives what it means there: a sum, a value, a call, a time or a guard.

pub mod assignments;
pub mod blocks;
pub mod calls;
pub mod children;
pub mod evaluate;
pub mod expressions;
pub mod formulas;
pub mod guards;
pub mod inference;
pub mod outside;
mod shadows;
pub mod suffixes;
pub mod time;
pub mod values;

//! Takes a `.sc` file, a macro's input or a Rust file, and gives syntax trees.
//!
//! All of them become the same tokens, which one grammar reads. A fault never stops the reading:
//! it is reported, and the tree holds what could be understood.
//!
//! A part of `statechart-dsl`, and not API: it changes in any release.

#![doc(hidden)]

mod documents;
pub mod expr;
#[rustfmt::skip]
#[allow(dead_code)]
mod generated;
mod imports;
mod inputs;
mod lex;
pub mod lifetimes;
mod macro_input;
mod mistakes;
mod parse;
pub mod parse_expr;
pub mod pattern;
mod printed;
mod rust;
mod spell;
mod token;
pub mod tree;
pub mod trees;
pub mod units;

pub use documents::{Document, Syntax, Unsaved};
pub use lex::block_comment_len;
pub use token::{Run, Token, TokenKind, Tokens};

//! Reads and writes SCXML.

mod export;
mod import;
mod vocabulary;
mod xml;

pub use export::export;
pub use import::read;

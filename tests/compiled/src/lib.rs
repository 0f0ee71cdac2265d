//! Runs generated code beside the interpreter, and under panics and dropped futures.
//!
//! The generated code is held to `clippy::pedantic` here, in all its random variety.

#![cfg(test)]

mod comparison;
mod interpreted;
mod interruptions;
mod round_trip;
mod starting;
mod subject;
mod world;

#[warn(clippy::pedantic)]
mod charts {
    include!(concat!(env!("OUT_DIR"), "/index.rs"));
}

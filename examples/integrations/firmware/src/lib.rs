//! A `no_std`, heap-free device. The same chart runs on an nRF52840, on an emulated Cortex-M4 and on the host.

#![no_std]

mod chart;
mod rehearsal;

pub use chart::*;
pub use rehearsal::rehearse;

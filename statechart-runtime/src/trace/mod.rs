//! Records what machines do, for `statechart serve --trace` and `statechart coverage`.
//!
//! Put `#[statechart(trace)]` on a machine, and say once where the program's trace goes:
//!
//! | To | Call | Feature |
//! |---|---|---|
//! | A file | `to_file`, or nothing if the variable `STATECHART_TRACE` names one | `std` |
//! | Any `std::io::Write` | `to_writer` | `std` |
//! | Any `core::fmt::Write`, with no heap | `to_fmt` | `critical-section` or `std` |
//!
//! Each takes the place of the one before. A line that cannot be written is lost, and the machine
//! goes on as it would have.

#[cfg(all(feature = "critical-section", not(feature = "std")))]
#[path = "bare.rs"]
mod sink;
#[cfg(feature = "std")]
#[path = "hosted.rs"]
mod sink;
#[cfg(not(any(feature = "critical-section", feature = "std")))]
#[path = "absent.rs"]
mod sink;

mod line;
pub(crate) mod recorder;

#[cfg(feature = "std")]
pub use sink::{Recording, to_file, to_writer};
#[cfg(any(feature = "critical-section", feature = "std"))]
pub use sink::{stop, to_fmt};

/// Gives a machine a name in the trace that is being written, in place of its number.
pub fn name(machine: &mut impl recorder::Traced, name: impl core::fmt::Display) {
    machine.recorder().name(&name);
}

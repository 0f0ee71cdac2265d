//! The generated API, used as a program would use it.

#![warn(clippy::pedantic)]
// These charts are the smallest that show a rule, so many have findings, which arrive as deprecations.
#![allow(deprecated)]
#![allow(clippy::unused_async, clippy::needless_pass_by_value)]

mod arguments;
mod asynchronous;
mod attributes;
mod blocks;
mod borrowing;
mod bounds;
mod charts;
mod children;
mod common_traits;
mod constants;
mod data;
mod deferring;
mod driver;
mod errors;
mod existing_events;
mod expressions;
mod fields;
mod first;
mod generics;
mod internal_events;
mod named_timers;
mod names;
mod payloads;
mod replies;
mod results;
mod runaways;
mod sizes;
mod snapshot_changes;
mod snapshot_formats;
mod snapshot_gaps;
mod snapshots;
mod stacks;
mod starting;
mod tables;
mod timers;
mod vars;
mod wall_clock;

/// A context that only takes notes.
#[derive(Default)]
struct Log(Vec<String>);

impl Log {
    fn say(&mut self, line: impl ToString) {
        self.0.push(line.to_string());
    }

    /// The notes since it was last asked, with a space between each.
    fn take(&mut self) -> String {
        std::mem::take(&mut self.0).join(" ")
    }
}

//! How generated code spells the machine's API: its events, its context, its times, its generics and its attributes.

pub mod attributes;
mod clock;
mod context;
mod events;
pub mod generics;
pub mod needed_generics;

use crate::names::{Names, Scope};
use crate::output::Output;
use clock::Clock;
use context::Context;
use events::Events;
use statechart_chart::Chart;

/// The types that stand in signatures.
pub struct Api<'a> {
    pub clock: Clock<'a>,
    pub events: Events<'a>,
    pub context: Context<'a>,
}

impl<'a> Api<'a> {
    pub fn new(chart: &'a Chart, names: &'a Names, scope: &'a Scope, output: &'a Output) -> Self {
        Self {
            clock: Clock { chart, scope },
            events: Events {
                chart,
                names,
                scope,
            },
            context: Context {
                chart,
                names,
                scope,
                output,
            },
        }
    }
}

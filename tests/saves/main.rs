//! Saves that are loaded after the chart's timers, types or vars were edited, and saves of children.

// These charts are the smallest that show a rule, so many have findings, which arrive as deprecations.
#![allow(deprecated)]

mod charts;
mod families;
mod model;
mod moved_vars;
mod random_edits;
mod timers;
mod types;

use serde::Serialize;
use serde::de::DeserializeOwned;

/// The context of the random charts.
#[derive(Default)]
struct World {
    is_open: bool,
    notes: Vec<u32>,
}

fn through_json<M: DeserializeOwned>(saved: &impl Serialize) -> serde_json::Result<M> {
    serde_json::from_str(&serde_json::to_string(saved).unwrap())
}

fn through_postcard<M: DeserializeOwned>(saved: &impl Serialize) -> postcard::Result<M> {
    postcard::from_bytes(postcard::to_slice(saved, &mut vec![0; 1 << 17]).unwrap())
}

fn through_both<M: DeserializeOwned>(saved: &impl Serialize) -> [M; 2] {
    [
        through_json(saved).unwrap(),
        through_postcard(saved).unwrap(),
    ]
}

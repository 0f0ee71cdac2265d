//! The state of an export, which the files beside this one add their parts to.

use statechart_chart::{Chart, Effect, StateId, Transition, TransitionId};
use std::collections::HashMap;

pub struct Writer<'a> {
    pub chart: &'a Chart,
    /// One for each state, and then one for the state that ends a wrapped machine.
    pub ids: &'a [String],
    /// One for each var, and then one for the result of a `match`.
    pub data_ids: &'a [String],
    pub functions: &'a [String],
    /// How many `restart`s of each timer have been written.
    pub restarts: HashMap<TransitionId, usize>,
    /// What the events of timers begin with. No event of the chart does.
    pub timer_stem: String,
    pub has_timers: bool,
    pub text: String,
    pub depth: usize,
}

/// The transition's `type`, where it matters.
pub fn kind(chart: &Chart, transition: &Transition) -> &'static str {
    let is_inside =
        |&target: &StateId| target != transition.source && chart.holds(transition.source, target);
    match &transition.effect {
        Effect::Go { reenter: true, .. } => "external",
        Effect::Go { targets, .. } if targets.states.iter().all(is_inside) => "internal",
        _ => "",
    }
}

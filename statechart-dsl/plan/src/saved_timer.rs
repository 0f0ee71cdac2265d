//! What a snapshot knows each timer by.
//!
//! Stored snapshots hold these fingerprints, so neither the hash nor what goes into it may change.

use crate::domain;
use statechart_chart::{ActionKind, Chart, Effect, StateId, TransitionId, Trigger};
use std::collections::BTreeSet;

pub struct SavedTimer {
    pub transition: TransitionId,
    /// Its name, or else its trigger.
    pub key: String,
    /// Of several, the one whose path sorts first. For a `pop`, the stack. It is in no fingerprint,
    /// so that loading can follow a state's `was`.
    pub target: Option<StateId>,
    /// A fingerprint of its actions, and of how it goes to its target.
    pub actions: u32,
    /// A fingerprint of its keyword and its guard.
    pub guard: u32,
    pub leaves: Leaves,
    /// Whether one of its actions has a `?`.
    pub may_fail: bool,
    /// Whether any action stops it.
    pub is_stoppable: bool,
}

/// Whether firing a timer exits its state, unless an action fails. If so, it is never found to have fired.
#[derive(Clone, Copy)]
pub enum Leaves {
    Always,
    /// Whenever its layer has another beneath it.
    ByPop,
    NotAlways,
}

/// Every timer, in the order that a snapshot has them.
pub fn saved_timers(chart: &Chart) -> Vec<SavedTimer> {
    let stopped: BTreeSet<TransitionId> = (chart.actions())
        .filter_map(|action| match action.kind {
            ActionKind::Stop(timer) => Some(timer),
            _ => None,
        })
        .collect();
    let describe = |id: TransitionId| {
        let timer = &chart[id];
        let keyword = match timer.trigger {
            Trigger::Every(_) => "every",
            _ => "after",
        };
        let (motion, targets) = match &timer.effect {
            Effect::Stay => ("", &[][..]),
            Effect::Go { targets, .. } => ("go", &targets.states[..]),
            Effect::Push { targets, .. } => ("push", &targets.states[..]),
            Effect::Reset { targets, .. } => ("reset", &targets.states[..]),
            Effect::Pop { stack } => ("pop", std::slice::from_ref(stack)),
        };
        let actions = timer.actions.iter().map(|action| &*action.text);
        let name = timer.timer_name.as_ref().map(|name| &name.text);
        SavedTimer {
            transition: id,
            key: name.unwrap_or(&timer.written.trigger).clone(),
            target: targets
                .iter()
                .copied()
                .min_by_key(|&state| chart.path(state)),
            actions: fingerprint([motion].into_iter().chain(actions)),
            guard: fingerprint([keyword, &timer.written.guard]),
            leaves: leaves(chart, id),
            may_fail: timer.actions.iter().any(|action| action.is_fallible),
            is_stoppable: stopped.contains(&id),
        }
    };
    let timers = chart.state_ids().flat_map(|state| chart.timers(state));
    timers.map(describe).collect()
}

fn leaves(chart: &Chart, id: TransitionId) -> Leaves {
    let timer = &chart[id];
    let goes_outside = domain(chart, id)
        .is_some_and(|domain| domain != timer.source && chart.holds(domain, timer.source));
    match timer.effect {
        _ if timer.guard.is_some() || !goes_outside => Leaves::NotAlways,
        Effect::Go { .. } | Effect::Reset { .. } => Leaves::Always,
        Effect::Pop { .. } => Leaves::ByPop,
        Effect::Stay | Effect::Push { .. } => Leaves::NotAlways,
    }
}

/// 32-bit FNV-1a of the texts, each without its spaces and followed by a zero byte.
fn fingerprint<'a>(texts: impl IntoIterator<Item = &'a str>) -> u32 {
    let bytes = texts.into_iter().flat_map(|text| text.bytes().chain([0]));
    bytes
        .filter(|byte| !byte.is_ascii_whitespace())
        .fold(0x811c_9dc5, |hash, byte| {
            (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)
        })
}

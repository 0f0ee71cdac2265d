//! What follows `start`, an event, a timer or a hook: the rest of the call, as data.
//!
//! A back end asks the [`Stage`]s in order. When one finds something to do it begins again with
//! the first, and when none does the machine has settled.

use super::{Cond, Entries, Family, Layout, ProcId};
use statechart_chart::{Chart, EventId};

/// How many microsteps one step may take.
pub const MICROSTEP_LIMIT: u32 = 1_000;

#[derive(Default)]
pub struct Settling {
    /// Empty if nothing ever follows a microstep.
    pub stages: Vec<Stage>,
    pub limit: Limit,
}

pub enum Stage {
    /// Offers the oldest error to the procedure.
    Error(ProcId),
    /// Runs the procedure, which has found something to do if it takes a transition.
    Eventless(ProcId),
    /// Ends the call if a raised signal found the queue full.
    Overflow,
    /// Offers the oldest raised event or `done` to the procedure for its family.
    Raised(Vec<(Family, ProcId)>),
    /// Offers the next deferred event to the procedure, with [`Cond::Released`] true.
    ///
    /// Each [`Op::Reconfigured`](super::Op::Reconfigured) makes the oldest the next. An event
    /// whose verdict is to defer it keeps its place, and any other leaves the queue. If that one
    /// was deferred before this call or this instant, it is a step of its own, and the count of
    /// microsteps starts again. Later ones count on, so that a loop through the queue is stopped.
    Deferred(ProcId),
}

/// When a call is given up as a livelock. A microstep is a transition taken by a stage, or a timer
/// that fires; the count starts again whenever time moves.
pub struct Limit {
    /// No timer fires once this many are counted, and no stage is asked after one more.
    pub microsteps: u32,
    /// While this holds, which is inside a choice, the stages go on up to `at_most`.
    pub goes_on: Cond,
    pub at_most: u32,
}

impl Settling {
    pub fn raises(&self, family: Family) -> bool {
        let offers_it = |stage: &Stage| match stage {
            Stage::Raised(handlers) => handlers.iter().any(|(other, _)| *other == family),
            Stage::Error(_) | Stage::Eventless(_) | Stage::Overflow | Stage::Deferred(_) => false,
        };
        self.stages.iter().any(offers_it)
    }

    /// `raised` are the families that are ever raised, in order.
    pub(super) fn new(
        chart: &Chart,
        layout: &Layout,
        entries: &Entries,
        raised: &[Family],
    ) -> Self {
        let fails = raised.contains(&Family::Error);
        let raised = &raised[..raised.len() - usize::from(fails)];
        let handlers = raised
            .iter()
            .filter_map(|&family| Some((family, entries.of(family)?)));
        let stages = [
            entries.error.filter(|_| fails).map(Stage::Error),
            entries.eventless.map(Stage::Eventless),
            (!raised.is_empty()).then_some(Stage::Overflow),
            (!raised.is_empty()).then(|| Stage::Raised(handlers.collect())),
            chart.defers().then_some(Stage::Deferred(entries.event)),
        ];
        Self {
            stages: stages.into_iter().flatten().collect(),
            limit: Limit {
                goes_on: layout.in_choice(chart),
                ..Limit::default()
            },
        }
    }
}

impl Default for Limit {
    fn default() -> Self {
        Self {
            microsteps: MICROSTEP_LIMIT,
            goes_on: Cond::FALSE,
            at_most: 2 * MICROSTEP_LIMIT,
        }
    }
}

/// What becomes of an event that is to be deferred when the queue is full.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum WhenFull {
    /// The call goes on, and returns it.
    HandedBack,
    /// It counts as a raised signal that found no room.
    Overflows,
}

pub fn when_full(chart: &Chart, event: EventId) -> WhenFull {
    if chart[event].is_internal {
        WhenFull::Overflows
    } else {
        WhenFull::HandedBack
    }
}

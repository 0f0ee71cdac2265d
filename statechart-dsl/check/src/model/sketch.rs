//! A sketch is a cone with most of its timing, and most of what raises events in it, left out.
//!
//! A timer may fire early or late, and an event may come at any moment, unless a [`Detail`] says
//! otherwise. So a sketch has every run of its cone. It has others too, but far fewer zones: a clock
//! that has only one of its bounds does not remember in which order it and the others were started.

use super::copies::Copies;
use super::translate::Translator;
use statechart_chart::{Bounds, Signal, TransitionId, VarId};
use std::collections::BTreeSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Timing {
    Timer(TransitionId),
    Stopwatch(VarId),
}

/// Something that a sketch follows exactly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Detail {
    NeverEarly(Timing),
    NeverLate(Timing),
    Transition(TransitionId),
    /// All that raises the signal.
    Raisers(Signal),
    /// Which copy of a region is which, and so the order in which their timers fire when due together.
    Identities,
}

pub type Details = BTreeSet<Detail>;

#[derive(PartialEq, Eq, Hash)]
pub struct Sketch {
    pub details: Details,
    /// The signals that something outside the sketch raises.
    pub strays: BTreeSet<Signal>,
    /// Those of them that it raises only as the first thing in a call, for an event that the sketch does not take.
    pub relayed: BTreeSet<Signal>,
    pub copies: Vec<Copies>,
    /// Under the wall clock, the timers of the cone that a punctual host must not sleep through.
    pub pressing: BTreeSet<TransitionId>,
}

impl Sketch {
    pub(super) fn blurred(&self, timing: Timing, bounds: Bounds) -> Bounds {
        let has = |detail| self.details.contains(&detail);
        Bounds {
            least: match has(Detail::NeverEarly(timing)) {
                true => bounds.least,
                false => 0,
            },
            most: bounds.most.filter(|_| has(Detail::NeverLate(timing))),
        }
    }
}

impl Translator<'_> {
    pub(super) fn sketch(&self) -> Option<&Sketch> {
        self.options.cone.as_ref()?.sketch.as_ref()
    }

    /// What the model keeps of the bounds.
    pub(super) fn blurred(&self, timing: Timing, bounds: Bounds) -> Bounds {
        self.sketch()
            .map_or(bounds, |sketch| sketch.blurred(timing, bounds))
    }
}

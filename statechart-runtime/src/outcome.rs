//! What a call on a machine did.

use core::fmt;

/// What a call on a machine did.
///
/// `send` reports on its own event. The other calls give `Handled` if any transition was taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Outcome {
    /// A transition was taken.
    Handled,
    /// No transition was taken.
    Ignored,
    /// The event is kept, to be offered again after the next change of state.
    Deferred,
    /// The call was stopped, in a legal configuration, after 1,000 microsteps at one instant.
    Livelock,
    /// The call was stopped, in a legal configuration, because its queue of raised events was full.
    Overflow,
    /// An earlier call panicked or its future was dropped, so this one did nothing.
    Poisoned,
}

impl fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Handled => "handled",
            Self::Ignored => "ignored",
            Self::Deferred => "deferred",
            Self::Livelock => "livelock",
            Self::Overflow => "overflow",
            Self::Poisoned => "poisoned",
        })
    }
}

/// Whether the call must stop.
#[inline]
pub fn is_halt(outcome: Outcome) -> bool {
    matches!(outcome, Outcome::Livelock | Outcome::Overflow)
}

/// The outcome of `send`, given that of its event and that of what followed.
#[inline]
pub fn unless_halted(own: Outcome, after: Outcome) -> Outcome {
    if is_halt(after) { after } else { own }
}

/// The outcome of two parts of one call.
#[inline]
pub fn followed_by(first: Outcome, second: Outcome) -> Outcome {
    if second == Outcome::Ignored {
        first
    } else {
        second
    }
}

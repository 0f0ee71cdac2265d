//! The errors that generated code returns.

use core::fmt;

/// Why a call on a machine with `error` or `defer` failed. The call still ran to its end.
///
/// A parameter that the machine has no use for is [`Infallible`](core::convert::Infallible).
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Error<Event, E> {
    /// An action failed, and no state took the error.
    Action(E),
    /// This event was to be deferred, but the queue was full.
    Full(Event),
}

impl<Event, E: fmt::Debug> fmt::Debug for Error<Event, E> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Action(error) => formatter.debug_tuple("Action").field(error).finish(),
            Self::Full(_) => formatter.write_str("Full(..)"),
        }
    }
}

impl<Event, E: fmt::Display> fmt::Display for Error<Event, E> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Action(error) => error.fmt(formatter),
            Self::Full(_) => formatter.write_str("the queue of deferred events is full"),
        }
    }
}

impl<Event, E: core::error::Error> core::error::Error for Error<Event, E> {
    fn source(&self) -> Option<&(dyn core::error::Error + 'static)> {
        match self {
            Self::Action(error) => error.source(),
            Self::Full(_) => None,
        }
    }
}

/// The error of parsing a state's or an event's id from a name that the machine does not have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UnknownName {
    of: &'static str,
}

/// `of` completes "this is not the name of".
pub const fn unknown_name(of: &'static str) -> UnknownName {
    UnknownName { of }
}

impl fmt::Display for UnknownName {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "this is not the name of {}", self.of)
    }
}

impl core::error::Error for UnknownName {}

/// The error of asking for the id of a variant that the machine's `events` do not list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnlistedEvent;

pub const UNLISTED: UnlistedEvent = UnlistedEvent;

impl fmt::Display for UnlistedEvent {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("the machine does not list this event")
    }
}

impl core::error::Error for UnlistedEvent {}

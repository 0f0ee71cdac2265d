//! The calls that all machines have as one, and their three kinds of reply as one.

use super::Machine;
use crate::{Error, Outcome};
use core::convert::Infallible;

pub enum Call<Event, Time> {
    Send(Event),
    Advance(Time),
    Poll,
    Stop,
}

pub type Reply<Event, E> = Result<Outcome, Error<Event, E>>;

/// What the driver calls. A machine's private core implements it, so its error can be an associated
/// type. As a parameter, one with a `'static` in it would keep rustc from seeing that a future is `Send`.
pub trait Calls<Event, Cx: ?Sized> {
    type Machine: Machine;
    type Error;

    fn call(
        machine: &mut Self::Machine,
        call: Call<Event, <Self::Machine as Machine>::Time>,
        cx: &mut Cx,
    ) -> impl Future<Output = Reply<Event, Self::Error>>;
}

#[inline]
pub fn of_outcome<Event, E>(outcome: Outcome) -> Reply<Event, E> {
    Ok(outcome)
}

/// For a machine that defers nothing.
#[inline]
pub fn of_result<Event, E>(reply: Reply<Infallible, E>) -> Reply<Event, E> {
    match reply {
        Ok(outcome) => Ok(outcome),
        Err(Error::Action(cause)) => Err(Error::Action(cause)),
    }
}

/// Calls a function by its `Fn` bound, rather than by its signature.
#[inline]
pub fn apply<M, C, Cx: ?Sized, R>(
    function: impl Fn(&mut M, C, &mut Cx) -> R,
    machine: &mut M,
    call: C,
    cx: &mut Cx,
) -> R {
    function(machine, call, cx)
}

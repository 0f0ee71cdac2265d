//! Traits that every generated machine implements, for code that is written once for any chart.
//!
//! The user's types are parameters: `Event` is the machine's events, `Cx` its context, and `E` its
//! `error`, or [`Infallible`](core::convert::Infallible). Only generated code implements these traits.
//!
//! ```
//! use statechart_runtime::machine::Run;
//!
//! statechart_runtime::statechart! {
//!     machine Lamp { state Dark { on Press => Lit; } state Lit { on Press => Dark; } }
//! }
//!
//! fn tell_all<M: Run<Event, Cx, E>, Event: Copy, Cx, E>(machines: &mut [M], event: Event, cx: &mut Cx) {
//!     for machine in machines {
//!         let _ = machine.send(event, cx);
//!     }
//! }
//!
//! let mut lamps = [Lamp::start(&mut ()), Lamp::start(&mut ())];
//! tell_all(&mut lamps, LampEvent::Press, &mut ());
//! assert!(lamps.iter().all(|lamp| lamp.is_in(LampStateId::Lit)));
//! ```

pub(crate) mod call;
mod impls;
pub(crate) mod inspect;
mod time;

pub use inspect::{Inspect, View};
pub use time::Time;

use crate::{Error, Outcome};
use call::Call;

/// What a host asks of a machine between calls.
pub trait Machine {
    /// A `Duration`, or under a `clock` a `u32` of ticks.
    type Time: Time;

    /// The ticks in a second, under a `clock`.
    const CLOCK: Option<u32>;

    /// How long the host may wait before it must call `advance`, if any timer is running.
    fn next_deadline(&self) -> Option<Self::Time>;

    /// Whether the machine has ended.
    fn is_done(&self) -> bool;

    /// Whether a panic or a dropped future has left the machine unable to run.
    fn is_poisoned(&self) -> bool;

    #[doc(hidden)]
    const __IS_WALL: bool = false;

    #[doc(hidden)]
    const __HAS_TASKS: bool = false;

    /// Whether `poll` can have anything to do.
    #[doc(hidden)]
    const __POLLS: bool = false;

    /// A parent's `advance` begins, under the wall clock. With `None`, the child sits out the rest of it.
    #[doc(hidden)]
    fn __begin(&mut self, _: Option<Self::Time>) {}

    /// The deadline of the timers that count in the parent's present call.
    #[doc(hidden)]
    #[inline]
    fn __next_due(&self) -> Option<Self::Time> {
        self.next_deadline()
    }

    /// Moves time on, no further than `__next_due`, and fires nothing.
    #[doc(hidden)]
    fn __pass(&mut self, _: Self::Time) {}

    /// The next `advance` is a part of the parent's.
    #[doc(hidden)]
    fn __continue(&mut self) {}
}

/// The calls of a machine that is not `async`. They fail as its own methods do.
pub trait Run<Event, Cx: ?Sized, E>: Machine {
    #[doc(hidden)]
    fn __call(
        &mut self,
        call: Call<Event, Self::Time>,
        cx: &mut Cx,
    ) -> Result<Outcome, Error<Event, E>>;

    /// Offers an event.
    #[inline]
    fn send(&mut self, event: Event, cx: &mut Cx) -> Result<Outcome, Error<Event, E>> {
        self.__call(Call::Send(event), cx)
    }

    /// Moves time on, and fires the timers that fall due.
    #[inline]
    fn advance(&mut self, dt: Self::Time, cx: &mut Cx) -> Result<Outcome, Error<Event, E>> {
        self.__call(Call::Advance(dt), cx)
    }

    /// Takes the eventless transitions whose guards have become true.
    #[inline]
    fn poll(&mut self, cx: &mut Cx) -> Result<Outcome, Error<Event, E>> {
        self.__call(Call::Poll, cx)
    }

    /// Stops the machine where it is: its children are stopped, and its states' `exit` actions run.
    /// Events that those raise are dropped. A machine that has ended has nothing left to exit.
    fn exit_all(mut self, cx: &mut Cx) -> Result<Outcome, Error<Event, E>>
    where
        Self: Sized,
    {
        self.__call(Call::Stop, cx)
    }
}

/// The calls of any machine, plain or `async`, as futures. They fail as its own methods do.
pub trait RunAsync<Event, Cx: ?Sized, E>: Machine {
    #[doc(hidden)]
    fn __call(
        &mut self,
        call: Call<Event, Self::Time>,
        cx: &mut Cx,
    ) -> impl Future<Output = Result<Outcome, Error<Event, E>>>;

    /// Offers an event.
    fn send(
        &mut self,
        event: Event,
        cx: &mut Cx,
    ) -> impl Future<Output = Result<Outcome, Error<Event, E>>> {
        self.__call(Call::Send(event), cx)
    }

    /// Moves time on, and fires the timers that fall due.
    fn advance(
        &mut self,
        dt: Self::Time,
        cx: &mut Cx,
    ) -> impl Future<Output = Result<Outcome, Error<Event, E>>> {
        self.__call(Call::Advance(dt), cx)
    }

    /// Takes the eventless transitions whose guards have become true.
    fn poll(&mut self, cx: &mut Cx) -> impl Future<Output = Result<Outcome, Error<Event, E>>> {
        self.__call(Call::Poll, cx)
    }

    /// Stops the machine where it is: its children are stopped, and its states' `exit` actions run.
    /// Events that those raise are dropped. A machine that has ended has nothing left to exit.
    fn exit_all(mut self, cx: &mut Cx) -> impl Future<Output = Result<Outcome, Error<Event, E>>>
    where
        Self: Sized,
    {
        async move { self.__call(Call::Stop, cx).await }
    }
}

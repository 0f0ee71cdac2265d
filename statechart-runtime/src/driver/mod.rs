//! One async loop for any machine: it sends events, keeps time, and runs the chart's tasks.
//!
//! It needs no heap and no particular executor, and its future is `Send` when its parts are.

mod clocks;
pub(crate) mod host;
pub(crate) mod run;
pub(crate) mod tasks;
mod timeline;
mod turns;

pub use clocks::*;
pub use host::{Between, FromFn, NoEvents, Source, from_fn, no_events};

use crate::machine::Machine;
use crate::{Error, Outcome};
use core::convert::Infallible;
use timeline::Timeline;
use turns::Turns;

/// Keeps one machine's time, from when it is made and across any number of drives.
#[derive(Debug)]
pub struct Driver<C> {
    clock: C,
    timeline: Timeline,
    turns: Turns,
}

impl<C: Clock> Driver<C> {
    /// The machine's time goes on from now.
    pub fn new(clock: C) -> Self {
        Self {
            timeline: Timeline::starting_at(clock.now()),
            turns: Turns::default(),
            clock,
        }
    }
}

/// Why a drive ended, unless a call failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum End<B = Infallible> {
    /// The machine has ended.
    Done,
    /// The source gave `None`.
    SourceEnded,
    /// A call gave `Livelock` or `Overflow`, or the machine is `Poisoned`.
    Runaway(Outcome),
    /// What runs [`Between`] steps broke off, with this.
    Stopped(B),
}

/// Every generated machine implements it. The parameters are as for [`Run`](crate::machine::Run).
pub trait Drive<Event, Cx: ?Sized, E>: Machine + Sized {
    /// Runs the machine, sleeping until the next event, deadline or finished task.
    ///
    /// An event is sent as soon as the source gives it, so ending or dropping the drive loses none.
    /// Tasks live as long as the drive: another starts those of the active states afresh.
    ///
    /// # Errors
    /// A call on the machine failed.
    fn drive(
        &mut self,
        driver: &mut Driver<impl Clock>,
        events: impl Source<Event = Event>,
        cx: &mut Cx,
    ) -> impl Future<Output = Result<End, Error<Event, E>>>;

    /// As [`drive`](Self::drive), and lends the machine and the context to `between`, at first and
    /// after each step. Tasks live on meanwhile, but wait, as events and timers do.
    ///
    /// # Errors
    /// A call on the machine failed.
    fn drive_with<B: Between<Self, Cx>>(
        &mut self,
        driver: &mut Driver<impl Clock>,
        events: impl Source<Event = Event>,
        cx: &mut Cx,
        between: B,
    ) -> impl Future<Output = Result<End<B::Break>, Error<Event, E>>>;
}

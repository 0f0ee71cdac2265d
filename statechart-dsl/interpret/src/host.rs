//! What stands in for the user's Rust while a chart is interpreted.

use super::Message;
use statechart_chart::{
    Action, Block, Call, EventId, Pattern, Signal, StateId, Time, TransitionId,
};
use statechart_plan::Observation;

/// What `from` and `to` hold. They are up to date only where the chart reads them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Route {
    pub from: Option<StateId>,
    pub to: Option<StateId>,
}

/// What generated code would pass to `observe`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notice {
    /// With the event being offered, if there is one.
    Step(Observation, Option<EventId>),
    Ignored(EventId),
    Deferred(EventId),
}

pub trait Host {
    fn guard(&mut self, call: &Call) -> bool;

    fn inline_guard(&mut self, block: &Block) -> bool;

    /// Asked only of a pattern that could fail.
    fn matches(&mut self, _of: TransitionId, pattern: &Pattern, message: &Message) -> bool {
        message.payload.matches(pattern) == Some(true)
    }

    /// Gives whether it succeeded, which matters only if it is fallible.
    fn act(&mut self, action: &Action, route: Route) -> bool;

    /// The value that an assignment takes from Rust, asked once `act` has succeeded for it. A `bool`
    /// is 0 or 1. `cause` is what its transition was taken for.
    fn assigned(&mut self, _action: &Action, _cause: Option<&Message>) -> i64 {
        0
    }

    /// Told once `act` has made a choice's call, before its arms are tried.
    fn choosing(&mut self, _subject: &Action) {}

    /// Whether the result of the choice's call matches the arm's pattern. Not asked of the last arm.
    fn fits(&mut self, arm: TransitionId) -> bool;

    fn initialise(&mut self, _call: &Call, _route: Route) {}

    /// A time that is not a literal, in ticks or nanoseconds. `None` is never due.
    fn time(&mut self, time: &Time) -> Option<u128>;

    /// Told before each search for transitions. A guard may change only between two of them.
    fn begin_microstep(&mut self) {}

    /// Told before a signal is offered, whether it was sent, raised or deferred. With `None`, the
    /// eventless transitions are looked at.
    fn offering(&mut self, _signal: Option<Signal>) {}

    fn firing(&mut self, _timer: TransitionId) {}

    /// Told when a timer has fired and its transition was not enabled.
    fn lost(&mut self, _timer: TransitionId) {}

    fn observe(&mut self, _notice: Notice) {}

    /// Asked before each timer fires. Saying no ends the `advance` early.
    fn may_fire(&mut self) -> bool {
        true
    }
}

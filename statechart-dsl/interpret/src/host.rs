//! What stands in for the user's Rust while a chart is interpreted.

use super::Message;
use statechart_chart::{
    Action, Block, Call, EventId, Let, Pattern, Signal, StateId, Time, TransitionId, Value,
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

    /// `shown` is its answer by the machine's vars and the payload's spelling, if those settle it.
    fn inline_guard(&mut self, block: &Block, shown: Option<bool>) -> bool;

    /// Whether an `if let` matches. `cause` is the signal being offered.
    fn binds(&mut self, binder: &Let, cause: Option<&Message>) -> bool;

    /// The number that a value has, if the spelling of a payload or a result shows that.
    fn shown(&self, _value: &Value, _cause: Option<&Message>) -> Option<i128> {
        None
    }

    /// Asked only of a pattern that could fail.
    fn matches(&mut self, _of: TransitionId, pattern: &Pattern, message: &Message) -> bool {
        message.payload.matches(pattern) == Some(true)
    }

    /// Told before a guard is tried on one of several ways in which the transition's pattern can bind its names.
    fn binding(&mut self, _of: TransitionId, _case: &Pattern) {}

    /// Gives whether it succeeded, which matters only if it is fallible.
    fn act(&mut self, action: &Action, route: Route) -> bool;

    /// The next operand of an assignment, asked once `act` has succeeded for it. `numbers` has the machine's vars.
    fn operand(
        &mut self,
        _action: &Action,
        _earlier: &[i128],
        _numbers: &[i128],
        _cause: Option<&Message>,
    ) -> i128 {
        0
    }

    /// Told once `act` has made a choice's call, before its arms are tried.
    fn choosing(&mut self, _subject: &Action) {}

    /// Whether the result of the choice's call matches the arm's pattern. Not asked of the last arm.
    fn fits(&mut self, arm: TransitionId) -> bool;

    /// Told of each call in an initialiser, a target's argument or a raised payload.
    fn initialise(&mut self, _call: &Call, _route: Route) {}

    /// A time that is not a literal, in ticks or nanoseconds. `None` is never due.
    fn time(&mut self, time: &Time) -> Option<u128>;

    /// Told before each search for transitions. A guard may change only between two of them.
    fn begin_microstep(&mut self) {}

    /// Told of each signal that a full queue or a stopped call drops.
    fn dropped(&mut self, _signal: Signal) {}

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

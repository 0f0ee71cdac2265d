//! The user's two parts in a drive: where events come from, and what is done between steps.
//!
//! They are traits, and not just async closures, because rustc cannot yet see that the future of
//! one that borrows its surroundings is `Send`.

use core::convert::Infallible;
use core::marker::PhantomData;
use core::ops::ControlFlow;

/// Where a driven machine's events come from.
///
/// Tokio's receivers are sources, as are [`no_events`], [`from_fn`], and a `&mut` of any source.
pub trait Source {
    /// The machine's events.
    type Event;

    /// The next event, or `None` to end the drive. The future is kept while timers fire and tasks
    /// finish, so it is dropped unfinished only when the drive ends. A source that is used for
    /// another drive should be cancel-safe: such a future must not have consumed an event.
    fn next_event(&mut self) -> impl Future<Output = Option<Self::Event>>;
}

impl<S: Source> Source for &mut S {
    type Event = S::Event;

    fn next_event(&mut self) -> impl Future<Output = Option<S::Event>> {
        S::next_event(self)
    }
}

/// See [`no_events`].
#[derive(Clone, Copy, Debug)]
pub struct NoEvents<Event>(PhantomData<fn() -> Event>);

/// A source that never gives an event and never ends, for a machine of timers and tasks.
#[must_use]
pub fn no_events<Event>() -> NoEvents<Event> {
    NoEvents(PhantomData)
}

impl<Event> Source for NoEvents<Event> {
    type Event = Event;

    fn next_event(&mut self) -> impl Future<Output = Option<Event>> {
        core::future::pending()
    }
}

/// See [`from_fn`].
#[derive(Clone, Copy, Debug)]
pub struct FromFn<F>(F);

/// An async closure as a source. For a drive that must be `Send`, it must own all that it captures.
pub fn from_fn<Event, F: AsyncFnMut() -> Option<Event>>(next_event: F) -> FromFn<F> {
    FromFn(next_event)
}

impl<Event, F: AsyncFnMut() -> Option<Event>> Source for FromFn<F> {
    type Event = Event;

    fn next_event(&mut self) -> impl Future<Output = Option<Event>> {
        self.0()
    }
}

#[cfg(feature = "tokio")]
impl<Event> Source for tokio::sync::mpsc::Receiver<Event> {
    type Event = Event;

    fn next_event(&mut self) -> impl Future<Output = Option<Event>> {
        self.recv()
    }
}

#[cfg(feature = "tokio")]
impl<Event> Source for tokio::sync::mpsc::UnboundedReceiver<Event> {
    type Event = Event;

    fn next_event(&mut self) -> impl Future<Output = Option<Event>> {
        self.recv()
    }
}

/// What has the machine and the context at the start of a drive, and after each step.
///
/// An async closure is one. For a drive that must be `Send`, it must own all that it captures;
/// what borrows implements this by hand.
pub trait Between<M, Cx: ?Sized> {
    /// What it may end the drive with.
    type Break;

    /// `Break` ends the drive with [`End::Stopped`](super::End::Stopped).
    fn between(
        &mut self,
        machine: &mut M,
        cx: &mut Cx,
    ) -> impl Future<Output = ControlFlow<Self::Break>>;
}

impl<M, Cx: ?Sized, B, F: AsyncFnMut(&mut M, &mut Cx) -> ControlFlow<B>> Between<M, Cx> for F {
    type Break = B;

    async fn between(&mut self, machine: &mut M, cx: &mut Cx) -> ControlFlow<B> {
        self(machine, cx).await
    }
}

/// Nothing to do between steps.
pub struct GoOn;

impl<M, Cx: ?Sized> Between<M, Cx> for GoOn {
    type Break = Infallible;

    fn between(&mut self, _: &mut M, _: &mut Cx) -> impl Future<Output = ControlFlow<Infallible>> {
        core::future::ready(ControlFlow::Continue(()))
    }
}

//! The futures of a chart's tasks, which generated code pins and the driver starts, polls and drops.

use core::cmp::Ordering;
use core::hash::{Hash, Hasher};
use core::pin::Pin;
use core::task::{Context, Poll};

/// In a machine, the number that the driver gave the present visit to a task's state. Entering the
/// state sets it to zero. It is the driver's, so machines that differ only in it are equal.
#[derive(Clone, Copy, Eq)]
pub struct Visit(u32);

impl Visit {
    pub const NEW: Self = Self(0);
}

impl PartialEq for Visit {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl PartialOrd for Visit {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Visit {
    fn cmp(&self, _: &Self) -> Ordering {
        Ordering::Equal
    }
}

impl Hash for Visit {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

/// Where a task's state is.
pub struct Presence<'a> {
    /// Active or suspended.
    pub exists: bool,
    pub is_active: bool,
    pub visit: &'a mut Visit,
}

pub struct Task<'p, M, Cx: ?Sized, F, T, Event> {
    future: Pin<&'p mut Option<F>>,
    result: Option<Event>,
    /// The number of the latest visit, and whether this is still at work for it.
    visit: u32,
    is_started: bool,
    is_active: bool,
    presence: fn(&mut M) -> Presence<'_>,
    start: fn(&mut M, &mut Cx) -> F,
    event: fn(T) -> Event,
}

impl<'p, M, Cx: ?Sized, F: Future<Output = T>, T, Event> Task<'p, M, Cx, F, T, Event> {
    pub fn new(
        future: Pin<&'p mut Option<F>>,
        presence: fn(&mut M) -> Presence<'_>,
        start: fn(&mut M, &mut Cx) -> F,
        event: fn(T) -> Event,
    ) -> Self {
        Self {
            future,
            result: None,
            visit: 0,
            is_started: false,
            is_active: false,
            presence,
            start,
            event,
        }
    }
}

/// No tasks, one, or a pair of such sets in document order.
pub trait Tasks<M, Cx: ?Sized, Event> {
    /// Drops the future and the result of each visit that is over, as all are if `has_stopped`.
    fn drop_stale(&mut self, _machine: &mut M, _has_stopped: bool) {}

    /// Makes the future of each active state that has had none in this visit.
    fn start_new(&mut self, _machine: &mut M, _cx: &mut Cx) {}

    /// Polls those of active states, and gives whether one of them has a result. As `rotation`
    /// counts up, each task in turn is the first.
    fn poll(&mut self, _context: &mut Context<'_>, _rotation: u16) -> bool {
        false
    }

    /// Whether an active state has a future that has not finished.
    fn is_running(&self) -> bool {
        false
    }

    /// A result waits while its state is suspended.
    fn take_result(&mut self) -> Option<Event> {
        None
    }
}

impl<M, Cx: ?Sized, Event> Tasks<M, Cx, Event> for () {}

impl<M, Cx: ?Sized, F: Future<Output = T>, T, Event> Tasks<M, Cx, Event>
    for Task<'_, M, Cx, F, T, Event>
{
    fn drop_stale(&mut self, machine: &mut M, has_stopped: bool) {
        let Presence {
            exists,
            is_active,
            visit,
        } = (self.presence)(machine);
        self.is_active = is_active && !has_stopped;
        if has_stopped || !exists || visit.0 != self.visit {
            self.future.set(None);
            (self.result, self.is_started) = (None, false);
        }
    }

    fn start_new(&mut self, machine: &mut M, cx: &mut Cx) {
        if self.is_active && !self.is_started {
            let visit = (self.presence)(machine).visit;
            self.visit = self.visit.max(visit.0).checked_add(1).unwrap_or(1);
            (visit.0, self.is_started) = (self.visit, true);
            self.future.set(Some((self.start)(machine, cx)));
        }
    }

    fn is_running(&self) -> bool {
        self.is_active && self.future.is_some()
    }

    fn poll(&mut self, context: &mut Context<'_>, _: u16) -> bool {
        if self.is_active
            && let Some(future) = self.future.as_mut().as_pin_mut()
            && let Poll::Ready(output) = future.poll(context)
        {
            self.future.set(None);
            self.result = Some((self.event)(output));
        }
        self.is_active && self.result.is_some()
    }

    fn take_result(&mut self) -> Option<Event> {
        self.result.take_if(|_| self.is_active)
    }
}

impl<M, Cx: ?Sized, Event, A: Tasks<M, Cx, Event>, B: Tasks<M, Cx, Event>> Tasks<M, Cx, Event>
    for (A, B)
{
    fn drop_stale(&mut self, machine: &mut M, has_stopped: bool) {
        // Inner before outer, as states are exited.
        self.1.drop_stale(machine, has_stopped);
        self.0.drop_stale(machine, has_stopped);
    }

    fn start_new(&mut self, machine: &mut M, cx: &mut Cx) {
        self.0.start_new(machine, cx);
        self.1.start_new(machine, cx);
    }

    fn is_running(&self) -> bool {
        self.0.is_running() || self.1.is_running()
    }

    fn poll(&mut self, context: &mut Context<'_>, rotation: u16) -> bool {
        let inner = rotation / 2;
        match rotation % 2 {
            0 => self.0.poll(context, inner) | self.1.poll(context, inner),
            _ => self.1.poll(context, inner) | self.0.poll(context, inner),
        }
    }

    fn take_result(&mut self) -> Option<Event> {
        self.0.take_result().or_else(|| self.1.take_result())
    }
}

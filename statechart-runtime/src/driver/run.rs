//! The driver's loop.

use super::tasks::Tasks;
use super::{Between, Clock, Driver, End, Source};
use crate::machine::call::{Call, Calls};
use crate::machine::{Machine, Time};
use crate::outcome::is_halt;
use crate::{Error, Outcome};
use core::future::poll_fn;
use core::ops::ControlFlow;
use core::pin::pin;
use core::task::Poll;
use core::time::Duration;

pub type Ended<B, Event, E> = Result<End<B>, Error<Event, E>>;

impl<C: Clock> Driver<C> {
    /// The next stretch of time on the way to `now`, and whether a timer ends it. Each deadline is a
    /// step of its own, so that no visit to a state goes unseen.
    fn next_stretch<M: Machine>(&mut self, machine: &M, now: Duration) -> Option<(M::Time, bool)> {
        let passed = M::Time::__between(self.told, now, M::CLOCK);
        let due = machine.next_deadline().filter(|&left| left <= passed);
        let stretch = due.or((passed > M::Time::default()).then_some(passed))?;
        self.told = stretch.__after(self.told, M::CLOCK);
        Some((stretch, due.is_some()))
    }
}

fn end_of<B>(machine: &impl Machine) -> Option<End<B>> {
    if machine.is_poisoned() {
        Some(End::Runaway(Outcome::Poisoned))
    } else {
        machine.is_done().then_some(End::Done)
    }
}

fn follow<M: Machine, Cx: ?Sized, Event>(
    tasks: &mut impl Tasks<M, Cx, Event>,
    machine: &mut M,
    cx: &mut Cx,
) {
    let has_stopped = end_of::<()>(machine).is_some();
    tasks.drop_stale(machine, has_stopped);
    tasks.start_new(machine, cx);
}

/// Of what is ready at one instant, timers go first, then tasks' results, then the source's event.
pub async fn drive<C: Calls<Event, Cx>, Event, Cx: ?Sized, B: Between<C::Machine, Cx>>(
    machine: &mut C::Machine,
    driver: &mut Driver<impl Clock>,
    mut events: impl Source<Event = Event>,
    cx: &mut Cx,
    mut between: B,
    mut tasks: impl Tasks<C::Machine, Cx, Event>,
) -> Ended<B::Break, Event, C::Error> {
    let (mut now, mut has_stepped) = (driver.clock.now(), true);
    loop {
        let (mut source, mut arrived, mut is_sent) = (pin!(events.next_event()), None, false);
        while !is_sent {
            if core::mem::take(&mut has_stepped) {
                follow(&mut tasks, machine, cx);
                if let ControlFlow::Break(value) = between.between(machine, cx).await {
                    return Ok(End::Stopped(value));
                }
                follow(&mut tasks, machine, cx);
            }
            if let Some(end) = end_of(machine) {
                return Ok(end);
            }
            let (call, is_step) = if let Some((stretch, is_due)) = driver.next_stretch(machine, now)
            {
                (Call::Advance(stretch), is_due)
            } else if let Some(event) = tasks.take_result() {
                (Call::Send(event), true)
            } else if let Some(event) = arrived.take() {
                let Some(event) = event else {
                    return Ok(End::SourceEnded);
                };
                is_sent = true;
                (Call::Send(event), true)
            } else {
                let deadline = machine
                    .next_deadline()
                    .map(|left| left.__after(driver.told, C::Machine::CLOCK));
                {
                    let mut alarm = pin!(deadline.map(|time| driver.clock.sleep_until(time)));
                    poll_fn(|context| {
                        let has_result = tasks.poll(context);
                        if let Poll::Ready(event) = source.as_mut().poll(context) {
                            arrived = Some(event);
                        }
                        match alarm.as_mut().as_pin_mut() {
                            _ if has_result || arrived.is_some() => Poll::Ready(()),
                            Some(alarm) => alarm.poll(context),
                            None => Poll::Pending,
                        }
                    })
                    .await;
                }
                now = driver.clock.now();
                continue;
            };
            let is_event = matches!(call, Call::Send(_));
            let outcome = C::call(machine, call, cx).await?;
            if is_halt(outcome) {
                return Ok(End::Runaway(outcome));
            }
            has_stepped = is_step || outcome == Outcome::Handled;
            // Not after a timer, whose actions might take so long that no event ever got its turn.
            if is_event {
                now = driver.clock.now();
            }
        }
    }
}

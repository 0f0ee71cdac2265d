//! The driver's loop.
//!
//! The source is polled only when nothing else has to come first, and its event is sent at once.
//! So the loop never holds an event at a point where the drive could end or be dropped.

use super::tasks::Tasks;
use super::{Between, Clock, Driver, End, Source};
use crate::machine::Machine;
use crate::machine::call::{Call, Calls};
use crate::outcome::is_halt;
use crate::{Error, Outcome};
use core::future::poll_fn;
use core::mem::{replace, take};
use core::ops::ControlFlow;
use core::pin::pin;
use core::task::{Context, Poll};
use core::time::Duration;

pub type Ended<B, Event, E> = Result<End<B>, Error<Event, E>>;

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

/// Gives what `poll` gives now, without waiting.
fn at_once<T>(mut poll: impl FnMut(&mut Context<'_>) -> T) -> impl Future<Output = T> {
    poll_fn(move |context| Poll::Ready(poll(context)))
}

/// Returns to the executor, and is ready at the next poll, whatever woke it.
fn next_poll() -> impl Future<Output = ()> {
    let mut is_polled = false;
    poll_fn(move |_| match replace(&mut is_polled, true) {
        true => Poll::Ready(()),
        false => Poll::Pending,
    })
}

async fn yield_now() {
    at_once(|context| context.waker().wake_by_ref()).await;
    next_poll().await;
}

/// The source has said `Pending`. Waits until it, a task or the deadline may have something.
async fn wait<M, Cx: ?Sized, Event>(
    driver: &mut Driver<impl Clock>,
    tasks: &mut impl Tasks<M, Cx, Event>,
    deadline: Option<Duration>,
) {
    let Driver {
        clock,
        timeline,
        turns,
    } = driver;
    let is_retry = turns.note_pending(timeline.is_held(), tasks.is_running());
    if !is_retry {
        timeline.release();
    }
    let mut alarm = pin!(deadline.map(|time| clock.sleep_until(time)));
    // The tasks are polled again, because an awaited action may have used up their wake-up.
    let has_work = at_once(|context| {
        let alarm = alarm.as_mut().as_pin_mut();
        tasks.poll(context, turns.rotation())
            || alarm.is_some_and(|alarm| alarm.poll(context).is_ready())
    })
    .await;
    if is_retry {
        turns.note_suspension();
        yield_now().await;
    } else if !has_work {
        turns.note_suspension();
        next_poll().await;
    }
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
    driver.timeline.resume(driver.clock.now());
    driver.turns.resume();
    let mut has_stepped = true;
    loop {
        // Lazy, because a source may take its event as soon as it is asked for a future.
        let mut source = pin!(async { events.next_event().await });
        let mut is_sent = false;
        while !is_sent {
            if take(&mut has_stepped) {
                follow(&mut tasks, machine, cx);
                if let ControlFlow::Break(value) = between.between(machine, cx).await {
                    return Ok(End::Stopped(value));
                }
                follow(&mut tasks, machine, cx);
            }
            if let Some(end) = end_of(machine) {
                return Ok(end);
            }
            if driver.turns.take_tasks_turn() {
                at_once(|context| tasks.poll(context, driver.turns.rotation())).await;
            }
            if driver.turns.must_yield() {
                yield_now().await;
                driver.timeline.note_delay(driver.clock.now());
            }

            let stretch = driver.timeline.next_stretch(machine, &driver.clock);
            let (call, is_step) = if let Some(stretch) = stretch {
                (Call::Advance(stretch.length), stretch.ends_at_deadline)
            } else if let Some(event) = tasks.take_result() {
                driver.turns.note_result();
                (Call::Send(event), true)
            } else if let Poll::Ready(event) =
                at_once(|context| source.as_mut().poll(context)).await
            {
                driver.turns.note_event();
                let Some(event) = event else {
                    return Ok(End::SourceEnded);
                };
                is_sent = true;
                (Call::Send(event), true)
            } else {
                let deadline = driver.timeline.deadline(machine);
                wait(driver, &mut tasks, deadline).await;
                continue;
            };

            let reply = C::call(machine, call, cx).await;
            has_stepped = is_step || !matches!(reply, Ok(Outcome::Ignored));
            if has_stepped {
                driver.timeline.note_delay(driver.clock.now());
            }
            let outcome = reply?;
            if is_halt(outcome) {
                return Ok(End::Runaway(outcome));
            }
        }
    }
}

//! Timers, tasks, the source and the rest of the executor all get their turns.

use crate::{Executor, on_both};
use embassy_futures::join::join;
use statechart_runtime::driver::{Clock, Drive, Driver, End, from_fn, no_events};
use statechart_runtime::statechart;
use std::future::ready;
use std::marker::PhantomData;
use std::ops::ControlFlow;
use std::time::Duration;
use tokio::sync::mpsc::unbounded_channel;

statechart! {
    #[allow(statechart::all)]
    machine Download {
        events { Pumped, Beat, Cancel, Checked, Noise }
        parallel Running {
            on Cancel => Cancelled;
            on Checked => Complete;
            after 50ms => TimedOut;
            state Pumping { task pump => Pumped; }
            state Beating { state Once { task beat => Beat; on Beat => reenter Once; } }
            state Checking { task check => Checked; }
        }
        final Cancelled;
        final Complete;
        final TimedOut;
    }
}

/// `pump` is always busy. The other tasks take this many milliseconds.
struct Link<E> {
    beat: u64,
    check: u64,
    executor: PhantomData<E>,
}

impl<E: Executor> DownloadActions for Link<E> {
    fn pump(&mut self) -> impl Future<Output = ()> + use<E> {
        E::stay_busy()
    }
    fn beat(&mut self) -> impl Future<Output = ()> + use<E> {
        let millis = self.beat;
        async move {
            if millis > 0 {
                E::sleep(millis).await;
            }
        }
    }
    fn check(&mut self) -> impl Future<Output = ()> + use<E> {
        E::sleep(self.check)
    }
}

/// Where the download is after 60 ms, if `event` comes after 10.
async fn download<E: Executor>(beat: u64, check: u64, event: DownloadEvent) -> DownloadStateId {
    let link = &mut Link::<E> {
        beat,
        check,
        executor: PhantomData,
    };
    let (mut download, driver) = (Download::start(link), &mut Driver::new(E::clock()));
    let (sender, events) = unbounded_channel();
    // First, so that it has some budget.
    let send = async {
        E::sleep(10).await;
        sender.send(event).unwrap();
    };
    E::within(60, join(send, download.drive(driver, events, link))).await;
    let mut active = DownloadStateId::ALL.iter().copied();
    active.find(|&state| download.is_in(state)).unwrap()
}

async fn a_busy_task_starves_no_timer_event_or_task<E: Executor>() {
    use {DownloadEvent::*, DownloadStateId::*};
    for beat in [0, 1, 1_000] {
        assert_eq!(download::<E>(beat, 1_000, Noise).await, TimedOut, "{beat}");
        assert_eq!(
            download::<E>(beat, 1_000, Cancel).await,
            Cancelled,
            "{beat}"
        );
        assert_eq!(download::<E>(beat, 10, Noise).await, Complete, "{beat}");
    }
}

statechart! {
    #[allow(statechart::all)]
    machine Spinner {
        events { Spin, Again }
        action count();
        state Idle { on Spin => Spinning; on Again do count; every 1ms do count; }
        state Spinning { task again => Again; on Again => reenter Spinning do count; }
    }
}

struct Count(u32);

impl SpinnerActions for Count {
    fn count(&mut self) {
        self.0 += 1;
        assert!(self.0 < 10_000, "the drive does not yield");
    }
    fn again(&mut self) -> impl Future<Output = ()> + use<> {
        ready(())
    }
}

async fn a_source_that_is_always_ready_yields<E: Executor>() {
    let (count, driver) = (&mut Count(0), &mut Driver::new(E::clock()));
    let (mut spinner, flood) = (Spinner::start(count), async || Some(SpinnerEvent::Again));
    let drive = spinner.drive(driver, from_fn(flood), count);
    assert!(E::within(5, drive).await.is_none() && count.0 > 100);
}

async fn a_task_that_is_always_ready_yields<E: Executor>() {
    let (count, driver) = (&mut Count(0), &mut Driver::new(E::clock()));
    let mut spinner = Spinner::start(count);
    let _ = spinner.send(SpinnerEvent::Spin, count);
    let drive = spinner.drive(driver, no_events(), count);
    assert!(E::within(100, drive).await.is_none() && count.0 >= 100);
}

async fn drives_of_one_step_each_yield<E: Executor>() {
    let (count, driver) = (&mut Count(0), &mut Driver::new(E::clock()));
    let mut spinner = Spinner::start(count);
    let drives = async {
        loop {
            let mut events = Some(SpinnerEvent::Again);
            let events = from_fn(async || events.take());
            spinner.drive(driver, events, count).await.unwrap();
        }
    };
    assert!(E::within::<()>(5, drives).await.is_none() && count.0 > 100);
}

async fn a_long_pause_is_made_up_over_many_polls_and_before_any_event<E: Executor>() {
    let (count, driver) = (&mut Count(0), &mut Driver::new(E::clock()));
    let mut spinner = Spinner::start(count);
    E::skip(Duration::from_secs(5)).await;
    let drive = spinner.drive(driver, from_fn(async || None), count);
    assert!(E::within(2, drive).await.is_none() && count.0 < 1_000);
    let end = spinner.drive(driver, from_fn(async || None), count).await;
    assert!(matches!(end, Ok(End::SourceEnded)));
    assert_eq!(count.0, 5_002);
}

statechart! {
    #[allow(statechart::all)]
    async machine Poller {
        events { Request }
        state Polling {
            every 10ms do measure().await;
            on Request do answer().await;
            after 1s => Over;
        }
        final Over;
    }
}

/// Its actions take these many milliseconds.
#[derive(Default)]
struct Sensor<E> {
    measuring: u64,
    answering: u64,
    answers: u32,
    executor: PhantomData<E>,
}

impl<E: Executor> PollerActions for Sensor<E> {
    async fn measure(&mut self) {
        E::sleep(self.measuring).await;
    }
    async fn answer(&mut self) {
        self.answers += 1;
        if self.answering > 0 {
            E::sleep(self.answering).await;
        }
    }
}

async fn poller<E: Executor>(measuring: u64, answering: u64) -> (Poller, Sensor<E>) {
    let mut sensor = Sensor {
        measuring,
        answering,
        ..Sensor::default()
    };
    (Poller::start(&mut sensor).await, sensor)
}

async fn waiting_events_do_not_each_pay_for_a_backlog<E: Executor>() {
    // The last number is how many steps one drive takes.
    for (requests, answering, steps) in [
        (30, 0, 9_999),
        (30, 2, 9_999),
        (2_000, 0, 9_999),
        (30, 0, 1),
    ] {
        let (mut poller, mut sensor) = poller::<E>(12, answering).await;
        let (clock, driver) = (E::clock(), &mut Driver::new(E::clock()));
        let (start, (sender, mut events)) = (clock.now(), unbounded_channel());
        let send = async move {
            E::sleep(100).await;
            (0..requests).for_each(|_| sender.send(PollerEvent::Request).unwrap());
        };
        let drives = async {
            loop {
                let mut left = 0..steps;
                let between = async |_: &mut Poller, _: &mut Sensor<E>| {
                    left.next()
                        .map_or(ControlFlow::Break(()), |_| ControlFlow::Continue(()))
                };
                let end = poller.drive_with(driver, &mut events, &mut sensor, between);
                if !matches!(end.await, Ok(End::Stopped(()))) {
                    break;
                }
            }
        };
        join(send, drives).await;
        let taken = clock.now() - start;
        assert_eq!(sensor.answers, requests);
        assert!(taken < Duration::from_millis(400), "{requests}: {taken:?}");
    }
}

async fn a_flood_of_events_does_not_starve_slow_timers<E: Executor>() {
    for (measuring, answering, limit) in [(5, 1, 1_020), (12, 1, 4_000)] {
        let (mut poller, mut sensor) = poller::<E>(measuring, answering).await;
        let (clock, driver) = (E::clock(), &mut Driver::new(E::clock()));
        let (start, flood) = (clock.now(), from_fn(async || Some(PollerEvent::Request)));
        let end = poller.drive(driver, flood, &mut sensor).await;
        let taken = clock.now() - start;
        assert!(matches!(end, Ok(End::Done)) && sensor.answers > 100);
        assert!(
            taken < Duration::from_millis(limit),
            "{measuring}: {taken:?}"
        );
    }
}

async fn a_timer_that_falls_due_in_a_slow_action_goes_before_a_later_event<E: Executor>() {
    statechart! {
        async machine Slow {
            state First { after 10ms => Second do work().await; }
            state Second { after 40ms => TimedOut; on Reply => Answered; }
            final TimedOut;
            final Answered;
        }
    }
    impl<E: Executor> SlowActions for Sensor<E> {
        async fn work(&mut self) {
            E::sleep(100).await;
        }
    }
    let sensor = &mut Sensor::<E>::default();
    let (mut slow, driver) = (Slow::start(sensor).await, &mut Driver::new(E::clock()));
    let reply = from_fn(async || {
        E::sleep(90).await;
        Some(SlowEvent::Reply)
    });
    slow.drive(driver, reply, sensor).await.unwrap();
    assert!(slow.is_in(SlowStateId::TimedOut));
}

statechart! {
    #[allow(statechart::all)]
    machine Retrying {
        clock wall;
        var calls: 0..=100;
        state Calling { enter do calls += 1; after 30ms => Resting; }
        state Resting { after 20ms => Calling; }
    }
}

async fn a_machine_on_the_wall_clock_gets_a_long_pause_in_one_call<E: Executor>() {
    let (mut machine, driver) = (Retrying::start(&mut ()), &mut Driver::new(E::clock()));
    E::within(1, machine.drive(driver, no_events(), &mut ())).await;
    E::skip(Duration::from_secs(600)).await;
    E::within(10, machine.drive(driver, no_events(), &mut ())).await;
    assert_eq!(
        (machine.state(), machine.calls()),
        (RetryingState::Resting, 1)
    );
}

on_both!(
    a_machine_on_the_wall_clock_gets_a_long_pause_in_one_call,
    a_busy_task_starves_no_timer_event_or_task,
    a_source_that_is_always_ready_yields,
    a_task_that_is_always_ready_yields,
    drives_of_one_step_each_yield,
    a_long_pause_is_made_up_over_many_polls_and_before_any_event,
    waiting_events_do_not_each_pay_for_a_backlog,
    a_flood_of_events_does_not_starve_slow_timers,
    a_timer_that_falls_due_in_a_slow_action_goes_before_a_later_event,
);

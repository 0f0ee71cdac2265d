//! However a drive ends, the next one goes on with the next event.

use crate::{Executor, on_both};
use embassy_futures::select::select;
use statechart_runtime::driver::{Drive, Driver, End, Source};
use statechart_runtime::{Error, Outcome, statechart};
use std::future::ready;
use std::marker::PhantomData;
use std::ops::{ControlFlow, Range};
use std::time::Duration;

statechart! {
    #[allow(statechart::all)]
    async machine Inbox {
        error ();
        #[derive(PartialEq)]
        events { Item(u32), Fetched }
        on Item(number) do keep(number).await;
        state Open {
            task fetch => Fetched;
            on Fetched => reenter Open do fail?;
            if spins => Spinning;
        }
        state Spinning { if spins => reenter Spinning; if !spins => Open; }
        every 2ms do fail?;
    }
}

#[derive(Default)]
struct Store<E> {
    kept: Vec<u32>,
    fails: bool,
    spins: bool,
    is_keeping_slow: bool,
    executor: PhantomData<E>,
}

impl<E: Executor> InboxActions for Store<E> {
    async fn keep(&mut self, number: u32) {
        self.kept.push(number);
        if self.is_keeping_slow {
            E::sleep(1).await;
        }
    }
    fn fetch(&mut self) -> impl Future<Output = ()> + use<E> {
        ready(())
    }
    fn fail(&mut self) -> Result<(), ()> {
        if self.fails { Err(()) } else { Ok(()) }
    }
    fn spins(&self) -> bool {
        self.spins
    }
}

/// Gives up its event as soon as it is asked for a future.
struct Eager(Range<u32>);

impl Source for Eager {
    type Event = InboxEvent;

    fn next_event(&mut self) -> impl Future<Output = Option<InboxEvent>> {
        ready(self.0.next().map(InboxEvent::Item))
    }
}

async fn start<E: Executor>(is_keeping_slow: bool) -> (Inbox, Store<E>, Eager) {
    let mut store = Store {
        is_keeping_slow,
        ..Store::default()
    };
    let inbox = Inbox::start(&mut store).await.unwrap();
    (inbox, store, Eager(0..100))
}

async fn a_break_after_each_step_loses_no_event<E: Executor>() {
    let (mut inbox, mut store, mut events) = start::<E>(true).await;
    let driver = &mut Driver::new(E::clock());
    for _ in 0..1_000 {
        let mut is_first = true;
        let between = async |_: &mut Inbox, _: &mut Store<E>| match std::mem::take(&mut is_first) {
            true => ControlFlow::Continue(()),
            false => ControlFlow::Break(()),
        };
        let end = inbox.drive_with(driver, &mut events, &mut store, between);
        if matches!(end.await, Ok(End::SourceEnded)) {
            break;
        }
    }
    assert_eq!(store.kept, Vec::from_iter(0..100));
}

async fn a_failed_timer_or_result_loses_no_event<E: Executor>() {
    let (mut inbox, mut store, mut events) = start::<E>(true).await;
    let (driver, mut failures) = (&mut Driver::new(E::clock()), 0);
    store.fails = true;
    while inbox.drive(driver, &mut events, &mut store).await == Err(Error::Action(())) {
        failures += 1;
        assert!(failures < 1_000);
    }
    assert!(failures >= 150, "{failures}");
    assert_eq!(store.kept, Vec::from_iter(0..100));
}

async fn a_runaway_loses_no_event<E: Executor>() {
    let (mut inbox, mut store, mut events) = start::<E>(false).await;
    let driver = &mut Driver::new(E::clock());
    store.spins = true;
    E::sleep(1).await;
    let end = inbox.drive(driver, &mut events, &mut store).await;
    assert_eq!(end, Ok(End::Runaway(Outcome::Livelock)));
    store.spins = false;
    let end = inbox.drive(driver, &mut events, &mut store).await;
    assert_eq!(end, Ok(End::SourceEnded));
    assert_eq!(store.kept, Vec::from_iter(0..100));
}

async fn dropping_a_drive_wherever_it_waits_loses_no_event<E: Executor>() {
    let (mut inbox, mut store, mut events) = start::<E>(false).await;
    let driver = &mut Driver::new(E::clock());
    for _ in 0..1_000 {
        let mut is_first = true;
        let between = async |_: &mut Inbox, _: &mut Store<E>| {
            if !std::mem::take(&mut is_first) {
                std::future::pending::<()>().await;
            }
            ControlFlow::<()>::Continue(())
        };
        let drive = inbox.drive_with(driver, &mut events, &mut store, between);
        select(drive, ready(())).await;
        E::skip(Duration::from_millis(1)).await;
    }
    assert_eq!(store.kept, Vec::from_iter(0..100));
}

on_both!(
    a_break_after_each_step_loses_no_event,
    a_failed_timer_or_result_loses_no_event,
    a_runaway_loses_no_event,
    dropping_a_drive_wherever_it_waits_loses_no_event,
);

//! The driver and tasks, on a clock that jumps to whatever is awaited next.

use crate::Log;
use statechart_runtime::driver::{Clock, Drive, Driver, End, Source, from_fn};
use statechart_runtime::{Outcome, statechart};
use std::cell::{Cell, RefCell};
use std::future::{pending, poll_fn};
use std::ops::ControlFlow;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

thread_local! {
    static NOW: Cell<Duration> = const { Cell::new(Duration::ZERO) };
    static SOONEST: Cell<Option<Duration>> = const { Cell::new(None) };
    static LOG: RefCell<Log> = RefCell::default();
}

fn say(what: impl std::fmt::Display) {
    LOG.with_borrow_mut(|log| log.say(format!("{what}@{}", NOW.get().as_millis())));
}

fn said() -> String {
    LOG.with_borrow_mut(Log::take)
}

async fn until(time: Duration) {
    poll_fn(|_| {
        if NOW.get() >= time {
            return Poll::Ready(());
        }
        SOONEST.set(Some(
            SOONEST.get().map_or(time, |soonest| soonest.min(time)),
        ));
        Poll::Pending
    })
    .await;
}

struct Jumping;

impl Clock for Jumping {
    fn now(&self) -> Duration {
        NOW.get()
    }
    fn sleep_until(&mut self, time: Duration) -> impl Future<Output = ()> {
        until(time)
    }
}

/// `None` if it waits for nothing that will come.
fn finish<T>(future: impl Future<Output = T>) -> Option<T> {
    let mut future = std::pin::pin!(future);
    loop {
        SOONEST.set(None);
        if let Poll::Ready(value) = future
            .as_mut()
            .poll(&mut Context::from_waker(Waker::noop()))
        {
            return Some(value);
        }
        NOW.set(SOONEST.get()?);
    }
}

/// Each event at its millisecond, and then nothing for ever.
fn at<E>(events: impl IntoIterator<Item = (u64, E)>) -> impl Source<Event = E> {
    let mut events = events.into_iter();
    // Not cancel-safe: the event is taken before the wait.
    from_fn(async move || match events.next() {
        Some((millis, event)) => {
            until(Duration::from_millis(millis)).await;
            Some(event)
        }
        None => pending().await,
    })
}

struct Noted(&'static str);

impl Drop for Noted {
    fn drop(&mut self) {
        say(format_args!("-{}", self.0));
    }
}

/// Says when it is made and dropped, and gives the time at which it was made.
fn work(name: &'static str, millis: u64) -> impl Future<Output = u128> {
    say(format_args!("+{name}"));
    let (noted, made) = (Noted(name), NOW.get());
    async move {
        until(made + Duration::from_millis(millis)).await;
        drop(noted);
        made.as_millis()
    }
}

statechart! {
    #[derive(Clone, PartialEq, Debug, serde::Serialize, serde::Deserialize)]
    machine Job(length: u64) {
        #[derive(PartialEq)]
        events { Got(u128), Again, Pause, Skip, Quit }
        hook kick();
        on Quit => Over;
        stack Layers {
            state Main {
                on Pause => push Paused;
                state Busy {
                    task job(length) => Got;
                    on Got(made) do got(made);
                    on Again => reenter Busy;
                    on Skip => Passing;
                    during kick do raise Again;
                    after 100ms => Idle do late;
                }
                state Passing { task never_made => Skip; always => Idle; }
                state Idle { on Again => Busy; }
            }
            state Paused { on Pause => pop; }
        }
        final Over;
    }
}

struct Host;

impl JobActions for Host {
    fn job(&mut self, length: u64) -> impl Future<Output = u128> + use<> {
        work("job", length)
    }
    fn never_made(&mut self) -> impl Future<Output = ()> + use<> {
        say("made");
        pending()
    }
    fn got(&mut self, made: u128) {
        say(format_args!("got({made})"));
    }
    fn late(&mut self) {
        say("late");
    }
}

fn drive(length: u64, events: impl IntoIterator<Item = (u64, JobEvent)>) -> String {
    NOW.set(Duration::ZERO);
    let mut job = Job::start(length, &mut Host);
    let end = finish(job.drive(&mut Driver::new(Jumping), at(events), &mut Host));
    assert_eq!(end.is_some(), job.is_done());
    said()
}

#[test]
fn a_task_gives_its_event_once_and_is_dropped_when_its_state_is_left() {
    assert_eq!(drive(30, []), "+job@0 -job@30 got(0)@30 late@100");
    assert_eq!(drive(500, []), "+job@0 late@100 -job@100");
    assert_eq!(drive(500, [(40, JobEvent::Quit)]), "+job@0 -job@40");
}

#[test]
fn a_timer_that_is_due_fires_before_a_result_is_sent() {
    assert_eq!(drive(100, []), "+job@0 -job@100 late@100");
}

#[test]
fn each_entry_is_a_new_visit_and_time_is_brought_up_to_date_before_the_event() {
    assert_eq!(
        drive(50, [(40, JobEvent::Again)]),
        "+job@0 -job@40 +job@40 -job@90 got(40)@90 late@140"
    );
}

#[test]
fn a_state_that_is_left_within_the_step_starts_no_task() {
    assert_eq!(drive(50, [(10, JobEvent::Skip)]), "+job@0 -job@10");
}

#[test]
fn a_task_is_kept_but_not_polled_while_its_layer_is_suspended() {
    assert_eq!(
        drive(50, [(10, JobEvent::Pause), (300, JobEvent::Pause)]),
        "+job@0 -job@300 got(0)@300 late@390"
    );
}

#[test]
fn between_steps_a_hook_can_begin_a_new_visit_or_end_the_drive() {
    let (mut job, mut steps) = (Job::start(50, &mut Host), 0);
    let between = async |job: &mut Job, host: &mut Host| {
        steps += 1;
        match steps {
            2 => _ = job.kick(host),
            4 => return ControlFlow::Break(job.is_in(JobStateId::Idle)),
            _ => {}
        }
        ControlFlow::Continue(())
    };
    let end = finish(job.drive_with(&mut Driver::new(Jumping), at([]), &mut Host, between));
    assert_eq!(end, Some(Ok(End::Stopped(true))));
    assert_eq!(
        said(),
        "+job@0 -job@50 got(0)@50 +job@50 -job@100 got(50)@100 late@150"
    );
}

#[test]
fn driving_again_or_driving_a_loaded_save_starts_tasks_afresh_and_loses_no_time() {
    let (mut job, driver) = (Job::start(30, &mut Host), &mut Driver::new(Jumping));
    let ends = async || {
        until(NOW.get() + Duration::from_millis(40)).await;
        None
    };
    assert_eq!(
        finish(job.drive(driver, from_fn(ends), &mut Host)),
        Some(Ok(End::SourceEnded))
    );
    let mut loaded: Job = serde_json::from_str(&serde_json::to_string(&job).unwrap()).unwrap();
    assert_eq!(loaded, job);
    NOW.set(Duration::from_millis(45));
    finish(job.drive(driver, at([]), &mut Host));
    assert_eq!(
        said(),
        "+job@0 -job@30 got(0)@30 +job@45 -job@75 got(45)@75 late@100"
    );
    finish(loaded.drive(&mut Driver::new(Jumping), at([]), &mut Host));
    assert_eq!(said(), "+job@100 -job@130 got(100)@130 late@160");
}

#[test]
fn regions_run_tasks_side_by_side_but_not_while_an_action_is_awaited() {
    statechart! {
        async machine Pair<T: Copy + Into<u64>>(unit: T) {
            events { Left { made: u128 }, Right(u128, bool), Nap }
            action note(side: &str);
            task right => Right;
            parallel Both {
                state A { task left(unit) => Left; on Left { .. } do note("left"); }
                state B { on Right(_, true) do note("right"); on Nap do nap().await; }
            }
        }
    }
    impl PairActions<u8> for Host {
        fn left(&mut self, unit: u8) -> impl Future<Output = u128> + use<> {
            work("l", unit.into())
        }
        fn right(&mut self) -> impl Future<Output = (u128, bool)> + use<> {
            let work = work("r", 20);
            async { (work.await, true) }
        }
        fn note(&mut self, side: &str) {
            say(side);
        }
        async fn nap(&mut self) {
            until(Duration::from_millis(25)).await;
        }
    }
    let mut pair = finish(Pair::start(30_u8, &mut Host)).unwrap();
    finish(pair.drive(
        &mut Driver::new(Jumping),
        at([(5, PairEvent::Nap)]),
        &mut Host,
    ));
    assert_eq!(said(), "+r@0 +l@0 -r@25 right@25 -l@30 left@30");
}

#[test]
fn ticks_do_not_drift_and_a_late_driver_takes_each_deadline_as_a_step() {
    statechart! {
        machine Ticking { clock 60hz; var count: 0..=600; state A { every 1 tick do count += 1; if count == 600 => B; } final B; }
    }
    let (mut ticking, driver, mut steps) = (Ticking::start(&mut ()), &mut Driver::new(Jumping), 0);
    NOW.set(Duration::from_secs(2));
    let between = async |_: &mut Ticking, (): &mut ()| {
        steps += 1;
        ControlFlow::<()>::Continue(())
    };
    assert_eq!(
        finish(ticking.drive_with(driver, at([]), &mut (), between)),
        Some(Ok(End::Done))
    );
    assert_eq!((NOW.get(), steps), (Duration::from_secs(10), 601));
}

#[test]
fn a_runaway_or_a_poisoned_machine_ends_the_drive() {
    statechart! {
        #[allow(statechart::all)]
        async machine Wild { state A { on Spin => B; on Hang do { pending::<()>().await }; } state B { always => C; } state C { always => B; } }
    }
    let driver = &mut Driver::new(Jumping);
    let mut wild = finish(Wild::start(&mut ())).unwrap();
    assert_eq!(
        finish(
            wild.clone()
                .drive(driver, at([(1, WildEvent::Spin)]), &mut ())
        ),
        Some(Ok(End::Runaway(Outcome::Livelock)))
    );
    assert_eq!(
        finish(wild.drive(driver, at([(1, WildEvent::Hang)]), &mut ())),
        None
    );
    assert_eq!(
        finish(wild.drive(driver, at([]), &mut ())),
        Some(Ok(End::Runaway(Outcome::Poisoned)))
    );
}

//! The parts of the language that `machine.rs` does not use.

use statechart_runtime::{Error, Outcome, statechart};
use std::convert::Infallible;
use std::pin::pin;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

#[test]
fn histories_regions_and_done() {
    statechart! {
        #[allow(statechart::all)]
        #[statechart(budget = 1_000_000)]
        machine Job {
            context log: Vec<&'static str>;
            assert never in(Paused) && in(Busy);
            assert reachable in(Over);
            assert recoverable in(Over) || !in(Paused);
            initial Work do { log.push("initial") };
            state Work {
                history Last;
                deep history Exact => Busy;
                parallel Busy {
                    state Left { state A { on Step => B; } final B; }
                    state Right { state C { on Finish | Abort if in(B) => D; } final D; }
                    on done do raise Report;
                }
                exit do { log.push("exit") };
                on Pause => Paused;
                on Again => reenter B & C;
                on Report => Job.Over;
            }
            state Paused { on Resume => Work.Exact; on Shallow => Last; on _ do { log.push("other") }; }
            final Over { enter do { log.push("over") }; }
        }
    }
    use JobEvent::*;
    let after = |events: &[JobEvent]| {
        let mut log = Vec::new();
        let mut job = Job::start(&mut log);
        for &event in events {
            job.send(event, &mut log);
        }
        let active: Vec<_> = job.active().map(JobStateId::name).collect();
        format!("{}: {}", active.join(" "), log.join(" "))
    };
    assert_eq!(
        after(&[Step, Pause, Step, Resume]),
        "B C: initial exit other"
    );
    assert_eq!(after(&[Step, Pause, Shallow]), "A C: initial exit");
    assert_eq!(after(&[Again, Abort]), "Over: initial exit exit over");
}

#[test]
fn data_moves_between_states_and_events_borrow() {
    statechart! {
        #[allow(statechart::all)]
        #[derive(Clone, PartialEq)]
        machine Link<T: Clone>(spare: T) where T: PartialEq {
            #[derive(Clone, Debug)]
            events<'a> { Accepted(String), Line(&'a str), Key(Option<u8>) }
            action press(key: u8);
            guard is_even(key: u8);
            state Idle { on Accepted(socket) => Greeting(socket); }
            state Greeting(socket: String) { on Line("hello") => Online(socket); }
            #[derive(Debug)]
            state Online(socket: String) {
                let count: u8;
                enter do arrive(from, to, &socket);
                on Key(Some(key @ 1..=9)) if !is_even(key) do press(key), { *count += 1 };
            }
        }
    }
    impl LinkActions<char> for Vec<String> {
        fn press(&mut self, key: u8) {
            self.push(key.to_string());
        }
        fn is_even(&self, key: u8) -> bool {
            key % 2 == 0
        }
        fn arrive(&mut self, from: Option<LinkStateId>, to: Option<LinkStateId>, socket: &String) {
            self.push(format!("{from:?} {to:?} {socket}"));
        }
    }
    let mut log = Vec::new();
    let mut link: Link<char> = Link::start('x', &mut log);
    link.send(LinkEvent::Accepted("s".to_owned()), &mut log);
    link.send(LinkEvent::Line(&String::from("hello")), &mut log);
    for key in [2, 3, 11] {
        link.send(LinkEvent::Key(Some(key)).clone(), &mut log);
    }
    assert_eq!(log, ["Some(Greeting) Some(Online) s", "3"]);
    assert!(format!("{:?}", link.online_data().unwrap()).contains("count: 1"));
    let _: &LinkData<char> = link.data();
    assert!(link.clone() == link);
}

#[test]
fn errors_and_full_queues_come_back_from_the_call() {
    statechart! {
        #[allow(statechart::all)]
        machine Saver {
            error u8;
            state Idle { on Save do write()?; on Try => Trying; }
            state Trying { enter do write()?; on error(code) => Failed(code); }
            state Failed(code: u8);
        }

        #[allow(statechart::all)]
        machine Keeper {
            queue 1;
            state Shut { defer Letter; on Open => Opened; }
            state Opened { on Letter => Read; }
            final Read;
        }
    }
    impl SaverActions for u8 {
        fn write(&mut self) -> Result<(), u8> {
            Err(*self)
        }
    }
    let started: Result<Saver, u8> = Saver::start(&mut 7);
    let mut saver = started.unwrap();
    let reply: Result<Outcome, Error<Infallible, u8>> = saver.send(SaverEvent::Save, &mut 7);
    assert_eq!(reply, Err(Error::Action(7)));
    assert_eq!(saver.send(SaverEvent::Try, &mut 8), Ok(Outcome::Handled));
    assert_eq!(saver.failed_data().unwrap().code, 8);

    let mut keeper: Keeper = Keeper::start(&mut ());
    let reply: Result<Outcome, Error<KeeperEvent, Infallible>> =
        keeper.send(KeeperEvent::Letter, &mut ());
    assert_eq!(reply, Ok(Outcome::Deferred));
    assert_eq!(
        keeper.send(KeeperEvent::Letter, &mut ()),
        Err(Error::Full(KeeperEvent::Letter))
    );
    assert_eq!(
        keeper.send(KeeperEvent::Open, &mut ()),
        Ok(Outcome::Handled)
    );
    assert!(keeper.is_done());
}

#[test]
fn runaways_are_outcomes() {
    statechart! {
        #[allow(statechart::all)]
        machine Wild {
            queue 1;
            let data: u8;
            state Calm { on Spin => Spinning; on Flood do raise Drop, raise Drop; on Drop; on Panic do { panic!() }; }
            state Spinning { always if { true } => Spinning; }
        }
    }
    let send = |event| Wild::start(&mut ()).send(event, &mut ());
    assert_eq!(send(WildEvent::Spin), Outcome::Livelock);
    assert_eq!(send(WildEvent::Flood), Outcome::Overflow);
    let mut wild = Wild::start(&mut ());
    let call = std::panic::AssertUnwindSafe(|| wild.send(WildEvent::Panic, &mut ()));
    assert!(std::panic::catch_unwind(call).is_err() && wild.is_poisoned());
    assert_eq!(wild.poll(&mut ()), Outcome::Poisoned);
}

#[test]
fn an_async_machine_gives_futures_that_can_be_sent() {
    statechart! {
        #[allow(statechart::all)]
        async machine Radio {
            hook tick();
            state Off { on Flip => On do warm().await; }
            state On { during tick do warm().await; after 1min => Off; }
        }
    }
    impl RadioActions for u32 {
        async fn warm(&mut self) {
            *self += 1;
        }
    }
    fn finish<T>(future: impl Future<Output = T> + Send) -> T {
        match pin!(future).poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(output) => output,
            Poll::Pending => panic!("nothing here waits"),
        }
    }
    let mut count = 0u32;
    let mut radio: Radio = finish(Radio::start(&mut count));
    assert_eq!(
        finish(radio.send(RadioEvent::Flip, &mut count)),
        Outcome::Handled
    );
    assert_eq!(finish(radio.tick(&mut count)), Outcome::Ignored);
    assert_eq!(finish(radio.poll(&mut count)), Outcome::Ignored);
    assert_eq!(
        finish(radio.advance(Duration::from_secs(60), &mut count)),
        Outcome::Handled
    );
    assert_eq!((radio.state(), count), (RadioState::Off, 2));
}

#[test]
fn each_way_to_write_a_time() {
    const NAP: Duration = Duration::from_secs(4);
    statechart! {
        #[allow(statechart::all)]
        machine Times(pause: Duration) {
            parallel All {
                state A { after 10ns => A; } state B { after 40us => B; } state C { after 1.5s => C; }
                state D { after 1h => D; } state E { after NAP => E; } state F { after pause => F; }
                state G { after { *pause * 2 } => G; }
            }
        }

        #[allow(statechart::all)]
        machine Ticks { clock 1khz; state A { after 150 ticks => A; } }
    }
    let times = Times::start(Duration::from_secs(5), &mut ());
    let left: Vec<_> = times
        .active()
        .map(|leaf| times.time_left(leaf).unwrap())
        .collect();
    assert_eq!(
        format!("{left:?}"),
        "[10ns, 40µs, 1.5s, 3600s, 4s, 5s, 10s]"
    );
    assert_eq!(Ticks::start(&mut ()).next_deadline(), Some(150));
}

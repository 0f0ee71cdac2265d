use crate::Log;
use statechart_runtime::{Error, Outcome, statechart};

statechart! {
    machine Printer {
        context log: Log;
        events { Job(String), Ping, Ready, Finished, Skip }
        queue 3;
        on Job(_) do { log.say("root"); };
        state Cold { defer Job | Ping; on Ready => Idle; on Skip => Off; }
        state Idle { on Job(name) => Busy do { log.say(name); }; on Ping do { log.say("ping"); }; }
        state Busy { defer Job; on Finished => Idle; on Ping do { log.say("busy-ping"); }; }
        state Off { on Ready => Idle; }
    }
}

fn job(name: &str) -> PrinterEvent {
    PrinterEvent::Job(name.to_owned())
}

#[test]
fn deferred_events_come_back_oldest_first_and_keep_their_places() {
    let mut log = Log::default();
    let mut printer = Printer::start(&mut log);
    for event in [job("one"), job("two"), PrinterEvent::Ping] {
        assert!(!printer.can(&event, &log));
        assert_eq!(printer.send(event, &mut log).unwrap(), Outcome::Deferred);
    }
    printer.send(PrinterEvent::Ready, &mut log).unwrap();
    assert_eq!(log.take(), "one busy-ping");
    printer.send(job("three"), &mut log).unwrap();
    printer.send(PrinterEvent::Finished, &mut log).unwrap();
    printer.send(PrinterEvent::Finished, &mut log).unwrap();
    assert_eq!(log.take(), "two three");
}

#[test]
fn a_full_queue_hands_the_event_back() {
    let mut log = Log::default();
    let mut printer = Printer::start(&mut log);
    for _ in 0..3 {
        printer.send(PrinterEvent::Ping, &mut log).unwrap();
    }
    let error = printer.send(job("mine"), &mut log).unwrap_err();
    assert_eq!(
        format!("{error:?}: {error}"),
        "Full(..): the queue of deferred events is full"
    );
    assert!(matches!(error, Error::Full(PrinterEvent::Job(name)) if name == "mine"));
}

#[test]
fn a_deferred_event_that_is_then_neither_taken_nor_deferred_is_gone() {
    let mut log = Log::default();
    let mut printer = Printer::start(&mut log);
    for event in [
        PrinterEvent::Ping,
        job("one"),
        PrinterEvent::Skip,
        PrinterEvent::Ready,
    ] {
        printer.send(event, &mut log).unwrap();
    }
    assert_eq!(log.take(), "root");
}

statechart! {
    machine Game {
        context log: Log;
        events { Save(String), Saved, Pause, Quit, Export }
        stack Screens {
            state Playing {
                on Pause => push Paused;
                state Saving { defer Save; on Saved => Ready; }
                state Ready { on Save(slot) => Saving do { log.say(slot); }; }
            }
            state Paused { on Pause => pop; on Quit => reset Title; on Export => Exporting; }
            state Exporting { on Save(slot) do { log.say(format!("export-{slot}")); }; on Pause => pop; }
            state Title { on Pause => Playing; }
        }
    }
}

/// What is written after an early `Save`, these events, and `Saved`.
fn saved_after(events: impl IntoIterator<Item = GameEvent>) -> String {
    let mut log = Log::default();
    let mut game = Game::start(&mut log);
    let first = [GameEvent::Save("early".into()), GameEvent::Pause];
    for event in first
        .into_iter()
        .chain(events)
        .chain([GameEvent::Pause, GameEvent::Saved])
    {
        game.send(event, &mut log).unwrap();
    }
    log.take()
}

#[test]
fn an_event_kept_by_a_suspended_state_stays_kept() {
    assert_eq!(saved_after([]), "early");
}

#[test]
fn an_event_sent_during_a_pause_is_not_kept() {
    let again = [GameEvent::Pause, GameEvent::Saved, GameEvent::Pause];
    assert_eq!(
        saved_after([GameEvent::Save("late".into())].into_iter().chain(again)),
        "early"
    );
}

#[test]
fn a_frozen_event_goes_to_an_active_taker_or_with_its_layer() {
    assert_eq!(saved_after([GameEvent::Export]), "export-early");
    assert_eq!(saved_after([GameEvent::Quit]), "");
}

statechart! {
    machine Backlog {
        queue 2000;
        state Closed { defer Job; on Open => Opened; }
        state Opened { on Job => Opened do work; on Close => Closed; }
    }

    #[allow(statechart::all)]
    machine Juggler {
        state Holding { defer Ball; enter do raise Ball; after 0s => Catching; }
        state Catching { on Ball => Holding; }
    }
}

impl BacklogActions for u32 {
    fn work(&mut self) {
        *self += 1;
    }
}

#[test]
fn each_deferred_event_is_a_step_of_its_own() {
    let mut done = 0;
    let mut backlog = Backlog::start(&mut done);
    for _ in 0..1_500 {
        backlog.send(BacklogEvent::Job, &mut done).unwrap();
    }
    assert_eq!(
        backlog.send(BacklogEvent::Open, &mut done),
        Ok(Outcome::Handled)
    );
    assert_eq!(done, 1_500);
}

#[test]
fn a_loop_through_the_queue_is_still_stopped() {
    let reply = Juggler::start(&mut ()).advance(std::time::Duration::ZERO, &mut ());
    assert_eq!(reply, Ok(Outcome::Livelock));
}

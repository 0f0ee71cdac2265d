use statechart_runtime::driver::{Between, Clock, Drive, Driver, Source, from_fn};
use statechart_runtime::machine::{Inspect, Machine, Run, RunAsync};
use statechart_runtime::{Error, Outcome, statechart};
use std::ops::ControlFlow;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

fn send_twice<M: Run<Event, Cx, E>, Event: Clone, Cx: ?Sized, E>(
    machine: &mut M,
    event: Event,
    cx: &mut Cx,
) -> Result<Outcome, Error<Event, E>> {
    machine.send(event.clone(), cx)?;
    machine.send(event, cx)
}

fn run_out<M: Run<Event, Cx, E>, Event, Cx: ?Sized, E>(machine: &mut M, cx: &mut Cx) -> bool {
    while let Some(left) = machine.next_deadline() {
        assert!(machine.advance(left, cx).is_ok() && machine.poll(cx).is_ok());
    }
    machine.is_done()
}

fn now<T>(future: impl Future<Output = T>) -> T {
    match std::pin::pin!(future).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(value) => value,
        Poll::Pending => panic!("it waits"),
    }
}

mod with_a_private_error {
    struct Secret;

    statechart_runtime::statechart! {
        pub machine Vault { error Secret; context cx: u8; state Shut { after 1s => Open do { Ok(()) }?; } final Open; }
    }

    #[test]
    fn a_public_machine_has_the_traits() {
        assert!(super::run_out(
            &mut Vault::start(&mut 0).ok().unwrap(),
            &mut 0
        ));
    }
}

#[test]
fn one_function_serves_machines_with_errors_deferral_ticks_generics_and_borrowed_events() {
    statechart! {
        machine Plain { state A { on Go => B; } state B { on Go => C; } state C { after 1s => D; } final D; }
        machine Failing<T: Copy>(limit: T) {
            #[derive(Clone)]
            events<'a> { Say(&'a str, T) }
            clock 10hz;
            error String;
            state A { on Say(text, _) do hear(text)?; after 1s => B; }
            final B;
        }
        machine Keeping { queue 1; state A { defer Go; after 1s => B; } state B { on Go => C; } final C; }
    }
    struct Deaf;
    impl FailingActions<u8> for Deaf {
        fn hear(&mut self, text: &str) -> Result<(), String> {
            Err(text.to_uppercase())
        }
    }
    let (mut plain, mut keeping) = (Plain::start(&mut ()), Keeping::start(&mut ()));
    assert_eq!(
        send_twice(&mut plain, PlainEvent::Go, &mut ()),
        Ok(Outcome::Handled)
    );
    assert_eq!(
        send_twice(&mut keeping, KeepingEvent::Go, &mut ()),
        Err(Error::Full(KeepingEvent::Go))
    );
    let (mut failing, text) = (Failing::start(1, &mut Deaf).unwrap(), String::from("eh"));
    let cx: &mut dyn FailingActions<u8> = &mut Deaf;
    assert!(
        matches!(send_twice(&mut failing, FailingEvent::Say(&text, 2), cx), Err(Error::Action(cause)) if cause == "EH")
    );
    assert!(
        run_out(&mut plain, &mut ()) && run_out(&mut keeping, &mut ()) && run_out(&mut failing, cx)
    );
    assert_eq!((Plain::CLOCK, Failing::<u8>::CLOCK), (None, Some(10)));
}

#[test]
fn a_named_context_may_borrow_hide_a_lifetime_or_be_unsized() {
    struct Frame<'a>(&'a mut u8);
    statechart! {
        machine Hidden { context cx: Frame; state A { on Go do { *cx.0 += 1 }; } }
        machine Elided { context cx: (Frame<'_>, &u8); state A { on Go do { *cx.0.0 += cx.1 }; } }
        machine Object { context cx: dyn FnMut() + Send; state A { on Go do { cx() }; } }
        machine Opaque { context cx: impl FnMut(); state A { on Go do { cx() }; } }
        async machine Waiting { context cx: Frame<'_>; state A { on Go do { *cx.0 += async { 1 }.await }; } }
        async machine WaitingObject { context cx: dyn FnMut() + Send; state A { on Go do { cx() }; } }
    }
    let mut count = 0;
    send_twice(
        &mut Hidden::start(&mut Frame(&mut 0)),
        HiddenEvent::Go,
        &mut Frame(&mut count),
    )
    .unwrap();
    let cx = &mut (Frame(&mut count), &10);
    send_twice(&mut Elided::start(cx), ElidedEvent::Go, cx).unwrap();
    let cx: &mut (dyn FnMut() + Send) = &mut || count += 100;
    send_twice(&mut Object::start(cx), ObjectEvent::Go, cx).unwrap();
    let cx = &mut Frame(&mut count);
    now(RunAsync::send(
        &mut now(Waiting::start(cx)),
        WaitingEvent::Go,
        cx,
    ))
    .unwrap();
    assert_eq!(count, 223);
    assert_eq!(
        Opaque::start(&mut || ()).inspect().to_string(),
        "Opaque in A, hears Go"
    );
}

#[test]
fn an_overlay_shows_different_machines() {
    statechart! {
        machine Game {
            clock 60hz;
            internal events { Tilt }
            on Quit => Over;
            stack Screens {
                parallel Playing {
                    state Legs { state Still { on Jump if may_jump => Air; } state Air { after 90 ticks => Still; on Land => Still; } }
                    #[name = "hands"]
                    state Hands { on Fire | Jump do raise Tilt; on Tilt | Fire; on _; }
                    on Pause => push Paused;
                }
                state Paused { on Pause => pop; }
            }
            final Over;
        }
        async machine Bare { state Alone; }
    }
    struct Yes;
    impl GameActions for Yes {
        fn may_jump(&self) -> bool {
            true
        }
    }
    let (mut game, bare) = (Game::start(&mut Yes), now(Bare::start(&mut ())));
    let mut lines = Vec::new();
    for event in [GameEvent::Jump, GameEvent::Pause, GameEvent::Quit] {
        game.send(event, &mut Yes);
        lines.push(game.inspect().to_string());
    }
    assert_eq!(
        lines,
        [
            "Game in Screens, Playing, Legs, Air, hands for 1.5s, hears Quit, Pause, Jump, Land, Fire",
            "Game in Screens, Paused, hears Quit, Pause",
            "Game in Over"
        ]
    );
    let all: [&dyn Inspect; 2] = [&game, &bare];
    assert_eq!(
        all.map(|machine| (machine.inspect().name(), machine.inspect().time_left())),
        [("Game", None), ("Bare", None)]
    );
}

#[test]
fn the_drivers_future_is_send_whatever_lifetimes_its_types_have() {
    struct Stopped;
    impl Clock for Stopped {
        fn now(&self) -> Duration {
            Duration::ZERO
        }
        async fn sleep_until(&mut self, _: Duration) {}
    }
    fn send<F: Future + Send + 'static>(future: F) -> F {
        future
    }
    statechart! {
        async machine Boxed {
            events<'a> { Say(&'a str), Got(&'static str) }
            error Box<dyn std::error::Error + Send + Sync>;
            state A { task fetch => Got; on Say(text) do hear(text).await?; on Got(_); }
        }
        machine Static { error &'static str; context cx: Ear<'_>; state A { on Go do { Err("no") }?; } }
    }
    struct Ear<'a>(&'a mut String);
    impl<'e> BoxedActions for Ear<'e> {
        fn fetch(&mut self) -> impl Future<Output = &'static str> + use<'e> {
            async { "it" }
        }
        async fn hear(
            &mut self,
            text: &str,
        ) -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
            self.0.push_str(text);
            Ok(())
        }
    }
    struct Words<'a>(std::str::Split<'a, char>);
    impl<'a> Source for Words<'a> {
        type Event = BoxedEvent<'a>;
        async fn next_event(&mut self) -> Option<BoxedEvent<'a>> {
            self.0.next().map(BoxedEvent::Say)
        }
    }
    struct Count<'a>(&'a mut u8);
    impl Between<Boxed, Ear<'_>> for Count<'_> {
        type Break = ();
        async fn between(&mut self, _: &mut Boxed, _: &mut Ear<'_>) -> ControlFlow<()> {
            *self.0 += 1;
            ControlFlow::Continue(())
        }
    }
    let heard = now(send(async {
        let (mut heard, text, mut steps) = (String::new(), String::from("a b"), 0);
        let (mut ear, mut words, driver) = (
            Ear(&mut heard),
            Words(text.split(' ')),
            &mut Driver::new(Stopped),
        );
        let mut boxed = Boxed::start(&mut ear).await.unwrap();
        boxed
            .drive_with(driver, &mut words, &mut ear, Count(&mut steps))
            .await
            .unwrap();
        let mut other = Static::start(&mut ear).unwrap();
        let failed = other
            .drive(driver, from_fn(async || Some(StaticEvent::Go)), &mut ear)
            .await;
        (heard, steps, failed)
    }));
    assert_eq!(heard, ("ab".to_owned(), 4, Err(Error::Action("no"))));
}

//! The CD player in each of the other libraries.

use crate::work::{Contender, pass};

pub fn contenders() -> [Contender; 4] {
    [
        Contender("statig", |stream| {
            pass(stream, super::event, with_statig::run)
        }),
        Contender("smlang", |stream| {
            pass(stream, with_smlang::event, with_smlang::run)
        }),
        Contender("rust-fsm", |stream| {
            pass(stream, with_rust_fsm::input, with_rust_fsm::run)
        }),
        Contender("stateforward-sml", |stream| {
            pass(stream, super::event, with_sml::run)
        }),
    ]
}

mod with_statig {
    use crate::flat::Event;
    use crate::tally::Tally;
    use statig::prelude::*;

    struct Player(Tally);

    impl Player {
        fn go(&mut self, action: u64, next: State) -> Outcome<State> {
            self.0.note(action);
            Transition(next)
        }
    }

    #[state_machine(initial = "State::empty()")]
    impl Player {
        #[state]
        fn empty(&mut self, event: &Event) -> Outcome<State> {
            match event {
                Event::OpenClose => self.go(1, State::open()),
                Event::Detected => self.go(2, State::stopped()),
                _ => Super,
            }
        }

        #[state]
        fn open(&mut self, event: &Event) -> Outcome<State> {
            match event {
                Event::OpenClose => self.go(3, State::empty()),
                _ => Super,
            }
        }

        #[state]
        fn stopped(&mut self, event: &Event) -> Outcome<State> {
            match event {
                Event::Play => self.go(4, State::playing()),
                Event::OpenClose => self.go(1, State::open()),
                Event::Stop => {
                    self.0.note(5);
                    Handled
                }
                _ => Super,
            }
        }

        #[state]
        fn playing(&mut self, event: &Event) -> Outcome<State> {
            match event {
                Event::Stop => self.go(6, State::stopped()),
                Event::Pause => self.go(7, State::paused()),
                Event::OpenClose => self.go(8, State::open()),
                _ => Super,
            }
        }

        #[state]
        fn paused(&mut self, event: &Event) -> Outcome<State> {
            match event {
                Event::Resume => self.go(9, State::playing()),
                Event::Stop => self.go(6, State::stopped()),
                Event::OpenClose => self.go(8, State::open()),
                _ => Super,
            }
        }
    }

    pub fn run(events: &[Event]) -> u64 {
        let mut player = Player(Tally::default())
            .uninitialized_state_machine()
            .init();
        for event in events {
            player.handle(event);
        }
        player.inner().0.0
    }
}

mod with_smlang {
    use crate::tally::Tally;

    smlang::statemachine! {
        derive_events: [Clone, Copy],
        transitions: {
            *Empty + OpenClose / open = Open,
            Empty + Detected / store = Stopped,
            Open + OpenClose / close = Empty,
            Stopped + Play / start = Playing,
            Stopped + OpenClose / open = Open,
            Stopped + Stop / idle,
            Playing | Paused + Stop / stop = Stopped,
            Playing + Pause / pause = Paused,
            Playing | Paused + OpenClose / eject = Open,
            Paused + Resume / resume = Playing,
        }
    }

    macro_rules! actions {
        ($($method:ident = $number:expr),*) => {
            $(fn $method(&mut self) -> Result<(), ()> { self.note($number); Ok(()) })*
        };
    }

    impl StateMachineContext for Tally {
        actions!(
            open = 1,
            store = 2,
            close = 3,
            start = 4,
            idle = 5,
            stop = 6,
            pause = 7,
            eject = 8,
            resume = 9
        );
    }

    pub fn event(number: u8) -> Events {
        [
            Events::OpenClose,
            Events::Detected,
            Events::Play,
            Events::Stop,
            Events::Pause,
            Events::Resume,
        ][usize::from(number)]
    }

    pub fn run(events: &[Events]) -> u64 {
        let mut player = StateMachine::new(Tally::default());
        for &event in events {
            let _ = player.process_event(event);
        }
        player.context().0
    }
}

mod with_rust_fsm {
    use crate::tally::Tally;
    use player::{Input, Output};

    rust_fsm::state_machine! {
        #[derive(Clone, Copy)]
        pub player(Empty)

        Empty => { OpenClose => Open [DoOpen], Detected => Stopped [Store] },
        Open(OpenClose) => Empty [Close],
        Stopped => { Play => Playing [Start], OpenClose => Open [DoOpen], Stop => Stopped [Idle] },
        Playing => { Stop => Stopped [DoStop], Pause => Paused [DoPause], OpenClose => Open [Eject] },
        Paused => { Resume => Playing [DoResume], Stop => Stopped [DoStop], OpenClose => Open [Eject] },
    }

    pub fn input(number: u8) -> Input {
        [
            Input::OpenClose,
            Input::Detected,
            Input::Play,
            Input::Stop,
            Input::Pause,
            Input::Resume,
        ][usize::from(number)]
    }

    pub fn run(inputs: &[Input]) -> u64 {
        let (mut tally, mut player) = (Tally::default(), player::StateMachine::new());
        for input in inputs {
            if let Ok(Some(output)) = player.consume(input) {
                tally.note(match output {
                    Output::DoOpen => 1,
                    Output::Store => 2,
                    Output::Close => 3,
                    Output::Start => 4,
                    Output::Idle => 5,
                    Output::DoStop => 6,
                    Output::DoPause => 7,
                    Output::Eject => 8,
                    Output::DoResume => 9,
                });
            }
        }
        tally.0
    }
}

mod with_sml {
    use crate::flat::Event;
    use crate::tally::Tally;

    pub struct OpenClose;
    pub struct Detected;
    pub struct Play;
    pub struct Stop;
    pub struct Pause;
    pub struct Resume;

    sml::sml! {
        Player {
            *"empty"_s + event<OpenClose> / open = "open"_s,
            "empty"_s + event<Detected> / store = "stopped"_s,
            "open"_s + event<OpenClose> / close = "empty"_s,
            "stopped"_s + event<Play> / start = "playing"_s,
            "stopped"_s + event<OpenClose> / open = "open"_s,
            "stopped"_s + event<Stop> / idle,
            "playing"_s + event<Stop> / stop = "stopped"_s,
            "playing"_s + event<Pause> / pause = "paused"_s,
            "playing"_s + event<OpenClose> / eject = "open"_s,
            "paused"_s + event<Resume> / resume = "playing"_s,
            "paused"_s + event<Stop> / stop = "stopped"_s,
            "paused"_s + event<OpenClose> / eject = "open"_s,
        }
    }

    macro_rules! actions {
        ($($method:ident($event:ty) = $number:expr),*) => {
            $(fn $method(&mut self, _: &$event) -> Result<(), ()> { self.note($number); Ok(()) })*
        };
    }

    impl PlayerStateMachineContext for &mut Tally {
        actions!(
            open(OpenClose) = 1,
            store(Detected) = 2,
            close(OpenClose) = 3,
            start(Play) = 4,
            idle(Stop) = 5
        );
        actions!(
            stop(Stop) = 6,
            pause(Pause) = 7,
            eject(OpenClose) = 8,
            resume(Resume) = 9
        );
    }

    pub fn run(events: &[Event]) -> u64 {
        let mut tally = Tally::default();
        let mut player = PlayerStateMachine::new(&mut tally);
        for event in events {
            let _ = match event {
                Event::OpenClose => player.process_event(OpenClose),
                Event::Detected => player.process_event(Detected),
                Event::Play => player.process_event(Play),
                Event::Stop => player.process_event(Stop),
                Event::Pause => player.process_event(Pause),
                Event::Resume => player.process_event(Resume),
            };
        }
        tally.0
    }
}

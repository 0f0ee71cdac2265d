use crate::Log;
use statechart_runtime::{Error, Outcome, Step, statechart};

#[derive(Clone, Debug, PartialEq)]
enum Input {
    Jump,
    Move { dx: i8, dy: i8 },
    Key(char),
    Other(String),
}

statechart! {
    #[derive(serde::Serialize, serde::Deserialize)]
    machine Player {
        events: Input { Jump, Key(char) }
        state Ground { on Jump => Air; on _ do anything; }
        state Air { defer Key; after 1s => Ground; }
    }
    machine Camera {
        events: self::Input { Move { dx: i8, .. }, Jump }
        internal events { Sent }
        queue 1;
        state Still { on Move { dx: 1.. } do raise Sent; on Sent => Shaking do raise Jump; }
        state Shaking { defer Move; on Jump; }
    }
}

impl PlayerActions for Log {
    fn anything(&mut self) {
        self.say("anything");
    }
    fn observe(&mut self, step: Step<PlayerStateId, PlayerEventId>) {
        self.say(step);
    }
}

#[test]
fn a_variant_that_is_not_listed_is_ignored_unseen() {
    let mut log = Log::default();
    let mut player = Player::start(&mut log);
    log.take();
    let other: PlayerEvent = Input::Other(String::new());
    assert!(PlayerEventId::try_from(&other).is_err() && !player.can(&other, &log));
    assert_eq!(player.send(other, &mut log), Ok(Outcome::Ignored));
    assert_eq!(log.take(), "");
    assert_eq!(
        PlayerEventId::try_from(&Input::Key('a')),
        Ok(PlayerEventId::Key)
    );
    assert!(player.can(&Input::Key('a'), &log));
    assert_eq!(player.send(Input::Key('a'), &mut log), Ok(Outcome::Handled));
    assert_eq!(log.take(), "Ground stays on Key anything");
}

#[test]
fn a_deferred_event_is_kept_whole_even_with_fields_that_the_chart_does_not_list() {
    let mut camera = Camera::start(&mut ());
    let replies = [1, 2, 3].map(|dy| camera.send(Input::Move { dx: 1, dy }, &mut ()));
    assert_eq!(
        replies,
        [
            Ok(Outcome::Handled),
            Ok(Outcome::Deferred),
            Err(Error::Full(Input::Move { dx: 1, dy: 3 }))
        ]
    );
    assert!(camera.can(&Input::Jump, &()));
    assert_eq!(camera.send(Input::Key('a'), &mut ()), Ok(Outcome::Ignored));
}

#[test]
fn a_snapshot_holds_a_deferred_event_by_its_fields() {
    let mut log = Log::default();
    let mut player = Player::start(&mut log);
    player.send(Input::Jump, &mut log).unwrap();
    player.send(Input::Key('k'), &mut log).unwrap();
    let saved = serde_json::to_string(&player).unwrap();
    assert!(saved.contains(r#""deferred":[["Key",["k"]]]"#), "{saved}");
    let mut loaded: Player = serde_json::from_str(&saved).unwrap();
    loaded
        .advance(std::time::Duration::from_secs(1), &mut log)
        .unwrap();
    assert!(log.take().ends_with("Ground stays on Key anything"));
}

#[test]
fn the_enum_may_borrow_be_generic_have_a_destructor_or_be_listed_whole() {
    enum Token<'a, T> {
        Word(&'a str),
        Value(T),
    }
    enum Owned {
        Only(u8, String),
    }
    impl Drop for Owned {
        fn drop(&mut self) {}
    }
    statechart! {
        machine Parser<T> {
            events<'a>: Token<'a, T> { Word(&'a str), Value(T) }
            state A { on Word("go") => B; }
            state B { on Word(_) | Value(_) => A; }
        }
        machine Maybe { events: Option<u8> { Some(u8) } state A { on Some(3) => B; } final B; }
        machine Holder { events: Owned { Only(u8, String) } state A { defer Only; after 1s => B; } state B { on Only(1, _) => A; } }
    }
    let (mut parser, word) = (Parser::start(&mut ()), String::from("go"));
    assert_eq!(
        [Token::Value(1), Token::Word(&word), Token::Value(1)]
            .map(|token| parser.send(token, &mut ())),
        [Outcome::Ignored, Outcome::Handled, Outcome::Handled]
    );
    let mut maybe = Maybe::start(&mut ());
    assert_eq!(
        [None, Some(3)].map(|event| maybe.send(event, &mut ())),
        [Outcome::Ignored, Outcome::Handled]
    );
    assert!(matches!(
        Holder::start(&mut ()).send(Owned::Only(1, word), &mut ()),
        Ok(Outcome::Deferred)
    ));
}

use crate::Log;
use statechart_runtime::{Outcome, statechart};

/// Neither `Clone` nor `Copy`.
struct Letter(String);

#[test]
fn a_payload_that_one_transition_uses_needs_no_clone() {
    statechart! {
        #[allow(statechart::conflict, statechart::dead_end)]
        machine Post {
            events { Mail(Letter), Parcel { letter: Letter, weight: u32 } }
            parallel Office {
                state Scanner { on Mail(letter) do scan(&mut letter); }
                state Desk {
                    state Open {
                        on Mail(letter) if { letter.0.is_empty() } => Closed;
                        on Mail(letter) | Parcel { letter, weight: 0..10 } if is_wanted(&letter) => Reading(letter);
                    }
                    state Reading(letter: Letter);
                    state Closed;
                }
            }
        }
    }
    impl PostActions for () {
        fn scan(&mut self, letter: &mut Letter) {
            letter.0.push('!');
        }
        fn is_wanted(&self, letter: &Letter) -> bool {
            letter.0 != "spam"
        }
    }
    let mut post = Post::start(&mut ());
    let parcel = |text: &str, weight| PostEvent::Parcel {
        letter: Letter(text.to_owned()),
        weight,
    };
    let taken =
        [parcel("hi", 9), parcel("hi", 10), parcel("spam", 1)].map(|event| post.can(&event, &()));
    assert_eq!(taken, [true, false, false]);
    post.send(PostEvent::Mail(Letter("hi".to_owned())), &mut ());
    assert_eq!(post.reading_data().unwrap().letter.0, "hi!");
}

#[test]
fn regions_that_each_take_a_payload_get_a_clone_but_the_last() {
    statechart! {
        machine Fan {
            events { Text(String) }
            parallel Both { state A { on Text(text) do first(text); } state B { on Text(text) do second(text); } }
        }
    }
    impl FanActions for Vec<String> {
        fn first(&mut self, text: String) {
            self.push(text);
        }
        fn second(&mut self, text: String) {
            self.push(text);
        }
    }
    let (mut got, text) = (Vec::new(), "hello".to_owned());
    let address = text.as_ptr();
    Fan::start(&mut got).send(FanEvent::Text(text), &mut got);
    assert_eq!((&*got[0], got[1].as_ptr()), ("hello", address));
}

#[test]
fn payloads_may_borrow_and_be_raised() {
    statechart! {
        machine Parser {
            events<'a> { Line(&'a str), Word(&'a str), Maybe(&'a Option<u8>), Fill(&'a mut [u8]), Later(u8) }
            hook feed(text: &str);
            action number(n: &u8);
            parallel Both {
                state Words {
                    defer Later;
                    during feed do raise Word(text);
                    on Line("");
                    on Line(text) do raise Word(text);
                    on Word(text) do word(text);
                    on Maybe(Some(n)) if { *n > 1 } do number(n);
                    on Fill(buffer) do fill(buffer);
                }
                state Echo { on Maybe(Some(n)) do number(n); on Later(1); }
            }
        }
    }
    impl ParserActions for Log {
        fn word(&mut self, text: &str) {
            self.say(text);
        }
        fn number(&mut self, n: &u8) {
            self.say(n);
        }
        fn fill(&mut self, buffer: &mut [u8]) {
            buffer.fill(7);
        }
    }
    let (mut log, mut buffer) = (Log::default(), [0; 2]);
    let mut parser = Parser::start(&mut log);
    parser
        .send(ParserEvent::Line(&String::from("one")), &mut log)
        .unwrap();
    parser.send(ParserEvent::Maybe(&Some(2)), &mut log).unwrap();
    parser
        .send(ParserEvent::Fill(&mut buffer), &mut log)
        .unwrap();
    assert_eq!(
        parser.send(ParserEvent::Later(0), &mut log).unwrap(),
        Outcome::Deferred
    );
    parser.feed(&String::from("two"), &mut log).unwrap();
    assert_eq!((&*log.take(), buffer), ("one 2 2 two", [7, 7]));
}

#[test]
fn beside_other_regions_a_guard_is_tried_on_each_alternative_and_the_one_that_passes_binds() {
    statechart! {
        machine Arena {
            events { Touch(u8, u8), Block(u8, u8), Pair((String, String)), Pay(u8, u8), Mail(Letter, Letter) }
            error u8;
            guard is_player(id: u8);
            action hit(player: u8, other: u8);
            action greet(name: String);
            action charge(id: u8);
            action read(letter: Letter);
            parallel Playing {
                state Players {
                    on Touch(a, b) | Touch(b, a) if is_player(a) do hit(a, b);
                    on Block(a, b) | Block(b, a) if { a == 1 } do hit(a, b);
                    on Pair((name, _) | (_, name)) if { name == "me" } do greet(name);
                    on Pay(a, b) | Pay(b, a) if is_player(a) => Purse do charge(a)?, hit(a, b);
                    on Mail(letter, _) | Mail(_, letter) if { letter.0 == "me" } do read(letter);
                    state Purse;
                }
                state Sound {
                    on Touch(a, b) | Pay(a, b) if { a + b > 100 } do hit(a, b);
                    on Block(..) | Mail(..) if { false };
                    on Pair((name, _)) if { name.is_empty() } do greet(name);
                }
            }
        }
    }
    impl ArenaActions for Log {
        fn is_player(&self, id: u8) -> bool {
            id == 1
        }
        fn hit(&mut self, player: u8, other: u8) {
            self.say(format!("{player}-{other}"));
        }
        fn greet(&mut self, name: String) {
            self.say(name);
        }
        fn charge(&mut self, id: u8) -> Result<(), u8> {
            self.say(id);
            Ok(())
        }
        fn read(&mut self, letter: Letter) {
            self.say(letter.0);
        }
    }
    let mut log = Log::default();
    let mut arena = Arena::start(&mut log).unwrap();
    let mut send = |event| {
        let can = arena.can(&event, &log);
        let outcome = arena.send(event, &mut log).unwrap();
        assert_eq!(can, outcome == Outcome::Handled);
        log.take()
    };
    for (a, b) in [(1, 7), (7, 1)] {
        let name = |id| String::from(if id == 1 { "me" } else { "you" });
        assert_eq!(send(ArenaEvent::Touch(a, b)), "1-7");
        assert_eq!(send(ArenaEvent::Block(a, b)), "1-7");
        assert_eq!(send(ArenaEvent::Pair((name(a), name(b)))), "me");
        assert_eq!(send(ArenaEvent::Pay(a, b)), "1 1-7");
        assert_eq!(
            send(ArenaEvent::Mail(Letter(name(a)), Letter(name(b)))),
            "me"
        );
    }
    assert_eq!(send(ArenaEvent::Touch(7, 8)), "");
    assert_eq!(send(ArenaEvent::Block(7, 8)), "");
}

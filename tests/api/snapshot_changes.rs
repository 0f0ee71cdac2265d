//! Saves of a first version of a game, loaded by a second.

use serde::Serialize;
use serde::de::DeserializeOwned;
use std::time::Duration;

mod first {
    statechart_runtime::statechart! {
        #[derive(serde::Serialize, serde::Deserialize)]
        #[allow(statechart::all)]
        machine Game {
            events { Go, Leave, Hit(u8) }
            state Level {
                history Last;
                after 60s => Menu;
                state Boss {
                    defer Hit;
                    state Angry { after 7s => Calm; after 1s; every 2.5s; }
                    state Calm;
                    on Go => Shop;
                }
                state Shop { let taunts: u8 = 1; let coins: u8 = 2; on Go => Bonus; }
                state Bonus { let jokes: u8; }
                on Leave => Menu;
            }
            state Menu { on Go => Last; }
        }

        #[derive(serde::Serialize)]
        machine Counted { state A { var hits: 0..=9 = 4; var lucky: bool = true; stopwatch spent; timer rest after 9s; } }
    }

    pub fn after(events: impl IntoIterator<Item = u8>, seconds: u64) -> impl serde::Serialize {
        let mut game = Game::start(&mut ());
        for event in events {
            let event = match event {
                b'g' => GameEvent::Go,
                b'l' => GameEvent::Leave,
                damage => GameEvent::Hit(damage),
            };
            game.send(event, &mut ()).ok().unwrap();
        }
        game.advance(std::time::Duration::from_secs(seconds), &mut ())
            .ok()
            .unwrap();
        game
    }

    pub fn counted() -> impl serde::Serialize {
        Counted::start(&mut ())
    }
}

statechart_runtime::statechart! {
    #[derive(serde::Serialize, serde::Deserialize)]
    #[statechart(was = "Game", forget = "Level.Shop.taunts")]
    #[statechart(forget = "Stage.Bonus")]
    #[allow(statechart::all)]
    machine Sequel {
        events { Go, #[statechart(was = "Hit")] Damage(u8) }
        #[statechart(was = "Level")]
        state Stage {
            history Last;
            after 1min => Menu;
            state Hall;
            state Shop { let coins: u8; }
        }
        state Arena {
            #[statechart(was = "Level.Boss")]
            state Dragon {
                defer Damage;
                state Angry {
                    #[statechart(was = "after 7s")]
                    after 10s => Calm;
                    #[statechart(was = "after 1000ms")]
                    after 2s;
                    timer roar every 2500ms;
                }
                state Calm { on Damage(3) => Menu; }
            }
        }
        state Menu { on Go => Last; }
    }

    #[derive(serde::Deserialize)]
    #[statechart(was = "Game", forget = "Level.Last")]
    #[allow(statechart::all)]
    machine Shorter {
        state Level { after 60s; state Boss { state Angry { #[statechart(was = "after 7s")] after 2s => Calm; } state Calm; } }
    }

    #[derive(serde::Deserialize)]
    #[statechart(was = "Counted", forget = "B.lucky", forget = "A.spent")]
    machine Renamed {
        #[statechart(was = "A")]
        state B { #[statechart(was = "hits")] var blows: 0..=9; #[statechart(was = "rest")] timer pause after 3s; }
    }

    #[derive(serde::Deserialize)]
    #[statechart(was = "Counted", forget = "A.hits", forget = "A.lucky", forget = "A.spent")]
    machine Uncounted { state A; }
}

fn from_json<M: DeserializeOwned>(saved: &impl Serialize) -> Result<M, String> {
    serde_json::from_value(serde_json::to_value(saved).unwrap()).map_err(|error| error.to_string())
}

fn from_both<M: DeserializeOwned>(saved: &impl Serialize) -> [M; 2] {
    [
        from_json(saved).unwrap(),
        postcard::from_bytes(postcard::to_slice(saved, &mut [0; 512]).unwrap()).unwrap(),
    ]
}

#[test]
fn a_save_loads_after_its_state_is_renamed_and_moved_and_its_timer_lengthened() {
    let saved = first::after([3], 4);
    for mut game in from_both::<Sequel>(&saved) {
        assert!(game.is_in(SequelStateId::Arena) && game.is_in(SequelStateId::Angry));
        assert_eq!(
            game.next_deadline(),
            Some(Duration::from_secs(1)),
            "the `every` goes on, and what had fired stays fired"
        );
        game.advance(Duration::from_millis(5_999), &mut ())
            .ok()
            .unwrap();
        assert!(game.is_in(SequelStateId::Angry));
        game.advance(Duration::from_millis(1), &mut ())
            .ok()
            .unwrap();
        assert!(
            game.is_in(SequelStateId::Menu),
            "`Calm` takes the event that was deferred"
        );
    }
}

#[test]
fn a_shortened_timer_whose_time_has_passed_is_due_at_once() {
    for (seconds, left) in [(1, 1), (4, 0)] {
        for game in from_both::<Shorter>(&first::after([], seconds)) {
            assert_eq!(
                game.time_left(ShorterStateId::Angry),
                Some(Duration::from_secs(left))
            );
        }
    }
}

#[test]
fn forgotten_data_is_passed_over_and_a_timer_is_the_same_however_it_is_spelt() {
    let game: Sequel = from_json(&first::after(*b"g", 15)).unwrap();
    assert_eq!(
        (game.shop_data().unwrap().coins, game.next_deadline()),
        (2, Some(Duration::from_secs(45)))
    );
}

#[test]
fn a_record_of_a_forgotten_or_departed_state_is_dropped_but_a_save_in_one_is_refused() {
    for (events, restored) in [
        (&b"gl"[..], SequelStateId::Shop),
        (b"ggl", SequelStateId::Hall),
        (b"l", SequelStateId::Hall),
    ] {
        for mut game in from_both::<Sequel>(&first::after(events.iter().copied(), 0)) {
            game.send(SequelEvent::Go, &mut ()).ok().unwrap();
            assert!(game.is_in(restored), "{events:?}");
        }
    }
    assert_eq!(
        from_json::<Sequel>(&first::after(*b"gg", 0)).unwrap_err(),
        "the snapshot names the unknown state `Level.Bonus`"
    );
}

#[test]
fn vars_and_named_timers_can_be_renamed_or_forgotten() {
    for machine in from_both::<Renamed>(&first::counted()) {
        assert_eq!(
            (machine.b_blows(), machine.next_deadline()),
            (Some(4), Some(Duration::from_secs(3)))
        );
    }
    assert!(
        from_both::<Uncounted>(&first::counted())
            .iter()
            .all(|machine| machine.is_in(UncountedStateId::A))
    );
}

#[test]
fn a_state_may_lose_all_its_data_but_only_what_is_forgotten() {
    statechart_runtime::statechart! {
        #[derive(serde::Deserialize)]
        #[statechart(was = "Game", forget = "Level.Last", forget = "Level.Shop.taunts", forget = "Level.Shop.coins")]
        machine Bare { state Level { state Shop; } }

        #[derive(serde::Deserialize)]
        #[statechart(was = "Game", forget = "Level.Last", forget = "Level.Shop.taunts")]
        machine Careless { state Level { state Shop; } }
    }
    let loaded = from_json::<Bare>(&first::after(*b"g", 0)).unwrap();
    assert!(loaded.is_in(BareStateId::Shop));
    assert_eq!(
        from_json::<Careless>(&first::after(*b"g", 0)).unwrap_err(),
        "the snapshot has the unknown data `coins`"
    );
}

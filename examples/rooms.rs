//! Screens that own their resources: each is loaded on entry, and freed before the next one loads.

use statechart_runtime::statechart;
use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

statechart! {
    machine Game {
        events { Confirm, RedDoor, BlueDoor, Leave, Quit }
        action load(name: &'static str) -> Assets;

        state Running {
            state Intro {
                let assets: Assets = load("intro");
                after 3s => Title;
                on Confirm => Title;
            }
            state Title {
                let assets: Assets = load("title");
                on Confirm => Overworld;
            }
            state Overworld {
                let assets: Assets = load("overworld");
                enter do place_player(from);
                on RedDoor => RedRoom;
                on BlueDoor => BlueRoom;
            }
            state RedRoom {
                let assets: Assets = load("red room");
                on Leave => Overworld;
            }
            state BlueRoom {
                let assets: Assets = load("blue room");
                on Leave => Overworld;
            }
            on Quit => Exit;
        }
        final Exit;
    }
}

type Log = Rc<RefCell<Vec<String>>>;

/// Stands for a screen's textures and sounds.
struct Assets {
    name: &'static str,
    log: Log,
}

impl Drop for Assets {
    fn drop(&mut self) {
        self.log.borrow_mut().push(format!("free {}", self.name));
    }
}

const CROSSROADS: (u32, u32) = (16, 12);
const RED_DOOR: (u32, u32) = (4, 3);
const BLUE_DOOR: (u32, u32) = (28, 3);

#[derive(Default)]
struct World {
    player: (u32, u32),
    log: Log,
}

impl GameActions for World {
    fn load(&mut self, name: &'static str) -> Assets {
        let log = self.log.clone();
        log.borrow_mut().push(format!("load {name}"));
        Assets { name, log }
    }

    fn place_player(&mut self, from: Option<GameStateId>) {
        self.player = match from {
            Some(GameStateId::RedRoom) => RED_DOOR,
            Some(GameStateId::BlueRoom) => BLUE_DOOR,
            _ => CROSSROADS,
        };
    }
}

fn main() {
    use GameEvent::*;

    let mut world = World::default();
    let mut game = Game::start(&mut world);
    game.advance(Duration::from_secs(3), &mut world);
    println!("{}", world.log.take().join(", "));
    for event in [Confirm, RedDoor, Leave, BlueDoor, Leave, Quit] {
        game.send(event, &mut world);
        print!("{event:?}: {}", world.log.take().join(", "));
        if game.is_in(GameStateId::Overworld) {
            print!(", player at {:?}", world.player);
        }
        println!();
    }
}

#[cfg(test)]
mod tests {
    use super::{GameEvent::*, *};

    const TOUR: [GameEvent; 6] = [Confirm, Confirm, RedDoor, Leave, BlueDoor, Leave];

    fn after(events: &[GameEvent]) -> (Game, World) {
        let mut world = World::default();
        let mut game = Game::start(&mut world);
        for &event in events {
            game.send(event, &mut world);
        }
        (game, world)
    }

    #[test]
    fn each_screen_is_freed_before_the_next_loads() {
        let (_game, world) = after(&TOUR);
        assert_eq!(
            world.log.take().join(", "),
            "load intro, free intro, load title, free title, load overworld, free overworld, \
             load red room, free red room, load overworld, free overworld, \
             load blue room, free blue room, load overworld"
        );
    }

    #[test]
    fn the_intro_ends_by_itself() {
        let (mut game, mut world) = after(&[]);
        game.advance(Duration::from_secs(3), &mut world);
        assert!(game.is_in(GameStateId::Title));
    }

    #[test]
    fn the_overworld_places_the_player_by_the_room_they_came_from() {
        let places = [2, 4, 6].map(|steps| after(&TOUR[..steps]).1.player);
        assert_eq!(places, [CROSSROADS, RED_DOOR, BLUE_DOOR]);
    }

    #[test]
    fn quit_works_from_anywhere_and_frees_the_screen() {
        for steps in 0..=TOUR.len() {
            let (mut game, mut world) = after(&TOUR[..steps]);
            let loaded = world.log.take().pop().unwrap();
            game.send(Quit, &mut world);
            assert!(game.is_done());
            assert_eq!(world.log.take(), [loaded.replace("load", "free")]);
        }
    }
}

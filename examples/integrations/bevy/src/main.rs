//! Ten thousand ghosts in a headless Bevy world, saved and loaded in mid-fright.

mod machines;
mod stage;

use bevy_ecs::prelude::*;
use machines::{Ghost, GhostStateId, Siren, start_ghosts};
use serde::{Deserialize, Serialize};
use stage::{Broadcast, Level, Motion, Score, Signal, run_machines};
use statechart_runtime::machine::Inspect;

const GHOSTS: i32 = 10_000;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Save {
    score: u32,
    ghosts: Vec<(Ghost, Motion)>,
    sirens: Vec<(Siren, Motion)>,
}

struct Game {
    world: World,
    frame: Schedule,
}

impl Game {
    fn empty() -> Self {
        let (mut world, mut frame) = (World::new(), Schedule::default());
        world.insert_resource(Level { fright_ticks: 360 });
        world.init_resource::<Score>();
        world.init_resource::<Messages<Broadcast>>();
        frame.add_systems((start_ghosts, run_machines::<Ghost>, run_machines::<Siren>).chain());
        Self { world, frame }
    }

    /// Half the ghosts are frightened, and some of those eaten.
    fn under_way() -> Self {
        let mut game = Self::empty();
        game.world
            .spawn_batch((0..GHOSTS).map(|x| Motion { x, velocity: 1 }));
        game.world.spawn((
            Siren::start(&mut ()),
            Motion {
                x: 500,
                velocity: 0,
            },
        ));
        game.run(100);
        for (event, reach) in [(Signal::Energizer, 100..5100), (Signal::Caught, 4100..6100)] {
            game.world.write_message(Broadcast { event, reach });
        }
        game.run(100);
        game
    }

    fn run(&mut self, frames: u32) {
        for _ in 0..frames {
            self.frame.run(&mut self.world);
            self.world.resource_mut::<Messages<Broadcast>>().update();
        }
    }

    fn all<M: Component + Clone>(&mut self) -> Vec<(M, Motion)> {
        let mut query = self.world.query::<(&M, &Motion)>();
        query
            .iter(&self.world)
            .map(|(machine, motion)| (machine.clone(), motion.clone()))
            .collect()
    }

    fn siren(&mut self) -> String {
        self.all::<Siren>()[0].0.inspect().to_string()
    }

    fn save(&mut self) -> Save {
        Save {
            ghosts: self.all(),
            sirens: self.all(),
            score: self.world.resource::<Score>().0,
        }
    }

    fn load(save: Save) -> Self {
        let mut game = Self::empty();
        game.world.insert_resource(Score(save.score));
        game.world.spawn_batch(save.ghosts);
        game.world.spawn_batch(save.sirens);
        game
    }

    fn census(&mut self) -> String {
        let mut query = self.world.query::<&Ghost>();
        let counts = [
            GhostStateId::Scatter,
            GhostStateId::Chase,
            GhostStateId::Frightened,
        ]
        .map(|mode| {
            let count = query
                .iter(&self.world)
                .filter(|ghost| ghost.is_in(mode))
                .count();
            format!("{count} {mode}")
        });
        format!(
            "{}, score {}",
            counts.join(", "),
            self.world.resource::<Score>().0
        )
    }
}

fn main() -> serde_json::Result<()> {
    let mut game = Game::under_way();
    let json = serde_json::to_string(&game.save())?;
    println!(
        "saved:      {} ({} bytes a machine in memory)",
        game.census(),
        size_of::<Ghost>()
    );
    let mut game = Game::load(serde_json::from_str(&json)?);
    println!("loaded:     {}", game.census());
    println!("            {}", game.siren());
    game.world.write_message(Broadcast {
        event: Signal::Mute,
        reach: 0..GHOSTS,
    });
    game.run(300);
    println!("5 s later:  {}", game.census());
    Ok(())
}

#[test]
fn only_frightened_ghosts_are_eaten_and_their_entities_go() {
    let mut game = Game::under_way();
    assert_eq!(
        game.census(),
        "5000 Scatter, 0 Chase, 4000 Frightened, score 200000"
    );
    assert_eq!(game.save().ghosts.len(), 9000);
}

#[test]
fn the_siren_hears_the_same_broadcasts_and_ghosts_ignore_what_they_do_not_list() {
    let mut game = Game::under_way();
    let census = game.census();
    assert!(
        game.siren().starts_with("Siren in Wailing for 4.33"),
        "{}",
        game.siren()
    );
    game.world.write_message(Broadcast {
        event: Signal::Mute,
        reach: 0..GHOSTS,
    });
    game.run(1);
    assert_eq!(
        (&*game.siren(), game.census()),
        ("Siren in Quiet, hears Energizer", census)
    );
}

#[test]
fn a_loaded_world_goes_on_exactly_as_the_saved_one() {
    let mut original = Game::under_way();
    let json = serde_json::to_string(&original.save()).unwrap();
    let mut loaded = Game::load(serde_json::from_str(&json).unwrap());
    original.run(300);
    loaded.run(300);
    assert_eq!(
        loaded.census(),
        "4000 Scatter, 5000 Chase, 0 Frightened, score 200000"
    );
    assert!(loaded.save() == original.save());
}

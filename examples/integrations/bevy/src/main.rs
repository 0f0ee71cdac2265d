//! Ten thousand ghosts in a headless Bevy world, saved and loaded in mid-fright.

mod ghost;

use bevy_ecs::prelude::*;
use ghost::{Broadcast, Ghost, GhostEvent, GhostStateId, Level, Motion, Score};
use serde::{Deserialize, Serialize};

const GHOSTS: i32 = 10_000;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Save {
    score: u32,
    ghosts: Vec<(Ghost, Motion)>,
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
        frame.add_systems((ghost::start_ghosts, ghost::run_ghosts).chain());
        Self { world, frame }
    }

    /// Half the ghosts are frightened, and some of those eaten.
    fn under_way() -> Self {
        let mut game = Self::empty();
        game.world
            .spawn_batch((0..GHOSTS).map(|x| Motion { x, velocity: 1 }));
        game.run(100);
        for (event, reach) in [
            (GhostEvent::Energizer, 100..5100),
            (GhostEvent::Caught, 4100..6100),
        ] {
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

    fn save(&mut self) -> Save {
        let mut query = self.world.query::<(&Ghost, &Motion)>();
        let ghosts = query
            .iter(&self.world)
            .map(|(ghost, motion)| (ghost.clone(), motion.clone()));
        Save {
            ghosts: ghosts.collect(),
            score: self.world.resource::<Score>().0,
        }
    }

    fn load(save: Save) -> Self {
        let mut game = Self::empty();
        game.world.insert_resource(Score(save.score));
        game.world.spawn_batch(save.ghosts);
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

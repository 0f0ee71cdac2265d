//! The ghost's machine as a component, and the system that runs every one.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use serde::{Deserialize, Serialize};

statechart_runtime::statechart! {
    #[derive(Component, Serialize, Deserialize)]
    pub machine Ghost {
        clock 60hz;
        events { Energizer, Caught }
        hook update();

        stack Modes {
            state Hunting {
                during update do drift;
                state Scatter { after 7s => Chase do reverse; }
                state Chase { after 20s => Scatter do reverse; }
                on Energizer => push Frightened do reverse;
            }
            state Frightened {
                after fright_time() => pop;
                on Energizer => Frightened do reverse;
                on Caught => Eaten do pay_bounty;
            }
        }
        final Eaten { enter do despawn; }
    }
}

#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Motion {
    pub x: i32,
    pub velocity: i32,
}

#[derive(Resource)]
pub struct Level {
    pub fright_ticks: u32,
}

#[derive(Resource, Default)]
pub struct Score(pub u32);

/// An event for every ghost within reach of a place.
#[derive(Message)]
pub struct Broadcast {
    pub event: GhostEvent,
    pub reach: std::ops::Range<i32>,
}

/// The system parameters that actions need.
#[derive(SystemParam)]
pub struct Stage<'w, 's> {
    level: Res<'w, Level>,
    score: ResMut<'w, Score>,
    commands: Commands<'w, 's>,
}

/// One ghost's context, made afresh for each entity in each frame.
struct Haunt<'a, 'w, 's> {
    stage: &'a mut Stage<'w, 's>,
    entity: Entity,
    motion: Mut<'a, Motion>,
}

impl GhostActions for Haunt<'_, '_, '_> {
    fn drift(&mut self) {
        self.motion.x += self.motion.velocity;
    }
    fn reverse(&mut self) {
        self.motion.velocity *= -1;
    }
    fn fright_time(&self) -> u32 {
        self.stage.level.fright_ticks
    }
    fn pay_bounty(&mut self) {
        self.stage.score.0 += 200;
    }
    fn despawn(&mut self) {
        self.stage.commands.entity(self.entity).despawn();
    }
}

/// Starts a machine for each entity that has none.
pub fn start_ghosts(mut new: Query<(Entity, &mut Motion), Without<Ghost>>, mut stage: Stage) {
    for (entity, motion) in &mut new {
        let ghost = Ghost::start(&mut Haunt {
            stage: &mut stage,
            entity,
            motion,
        });
        stage.commands.entity(entity).insert(ghost);
    }
}

pub fn run_ghosts(
    mut ghosts: Query<(Entity, &mut Ghost, &mut Motion)>,
    mut broadcasts: MessageReader<Broadcast>,
    mut stage: Stage,
) {
    let broadcasts: Vec<_> = broadcasts.read().collect();
    for (entity, mut ghost, motion) in &mut ghosts {
        let haunt = &mut Haunt {
            stage: &mut stage,
            entity,
            motion,
        };
        for broadcast in &broadcasts {
            if broadcast.reach.contains(&haunt.motion.x) {
                ghost.send(broadcast.event, haunt);
            }
        }
        ghost.update(haunt);
        ghost.advance(1, haunt);
    }
}

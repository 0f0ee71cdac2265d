//! What machines act on, and one system that runs any of them.

use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use serde::{Deserialize, Serialize};
use statechart_runtime::machine::{Machine, Run};
use std::convert::Infallible;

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

#[derive(Clone, Copy)]
pub enum Signal {
    Energizer,
    Caught,
    Mute,
}

/// An event for every machine within reach of a place.
#[derive(Message)]
pub struct Broadcast {
    pub event: Signal,
    pub reach: std::ops::Range<i32>,
}

/// The system parameters that actions need.
#[derive(SystemParam)]
pub struct Stage<'w, 's> {
    pub level: Res<'w, Level>,
    pub score: ResMut<'w, Score>,
    pub commands: Commands<'w, 's>,
}

/// One machine's context, made afresh for each entity in each frame.
pub struct Haunt<'a, 'w, 's> {
    pub stage: &'a mut Stage<'w, 's>,
    pub entity: Entity,
    pub motion: Mut<'a, Motion>,
}

/// Gives each machine of one type what is broadcast to it, and then a tick.
pub fn run_machines<M>(
    mut machines: Query<(Entity, &mut M, &mut Motion)>,
    mut broadcasts: MessageReader<Broadcast>,
    mut stage: Stage,
) -> Result
where
    M: Component<Mutability = Mutable> + Machine<Time = u32>,
    M: for<'a, 'w, 's> Run<Signal, Haunt<'a, 'w, 's>, Infallible>,
{
    let broadcasts: Vec<_> = broadcasts.read().collect();
    for (entity, mut machine, motion) in &mut machines {
        let haunt = &mut Haunt {
            stage: &mut stage,
            entity,
            motion,
        };
        for broadcast in &broadcasts {
            if broadcast.reach.contains(&haunt.motion.x) {
                machine.send(broadcast.event, haunt)?;
            }
        }
        machine.advance(1, haunt)?;
    }
    Ok(())
}

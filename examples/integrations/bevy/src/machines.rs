//! Two machines that are components, and that hear the same enum.

use crate::stage::{Haunt, Motion, Signal, Stage};
use bevy_ecs::prelude::*;
use serde::{Deserialize, Serialize};

statechart_runtime::statechart! {
    #[derive(Component, Serialize, Deserialize)]
    pub machine Ghost {
        clock 60hz;
        events: Signal { Energizer, Caught }

        stack Modes {
            state Hunting {
                every 1 tick do drift;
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

    #[derive(Component, Serialize, Deserialize)]
    pub machine Siren {
        clock 60hz;
        events: Signal { Energizer, Mute }
        state Quiet { on Energizer => Wailing; }
        state Wailing { after 6s => Quiet; on Mute => Quiet; }
    }
}

impl SirenActions for Haunt<'_, '_, '_> {}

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

type Unstarted = (Without<Ghost>, Without<Siren>);

/// Makes a ghost of each entity that has no machine.
pub fn start_ghosts(mut new: Query<(Entity, &mut Motion), Unstarted>, mut stage: Stage) {
    for (entity, motion) in &mut new {
        let ghost = Ghost::start(&mut Haunt {
            stage: &mut stage,
            entity,
            motion,
        });
        stage.commands.entity(entity).insert(ghost);
    }
}

//! A platformer's hero. Motion, weapon and damage flash are regions, which run side by side.

use statechart_runtime::statechart;

statechart! {
    machine Hero {
        clock 60hz;
        events { Move, Sprint, Stop, Jump, Land, Charge, Release, Hit, Respawn }
        context cx: World;
        const HEARTS: u8 = 3;
        /// The pictures of one stride.
        const FRAMES: u8 = 4;

        parallel Alive {
            var health: 0..=HEARTS = HEARTS;

            state Motion {
                state Grounded {
                    deep history Before;
                    state Standing { on Move => Moving; }
                    state Moving {
                        let frame: u8;
                        every 6 ticks do { *frame = (*frame + 1) % FRAMES };
                        state Walking { on Sprint => Running; }
                        state Running { on Move => Walking; }
                        on Stop => Standing;
                    }
                    on Jump => Jumping;
                }
                state Jumping { on Land => Grounded.Before; }
            }
            state Weapon {
                state Ready { on Charge => Charging; }
                state Charging {
                    after 1s => Charged;
                    on Release => Ready do { cx.shots.push(Shot::Small) };
                }
                state Charged { on Release => Ready do { cx.shots.push(Shot::Big) }; }
            }
            state Damage {
                state Vulnerable { on Hit => Flashing do health -= 1; }
                state Flashing { after 30 ticks => Vulnerable; }
            }

            if health == 0 => Dying;
        }
        state Dying { on Respawn => Alive; }
    }
}

#[derive(Debug, PartialEq)]
enum Shot {
    Small,
    Big,
}

#[derive(Default)]
struct World {
    shots: Vec<Shot>,
}

impl Hero {
    /// The frame of the walk cycle, which exists only while the hero moves.
    fn frame(&self) -> Option<u8> {
        self.moving_data().map(|moving| moving.frame)
    }
}

fn main() {
    use HeroEvent::*;

    let mut world = World::default();
    let mut hero = Hero::start(&mut world);
    for event in [
        Move, Charge, Sprint, Jump, Hit, Land, Release, Hit, Stop, Hit, Respawn,
    ] {
        hero.send(event, &mut world);
        hero.advance(15, &mut world);
        let states: Vec<_> = hero.active().map(HeroStateId::name).collect();
        print!("{:8} {}", format!("{event:?}"), states.join(" + "));
        if let Some(frame) = hero.frame() {
            print!(", frame {frame}");
        }
        for shot in world.shots.drain(..) {
            print!(", fires {shot:?}");
        }
        println!();
    }
}

#[cfg(test)]
mod tests {
    use super::{HeroEvent::*, HeroStateId::*, *};

    fn after(events: &[HeroEvent]) -> (Hero, World) {
        let mut world = World::default();
        let mut hero = Hero::start(&mut world);
        for &event in events {
            hero.send(event, &mut world);
        }
        (hero, world)
    }

    #[test]
    fn the_hero_lands_in_the_gait_of_the_take_off() {
        for (events, gait) in [
            (&[][..], Standing),
            (&[Move], Walking),
            (&[Move, Sprint], Running),
        ] {
            let (mut hero, mut world) = after(events);
            assert!(hero.is_in(gait));
            hero.send(Jump, &mut world);
            assert!(hero.is_in(Jumping));
            hero.send(Land, &mut world);
            assert!(hero.is_in(gait));
        }
    }

    #[test]
    fn the_walk_cycle_has_four_frames_of_six_ticks() {
        let (mut hero, mut world) = after(&[Move]);
        let mut frames = String::new();
        for _ in 0..30 {
            frames += &hero.frame().unwrap().to_string();
            hero.advance(1, &mut world);
        }
        assert_eq!(frames, "000000111111222222333333000000");
        hero.send(Stop, &mut world);
        assert_eq!(hero.frame(), None);
    }

    #[test]
    fn charging_and_the_flash_run_beside_motion() {
        let (mut hero, mut world) = after(&[Move, Charge, Hit, Jump]);
        assert!(hero.active().eq([Jumping, Charging, Flashing]));
        hero.advance(30, &mut world);
        assert!(hero.active().eq([Jumping, Charging, Vulnerable]));
    }

    #[test]
    fn a_full_charge_takes_a_second() {
        for (ticks, shot) in [(59, Shot::Small), (60, Shot::Big)] {
            let (mut hero, mut world) = after(&[Charge]);
            hero.advance(ticks, &mut world);
            hero.send(Release, &mut world);
            assert_eq!(world.shots, [shot]);
        }
    }

    #[test]
    fn the_third_hit_outside_a_flash_ends_every_region() {
        let (mut hero, mut world) = after(&[Move, Charge, Hit, Hit, Hit]);
        for _ in 0..2 {
            assert!(hero.is_in(Alive));
            hero.advance(30, &mut world);
            hero.send(Hit, &mut world);
        }
        assert!(hero.active().eq([Dying]));
        hero.send(Respawn, &mut world);
        assert!(hero.active().eq([Standing, Ready, Vulnerable]));
    }
}

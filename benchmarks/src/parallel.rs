//! A hero in four regions, with `in()` guards, events that two regions take, and a raised event.

use crate::tally::Tally;
use crate::work::{Contender, Work, pass};

statechart_runtime::statechart! {
    machine Hero {
        events { Move, Jump, Trigger, Hit, Heal, Drop }
        parallel Alive {
            state Motion {
                state Standing { on Move => Running do run; on Jump => Jumping do jump; }
                state Running { on Move => Standing do halt; on Jump => Jumping do jump; }
                state Jumping { on Jump => Standing do land; }
            }
            state Weapon {
                state Ready { on Trigger if !in(Jumping) => Charging do charge; }
                state Charging { on Trigger => Ready do fire; on Drop => Ready do fumble; }
            }
            state Health {
                state Fine { on Hit if !in(Up) => Hurt do flinch, raise Drop; }
                state Hurt { on Heal => Fine do mend; }
            }
            state Shield {
                state Down { on Heal if in(Standing) => Up do lift; }
                state Up { on Hit => Down do block; }
            }
        }
    }
}
crate::noting!(HeroActions: run = 1, jump = 2, halt = 3, land = 4, charge = 5, fire = 6, fumble = 7, flinch = 8, mend = 9, lift = 10, block = 11);

use HeroEvent::{Drop, Heal, Hit, Jump, Move, Trigger};

fn event(number: u8) -> HeroEvent {
    [Move, Jump, Trigger, Hit, Heal][usize::from(number)]
}

fn ours(events: &[HeroEvent]) -> u64 {
    let mut tally = Tally::default();
    let mut hero = Hero::start(&mut tally);
    for &event in events {
        hero.send(event, &mut tally);
    }
    tally.0
}

/// A field for each region, and the raised event done on the spot.
fn hand_written(events: &[HeroEvent]) -> u64 {
    use HeroMotion::{Jumping, Running, Standing};
    let mut tally = Tally::default();
    let (mut motion, mut is_charging, mut is_hurt, mut is_shielded) =
        (Standing, false, false, false);
    macro_rules! go {
        ($action:expr, $region:ident = $next:expr) => {{
            tally.note($action);
            $region = $next;
        }};
    }
    for &event in events {
        match event {
            Move => match motion {
                Standing => go!(1, motion = Running),
                Running => go!(3, motion = Standing),
                Jumping => {}
            },
            Jump if motion == Jumping => go!(4, motion = Standing),
            Jump => go!(2, motion = Jumping),
            Trigger if is_charging => go!(6, is_charging = false),
            Trigger if motion != Jumping => go!(5, is_charging = true),
            Hit if is_shielded => go!(11, is_shielded = false),
            Hit if !is_hurt => {
                go!(8, is_hurt = true);
                if is_charging {
                    go!(7, is_charging = false);
                }
            }
            Heal => {
                if is_hurt {
                    go!(9, is_hurt = false);
                }
                if !is_shielded && motion == Standing {
                    go!(10, is_shielded = true);
                }
            }
            Drop if is_charging => go!(7, is_charging = false),
            Trigger | Hit | Drop => {}
        }
    }
    tally.0
}

pub fn work() -> Work {
    let contenders = vec![
        Contender("hand-written", |stream| pass(stream, event, hand_written)),
        Contender("statechart", |stream| pass(stream, event, ours)),
    ];
    Work {
        name: "parallel",
        length: 300_000,
        steps_per_item: 1,
        events: 5,
        cycle: &[0, 2, 3, 1, 2, 1, 4, 3, 2, 2, 3, 0, 4, 0],
        contenders,
    }
}

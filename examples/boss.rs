//! A boss whose minions are its children: they live on its time, stand still under the pause menu,
//! and leave with it.

use statechart_runtime::statechart;

statechart! {
    machine Minion(number: u32) {
        clock 60hz;
        events { Hit }
        exit do vanish(number);

        state Rising { after number * 20 => Fighting; }
        state Fighting { every 1s do bite(number); }
        on Hit => Dead;
        final Dead;
    }

    machine Fight {
        clock 60hz;
        events { Pause, Strike(usize), Slam, Flee }
        const MINIONS: u32 = 3;
        const OPENING = 2s;

        assert reachable in(Won);

        stack Screens {
            state Playing {
                on Pause => push Paused;
                state Shielded {
                    children minions: Vec<Minion> = summon(MINIONS);
                    on Strike(target) if target < minions.len() do send Hit to minions[target];
                    on Slam do send Hit to minions;
                    if done(minions) => Exposed;
                }
                state Exposed { on Strike(_) => Won; after OPENING => Shielded; }
            }
            state Paused { on Pause => pop; on Flee => Fled; }
        }
        final Won;
        final Fled;
    }
}

#[derive(Default)]
struct Arena {
    log: Vec<String>,
}

impl MinionActions for Arena {
    fn bite(&mut self, number: u32) {
        self.log.push(format!("minion {number} bites"));
    }
    fn vanish(&mut self, number: u32) {
        self.log.push(format!("minion {number} vanishes"));
    }
}

impl FightActions for Arena {
    fn summon(&mut self, count: u32) -> Vec<Minion> {
        (1..=count)
            .map(|number| Minion::start(number, self))
            .collect()
    }
}

/// Sends each event after so many frames.
fn play(script: impl IntoIterator<Item = (u32, FightEvent)>) -> (Fight, Vec<String>) {
    let mut arena = Arena::default();
    let mut fight = Fight::start(&mut arena);
    for (frames, event) in script {
        for _ in 0..frames {
            _ = fight.advance(1, &mut arena);
        }
        _ = fight.send(event, &mut arena);
    }
    (fight, arena.log)
}

fn main() {
    use FightEvent::{Pause, Slam, Strike};
    let (fight, log) = play([
        (90, Strike(0)),
        (20, Pause),
        (600, Pause),
        (60, Slam),
        (30, Strike(0)),
    ]);
    println!("{}\n{:?}", log.join("\n"), fight.state());
}

#[test]
fn minions_stand_still_under_the_pause_menu() {
    let (fight, log) = play([(79, FightEvent::Pause), (600, FightEvent::Pause)]);
    assert_eq!((fight.next_deadline(), log.len()), (Some(1), 0));
}

#[test]
fn the_boss_is_exposed_once_every_minion_is_dead() {
    let (fight, log) = play([(100, FightEvent::Strike(1)), (0, FightEvent::Slam)]);
    assert!(fight.is_in(FightStateId::Exposed));
    assert_eq!(
        log[..3],
        ["minion 1 bites", "minion 2 bites", "minion 2 vanishes"]
    );
}

#[test]
fn fleeing_stops_the_minions_that_are_left() {
    let (_, log) = play([
        (0, FightEvent::Strike(0)),
        (0, FightEvent::Pause),
        (0, FightEvent::Flee),
    ]);
    assert_eq!(
        log,
        [1, 2, 3].map(|number| format!("minion {number} vanishes"))
    );
}

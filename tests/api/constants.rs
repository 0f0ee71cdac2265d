use statechart_runtime::statechart;
use std::time::Duration;

const MINIONS: u8 = 8;

statechart! {
    const WINDUP = 750ms;

    machine Boss {
        events { Hit(u16), Parried, Summon, Heal(i64) }
        const HP: u8 = 200;
        const STUN = 4 * WINDUP;
        var hp: 0..=HP = HP;
        var alive: 0..=8;
        let seen: Duration;

        on Hit(damage) do hp = (hp - damage).max(0);
        on Heal(amount) do hp = (hp + amount / 2).clamp(1, HP);
        on Summon do alive = MINIONS, { *seen = STUN };
        state Idle { on Parried => Stunned; after pause().clamp(1s, STUN - 1s) => Idle; }
        state Stunned { after STUN => Idle; }
    }

    machine Minion {
        clock 10hz;
        state Winding { after WINDUP => Done; }
        final Done;
    }
}

struct Pause(Duration);

impl BossActions for Pause {
    fn pause(&self) -> Duration {
        self.0
    }
}

#[test]
fn rust_sees_each_constant_in_the_machines_own_time_type() {
    assert_eq!(
        (Boss::HP, Boss::STUN, Boss::WINDUP),
        (200, Duration::from_secs(3), Duration::from_millis(750))
    );
    assert_eq!(Minion::WINDUP, 8);
    assert_eq!(Minion::start(&mut ()).next_deadline(), Some(8));
}

#[test]
fn a_block_sees_a_constant_and_a_var_takes_one_of_rusts() {
    let mut pause = Pause(Duration::ZERO);
    let mut boss = Boss::start(&mut pause);
    boss.send(BossEvent::Summon, &mut pause);
    assert_eq!((boss.alive(), boss.data().seen), (MINIONS, Boss::STUN));
}

#[test]
fn a_time_keeps_to_its_bounds() {
    for (given, expected) in [(0, 1000), (1500, 1500), (9000, 2000)] {
        let boss = Boss::start(&mut Pause(Duration::from_millis(given)));
        assert_eq!(boss.next_deadline(), Some(Duration::from_millis(expected)));
    }
}

#[test]
fn a_sum_is_exact_whatever_the_types_of_its_parts() {
    let mut pause = Pause(Duration::ZERO);
    let mut boss = Boss::start(&mut pause);
    for (event, expected) in [
        (BossEvent::Hit(30), 170),
        (BossEvent::Heal(-41), 150),
        (BossEvent::Hit(256), 0),
        (BossEvent::Heal(i64::MAX), 200),
        (BossEvent::Heal(i64::MIN), 1),
    ] {
        boss.send(event, &mut pause);
        assert_eq!(boss.hp(), expected);
    }
}

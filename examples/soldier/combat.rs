//! The soldier of `charts/soldier/soldier.sc`, whose attack is a fragment.

statechart_runtime::include_chart!("soldier/soldier");

#[derive(Default)]
pub struct Arms {
    weapon: &'static str,
    magazine: u32,
    rounds: u32,
    pub fired: Vec<&'static str>,
}

impl SoldierActions for Arms {
    fn take_rifle(&mut self) {
        (self.weapon, self.magazine, self.rounds) = ("rifle", 3, 3);
    }
    fn take_cannon(&mut self) {
        (self.weapon, self.magazine, self.rounds) = ("cannon", 1, 1);
    }
    fn fire(&mut self) {
        self.rounds -= 1;
        self.fired.push(self.weapon);
    }
    fn is_empty(&self) -> bool {
        self.rounds == 0
    }
    fn reload(&mut self) {
        self.rounds = self.magazine;
    }
}

#[test]
fn the_same_attack_runs_on_foot_and_in_a_vehicle() {
    use std::time::Duration;

    let mut arms = Arms::default();
    let mut soldier = Soldier::start(&mut arms);
    soldier.send(SoldierEvent::EnemySeen, &mut arms);
    soldier.advance(Duration::from_secs(2), &mut arms);
    assert!(soldier.is_in(SoldierStateId::OnFootAttackingReloading));

    soldier.send(SoldierEvent::Board, &mut arms);
    soldier.send(SoldierEvent::EnemySeen, &mut arms);
    soldier.advance(Duration::from_secs(3), &mut arms);
    assert!(soldier.is_in(SoldierStateId::InVehicleAttackingReloading));
    assert_eq!(arms.fired, ["rifle", "rifle", "rifle", "cannon", "cannon"]);
}

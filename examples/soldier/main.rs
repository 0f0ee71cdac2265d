//! Two ways to keep an AI's chart small: one behaviour included twice, and orders as payloads.

mod agent;
mod combat;
mod planner;

use combat::{Arms, Soldier, SoldierEvent::*};
use std::time::Duration;

fn main() {
    println!("One attack, included on foot and in a vehicle:");
    let mut arms = Arms::default();
    let mut soldier = Soldier::start(&mut arms);
    for event in [EnemySeen, Board, EnemySeen, EnemyLost, Dismount] {
        soldier.send(event, &mut arms);
        soldier.advance(Duration::from_secs(2), &mut arms);
        let (event, state) = (format!("{event:?}"), soldier.state());
        println!("  {event:9}  {state:?}, fired {:?}", arms.fired);
        arms.fired.clear();
    }

    println!("A plan to raise the alarm, carried out by three states:");
    let plan = planner::plan(0, planner::ALARM_RAISED).expect("the goal can be reached");
    for line in agent::carry_out(&plan).log {
        println!("  {line}");
    }
}

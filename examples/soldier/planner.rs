//! A small goal-oriented planner: from what is true and what is wanted, to a list of orders.

use crate::agent::{Clip, Object, Order, Place};
use std::collections::{HashSet, VecDeque};

/// A set of the facts below.
pub type Facts = u8;

const AT_DESK: Facts = 1;
const AT_TOWER: Facts = 2;
const HAS_KEY: Facts = 4;
const IS_UP: Facts = 8;
pub const ALARM_RAISED: Facts = 16;

/// Each order, with the facts that it needs, makes true and makes false.
const ORDERS: [(Order, Facts, Facts, Facts); 5] = [
    (Order::Walk(Place::Desk), 0, AT_DESK, AT_TOWER | IS_UP),
    (Order::Walk(Place::Tower), 0, AT_TOWER, AT_DESK),
    (Order::Use(Object::Key), AT_DESK, HAS_KEY, 0),
    (Order::Play(Clip::Climb), AT_TOWER, IS_UP, 0),
    (Order::Use(Object::Alarm), HAS_KEY | IS_UP, ALARM_RAISED, 0),
];

/// A shortest plan, by breadth-first search.
pub fn plan(start: Facts, goal: Facts) -> Option<Vec<Order>> {
    let mut seen = HashSet::from([start]);
    let mut queue = VecDeque::from([(start, Vec::new())]);
    while let Some((facts, plan)) = queue.pop_front() {
        if facts & goal == goal {
            return Some(plan);
        }
        for (order, needs, makes, breaks) in ORDERS {
            let next = facts & !breaks | makes;
            if facts & needs == needs && seen.insert(next) {
                queue.push_back((next, [&plan[..], &[order]].concat()));
            }
        }
    }
    None
}

#[test]
fn a_plan_leaves_out_what_is_already_true() {
    assert_eq!(
        plan(HAS_KEY | AT_TOWER, ALARM_RAISED).unwrap(),
        [Order::Play(Clip::Climb), Order::Use(Object::Alarm)]
    );
}

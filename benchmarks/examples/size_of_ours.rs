//! Only the nested chart's dispatch, so that its machine code can be weighed.

#![no_std]

#[path = "../src/nested/ours.rs"]
pub mod ours;
#[path = "../src/tally.rs"]
pub mod tally;

#[inline(never)]
pub fn weighed(robot: &mut ours::Robot, event: ours::RobotEvent, tally: &mut tally::Tally) {
    robot.send(event, tally);
}

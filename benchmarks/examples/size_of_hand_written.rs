//! Only the hand-written robot's dispatch, so that its machine code can be weighed.

#![no_std]

#[path = "../src/nested/hand_written.rs"]
pub mod hand_written;
#[path = "../src/tally.rs"]
pub mod tally;

#[inline(never)]
pub fn weighed(
    robot: &mut hand_written::Robot,
    event: hand_written::Event,
    tally: &mut tally::Tally,
) {
    robot.send(event, tally);
}

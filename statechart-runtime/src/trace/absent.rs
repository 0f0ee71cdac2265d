//! With neither feature, there is nowhere for a trace to go.

pub fn is_on() -> bool {
    false
}

pub fn write(_: &dyn core::fmt::Display) {}

pub fn next_id() -> u32 {
    0
}

pub fn process() -> u32 {
    0
}

//! The works, and the ways to measure them.
//!
//! They are a library so that `contest` can be linked many times without being compiled again.

mod agents;
pub mod build_time;
pub mod code_size;
pub mod contest;
mod counter;
mod crowd;
mod flat;
mod ignored;
mod large_chart;
mod minions;
mod nested;
mod parallel;
mod parser;
pub mod speed;
mod statistics;
mod table;
mod tally;
mod tool;
mod unused;
mod work;

fn works() -> [work::Work; 13] {
    [
        flat::work(),
        table::work(),
        nested::work(),
        parallel::work(),
        counter::work(),
        parser::work(),
        crowd::work(),
        agents::work(),
        minions::frames(),
        minions::burst("burst", 1_000),
        minions::burst("large-burst", 10_000),
        ignored::work(),
        unused::work(),
    ]
}

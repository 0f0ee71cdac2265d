//! `cargo run --release` measures everything. Name works, `size` or `build` to measure only those.

mod build_time;
mod code_size;
mod crowd;
mod flat;
mod ignored;
mod large_chart;
mod measure;
mod nested;
mod parallel;
mod table;
mod tally;

fn main() {
    let works = [
        flat::work(),
        table::work(),
        nested::work(),
        parallel::work(),
        crowd::work(),
        ignored::work(),
    ];
    let args: Vec<String> = std::env::args().skip(1).collect();
    if let [flag, work, stream, contender] = &args[..]
        && flag == measure::ONE_PASS
    {
        let work = works.iter().find(|other| other.name == work).unwrap();
        return measure::one_pass(work, stream.parse().unwrap(), contender);
    }
    let is_wanted = |name: &str| args.is_empty() || args.iter().any(|arg| arg == name);
    for work in works.iter().filter(|work| is_wanted(work.name)) {
        measure::report(work);
    }
    if is_wanted("size") {
        code_size::report();
    }
    if is_wanted("build") {
        build_time::report();
    }
}

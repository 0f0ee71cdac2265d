//! Runs the contenders of one work. The main program links it, starts it and reads what it prints.

use statechart_benchmarks::contest;

fn main() {
    let args: Vec<String> = std::env::args().skip(1).collect();
    match &args[..] {
        [work, stream] => contest::time_all(work, stream),
        [work, stream, contender] => contest::run_once(work, stream, contender),
        _ => panic!("usage: contest WORK STREAM [CONTENDER]"),
    }
}

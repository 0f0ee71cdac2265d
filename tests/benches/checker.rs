//! Times the checker alone on large charts: `cargo bench -p statechart-tests --bench checker`.
//!
//! With `--profile dev` it is as unoptimised as in the macro.

use statechart_dsl::__private::check;
use statechart_tests::large::{self, Coupling};
use statechart_tests::planned;
use std::time::{Duration, Instant};

fn time(name: &str, text: &str) -> Duration {
    let (chart, plan) = planned(text);
    let once = || {
        let start = Instant::now();
        let findings = check::run(&chart, &plan);
        assert_eq!(findings, [], "{name} is not proved clean");
        start.elapsed()
    };
    let best = once().min(once()).min(once());
    println!("{name:<44} {:>9.1} ms", best.as_secs_f64() * 1e3);
    best
}

fn main() {
    for (regions, states) in [(4, 12), (20, 5), (100, 5)] {
        for coupling in [Coupling::None, Coupling::SharedEvent, Coupling::Chain] {
            let name = format!("{regions} regions of {states}, coupling {coupling:?}");
            time(&name, &large::regions(regions, states, coupling));
        }
    }
    let [small, large] = [1_000, 10_000]
        .map(|states| time(&format!("{states} plain states"), &large::plain(states)));
    println!(
        "ten times the states take {:.1} times as long",
        large.div_duration_f64(small)
    );
}

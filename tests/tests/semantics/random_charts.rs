use statechart_tests::planned;
use statechart_tests::random::{self, Features};

#[test]
fn every_random_chart_is_valid() {
    for seed in 0..400 {
        planned(&random::chart(
            seed,
            4 + seed as usize % 20,
            Features::some(seed),
        ));
    }
}

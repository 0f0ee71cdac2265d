//! Any script runs or is refused, and leaves the machine in some state.

#![no_main]

use statechart_dsl::__private::chart::{self, Chart};
use statechart_dsl::__private::interpret::Session;
use statechart_dsl::__private::plan::{self, Plan};

const CHART: &str = "machine M {
    events { E0, E1, E2(u8, Key), E3 { x: i8, y: Option<u8> } }
    error Fault;
    hook update(dt: f32);
    stack S {
        state A { defer E1; after t0() => B do work?; on E0 if g0 => push B; on E2(1..=9 | 12, Key::Enter) => B; }
        state B { during update do raise E2(3, Key::Enter); on E1 => pop; on E3 { x: -1, y: Some(_) } if { true } => A; after 1s => reset A; }
    }
    on error(_) if g1 => S;
}";

thread_local! {
    static MACHINE: (Chart, Plan) = {
        let chart = chart::from_text(CHART).0.remove(0);
        assert_eq!(chart.transitions.len(), 7);
        let (plan, _) = plan::build(&chart);
        (chart, plan)
    };
}

libfuzzer_sys::fuzz_target!(|script: &str| {
    MACHINE.with(|(chart, plan)| {
        let (mut session, _) = Session::start(chart, plan);
        for line in script.lines() {
            if let Ok(Some(report)) = session.run_line(chart, plan, line) {
                assert_eq!(report.active.len(), 1);
            }
        }
    });
});

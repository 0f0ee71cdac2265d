//! The findings against random runs, on charts without a clock, where no search can try every instant.

use crate::cases::{Case, seeds};
use statechart_dsl::__private::chart::AssertionKind;
use statechart_dsl::__private::check::{self, Answer, Engine, Reachability};
use statechart_dsl::__private::finding::Code;
use statechart_dsl::__private::interpret::{Notice, Session};
use statechart_dsl::__private::plan::Observation;
use statechart_tests::timed;

#[test]
fn no_run_does_what_the_checker_rules_out() {
    let (mut ruled_out, mut proved) = (0, 0);
    for seed in seeds(120) {
        let case = Case::of(seed, timed::random(seed + 3_000_000, false));
        let Case { chart, plan, text } = &case;
        let (reachability, findings) = (
            Reachability::new(chart, plan, Engine::Fitting),
            check::run(chart, plan),
        );
        findings
            .iter()
            .for_each(|finding| _ = case.replays(finding));
        let mut holding = Vec::from_iter(&chart.assertions);
        holding.retain(|assertion| {
            let code = findings
                .iter()
                .find(|finding| finding.span == assertion.span)
                .map(|finding| finding.code);
            match assertion.kind {
                AssertionKind::Never | AssertionKind::NeverFor(_) => code.is_none(),
                AssertionKind::Reachable => code == Some(Code::Assertion),
                AssertionKind::Recoverable | AssertionKind::On | AssertionKind::Handled => false,
            }
        });
        ruled_out += reachability
            .transitions
            .iter()
            .filter(|&&answer| answer == Answer::No)
            .count();
        proved += holding.len();

        let mut rng = fastrand::Rng::with_seed(seed);
        for _ in 0..10 {
            let (mut session, mut report) = Session::start(chart, plan);
            let (mut held, mut lines) = (vec![0; holding.len()], Vec::new());
            while lines.len() < 60 && !matches!(report.outcome(), "livelock" | "full") {
                for notice in &report.notices {
                    let answer = match notice {
                        Notice::Step(Observation::Enter(state), _) => {
                            reachability.states[state.index()]
                        }
                        Notice::Step(Observation::Take(id, _), _) => {
                            reachability.transitions[id.index()]
                        }
                        _ => continue,
                    };
                    assert_ne!(answer, Answer::No, "{notice:?} after {lines:?} in {text}");
                }
                // Time passes only once a `poll` has nothing to do, and never beyond a timer.
                let is_settled = lines.last().is_some_and(|line| line == "poll")
                    && report.outcome() == "ignored";
                let left = session
                    .machine
                    .next_timer(plan)
                    .map_or(300_000_000, |timer| timer.0);
                let time = is_settled.then(|| {
                    rng.choice([left, left, left.saturating_sub(1), left / 2, left.min(1)])
                        .unwrap()
                });
                for (assertion, held) in holding.iter().zip(&mut held) {
                    let holds = case.holds(&assertion.condition, &session.machine);
                    *held = if holds { *held + time.unwrap_or(0) } else { 0 };
                    let is_broken = match assertion.kind {
                        AssertionKind::NeverFor(most) => *held > most,
                        _ => holds,
                    };
                    assert!(!is_broken, "`{}` after {lines:?} in {text}", assertion.text);
                }
                if time.is_none() && rng.u8(..4) == 0 {
                    // A chart that has no such guard refuses the line.
                    lines.push(format!("set ready {}", rng.bool()));
                    let _ = session.run_line(chart, plan, &lines[lines.len() - 1]);
                }
                lines.push(match time {
                    Some(time) => format!("advance {time}ns"),
                    None if rng.u8(..3) == 0 => format!("send E{}", rng.u8(..3)),
                    None => "poll".to_owned(),
                });
                report = session
                    .run_line(chart, plan, &lines[lines.len() - 1])
                    .unwrap()
                    .unwrap();
            }
        }
    }
    println!("{ruled_out} transitions were ruled out, and {proved} conditions");
    let charts = seeds(120).count();
    assert!(ruled_out > charts && proved > charts / 2);
}

//! The findings against generated code, whose guards are real Rust on real data.
//!
//! Nothing here asks the interpreter or the checker what a guard means.

mod charts;

use statechart_dsl::__private::check;
use statechart_dsl::__private::finding::Code;
use statechart_runtime::{Outcome, Step, statechart};
use statechart_tests::planned;
use std::collections::BTreeSet;
use std::time::Duration;

/// The context of every machine, and what it saw them do.
pub struct World {
    rng: fastrand::Rng,
    source: String,
    entered: BTreeSet<String>,
    /// By state and line.
    taken: BTreeSet<(String, usize)>,
    /// The active states, and the score.
    configurations: BTreeSet<(Vec<String>, u8)>,
}

impl World {
    fn roll(&mut self) -> u8 {
        self.rng.u8(..4)
    }

    fn took(&mut self, line: usize) {
        self.taken.insert((self.source.clone(), line));
    }
}

/// Makes random calls on the machine beside it, until one is stopped or finds a queue full.
macro_rules! drive {
    () => {
        impl MActions for World {
            fn big(&self, n: u8) -> bool {
                n > 1
            }

            fn draw(&mut self) -> Option<u8> {
                self.roll().checked_sub(1)
            }

            fn reading(&mut self) -> u8 {
                self.roll()
            }

            fn observe(&mut self, step: Step<MStateId, MEventId>) {
                match step {
                    Step::Enter(state) => _ = self.entered.insert(state.to_string()),
                    Step::Transition {
                        source: Some(state),
                        ..
                    } => self.source = state.to_string(),
                    _ => {}
                }
            }
        }

        pub fn drive(world: &mut World) {
            let mut machine = M::start(world);
            for _ in 0..12 {
                let active = machine.active().map(|state| state.to_string()).collect();
                world.configurations.insert((active, machine.score()));
                let goes_on = match world.rng.u8(..16) {
                    0 => machine.send(MEvent::Reset, world).goes_on(),
                    1..4 => machine.send(MEvent::Go, world).goes_on(),
                    4..7 => machine.send(MEvent::Heal(world.roll()), world).goes_on(),
                    7..12 => machine
                        .send(MEvent::Hit(world.roll(), world.roll()), world)
                        .goes_on(),
                    _ => machine
                        .advance(Duration::from_millis(500) * world.rng.u32(..7), world)
                        .goes_on(),
                };
                if !goes_on {
                    return;
                }
            }
        }
    };
}

trait Reply {
    fn goes_on(self) -> bool;
}

impl Reply for Outcome {
    fn goes_on(self) -> bool {
        self != Outcome::Livelock
    }
}

impl<E> Reply for Result<Outcome, E> {
    fn goes_on(self) -> bool {
        self.is_ok_and(Reply::goes_on)
    }
}

include!(concat!(env!("OUT_DIR"), "/random_machines.rs"));

#[test]
fn no_finding_denies_what_generated_code_does() {
    assert_eq!(DRIVERS.len() as u64, charts::COUNT);
    let (mut refuted, mut open, mut denied) = (0, 0, 0);
    for (seed, drive) in (0..).zip(DRIVERS) {
        let mut world = World {
            rng: fastrand::Rng::with_seed(seed),
            source: String::new(),
            entered: BTreeSet::new(),
            taken: BTreeSet::new(),
            configurations: BTreeSet::new(),
        };
        (0..400).for_each(|_| drive(&mut world));

        let assertions = world.configurations.iter().map(|(active, score)| {
            format!(
                "assert never in({}) && score == {score};",
                active.join(") && in(")
            )
        });
        let head = format!(
            "#[statechart(budget = 1_000_000)] machine M {{ {}",
            assertions.collect::<String>()
        );
        let text = charts::chart(seed).replace("machine M {", &head);
        let (chart, plan) = planned(&text);
        let findings = check::run(&chart, &plan);
        for assertion in &chart.assertions {
            let finding = findings
                .iter()
                .find(|finding| finding.span == assertion.span);
            let finding =
                finding.unwrap_or_else(|| panic!("`{}` was reached in\n{text}", assertion.text));
            *if finding.code == Code::Assertion {
                &mut refuted
            } else {
                &mut open
            } += 1;
        }
        for finding in &findings {
            let line = text[..finding.span.start as usize].lines().count() + 1;
            let was_met = match finding.code {
                Code::UnreachableState => world.entered.contains(&finding.states[0]),
                Code::DeadTransition => world.taken.contains(&(finding.states[0].clone(), line)),
                _ => continue,
            };
            assert!(!was_met, "{finding:#?} in\n{text}");
            denied += 1;
        }
    }
    println!(
        "{refuted} configurations were found and {open} left open; {denied} things were called dead"
    );
    assert!(refuted > 100 && refuted > 8 * open && denied > 10);
}

//! However time is cut, and wherever the machine is saved, a family of machines does the same.

mod charts;

use crate::World;
use fastrand::Rng;
use statechart_runtime::{Outcome, statechart};

#[derive(Clone, Copy)]
enum Step {
    Advance(u32),
    Go,
    Pause,
    ThroughJson,
    ThroughPostcard,
}

/// The actions' notes, the last snapshot and the next deadline.
type End = (Vec<u32>, String, Option<u32>);

macro_rules! actions {
    ($actions:ident $(, $inner:ident)?) => {
        impl $actions for World {
            fn note(&mut self, id: u32, mark: u32) {
                self.notes.extend([id, mark]);
            }
            $(fn hatch(&mut self, id: u32) -> Vec<$inner> {
                (0..=id % 3).map(|nth| $inner::start(id * 5 + nth, self)).collect()
            })?
        }
    };
}

macro_rules! family {
    () => {
        actions!(LeafActions);
        actions!(ParentActions, Leaf);
        actions!(ElderActions, Parent);

        pub fn run(id: u32, steps: &[Step]) -> End {
            let world = &mut World::default();
            let mut elder = Elder::start(id, world);
            for &step in steps {
                let outcome = match step {
                    Step::Advance(time) => elder.advance(time, world),
                    Step::Go => elder.send(ElderEvent::Go, world),
                    Step::Pause => elder.send(ElderEvent::Pause, world),
                    Step::ThroughJson => {
                        elder = crate::through_json(&elder).unwrap();
                        continue;
                    }
                    Step::ThroughPostcard => {
                        elder = crate::through_postcard(&elder).unwrap();
                        continue;
                    }
                };
                assert!(matches!(outcome, Outcome::Handled | Outcome::Ignored));
            }
            let save = serde_json::to_string(&elder).unwrap();
            (world.notes.clone(), save, elder.next_deadline())
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/families.rs"));

/// The same step, with its time in parts and saves between them.
fn cut(step: Step, rng: &mut Rng) -> Vec<Step> {
    let Step::Advance(mut left) = step else {
        return vec![step];
    };
    let mut steps = Vec::new();
    while left > 0 {
        let part = rng.u32(..=left.min(9));
        left -= part;
        steps.push(Step::Advance(part));
        steps.extend([Step::ThroughJson, Step::ThroughPostcard].get(rng.usize(..8)));
    }
    steps
}

#[test]
fn one_advance_does_what_its_parts_do() {
    let mut notes = 0;
    for (seed, run) in (0..charts::COUNT).zip(FAMILIES) {
        let mut rng = Rng::with_seed(seed);
        for id in 0..15 {
            let step = |_| match rng.u8(..6) {
                0 => Step::Go,
                1 => Step::Pause,
                _ => Step::Advance(rng.u32(1..30)),
            };
            let whole = Vec::from_iter((0..8).map(step));
            let parts = Vec::from_iter(whole.iter().flat_map(|&step| cut(step, &mut rng)));
            let end = run(id, &whole);
            assert_eq!(end, run(id, &parts), "{id}\n{}", charts::family(seed));
            notes += end.0.len();
        }
    }
    assert!(notes > 20_000, "{notes}");
}

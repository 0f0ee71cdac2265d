//! Saves a random chart's run, loads it after random edits to its timers, and holds what the loaded
//! machine then does against a model.

use crate::World;
use crate::charts::{self, Chart};
use crate::model::Model;
use fastrand::Rng;
use std::collections::BTreeMap;

const RUNS: u64 = 20;

trait Subject {
    fn send(&mut self, event: &str, world: &mut World);
    fn advance(&mut self, seconds: u32, world: &mut World);
    fn next_deadline(&self) -> Option<u32>;
    fn save(&self) -> Saves;
}

struct Saves {
    json: serde_json::Value,
    toml: String,
    postcard: Vec<u8>,
}

struct Version {
    start: fn(&mut World) -> Box<dyn Subject>,
    load: fn(&Saves) -> [Box<dyn Subject>; 3],
}

mod ticks {
    pub type Time = u32;

    pub const fn seconds(count: u32) -> Time {
        count
    }

    pub fn in_seconds(time: Time) -> u32 {
        time
    }
}

mod durations {
    pub type Time = std::time::Duration;

    pub const fn seconds(count: u32) -> Time {
        Time::from_secs(count as u64)
    }

    pub fn in_seconds(time: Time) -> u32 {
        time.as_secs().try_into().unwrap()
    }
}

macro_rules! version {
    () => {
        impl MActions for World {
            fn note(&mut self, number: u32) {
                self.notes.push(number);
            }

            fn wait(&self, whole: u32) -> Time {
                seconds(whole)
            }

            fn is_open(&self) -> bool {
                self.is_open
            }
        }

        impl Subject for M {
            fn send(&mut self, event: &str, world: &mut World) {
                if let Some(event) = MEvent::from_name(event) {
                    let _ = self.send(event, world);
                }
            }

            fn advance(&mut self, count: u32, world: &mut World) {
                let _ = self.advance(seconds(count), world);
            }

            fn next_deadline(&self) -> Option<u32> {
                self.next_deadline().map(in_seconds)
            }

            fn save(&self) -> Saves {
                Saves {
                    json: serde_json::to_value(self).unwrap(),
                    toml: toml::to_string(self).unwrap(),
                    postcard: postcard::to_slice(self, &mut [0; 4096]).unwrap().to_vec(),
                }
            }
        }

        pub(super) const VERSION: Version = Version {
            start: |world| Box::new(M::start(seconds(charts::SPAN), world)),
            load: |saves| {
                [
                    Box::new(serde_json::from_value::<M>(saves.json.clone()).unwrap()),
                    Box::new(toml::from_str::<M>(&saves.toml).unwrap()),
                    Box::new(postcard::from_bytes::<M>(&saves.postcard).unwrap()),
                ]
            },
        };
    };
}

include!(concat!(env!("OUT_DIR"), "/edited_machines.rs"));

/// Makes the same random calls on both, and compares them after each.
fn run_together(
    machine: &mut dyn Subject,
    model: &mut Model,
    chart: &Chart,
    rng: &mut Rng,
    calls: usize,
) -> Result<(), String> {
    let controlled = chart.timers.iter().filter(|timer| timer.is_controlled);
    let mut events: Vec<String> = controlled
        .flat_map(|timer| ["Stop", "Restart"].map(|verb| format!("{verb}{}", timer.id)))
        .collect();
    events.extend(["Pause", "FlipLeft", "FlipRight"].map(String::from));
    for call in 0..calls {
        let is_open = rng.u8(..3) == 0;
        let [mut real, mut ideal] = [(); 2].map(|()| World {
            is_open,
            notes: Vec::new(),
        });
        let deadlines = [machine.next_deadline(), model.next_deadline()];
        if rng.bool() {
            let event = &events[rng.usize(..events.len())];
            machine.send(event, &mut real);
            model.send(event);
        } else {
            let seconds = rng.u32(..8);
            machine.advance(seconds, &mut real);
            model.advance(seconds, &mut ideal);
        }
        let (found, expected) = ((deadlines[0], real.notes), (deadlines[1], ideal.notes));
        if found != expected {
            return Err(format!("call {call} gave {found:?}, not {expected:?}"));
        }
    }
    Ok(())
}

#[test]
fn each_timer_goes_on_from_where_it_was_after_random_edits() {
    let mut rules = BTreeMap::new();
    for (seed, versions) in (0..charts::COUNT).zip(VERSIONS) {
        let charts = charts::versions(seed);
        for run in 0..RUNS {
            let (mut rng, old) = (Rng::with_seed(seed * RUNS + run), &charts[0]);
            let mut machine = (versions[0].start)(&mut World::default());
            let mut model = Model::start(old);
            let calls = rng.usize(..20);
            run_together(&mut *machine, &mut model, old, &mut rng, calls).unwrap();
            let saves = machine.save();

            // The chart that made the save loads it too.
            for (version, chart) in versions.iter().zip(&charts) {
                for mut loaded in (version.load)(&saves) {
                    let mut model = model.edited(chart, &mut rules);
                    if let Err(fault) = run_together(&mut *loaded, &mut model, chart, &mut rng, 30)
                    {
                        panic!(
                            "seed {seed}, run {run}: {fault}\n{}\n{}\n{}",
                            old.text(),
                            saves.json,
                            chart.text()
                        );
                    }
                }
            }
        }
    }
    assert_eq!(rules.len(), 9, "some rule was never tried: {rules:?}");
}

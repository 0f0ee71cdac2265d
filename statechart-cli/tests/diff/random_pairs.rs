//! Holds the verdict on random edits against compiled machines: every save that the old one can make is loaded by the new.

use crate::{Edit, list};
use statechart_tests::upgrades;
use std::collections::BTreeSet;
use std::time::Duration;

struct Version {
    start: fn() -> String,
    /// The lines of a script that it can take.
    steps: fn() -> Vec<String>,
    step: fn(&str, &str) -> String,
    loads: fn(&str) -> bool,
}

macro_rules! version {
    ($($chart:tt)*) => {{
        statechart_runtime::statechart! { $($chart)* }

        struct World;

        impl MActions for World {
            fn make(&mut self) -> u8 { 1 }
            fn note(&mut self) {}
            fn wait(&self) -> Duration { Duration::from_secs(5) }
        }

        Version {
            start: || serde_json::to_string(&M::start(&mut World)).unwrap(),
            steps: || {
                let numbered = (0..30).flat_map(|id| [format!("Go{id}"), format!("Count{id}")]);
                let names = numbered.chain(["Begin", "Later"].map(String::from));
                names.filter(|name| MEvent::from_name(name).is_some()).map(|name| format!("send {name}")).collect()
            },
            step: |save, line| {
                let mut machine: M = serde_json::from_str(save).unwrap();
                let event = MEvent::from_name(line.strip_prefix("send ").unwrap()).unwrap();
                let _ = machine.send(event, &mut World);
                serde_json::to_string(&machine).unwrap()
            },
            loads: |save| serde_json::from_str::<M>(save).is_ok(),
        }
    }};
}

fn every_save(version: &Version) -> BTreeSet<String> {
    let (mut saves, mut ahead, steps) =
        (BTreeSet::new(), vec![(version.start)()], (version.steps)());
    while let Some(save) = ahead.pop() {
        if saves.insert(save.clone()) {
            ahead.extend(steps.iter().map(|line| (version.step)(&save, line)));
        }
    }
    saves
}

#[test]
fn saves_load_exactly_when_compiled_code_loads_them_all() {
    let mut refusing = 0;
    for (seed, [old, new]) in (0..).zip(statechart_tests::upgraded_machines!(version)) {
        let [before, after] = upgrades::pair(seed);
        let saves = &Edit::new(&before, &after).json()["saves"];
        let refused = every_save(&old).into_iter().find(|save| !(new.loads)(save));
        let context = format!("seed {seed}: {saves}\n{refused:?}\n{before}\n{after}");
        assert_eq!(saves["all_load"], refused.is_none(), "{context}");
        for refusal in list(saves, "refused") {
            let lines = list(refusal, "run")
                .iter()
                .map(|line| line.as_str().unwrap());
            let save = lines.fold((old.start)(), |save, line| (old.step)(&save, line));
            assert!(!(new.loads)(&save), "{context}");
        }
        refusing += u64::from(refused.is_some());
    }
    assert!(
        (upgrades::COUNT / 4..upgrades::COUNT * 3 / 4).contains(&refusing),
        "{refusing}"
    );
}

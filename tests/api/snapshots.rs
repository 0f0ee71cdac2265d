use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use statechart_runtime::statechart;

/// The chart as it was when the fixtures were saved. It must not change.
mod first {
    statechart_runtime::statechart! {
        #[allow(statechart::all)]
        #[derive(serde::Serialize, serde::Deserialize, Debug, PartialEq)]
        pub machine Quest(seed: u64) {
            clock 10hz;
            events { Next, Fight, Pause, Back, Loot { gold: u16, gems: u16 } }
            stack Screens {
                parallel World {
                    let gold: u16;
                    let gems: u16 = 5;
                    state Place {
                        state Town { deep history Spot; state Inn { on Next => Shop; } state Shop; on Fight => Arena; }
                        state Arena { after 3s => Town.Spot; after 1 ticks if { false } => Town; }
                    }
                    state Weather { every 7s => Weather.Rain; state Sun; state Rain; }
                    on Pause => push Menu;
                    on Loot { gold: more, gems: found } do { *gold += more; *gems += found; };
                }
                state Menu { defer Loot; on Back => pop; }
            }
        }
    }

    pub fn played() -> Quest {
        let mut quest = Quest::start(99, &mut ());
        for event in [
            QuestEvent::Next,
            QuestEvent::Fight,
            QuestEvent::Loot { gold: 100, gems: 1 },
        ] {
            quest.send(event, &mut ()).unwrap();
        }
        quest.advance(12, &mut ()).unwrap();
        quest.send(QuestEvent::Pause, &mut ()).unwrap();
        quest
            .send(QuestEvent::Loot { gold: 20, gems: 3 }, &mut ())
            .unwrap();
        quest
    }
}

const JSON: &str = include_str!("../snapshots/format-1/quest.json");
const POSTCARD: &[u8] = include_bytes!("../snapshots/format-1/quest.postcard");

fn both<M: DeserializeOwned>() -> [M; 2] {
    [
        serde_json::from_str(JSON).unwrap(),
        postcard::from_bytes(POSTCARD).unwrap(),
    ]
}

#[test]
fn saves_of_format_1_open_whole() {
    assert_eq!(both::<first::Quest>(), [first::played(), first::played()]);
}

#[test]
fn a_save_loads_after_the_chart_is_reordered_and_has_grown() {
    const NAP: u32 = 40;
    statechart! {
        #[allow(statechart::all)]
        #[cfg_attr(test, derive(serde::Deserialize))]
        machine Quest(seed: u64) {
            clock 10hz;
            events { Loot { gems: u16, gold: u16 }, Back, Pause, Fight, Next }
            stack Screens {
                state Credits;
                state Menu { defer Loot; on Back => pop; initial Second; state First; state Second { let cursor: u8 = 2; } }
                parallel World {
                    let fame: u8 = 9;
                    let gems: u16 = 5;
                    let gold: u16;
                    state Pet { state Asleep { enter do { unreachable!() }; after NAP => Awake; } state Awake; }
                    state Weather { state Fog; state Rain; state Sun { after 9s => Fog; } every 7s => Weather.Rain; }
                    state Place {
                        state Arena { after 3s => Town.Spot; }
                        state Town { state Shop; state Inn; state Dock; deep history Spot => Dock; }
                    }
                    on Pause => push Menu;
                    on Loot { gold: more, gems: found } do { *gold += more; *gems += found; };
                }
            }
        }
    }
    for mut quest in both::<Quest>() {
        assert_eq!(quest.second_data().unwrap().cursor, 2);
        quest.send(QuestEvent::Back, &mut ()).unwrap();
        let world = quest.world_data().unwrap();
        assert_eq!(
            (quest.data().seed, world.gold, world.gems, world.fame),
            (99, 120, 9, 9)
        );
        let times = [
            QuestStateId::Arena,
            QuestStateId::Weather,
            QuestStateId::Sun,
            QuestStateId::Asleep,
        ];
        assert_eq!(
            times.map(|state| quest.time_left(state).unwrap()),
            [18, 58, 90, 40]
        );
        quest.advance(18, &mut ()).unwrap();
        assert_eq!(
            quest.active().map(QuestStateId::name).collect::<Vec<_>>(),
            ["Asleep", "Sun", "Shop"]
        );
    }
}

#[test]
fn a_new_part_that_needs_the_context_is_an_error() {
    statechart! {
        #[allow(statechart::all)] #[derive(serde::Deserialize)] machine Timed { state A { after nap() => A; } }
        #[allow(statechart::all)] #[derive(serde::Deserialize)] machine Holding { state A { let map: Option<u8> = load(); } }
        #[allow(statechart::all)] #[derive(serde::Deserialize)] machine Choosing { state A { choice C { else => B; } state B; } }
    }
    let save = |machine| {
        json!({ "format": 1, "machine": machine, "state":
        { "clock": null, "leaves": ["A"], "suspended": [], "history": {}, "timers": [], "deferred": [], "data": {} } })
    };
    assert_eq!(
        refusal::<Timed>(save("Timed")),
        "the snapshot lacks the timer `after nap()` of `A`, which needs the context to start"
    );
    assert_eq!(
        refusal::<Holding>(save("Holding")),
        "the snapshot lacks the data `map` of `A`, which needs the context to start"
    );
    assert_eq!(
        refusal::<Choosing>(save("Choosing")),
        "the snapshot would load into the choice `A.C`, which needs the context"
    );
}

fn refusal<M: DeserializeOwned + std::fmt::Debug>(save: Value) -> String {
    serde_json::from_value::<M>(save).unwrap_err().to_string()
}

#[test]
fn a_save_that_is_not_this_machine_s_says_why() {
    let (arena, inn, sun) = (
        "Screens.World.Place.Arena",
        "Screens.World.Place.Town.Inn",
        "Screens.World.Weather.Sun",
    );
    let cases = [
        (
            "/format",
            json!(4),
            "the snapshot has format 4, which is newer than this program's 3",
        ),
        (
            "/machine",
            json!("Other"),
            "the snapshot is of another machine, `Other`",
        ),
        (
            "/state/clock",
            json!(60),
            "the snapshot counts time by another clock",
        ),
        (
            "/state/leaves",
            json!(["Moon"]),
            "the snapshot names the unknown state `Moon`",
        ),
        (
            "/state/leaves",
            json!([]),
            "impossible configuration: no state is active",
        ),
        (
            "/state/leaves",
            json!([arena, inn, "Screens.Menu"]),
            "`Screens.World.Place.Town` and `Screens.World.Place.Arena` exclude each other",
        ),
        (
            "/state/leaves",
            json!([arena, sun]),
            "the stack `Screens` has no top layer",
        ),
        (
            "/state/leaves",
            json!([inn, sun, "Screens.Menu"]),
            "`Screens.World.Place.Arena` has a timer, but is neither active nor suspended",
        ),
        (
            "/state/suspended",
            json!([]),
            "`Screens.World` and `Screens.Menu` exclude each other",
        ),
        (
            "/state/suspended",
            json!(["Screens.Menu"]),
            "`Screens.Menu` cannot be suspended",
        ),
        (
            "/state/suspended",
            json!(["Screens.World", "Screens.World"]),
            "`Screens.World` is on its stack twice",
        ),
        (
            "/state/history/Screens.World.Place.Town.Spot",
            json!([arena]),
            "cannot hold `Screens.World.Place.Arena`",
        ),
        (
            "/state/timers/0/2",
            json!(31),
            "a timer of `Screens.World.Place.Arena` has more time left than it starts with",
        ),
        (
            "/state/deferred/0/0",
            json!("Next"),
            "no state defers the snapshot's event `Next`",
        ),
        (
            "/state/deferred",
            json!(vec![json!(["Loot", [1, 1]]); 17]),
            "the snapshot has more deferred events than `queue` allows",
        ),
        (
            "/state/data",
            json!({ "Screens.Menu": { "luck": 1 } }),
            "the snapshot has the unknown data `luck`",
        ),
        (
            "/state/data/Screens.World",
            json!({ "luck": 1 }),
            "the snapshot has the unknown data `luck`",
        ),
    ];
    for (pointer, value, expected) in cases {
        let mut save: Value = serde_json::from_str(JSON).unwrap();
        *save.pointer_mut(pointer).unwrap() = value;
        let message = refusal::<first::Quest>(save);
        assert!(message.ends_with(expected), "{pointer}: {message}");
    }
}

#[test]
fn a_damaged_save_is_refused_or_gives_a_machine_that_runs() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut loaded = 0;
    let newest = postcard::to_slice(&first::played(), &mut [0; 1024])
        .unwrap()
        .to_vec();
    for save in [POSTCARD, &newest].repeat(10_000) {
        let mut bytes = save.to_vec();
        let at = rng.usize(..bytes.len());
        match rng.u8(..3) {
            0 => bytes[at] = rng.u8(..8),
            1 => drop(bytes.drain(at..rng.usize(at..bytes.len()))),
            _ => bytes.insert(at, rng.u8(..)),
        }
        let Ok(mut quest) = postcard::from_bytes::<first::Quest>(&bytes) else {
            continue;
        };
        loaded += 1;
        quest.send(first::QuestEvent::Back, &mut ()).unwrap();
        quest.advance(100, &mut ()).unwrap();
        assert_eq!(quest.active().count(), 2);
    }
    assert!(loaded > 100);
}

#[test]
fn a_generic_machine_saves_its_data_and_heeds_serde_s_attributes() {
    statechart! {
        #[derive(serde::Serialize, serde::Deserialize)]
        machine Boxed<T>(item: T) {
            #[serde(skip)] let cache: Vec<u8> = { vec![1] };
            #[serde(rename = "n")] let count: u8 = 4;
            state A { let spare: Option<T> = None; on Go => A; }
        }
    }
    let saved = serde_json::to_value(Boxed::start("x".to_owned(), &mut ())).unwrap();
    assert_eq!(
        saved["state"]["data"],
        json!({ "": { "item": "x", "n": 4 }, "A": { "spare": null } })
    );
    let loaded: Boxed<String> = serde_json::from_value(saved).unwrap();
    assert_eq!((&*loaded.data().item, loaded.data().cache.len()), ("x", 1));
}

#[test]
#[deny(unused_imports)]
fn imported_derives_count_as_used_by_a_machine_without_data() {
    use serde::{Deserialize, Serialize};
    statechart! { #[derive(Serialize, Deserialize)] machine Tick { state A { after 1s => A; } } }
    let tick = Tick::start(&mut ());
    let saved = serde_json::to_string(&tick).unwrap();
    assert_eq!(serde_json::from_str::<Tick>(&saved).unwrap(), tick);
}

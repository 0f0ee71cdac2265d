//! Any bytes, as JSON or postcard, are refused or give a machine that runs and saves alike.

#![no_main]

use statechart_runtime::statechart;

statechart! {
    #[allow(statechart::all)]
    #[derive(serde::Serialize, serde::Deserialize, Debug, PartialEq)]
    machine Quest(seed: u64) {
        clock 10hz;
        events { Next, Fight, Pause, Back, Loot { gold: u16, gems: u16 } }
        stack Screens {
            parallel World {
                let gold: u16;
                let gems: u16 = 5;
                history Regions;
                state Place {
                    state Town { deep history Spot; state Inn { on Next => Shop; } state Shop; on Fight => Arena; }
                    state Arena { let foes: u8 = 3; after 3s => Town.Spot; after 1 ticks if { false } => Town; on Next => Gate; }
                    choice Gate { if in(Sun) => Won; else => Town; }
                    final Won;
                }
                state Weather { history Last; every 7s => Weather.Rain; state Sun; final Rain; on Fight => Last; }
                on Pause => push Menu;
                on done => Regions;
                on Loot { gold: more, .. } do { *gold = more; };
            }
            state Menu { defer Loot; on Back => pop; on Pause => push Map; on Next => World; }
            state Map { let zoom: u8; after 2s => pop; on Fight => End; }
        }
        final End;
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(mut quest) = serde_json::from_slice::<Quest>(bytes)
        .ok()
        .or_else(|| postcard::from_bytes(bytes).ok())
    else {
        return;
    };
    for event in [
        QuestEvent::Back,
        QuestEvent::Next,
        QuestEvent::Pause,
        QuestEvent::Next,
        QuestEvent::Fight,
    ] {
        let again: Quest = serde_json::from_value(serde_json::to_value(&quest).unwrap()).unwrap();
        assert_eq!(again, quest);
        quest.send(event, &mut ()).unwrap();
        quest.advance(25, &mut ()).unwrap();
        assert_eq!(
            quest.active().count(),
            if quest.is_in(QuestStateId::World) {
                2
            } else {
                1
            }
        );
    }
});

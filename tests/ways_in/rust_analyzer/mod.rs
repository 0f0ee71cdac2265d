//! A chart inside `statechart!`, as a real rust-analyzer serves it.

mod client;

use client::Client;
use serde_json::{Value, json};

/// A chart without errors, which has most of the language. Items are typed at the comments.
const TYPING: &str = "
pub struct Coin { pub cents: u32 }
pub struct World { pub takings: u32 }
pub struct Fault { pub code: u8 }
pub enum Code { Escape, Enter }
statechart_runtime::statechart! {
    const PAUSE = 2s;
    fragment Retry(limit) { var tries: 0..=limit; state Trying { on Push do tries += 1; /*fragment*/ } }
    machine Fuse(length: core::time::Duration) { state Burning { after length => Spent; on Blow => Spent; } final Spent; }
    #[cfg_attr(all(), statechart(trace))]
    pub machine Till {
        events { Pay(Coin), Count(u8), Push, Key(Code), Move { dx: f32 } }
        internal events { Trip(Fault) }
        context cx: World;
        error Fault;
        hook update(dt: f32);
        guard find(n: u8) -> Option<Coin>;
        action charge() -> Result<Coin, Fault>;
        action note(n: u32);
        let last: Option<u8>;
        stopwatch held;
        assert never in(Idle) && in(Busy.Trying) for more than 1s;
        state Idle {
            enter do { cx.takings += 1; *last = None; };
            on Pay(coin) if coin.cents > 5 && held >= 2s => Busy(coin) do note(cx.takings + 1);
            on Count(n) | Count(n) if let Some(coin) = find(n) && { return true } => Busy(coin);
            /*idle*/
            on Push => Charging do raise Trip(Fault { code: 1 }), restart held;
            during update do { _ = dt; };
        }
        choice Charging match charge() { Ok(coin) => Busy(coin); /*arm*/ Err(_) => Idle; }
        state Busy(paid: Coin) {
            child fuse: Fuse(3s);
            include Retry(3);
            on Key(Code::Escape) do send Blow to fuse;
            if done(fuse) => Idle;
            timer idle after PAUSE * 2 => Idle;
            /*busy*/
        }
    }
}";

/// The comment, the item that is typed there, and something that must be offered.
const COMPLETIONS: &[(&str, &str, &str)] = &[
    // Blocks
    ("idle", "enter do { cx.$0 };", "takings"),
    ("idle", "enter do { Wor$0 };", "World"),
    ("idle", "exit do { to.$0 };", "is_some"),
    ("idle", "on Pay(coin) if { coin.ce$0 };", "cents"),
    ("idle", "on Pay(coin) if { coin.$0 > 5 };", "cents"),
    (
        "idle",
        "on Pay(coin) do { cx.takings += coin.$0; };",
        "cents",
    ),
    ("idle", "on Count(n) do { n.$0\n drop(1); };", "checked_add"),
    ("idle", "on Count(n) do { let wide = u32::$0 }", "MAX"),
    ("idle", "on Push do { la$0 };", "last"),
    ("idle", "during update do { dt.$0 };", "is_nan"),
    ("idle", "on error(cause) do { cause.$0 };", "code"),
    ("arm", "Err(why) if { why.$0 } => Idle;", "code"),
    // Without braces
    ("idle", "on Pay(coin) if coin.$0 => Idle;", "cents"),
    ("idle", "on Pay(coin) if coin.$0", "cents"),
    ("idle", "on Pay(coin) if in(Idle) && co$0", "coin"),
    ("idle", "on Pay(coin) if $0;", "coin"),
    ("idle", "on Pay(coin) do note(1 + coin.c$0);", "cents"),
    ("idle", "on Pay(coin) => Busy(c$0);", "coin"),
    ("idle", "on Trip(fault) if fault.$0;", "code"),
    (
        "idle",
        "on Count(n) if let Some(it) = find(n) && it.$0",
        "cents",
    ),
    ("idle", "on Push if held.$0", "as_secs"),
    ("busy", "after PAUSE.$0", "mul_f32"),
    ("busy", "on Push do tries = paid.$0;", "cents"),
    ("fragment", "if tries.$0", "checked_add"),
    // Patterns
    ("idle", "on Key(Code::$0)", "Escape"),
    ("idle", "on Key(Code::E$0) => Idle;", "Enter"),
    ("idle", "on Move { d$0 };", "dx"),
    ("idle", "on Pay(Coin { $0 });", "cents"),
    // Data
    ("busy", "let spare: u32 = { cx.ta$0 };", "takings"),
    ("busy", "let spare: u32 = paid.$0;", "cents"),
    ("busy", "let spare: u32 = paid.$0", "cents"),
    ("busy", "let spare: Co$0;", "Coin"),
    // States and events
    ("idle", "on Pu$0", "Push"),
    ("idle", "on $0 => Idle;", "Pay"),
    ("idle", "on Push do raise T$0;", "Trip"),
    ("idle", "on Push => $0;", "Busy"),
    ("idle", "on Push => Busy$0", "Busy"),
    ("idle", "on Push if in(B$0);", "Busy"),
    ("busy", "on Push do send B$0 to fuse;", "Blow"),
];

const NAMING: &str = "
pub enum Key { Enter, Digit(u8) }
statechart_runtime::statechart! {
    pub machine Door {
        events {
            /// About Push.
            Push,
            /// About Knock.
            Knock(u8),
        }
        initial Shut;
        /// About Shut.
        state Shut { on Push => Open; on Knock(1) => Open.Wide; on Knock(_) => Open.Last; }
        /// About Open.
        state Open {
            on Push if in(Wide) => Shut do raise Knock(2);
            /// About Last.
            history Last;
            state Ajar { after 1s => Wide; }
            /// About Wide.
            state Wide;
        }
        assert reachable in(Wide);
    }
    pub machine Pad {
        events: Key {
            /// About Enter.
            Enter,
            Digit(u8),
        }
        state Left {
            /// About Off.
            state Off { on Enter => Lit; }
            state Lit { on Digit(_) => Left.Off; on Enter => Right; }
        }
        state Right { state Off { on Digit(_) => Left; } }
    }
    machine House { state Home { child door: Door; on Visit do send Push to door; } }
}
fn user(door: &Door) -> bool {
    door.is_in(DoorStateId::Shut) && door.state() == DoorState::Shut && door.can(&DoorEvent::Push, &())
}";

#[test]
#[ignore = "needs `rustup component add rust-analyzer rust-src`"]
fn rust_analyzer_completes_half_typed_charts_and_follows_names() {
    let client = &mut Client::start();
    let mut faults = Vec::new();
    for chart in [TYPING, NAMING] {
        let report = client.ask("diagnostic", &format!("$0{chart}"), json!({}));
        let items = report["items"].as_array().unwrap().iter();
        faults.extend(
            items
                .filter(|item| item["severity"] == 1)
                .map(Value::to_string),
        );
    }
    for &(place, typed, wanted) in COMPLETIONS {
        let offered = offers(client, place, typed);
        if !offered.contains(&wanted.into()) {
            faults.push(format!(
                "`{typed}` lacks `{wanted}`: {:.200}",
                json!(offered).to_string()
            ));
        }
    }
    for typed in ["state Ne$0;", "on Push do no$0;"] {
        let offered = offers(client, "idle", typed);
        faults.extend(offered.first().map(|one| format!("`{typed}` offers {one}")));
    }
    for name in [
        "Push", "Knock", "Shut", "Open", "Last", "Wide", "Enter", "Off",
    ] {
        faults.extend(faults_of_name(client, name));
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

fn offers(client: &mut Client, place: &str, typed: &str) -> Vec<Value> {
    let text = TYPING.replace(&format!("/*{place}*/"), typed);
    let reply = client.ask("completion", &text, json!({}));
    let items = reply["items"].as_array().into_iter().flatten();
    items.map(|item| item["filterText"].clone()).collect()
}

/// Asks for hover, definition and rename at each place where the chart has `name`.
fn faults_of_name(client: &mut Client, name: &str) -> Vec<String> {
    let about = format!("About {name}.");
    let namesake = NAMING.rfind("Off").unwrap();
    let places = NAMING.match_indices(name).map(|(at, _)| at);
    let places: Vec<_> = places
        .filter(|&at| at != namesake && !NAMING[..at].ends_with("About "))
        .collect();
    let declared = *places
        .iter()
        .find(|&&at| at > NAMING.find(&about).unwrap())
        .unwrap();
    let chart = NAMING.find("statechart!").unwrap()..NAMING.find("fn user").unwrap();

    let mut faults = Vec::new();
    for &at in places.iter().filter(|at| chart.contains(at)) {
        let text = format!("{}$0{}", &NAMING[..=at], &NAMING[at + 1..]);
        let hover = client.ask("hover", &text, json!({}));
        if !hover.to_string().contains(&about) {
            faults.push(format!("hover of `{name}` at {at}: {hover}"));
        }
        let definitions = starts(&client.ask("definition", &text, json!({})));
        if at != declared && !definitions.contains(&declared) {
            faults.push(format!("definition of `{name}` at {at}: {definitions:?}"));
        }
        let rename = client.ask("rename", &text, json!({"newName": "Other"}));
        let edits = &rename["documentChanges"][0]["edits"];
        let mut new_texts = edits
            .as_array()
            .into_iter()
            .flatten()
            .map(|edit| &edit["newText"]);
        if starts(edits) != places || !new_texts.all(|text| text == "Other") {
            faults.push(format!(
                "rename of `{name}` at {at}, for {places:?}: {:?} {edits}",
                starts(edits)
            ));
        }
    }
    faults
}

/// The offset in [`NAMING`] of each of these locations or edits, in order.
fn starts(ranged: &Value) -> Vec<usize> {
    let offset = |item: &Value| {
        let [line, column] =
            ["line", "character"].map(|key| item["range"]["start"][key].as_u64().unwrap() as usize);
        NAMING
            .split_inclusive('\n')
            .take(line)
            .map(str::len)
            .sum::<usize>()
            + column
    };
    let mut offsets: Vec<_> = ranged
        .as_array()
        .into_iter()
        .flatten()
        .map(offset)
        .collect();
    offsets.sort_unstable();
    offsets
}

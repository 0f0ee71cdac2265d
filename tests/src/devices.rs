//! Seeded charts of ordinary devices: a link that retries, beside parts such as a lamp or a sensor.

use fastrand::Rng;

/// How many parts there are to choose from.
pub const PARTS: usize = 7;

/// It has no findings.
pub fn device(seed: u64, parts: usize) -> String {
    let mut rng = Rng::with_seed(seed);
    let mut kinds = Vec::from_iter(0..PARTS);
    rng.shuffle(&mut kinds);
    let mut all = vec![link(&mut rng)];
    all.extend(kinds[..parts].iter().map(|&kind| part(kind, &mut rng)));
    let (assertions, regions): (String, String) = all.into_iter().unzip();
    format!("machine Device {{\n{assertions}parallel Run {{\n{regions}}} }}\n")
}

fn any<const N: usize>(rng: &mut Rng, choices: [&'static str; N]) -> &'static str {
    choices[rng.usize(..N)]
}

/// Its assertions, and its region.
fn link(rng: &mut Rng) -> (String, String) {
    let (tries, timeout) = (any(rng, ["3", "5", "10"]), any(rng, ["2s", "5s", "30s"]));
    let (pause, ping) = (
        any(rng, ["500ms", "1s", "5s"]),
        any(rng, ["1s", "15s", "30s"]),
    );
    let silence = any(rng, ["45s", "60s", "90s"]);
    let assertions = format!(
        "assert recoverable in(Online);
        assert never in(Connecting) for more than {timeout};
        assert never in(Connecting) || in(Backoff) for more than 10min;
        assert on Close => !in(Online);\n"
    );
    let region = format!(
        "state Link {{
            var tries: 0..={tries};
            state Offline {{ on Connect => Connecting do tries = 0; }}
            state Connecting {{
                enter do dial, tries += 1;
                on Up => Online do tries = 0;
                on Fail => Backoff;
                after {timeout} => Backoff;
            }}
            state Backoff {{ if tries == {tries} => Offline do raise Lost; after {pause} => Connecting; }}
            state Online {{
                every {ping} do ping;
                timer dead after {silence} => Backoff do raise Lost;
                on Pong do restart dead;
                on Close => Offline do raise Lost;
            }}
        }}\n"
    );
    (assertions, region)
}

fn part(kind: usize, rng: &mut Rng) -> (String, String) {
    let short = any(rng, ["20ms", "100ms", "250ms"]);
    let middling = any(rng, ["500ms", "2s", "10s"]);
    let long = any(rng, ["20s", "2min", "10min"]);
    let (assertions, region) = match kind {
        0 => (
            String::new(),
            format!("state Led {{ state Dark {{ after {short} => Lit; }} state Lit {{ after {short} => Dark; }} }}"),
        ),
        1 => (
            "assert never in(Blink) && in(Online);".to_owned(),
            format!(
                "state Lamp {{
                    state LampOff {{ if in(Connecting) => Blink; }}
                    state Blink {{ every {short} do toggle; if !in(Connecting) => LampOff; }}
                }}"
            ),
        ),
        2 => (
            "assert recoverable in(Released);".to_owned(),
            format!(
                "state Button {{
                    state Released {{ on Press => Bounce; }}
                    state Bounce {{ after {short} => Held; on Release => Released; }}
                    state Held {{
                        stopwatch held;
                        on Release if held >= 2s => Released do raise Close;
                        on Release => Released do raise Connect;
                    }}
                }}"
            ),
        ),
        3 => (
            "assert recoverable in(Awake);".to_owned(),
            format!(
                "state Power {{
                    state Awake {{ timer idle after {long} => Asleep do raise Close; on Start | Connect do restart idle; }}
                    state Asleep {{ on Connect => Awake; }}
                }}"
            ),
        ),
        4 => (
            "assert never in(Good) && Sensor.misses == 3;".to_owned(),
            format!(
                "state Sensor {{
                    var misses: 0..=3;
                    state Good {{
                        every {middling} if silent && misses < 3 do misses += 1;
                        on Sample do misses = 0;
                        if misses == 3 => Bad do raise Close;
                    }}
                    state Bad {{ on Sample => Good do misses = 0; }}
                }}"
            ),
        ),
        5 => (
            format!(
                "assert never in(Sending) && !in(Online);
                assert never in(Sending) for more than {long};
                assert recoverable in(Idle);"
            ),
            format!(
                "state Job {{
                    state Idle {{ on Start if in(Online) => Sending; }}
                    state Sending {{ on Ack => Idle; on Lost => Idle; after {long} => Failed; }}
                    state Failed {{ after {middling} => Idle; on Start if in(Online) => Sending; }}
                }}"
            ),
        ),
        _ => (
            format!("assert never in(Heating) for more than {long}; assert recoverable in(Cold);"),
            format!(
                "state Heater {{
                    state Cold {{ on Heat => Heating; }}
                    state Heating {{ every {short} if too_hot => Tripped; after {long} => Cooling; }}
                    state Tripped {{ enter do raise Close; after {middling} => Cooling; }}
                    state Cooling {{ after {middling} => Cold; }}
                }}"
            ),
        ),
    };
    (assertions + "\n", region + "\n")
}

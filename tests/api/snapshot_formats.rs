//! Saves of formats 2 and 3, with every kind of timer, var and stopwatch.

use std::time::Duration;

/// The chart as it was when the fixtures were saved. It must not change.
mod first {
    use std::time::Duration;

    const PATIENCE: Duration = Duration::from_secs(500);

    statechart_runtime::statechart! {
        #[allow(statechart::all)]
        #[derive(serde::Serialize, serde::Deserialize, Debug, PartialEq)]
        pub machine Link(grace: Duration) {
            events { Ack, Hold, Release, Data(u8) }
            var drift: -5..=5 = -2;
            stopwatch uptime;
            after PATIENCE => Closed;
            stack Modes {
                parallel Open {
                    state Sending {
                        var tries: 0..=9;
                        var warned: bool;
                        stopwatch waited;
                        timer resend after 40s => Closed;
                        timer probe every 7s do tries += 1;
                        timer greet after 1s do drift += 1;
                        after 2s do warned = true;
                        after 90s => Closed;
                        on Ack do stop resend;
                    }
                    state Watching {
                        let window: u16 = 512;
                        after backoff() => Closed;
                        after grace do { *window = 0; };
                        after 3s if { false } => Closed;
                        every 4s do { *window += 1; };
                    }
                    on Hold => push Held;
                    on Data(size) do { assert_eq!(size, 8); };
                }
                state Held {
                    stopwatch held;
                    defer Data;
                    timer expire after 1min => Closed;
                    after 1500ms;
                    after 1500ms do drift -= 3;
                    on Release => pop;
                }
            }
            final Closed;
        }
    }

    pub struct Wire;

    impl LinkActions for Wire {
        fn backoff(&self) -> Duration {
            Duration::from_secs(75)
        }
    }

    pub fn played() -> Link {
        let mut link = Link::start(Duration::from_secs(30), &mut Wire);
        link.advance(Duration::from_secs(10), &mut Wire).unwrap();
        for event in [LinkEvent::Ack, LinkEvent::Hold, LinkEvent::Data(8)] {
            link.send(event, &mut Wire).unwrap();
        }
        link.advance(Duration::from_millis(5_250), &mut Wire)
            .unwrap();
        link
    }
}

const JSON: [&str; 2] = [
    include_str!("../snapshots/format-2/link.json"),
    include_str!("../snapshots/format-3/link.json"),
];
const POSTCARD: [&[u8]; 2] = [
    include_bytes!("../snapshots/format-2/link.postcard"),
    include_bytes!("../snapshots/format-3/link.postcard"),
];

fn all() -> impl Iterator<Item = first::Link> {
    let of_json = JSON.map(|save| serde_json::from_str(save).unwrap());
    let of_postcard = POSTCARD.map(|save| postcard::from_bytes(save).unwrap());
    of_json.into_iter().chain(of_postcard)
}

#[test]
fn each_save_opens_whole() {
    for link in all() {
        assert_eq!(link, first::played());
    }
}

#[test]
fn format_3_is_what_is_written() {
    let (link, mut buffer) = (first::played(), [0; 2048]);
    assert_eq!(
        serde_json::to_string_pretty(&link).unwrap(),
        JSON[1].trim_end().replace('\r', "")
    );
    assert_eq!(postcard::to_slice(&link, &mut buffer).unwrap(), POSTCARD[1]);
}

#[test]
fn each_save_runs_on() {
    use first::{LinkEvent, LinkStateId, Wire};
    for mut link in all() {
        assert_eq!(link.next_deadline(), Some(Duration::from_millis(54_750)));
        link.send(LinkEvent::Release, &mut Wire).unwrap();
        link.advance(Duration::from_secs(64), &mut Wire).unwrap();
        assert_eq!((link.drift(), link.sending_tries()), (-4, Some(9)));
        assert_eq!(link.sending_waited(), Some(Duration::from_secs(74)));
        link.advance(Duration::from_secs(1), &mut Wire).unwrap();
        assert!(link.is_in(LinkStateId::Closed));
    }
}

use serde_json::json;
use statechart_runtime::statechart;
use std::time::Duration;

statechart! {
    #[allow(statechart::all)]
    #[derive(serde::Serialize, serde::Deserialize)]
    machine Phone {
        events { Busy, Answer, Pause, HangUp, Volume(i8) }
        var volume: -3..=12 = 4;
        var calls: 1000..=1002;
        let first_volume: i8 = volume;
        on Volume(level) do volume = level.clamp(-3, 12);
        stack Screens {
            state Dialling {
                var tries: 0..=3;
                var warned: bool;
                stopwatch waited;
                every 1s if tries < 3 do tries += 1, redial(tries);
                on Busy if tries == 3 && !warned do warned = true;
                on Answer if waited >= 2s => Talking do calls += tries - 1, apologise(waited);
                on Pause => push Paused;
            }
            state Paused { on Pause => pop; }
            state Talking { on HangUp => Dialling do volume = quieter().clamp(-3, 12); }
        }
    }
}

#[derive(Default)]
struct Line(Vec<u8>, Duration);

impl PhoneActions for Line {
    fn redial(&mut self, tries: u8) {
        self.0.push(tries);
    }

    fn apologise(&mut self, waited: Duration) {
        self.1 = waited;
    }

    fn quieter(&mut self) -> i8 {
        -100
    }
}

fn dialled_for(seconds: u64) -> (Phone, Line) {
    let mut line = Line::default();
    let mut phone = Phone::start(&mut line);
    phone.advance(Duration::from_secs(seconds), &mut line);
    (phone, line)
}

#[test]
fn a_var_is_made_on_entry_and_lasts_through_the_actions_that_leave() {
    let (mut phone, mut line) = dialled_for(9);
    phone.send(PhoneEvent::Busy, &mut line);
    assert_eq!(
        (phone.dialling_tries(), phone.dialling_warned()),
        (Some(3), Some(true))
    );
    phone.send(PhoneEvent::Answer, &mut line);
    assert_eq!((&line.0[..], line.1.as_secs()), (&[1, 2, 3][..], 9));
    assert_eq!((phone.dialling_tries(), phone.calls()), (None, 1002));
    phone.send(PhoneEvent::HangUp, &mut line);
    assert_eq!(
        (phone.dialling_tries(), phone.dialling_waited()),
        (Some(0), Some(Duration::ZERO))
    );
}

#[test]
fn a_value_from_rust_is_clamped() {
    let (mut phone, mut line) = dialled_for(2);
    assert_eq!((phone.volume(), phone.data().first_volume), (4, 4));
    phone.send(PhoneEvent::Volume(100), &mut line);
    assert_eq!(phone.volume(), 12);
    phone.send(PhoneEvent::Answer, &mut line);
    phone.send(PhoneEvent::HangUp, &mut line);
    assert_eq!(phone.volume(), -3);
}

#[test]
fn a_stopwatch_stands_still_while_suspended() {
    let (mut phone, mut line) = dialled_for(1);
    phone.send(PhoneEvent::Pause, &mut line);
    phone.advance(Duration::from_secs(5), &mut line);
    assert_eq!(phone.dialling_waited(), Some(Duration::from_secs(1)));
    phone.send(PhoneEvent::Pause, &mut line);
    assert!(!phone.can(&PhoneEvent::Answer, &line));
}

#[test]
fn a_stopwatch_stops_at_its_types_greatest_value() {
    statechart! { #[allow(statechart::all)] machine M { clock 1hz; stopwatch age; state A; } }
    let mut machine = M::start(&mut ());
    for _ in 0..3 {
        machine.advance(u32::MAX / 2, &mut ());
    }
    assert_eq!(machine.age(), u32::MAX);
}

#[test]
fn vars_share_their_bits_with_the_states_and_leave_no_trace() {
    statechart! {
        #[allow(statechart::all)]
        machine Small {
            var a: 0..=3;
            var b: 0..=3;
            state A { var c: bool; on Go => B do c = true; }
            state B { on Go => C; }
            state C { on Go => D; }
            state D { on Go => A; on Back => B; }
        }
        #[allow(statechart::all)]
        machine Wide { var n: 0..=1000; state A { on Go => B do n += 600; } state B { on Go => A; } }
    }
    assert_eq!([size_of::<Small>(), size_of::<Wide>()], [1, 2]);
    let mut small = Small::start(&mut ());
    small.send(SmallEvent::Go, &mut ());
    let first_time = small.clone();
    for event in [SmallEvent::Go, SmallEvent::Go, SmallEvent::Back] {
        small.send(event, &mut ());
    }
    assert_eq!(small, first_time);
}

#[test]
fn a_snapshot_has_the_vars_and_refuses_what_is_out_of_range() {
    let saved = serde_json::to_value(dialled_for(2).0).unwrap();
    let vars = json!({"volume": 4, "calls": 1000, "Screens.Dialling.tries": 2, "Screens.Dialling.warned": false});
    assert_eq!(saved["state"]["vars"], vars);
    let loaded: Phone = serde_json::from_value(saved.clone()).unwrap();
    assert_eq!(
        (loaded.dialling_tries(), loaded.dialling_waited()),
        (Some(2), Some(Duration::from_secs(2)))
    );

    for (key, value, expected) in [
        ("volume", 13, "outside its range -3..=12"),
        ("loudness", 1, "unknown var `loudness`"),
    ] {
        let mut changed = saved.clone();
        changed["state"]["vars"][key] = value.into();
        let error = serde_json::from_value::<Phone>(changed)
            .unwrap_err()
            .to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn a_chart_that_gains_vars_opens_its_saves() {
    mod before {
        statechart_runtime::statechart! {
            #[derive(serde::Serialize)]
            pub machine Door { state Shut { on Push => Open; } state Open { on Push => Shut; } }
        }
    }
    statechart! {
        #[derive(serde::Deserialize)]
        machine Door { var uses: 0..=9 = 2; state Shut { stopwatch idle; on Push => Open; } state Open { on Push => Shut; } }
    }
    let (old, mut buffer) = (before::Door::start(&mut ()), [0; 64]);
    let from_json: Door = serde_json::from_value(serde_json::to_value(&old).unwrap()).unwrap();
    let from_postcard: Door =
        postcard::from_bytes(postcard::to_slice(&old, &mut buffer).unwrap()).unwrap();
    assert_eq!(
        [from_json, from_postcard],
        [Door::start(&mut ()), Door::start(&mut ())]
    );
}

#[test]
fn steps_of_one_stop_at_the_ends_whatever_the_vars_are_called() {
    statechart! {
        #[allow(statechart::all)]
        machine Dial {
            var set_level: bool;
            var increment_level: 0..=1;
            var level: -2..=1 = 0;
            state Ready {
                on Up do level += 1, set_level = true;
                on Down do level -= 1, increment_level += 1;
                on Reset do level = 0;
            }
        }
    }
    use DialEvent::{Down, Reset, Up};
    let mut dial = Dial::start(&mut ());
    let levels = [Up, Up, Down, Down, Down, Down, Reset].map(|event| {
        dial.send(event, &mut ());
        dial.level()
    });
    assert_eq!(levels, [1, 1, 0, -1, -2, -2, 0]);
    assert_eq!((dial.set_level(), dial.increment_level()), (true, 1));
}

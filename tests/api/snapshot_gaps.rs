//! What a save leaves out, and times that have changed since.

use serde::Serialize;
use serde::de::DeserializeOwned;
use statechart_runtime::statechart;
use std::time::Duration;

fn through_each_format<M: Serialize + DeserializeOwned>(machine: &M) -> [M; 3] {
    [
        serde_json::from_str(&serde_json::to_string(machine).unwrap()).unwrap(),
        postcard::from_bytes(postcard::to_slice(machine, &mut [0; 512]).unwrap()).unwrap(),
        toml::from_str(&toml::to_string(machine).unwrap()).unwrap(),
    ]
}

#[test]
fn a_saved_none_loads_as_none() {
    statechart! {
        #[derive(serde::Serialize, serde::Deserialize, PartialEq)]
        machine Holder(given: Option<u8>) {
            #[serde(skip_serializing_if = "Option::is_none")] let skipped: Option<u8> = Some(3);
            #[serde(rename = "other")] let plain: Option<u8> = Some(4);
            let unset: Option<u8>;
            state A { let inner: Option<u8> = Some(5); after 1s => A; }
        }
    }
    for value in [None, Some(9)] {
        let mut holder = Holder::start(value, &mut ());
        (holder.data_mut().skipped, holder.data_mut().plain) = (value, value);
        holder.a_data_mut().unwrap().inner = value;
        assert!(
            through_each_format(&holder)
                .iter()
                .all(|loaded| *loaded == holder)
        );
        assert_eq!(
            serde_json::to_string(&holder).unwrap().contains("skipped"),
            value.is_some()
        );
    }
}

#[test]
fn a_field_is_left_out_only_if_it_would_load_again() {
    #[expect(
        clippy::trivially_copy_pass_by_ref,
        reason = "serde passes a reference"
    )]
    fn is_three(number: &u8) -> bool {
        *number == 3
    }
    statechart! {
        #[derive(serde::Serialize, serde::Deserialize, PartialEq)]
        machine Bag(#[serde(skip_serializing_if = "String::is_empty")] name: String) {
            #[cfg_attr(test, serde(skip_serializing_if = "Vec::is_empty"))] let items: Vec<u8> = { vec![1] };
            #[serde(skip_serializing_if = "is_three")] let usual: u8 = 3;
            #[serde(skip_serializing_if = "Vec::is_empty")] let spare: Vec<u8>;
            state A { on Go => A; }
        }
    }
    let mut bag = Bag::start(String::new(), &mut ());
    bag.data_mut().items.clear();
    assert!(
        through_each_format(&bag)
            .iter()
            .all(|loaded| *loaded == bag)
    );
    assert_eq!(
        serde_json::to_value(&bag).unwrap()["state"]["data"][""],
        serde_json::json!({ "name": "", "items": [] })
    );
}

#[test]
fn what_toml_cannot_hold_is_refused_at_saving() {
    #[derive(Default, serde::Serialize, serde::Deserialize)]
    struct Extra {
        level: u8,
    }
    statechart! {
        #[allow(statechart::all)]
        #[derive(serde::Serialize, serde::Deserialize)]
        machine Awkward {
            #[serde(flatten)] let extra: Extra;
            let beside: Option<u8> = Some(1);
            state A { defer Later; }
        }
    }
    let changes: [fn(&mut Awkward); 2] = [
        |machine| machine.data_mut().beside = None,
        |machine| assert!(machine.send(AwkwardEvent::Later, &mut ()).is_ok()),
    ];
    for change in changes {
        let mut machine = Awkward::start(&mut ());
        assert!(toml::from_str::<Awkward>(&toml::to_string(&machine).unwrap()).is_ok());
        change(&mut machine);
        assert!(toml::to_string(&machine).is_err());
    }
}

#[test]
fn a_save_without_its_clock_is_refused_by_a_machine_that_has_one() {
    statechart! { #[derive(serde::Serialize, serde::Deserialize)] machine Ticking { clock 1hz; final A; } }
    let save = toml::to_string(&Ticking::start(&mut ())).unwrap();
    assert!(toml::from_str::<Ticking>(&save).is_ok());
    assert!(toml::from_str::<Ticking>(&save.replace("clock = 1", "")).is_err());
}

#[test]
fn a_timer_follows_its_constant() {
    macro_rules! napping {
        ($seconds:literal, $($time:tt)*) => {{
            #[allow(dead_code)]
            mod times {
                pub const SECONDS: u64 = $seconds;
                pub const NAP: super::Duration = super::Duration::from_secs(SECONDS);
                pub fn nap() -> super::Duration { NAP }
            }
            #[allow(unused_imports)]
            use times::*;
            statechart! { #[derive(serde::Serialize, serde::Deserialize)] machine Cat { state A { after $($time)* => A; } } }
            let load = |save: &str| serde_json::from_str::<Cat>(save).map(|cat| cat.next_deadline().unwrap().as_secs()).ok();
            (serde_json::to_string(&Cat::start(&mut ())).unwrap(), load)
        }};
    }
    macro_rules! shortened_and_lengthened {
        ($($time:tt)*) => {{
            let ((short, as_short), (long, as_long)) = (napping!(5, $($time)*), napping!(60, $($time)*));
            (as_short(&long), as_long(&short))
        }};
    }
    assert_eq!(shortened_and_lengthened!(NAP), (Some(5), Some(60)));
    assert_eq!(
        shortened_and_lengthened!(Duration::from_secs(times::SECONDS)),
        (Some(5), Some(60))
    );
    assert_eq!(
        shortened_and_lengthened!({ NAP * 2 }),
        (Some(10), Some(120))
    );
    // A call may give another time on each entry.
    assert_eq!(shortened_and_lengthened!(times::nap()), (Some(60), Some(5)));
}

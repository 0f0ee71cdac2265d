//! A format that stores no types refuses a changed one.

use crate::{through_json, through_postcard};
use statechart_runtime::statechart;

statechart! {
    #[derive(serde::Serialize)]
    #[allow(statechart::all)]
    machine Old {
        events { Go, Pay { cents: u32, tip: u8 } }
        state A { let count: u32 = 6; #[serde(rename = "n")] let level: Option<u8> = Some(1); defer Pay; on Go => B; }
        state B { on Pay { .. }; }
    }
}

/// Whether postcard loads a save in `A`, with a deferred `Pay`. JSON must, and so must a save that holds neither.
macro_rules! loads {
    ($payload:tt, $($data:tt)*) => {{
        statechart! {
            #[derive(serde::Deserialize)]
            #[statechart(was = "Old")]
            #[allow(statechart::all)]
            machine New { events { Pay $payload } state A { $($data)* defer Pay; } state B; }
        }
        let mut old = Old::start(&mut ());
        assert!(old.send(OldEvent::Pay { cents: 2, tip: 1 }, &mut ()).is_ok());
        assert!(through_json::<New>(&old).is_ok());
        let in_a = through_postcard::<New>(&old).is_ok();
        assert!(old.send(OldEvent::Go, &mut ()).is_ok());
        assert!(through_postcard::<New>(&old).is_ok());
        in_a
    }};
}

#[test]
fn the_same_types_load_under_other_names_and_in_another_order() {
    assert!(
        loads!({ tip: u8, cents: u32 }, let n: Option< u8 >; #[serde(alias = "count")] let total: u32;)
    );
}

#[test]
fn a_changed_type_is_refused_under_any_of_its_names() {
    assert!(!loads!({ cents: u32, tip: u8 }, let n: Option<u8>; let count: i32;));
    assert!(!loads!({ cents: u32, tip: u8 }, let n: Option<i8>; let count: u32;));
    assert!(
        !loads!({ cents: u32, tip: u8 }, let n: Option<u8>; #[serde(alias = "count")] let total: i32;)
    );
    assert!(
        !loads!({ cents: u32, tip: u8 }, let n: Option<u8>; #[cfg_attr(test, serde(rename = "count"))] let total: i32;)
    );
}

#[test]
fn a_changed_payload_is_refused() {
    assert!(!loads!({ cents: i32, tip: u8 }, let n: Option<u8>; let count: u32;));
}

#[test]
fn a_renamed_field_of_a_deferred_event_never_takes_the_value_of_another() {
    statechart! {
        #[derive(serde::Serialize)]
        #[allow(statechart::all)]
        machine Before { events { Move { x: u8, y: u8 } } state A { defer Move; } }
    }
    let mut before = Before::start(&mut ());
    assert!(
        before
            .send(BeforeEvent::Move { x: 1, y: 2 }, &mut ())
            .is_ok()
    );
    macro_rules! loads_as {
        ($payload:tt) => {{
            statechart! {
                #[derive(serde::Deserialize)]
                #[statechart(was = "Before")]
                #[allow(statechart::all)]
                machine After { events { Move $payload } state A { defer Move; } }
            }
            [
                through_json::<After>(&before).is_ok(),
                through_postcard::<After>(&before).is_ok(),
            ]
        }};
    }
    assert_eq!(loads_as!({ y: u8, x: u8 }), [true; 2]);
    assert_eq!(loads_as!({ dx: u8, y: u8 }), [true; 2]);
    assert_eq!(loads_as!({ z: u8, y: u8 }), [false; 2]);
    assert_eq!(loads_as!({ right: u8, down: u8 }), [false; 2]);
}

#[test]
fn a_var_does_not_change_between_a_bool_and_a_range() {
    statechart! {
        #[derive(serde::Serialize)]
        #[allow(statechart::all)]
        machine Before { state A { var flag: bool = true; var count: 0..=3 = 1; } }
    }
    let before = Before::start(&mut ());
    macro_rules! loads_as {
        ($($vars:tt)*) => {{
            statechart! {
                #[derive(serde::Deserialize)]
                #[statechart(was = "Before")]
                #[allow(statechart::all)]
                machine After { state A { $($vars)* } }
            }
            [through_json::<After>(&before).is_ok(), through_postcard::<After>(&before).is_ok()]
        }};
    }
    assert_eq!(loads_as!(var flag: bool; var count: -1..=300;), [true; 2]);
    assert_eq!(loads_as!(var flag: 0..=1; var count: 0..=3;), [false; 2]);
    assert_eq!(loads_as!(var flag: bool; var count: bool;), [false; 2]);
    assert_eq!(
        loads_as!(var flag: bool; #[statechart(was = "count")] var any: bool;),
        [false; 2]
    );
}

#[test]
fn a_type_that_is_written_in_another_form_is_refused() {
    mod signed {
        pub fn deserialize<'de, D: serde::Deserializer<'de>>(from: D) -> Result<u32, D::Error> {
            serde::Deserialize::deserialize(from).map(i32::unsigned_abs)
        }
    }
    assert!(
        !loads!({ cents: u32, tip: u8 }, let n: Option<u8>; #[serde(with = "signed")] let count: u32;)
    );
}

#[test]
fn data_that_was_never_saved_may_go() {
    statechart! {
        #[derive(serde::Serialize)]
        machine Caching { state A { #[serde(skip)] let cache: u8 = 1; } }

        #[derive(serde::Deserialize)]
        #[statechart(was = "Caching")]
        machine Bare { state A; }
    }
    let old = Caching::start(&mut ());
    assert!(through_json::<Bare>(&old).is_ok() && through_postcard::<Bare>(&old).is_ok());
}

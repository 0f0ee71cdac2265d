//! Which of a chart's timers a saved one is, and what it has left.

use crate::{through_both, through_json};
use serde_json::{Value, json};
use statechart_runtime::statechart;
use std::time::Duration;

const HOUR: Duration = Duration::from_secs(3600);

statechart! {
    #[derive(serde::Serialize, serde::Deserialize)]
    machine Old {
        state Unpaid { after 72h do remind; after 168h => Cancelled; }
        final Cancelled;
    }
    #[derive(serde::Serialize, serde::Deserialize)]
    #[statechart(was = "Old")]
    machine New {
        state Unpaid { after 24h do remind; after 72h => Cancelled; }
        final Cancelled;
    }
}

struct Reminders(u8);

impl OldActions for Reminders {
    fn remind(&mut self) {
        self.0 += 1;
    }
}

impl NewActions for Reminders {
    fn remind(&mut self) {
        self.0 += 1;
    }
}

#[test]
fn an_order_whose_timers_were_both_retuned_is_cancelled_with_no_second_reminder() {
    let mut old = Old::start(&mut Reminders(0));
    let _ = old.advance(100 * HOUR, &mut Reminders(0));
    let of_format_1 = json!({"format": 1, "machine": "Old", "state": {
        "clock": null, "leaves": ["Unpaid"], "suspended": [], "history": {}, "deferred": [], "data": {},
        "timers": [["Unpaid", "after 72h", null], ["Unpaid", "after 168h", 68 * HOUR]]}});
    let [first, second] = through_both::<New>(&old);
    for mut order in [first, second, through_json(&of_format_1).unwrap()] {
        let mut reminders = Reminders(0);
        let _ = order.advance(Duration::ZERO, &mut reminders);
        assert_eq!((order.state(), reminders.0), (NewState::Cancelled, 0));
    }
}

/// A save of a state `A` with these timers, after so many seconds. Their guards are false.
macro_rules! saved {
    ($seconds:literal, $($timers:tt)*) => {{
        statechart! {
            #[allow(statechart::all)]
            #[derive(serde::Serialize)]
            machine M { clock 1hz; events { X, Y, Z } state A { $($timers)* } state B; state C; }
        }
        let mut machine = M::start(&mut ());
        let _ = machine.advance($seconds, &mut ());
        serde_json::to_value(machine).unwrap()
    }};
}

/// What each of these timers has left once it has loaded the save.
macro_rules! loaded {
    ($save:expr, $($timers:tt)*) => {{
        statechart! {
            #[allow(statechart::all)]
            #[derive(serde::Serialize, serde::Deserialize)]
            machine M { clock 1hz; events { X, Y, Z } state A { $($timers)* } state B; state C; }
        }
        times_left(&through_json::<M>(&$save).unwrap())
    }};
}

fn times_left(machine: &impl serde::Serialize) -> Vec<Option<u64>> {
    let save = serde_json::to_value(machine).unwrap();
    let timers = save["state"]["timers"].as_array().unwrap();
    timers.iter().map(|timer| timer["left"].as_u64()).collect()
}

fn of_format_1(timers: Value) -> Value {
    json!({"format": 1, "machine": "M", "state": {
        "clock": 1, "leaves": ["A"], "suspended": [], "history": {}, "timers": timers, "deferred": [], "data": {}}})
}

#[test]
fn was_wins_over_a_name_and_over_what_a_timer_does() {
    let save = saved!(3, after 10s => B; timer t every 2s do raise X; after 1s do raise Y;);
    assert_eq!(
        loaded!(save, #[statechart(was = "t")] after 20s => B;),
        [Some(19)]
    );
    assert_eq!(
        loaded!(save, #[statechart(was = "after 10s")] timer t after 20s do raise X;),
        [Some(17)]
    );
    assert_eq!(
        loaded!(save, after 5s do raise Y; #[statechart(was = "after 1000ms")] after 9s do raise Z;),
        [Some(5), None]
    );
}

#[test]
fn was_wins_over_a_length_in_format_1() {
    let save = of_format_1(json!([["A", "after 72s", null], ["A", "after 168s", 68]]));
    assert_eq!(
        loaded!(save, #[statechart(was = "after 168s")] after 72s if { false } => B;),
        [Some(0)]
    );
    let save = of_format_1(json!([["A", "after time(1, 2)", 4]]));
    assert_eq!(
        loaded!(save, #[statechart(was = "after time(1,2)")] after 9s;),
        [Some(4)]
    );
}

#[test]
fn a_timer_is_known_by_its_target_when_its_actions_and_length_change() {
    let save = saved!(3, after 10s => B;);
    assert_eq!(
        loaded!(save, after 10s => C; after 20s => B do raise X;),
        [Some(10), Some(17)]
    );
}

#[test]
fn a_length_hands_on_having_fired_only_to_a_timer_with_the_same_target() {
    let save = saved!(9, after 5s do raise X;);
    assert_eq!(loaded!(save, after 5s do raise Y;), [None]);
    assert_eq!(loaded!(save, after 5s if { false } => B;), [Some(0)]);
    assert_eq!(loaded!(save, after 6s do raise Y;), [Some(6)]);
}

#[test]
fn timers_that_do_the_same_go_by_their_guards_then_their_lengths_then_their_order() {
    let save = saved!(30, after 24s do raise X; after 48s do raise X;);
    assert_eq!(
        loaded!(save, after 48s do raise X; after 24s do raise X;),
        [Some(18), None]
    );
    assert_eq!(
        loaded!(save, after 26s do raise X; after 50s do raise X;),
        [None, Some(20)]
    );
    // Either may be the one that fired, so neither is spent.
    assert_eq!(
        loaded!(save, after 48s do raise X; after 72s do raise X;),
        [Some(18), Some(48)]
    );
    assert_eq!(loaded!(save, after 72s do raise X;), [Some(48)]);

    let save = saved!(3, after 2s if in(B) => C; after 8s if in(C) => C;);
    assert_eq!(
        loaded!(save, after 2s if in(C) => C; after 8s if in(B) => C;),
        [Some(0), None]
    );
}

#[test]
fn a_timer_that_repeats_or_always_leaves_is_never_spent() {
    let save = saved!(9, after 5s if { false } => B; after 4s do raise X;);
    assert_eq!(
        loaded!(save, after 7s => B; every 4s do raise X;),
        [Some(2), Some(0)]
    );

    let save = of_format_1(json!([["A", "after 5s", null], ["A", "t", null]]));
    assert_eq!(
        loaded!(save, after 5s => B; timer t after 7s => C;),
        [Some(0), Some(7)]
    );
    assert_eq!(
        loaded!(save, after 5s; timer t after 7s => C; on X do stop t;),
        [None, None]
    );
}

#[test]
fn only_a_save_of_format_3_can_hold_a_timer_whose_attempt_failed() {
    statechart! {
        #[derive(serde::Serialize, serde::Deserialize)]
        machine M { clock 1hz; error (); state A { after 5s => B do { Err(()) }?; } final B; }
    }
    let mut save = serde_json::to_value(M::start(&mut ()).unwrap()).unwrap();
    save["state"]["timers"][0]["ran"] = json!(5);
    save["state"]["timers"][0]["left"] = Value::Null;
    let saves = [save, of_format_1(json!([["A", "after 5s", null]]))];
    let deadlines = saves.map(|save| through_json::<M>(&save).unwrap().next_deadline());
    assert_eq!(deadlines, [None, Some(0)]);
}

#[test]
fn a_timeout_that_a_panic_kept_from_starting_has_its_whole_time() {
    statechart! {
        #[allow(statechart::all)]
        #[derive(serde::Serialize, serde::Deserialize)]
        machine M { clock 1hz; state A { on Go => B; } state B { enter do { assert!("".contains('x')); }; after 5s => A; } }
    }
    let mut machine = M::start(&mut ());
    let go = std::panic::AssertUnwindSafe(|| machine.send(MEvent::Go, &mut ()));
    assert!(std::panic::catch_unwind(go).is_err());
    for loaded in through_both::<M>(&machine) {
        assert_eq!(
            (loaded.state(), loaded.next_deadline()),
            (MState::B, Some(5))
        );
    }
}

#[test]
fn a_timer_that_pushes_or_has_nothing_to_pop_to_stays_fired() {
    statechart! {
        #[allow(statechart::all)]
        #[derive(serde::Serialize, serde::Deserialize, Debug, PartialEq)]
        machine M { clock 1hz; stack S { state A { after 1s => pop; after 2s => push B; } state B { after 1s => pop; } } }
    }
    let mut machine = M::start(&mut ());
    for _ in 0..4 {
        let _ = machine.advance(1, &mut ());
        assert!(
            through_both::<M>(&machine)
                .iter()
                .all(|loaded| *loaded == machine)
        );
    }
    assert_eq!(times_left(&machine), [None, None]);
}

#[test]
fn format_1_knows_a_retuned_timer_by_its_place_if_none_was_added_or_removed() {
    let save = of_format_1(json!([["A", "after 5s", null], ["A", "after 1min", 15]]));
    assert_eq!(
        loaded!(save, after 6s; after 90s => B;),
        [Some(6), Some(45)]
    );
    assert_eq!(
        loaded!(save, after 5s; after 90s => B; after 7s;),
        [None, Some(90), Some(7)]
    );
}

#[test]
fn a_save_opens_from_a_store_that_puts_its_format_last() {
    statechart! {
        #[derive(serde::Deserialize)]
        machine M { clock 1hz; state A { after 10s => B; } final B; }
    }
    for save in [
        saved!(3, after 10s => B;),
        of_format_1(json!([["A", "after 10s", 7]])),
    ] {
        let text = format!(
            r#"{{"state": {}, "machine": "M", "format": {}}}"#,
            save["state"], save["format"]
        );
        assert_eq!(
            serde_json::from_str::<M>(&text).unwrap().next_deadline(),
            Some(7)
        );
    }
}

#[test]
fn the_longest_timers_stay_spent_or_idle() {
    statechart! {
        #[allow(statechart::all)]
        #[derive(serde::Serialize, serde::Deserialize, Debug, PartialEq)]
        machine M {
            clock 1hz;
            stack S {
                state A { after 4294967295 ticks; on Go => push B; }
                state B { timer t after 4294967295 ticks; after 4294967294 ticks; on Halt do stop t; on Go => pop; }
            }
        }
    }
    let mut machine = M::start(&mut ());
    for event in [
        MEvent::Go,
        MEvent::Halt,
        MEvent::Go,
        MEvent::Halt,
        MEvent::Go,
    ] {
        assert!(
            through_both::<M>(&machine)
                .iter()
                .all(|loaded| *loaded == machine)
        );
        let _ = machine.send(event, &mut ());
        assert!(
            through_both::<M>(&machine)
                .iter()
                .all(|loaded| *loaded == machine)
        );
        let _ = machine.advance(u32::MAX, &mut ());
        assert!(
            through_both::<M>(&machine)
                .iter()
                .all(|loaded| loaded.next_deadline().is_none())
        );
    }
}

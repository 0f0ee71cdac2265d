use crate::Log;
use statechart_runtime::{Outcome, StartError, statechart};
use std::time::Duration;

statechart! {
    #[statechart(start_in)]
    #[allow(statechart::all)]
    machine Shop(limit: u8) {
        error u8;
        action note(what: &str);
        initial Open.Till.Counting(4) do note("initial");
        parallel Open {
            enter do note("open");
            state Door { initial Shut do note("door"); state Shut; state Ajar { enter do note("ajar"); after 5s => Shut; } final Gone; }
            state Till {
                state Empty { let coins: u8 = count(); }
                state Counting(coins: u8);
                final Cashed;
            }
            on done => Closed do note("done");
        }
        state Away { state Trip(days: u8); state Home; }
        choice Deciding { else => Closed; }
        state Closed { if { *limit == 0 } => Spinning do note("settled"); }
        state Spinning { always => reenter Spinning; }
        state Broken { enter do fail()?; }
    }
}

impl ShopActions for Log {
    fn note(&mut self, what: &str) {
        if self.0.len() < 9 {
            self.say(what);
        }
    }
    fn count(&mut self) -> u8 {
        7
    }
    fn fail(&mut self) -> Result<(), u8> {
        Err(9)
    }
}

use ShopStateId::{
    Ajar, Away, Broken, Cashed, Closed, Counting, Deciding, Empty, Gone, Home, Open, Shut, Trip,
};

#[test]
fn both_make_data_and_start_timers_and_only_start_in_runs_enter_actions() {
    let mut log = Log::default();
    let started = Shop::start_in(&[Ajar], 1, &mut log).unwrap();
    assert_eq!(log.take(), "open ajar");
    let restored = Shop::restore_in(&[Ajar], 1, &mut log).unwrap();
    assert_eq!(log.take(), "");
    for shop in [started, restored] {
        assert_eq!(shop.active().collect::<Vec<_>>(), [Ajar, Empty]);
        assert_eq!(
            (shop.next_deadline(), shop.empty_data().unwrap().coins),
            (Some(Duration::from_secs(5)), 7)
        );
    }
}

#[test]
fn what_the_ids_leave_open_starts_as_usual() {
    let mut log = Log::default();
    assert_eq!(
        Shop::start_in(&[], 1, &mut log)
            .unwrap()
            .active()
            .collect::<Vec<_>>(),
        [Shut, Counting]
    );
    assert_eq!(log.take(), "initial open door");
    assert_eq!(
        Shop::restore_in(&[], 1, &mut log)
            .unwrap()
            .active()
            .collect::<Vec<_>>(),
        [Shut, Counting]
    );
    assert_eq!(log.take(), "");
    assert_eq!(
        Shop::start_in(&[Open, Open], 1, &mut log)
            .unwrap()
            .active()
            .collect::<Vec<_>>(),
        [Shut, Empty]
    );
}

#[test]
fn a_state_gets_the_parameters_that_an_initial_has_for_it() {
    let shop = Shop::restore_in(&[Counting, Ajar], 1, &mut Log::default()).unwrap();
    assert_eq!(shop.counting_data().unwrap().coins, 4);
}

#[test]
fn only_start_in_raises_done() {
    let mut log = Log::default();
    assert!(
        Shop::restore_in(&[Gone, Cashed], 1, &mut log)
            .unwrap()
            .is_in(Cashed)
    );
    assert!(
        Shop::start_in(&[Gone, Cashed], 1, &mut log)
            .unwrap()
            .is_in(Closed)
    );
    assert_eq!(log.take(), "open done");
}

#[test]
fn bad_ids_are_named_before_any_action_runs() {
    let mut log = Log::default();
    let bad: [&[ShopStateId]; 5] = [
        &[Empty, Shut, Ajar],
        &[Ajar, Home],
        &[Deciding],
        &[Trip],
        &[Away],
    ];
    assert_eq!(
        bad.map(|ids| Shop::start_in(ids, 1, &mut log).unwrap_err().to_string()),
        [
            "`Shut` and `Ajar` exclude each other",
            "`Ajar` and `Home` exclude each other",
            "a machine cannot start in the choice `Deciding`",
            "nothing hands `Trip` its parameters",
            "nothing hands `Trip` its parameters",
        ]
    );
    assert_eq!(log.take(), "");
    assert!(Shop::start_in(&[Away, Home], 1, &mut log).is_ok());
}

#[test]
fn a_failure_or_a_runaway_while_settling_is_the_error() {
    let mut log = Log::default();
    assert_eq!(
        Shop::start_in(&[Broken], 1, &mut log).unwrap_err(),
        StartError::Action(9)
    );
    assert_eq!(
        Shop::restore_in(&[Closed], 0, &mut log).unwrap_err(),
        StartError::Runaway(Outcome::Livelock)
    );
    assert_eq!(log.take(), "settled");
}

//! What actions, guards, targets and blocks are given.

use crate::Log;
use statechart_runtime::statechart;
use std::any::type_name_of_val;

#[test]
fn from_is_the_first_leaf_under_the_source_and_to_is_the_first_target() {
    use TripEvent::{Back, Close, Leave, Open, Split};
    statechart! {
        machine Trip {
            action arrive(from: Option<TripStateId>, to: Option<TripStateId>) -> ();
            stack Screens {
                state Map {
                    exit do arrive(from, to);
                    resume do arrive(from, to);
                    parallel Home {
                        let first: () = arrive(from, to);
                        history Last;
                        state Left { state L1; state L2; }
                        state Right { state R1; state R2; on Leave => Away; }
                    }
                    state Away { enter do arrive(from, to); on Back => Home.Last; on Split => R2 & L2; }
                    on Open => push Menu;
                }
                state Menu { enter do arrive(from, to); on Close => pop; }
            }
        }
    }
    impl TripActions for Log {
        fn arrive(&mut self, from: Option<TripStateId>, to: Option<TripStateId>) {
            let [from, to] = [from, to].map(|id| id.map_or("-", TripStateId::name));
            self.say(format_args!("{from}>{to}"));
        }
    }
    let mut log = Log::default();
    let mut trip = Trip::start(&mut log);
    for event in [Leave, Back, Leave, Split, Open, Close] {
        trip.send(event, &mut log);
    }
    assert_eq!(
        log.take(),
        "->- R1>Away Away>Home R1>Away Away>R2 L2>Menu Menu>Map"
    );
}

#[test]
fn the_users_own_from_hides_the_transitions() {
    statechart! { machine Mail(from: u8) { state A { enter do note(from, to); } } }
    impl MailActions for Log {
        fn note(&mut self, from: u8, to: Option<MailStateId>) {
            self.say(format_args!("{from} {to:?}"));
        }
    }
    let mut log = Log::default();
    Mail::start(7, &mut log);
    assert_eq!(log.take(), "7 None");
}

#[test]
fn a_targets_arguments_are_evaluated_after_the_actions() {
    statechart! {
        machine Tally {
            state A { let n: u8 = 1; on Go => B(n, { *n * 10 }) do { *n += 1; }; }
            state B(n: u8, tens: u8);
        }
    }
    let mut tally = Tally::start(&mut ());
    tally.a_data_mut().unwrap().n = 4;
    tally.send(TallyEvent::Go, &mut ());
    let data = tally.b_data().unwrap();
    assert_eq!((data.n, data.tens), (5, 50));
    assert!(tally.a_data_mut().is_none());
}

#[test]
fn a_mutable_reference_is_reborrowed_for_each_action() {
    statechart! {
        machine Twice<'a>(own: &'a mut u8) {
            hook update(lent: &mut u8);
            action bump(n: &mut u8);
            during update do bump(lent), bump(own);
            state A { during update do bump(lent), bump(own); }
        }
    }
    impl TwiceActions<'_> for () {
        fn bump(&mut self, n: &mut u8) {
            *n += 1;
        }
    }
    let (mut own, mut lent) = (0, 10);
    Twice::start(&mut own, &mut ()).update(&mut lent, &mut ());
    assert_eq!((own, lent), (2, 12));
}

#[test]
fn capitalised_names_and_paths_are_rusts() {
    const DEBOUNCE: u32 = 3;
    statechart! {
        machine Pad {
            clock 1hz;
            events { Key(u32), Level(Option<u32>) }
            action show(a: Option<u32>, b: u32);
            guard is_over(n: u32, limit: u32);
            state A {
                let last: Option<u32> = Some(1);
                after DEBOUNCE do show(last, u32::MIN);
                on Key(DEBOUNCE) do show(None, DEBOUNCE);
                on Level(Some(n)) if is_over(n, 5) do show(Some(2), n);
            }
        }
    }
    impl PadActions for Log {
        fn show(&mut self, a: Option<u32>, b: u32) {
            self.say(format_args!("{a:?},{b}"));
        }
        fn is_over(&self, n: u32, limit: u32) -> bool {
            n > limit
        }
    }
    let mut log = Log::default();
    let mut pad = Pad::start(&mut log);
    pad.advance(3, &mut log);
    for n in [3, 6] {
        pad.send(PadEvent::Key(n), &mut log);
        pad.send(PadEvent::Level(Some(n)), &mut log);
    }
    assert_eq!(log.take(), "Some(1),0 None,3 Some(2),6");
}

#[test]
fn only_the_blocks_of_actions_and_initialisers_get_mutable_references() {
    /// How many of the two are `&mut`.
    fn mutable(cx: &impl Sized, data: &impl Sized) -> u32 {
        let names = [type_name_of_val(cx), type_name_of_val(data)];
        names
            .map(|name| u32::from(name.starts_with("&mut")))
            .iter()
            .sum()
    }
    statechart! {
        machine Refs(n: u8) {
            clock 1hz;
            context cx: u32;
            state A {
                let in_initialiser: u32 = { mutable(&cx, &n) };
                after { mutable(&cx, &n) };
                on Go if { mutable(&cx, &n) == 0 } => B({ mutable(&cx, &n) }) do { *cx = mutable(&cx, &n); };
            }
            state B(in_argument: u32);
        }
    }
    let mut in_action = 0;
    let mut refs = Refs::start(0, &mut in_action);
    assert_eq!(refs.a_data().unwrap().in_initialiser, 2);
    assert_eq!(refs.next_deadline(), Some(0));
    refs.send(RefsEvent::Go, &mut in_action);
    assert_eq!((in_action, refs.b_data().unwrap().in_argument), (2, 0));
}

#[test]
fn a_view_takes_its_own_context_whatever_the_machines_is() {
    statechart! {
        machine Sign {
            context log: Log;
            view draw(out: &mut String);
            state A { during draw do paint(out); }
        }
    }
    impl SignViews for char {
        fn paint(&self, out: &mut String) {
            out.push(*self);
        }
    }
    let mut out = String::new();
    Sign::start(&mut Log::default()).draw(&mut out, &'x');
    assert_eq!(out, "x");
}

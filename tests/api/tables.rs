//! Charts whose dispatch is a look-up must still behave like any other.

use crate::Log;
use statechart_runtime::machine::Inspect;
use statechart_runtime::{Outcome, Step, statechart};

#[test]
fn a_chart_without_actions_is_still_observed_step_by_step() {
    use Outcome::{Handled, Ignored};
    use PhoneEvent::{Break, Dial, Hang, Lift};
    statechart! {
        machine Phone {
            events { Lift, Dial, Hang, Break }
            state Idle { on Lift => Busy; }
            state Busy { state Tone { on Dial => Ringing; } state Ringing { on Dial; } on Hang => Idle; }
            on Break => Broken;
            final Broken;
        }
    }
    impl PhoneActions for Log {
        fn observe(&mut self, step: Step<PhoneStateId, PhoneEventId>) {
            self.say(format_args!("{step};"));
        }
    }
    let mut log = Log::default();
    let mut phone = Phone::start(&mut log);
    assert_eq!(
        [Dial, Lift, Dial, Dial].map(|event| phone.send(event, &mut log)),
        [Ignored, Handled, Handled, Handled]
    );
    assert_eq!(phone.state(), PhoneState::Busy(PhoneBusy::Ringing));
    log.take();
    assert_eq!(
        [Hang, Hang, Break, Break].map(|event| phone.send(event, &mut log)),
        [Handled, Ignored, Handled, Ignored]
    );
    let expected = "exit Ringing; exit Busy; Busy => Idle on Hang; enter Idle; ignored Hang; \
        exit Idle; (machine) => Broken on Break; enter Broken; exit Broken;";
    assert_eq!(log.take(), expected);
}

#[test]
fn a_large_chart_ignores_exactly_what_no_active_state_hears() {
    statechart! {
        fragment Filler { state A; state B; state C; state D; state E; state F; state G; state H; }
        #[allow(statechart::all)]
        machine Large {
            events {
                E0, E1, E2, E3, E4, E5, E6, E7, E8, E9, E10, E11, E12, E13, E14, E15, E16, E17, E18, E19,
                E20, E21, E22, E23, E24, E25, E26, E27, E28, E29, E30, E31, E32, E33, Next,
            }
            state Plain { state Inner { on E31; } include Filler; on E32; on Next => Regions; }
            parallel Regions { state Left { on E1; } state Right { on E33; } on Next => Layers; }
            stack Layers { state Top { on E2; on Next => Anything; } }
            state Anything { on _; include Filler; }
            on E0;
        }
    }
    let mut large = Large::start(&mut ());
    let mut heard = || {
        let events = LargeEventId::ALL
            .into_iter()
            .filter_map(|id| LargeEvent::from_name(id.name()));
        let taken = events.filter(|&event| large.send(event, &mut ()) == Outcome::Handled);
        taken.map(|event| event as u8).collect::<Vec<_>>()
    };
    assert_eq!(
        [heard(), heard(), heard()],
        [&[0, 31, 32, 34][..], &[0, 1, 33, 34], &[0, 2, 34]]
    );
    assert_eq!(heard().len(), 35);
}

include!(concat!(env!("OUT_DIR"), "/ring.rs"));

#[test]
fn three_hundred_states_in_a_ring_are_each_reached_and_named() {
    let mut ring = Ring::start(&mut ());
    for n in 0..300 {
        let id = ring.active().next().unwrap();
        assert_eq!(format!("{:?} {id:?}", ring.state()), format!("S{n} S{n}"));
        ring.send(RingEvent::Next, &mut ());
    }
    for _ in 0..296 {
        ring.send(RingEvent::Next, &mut ());
    }
    let halved = [(); 4].map(|()| (ring.send(RingEvent::Half, &mut ()), ring.state()));
    let expected = [
        (Outcome::Handled, RingState::S148),
        (Outcome::Handled, RingState::S74),
        (Outcome::Handled, RingState::S37),
        (Outcome::Ignored, RingState::S37),
    ];
    assert_eq!(halved, expected);
}

include!(concat!(env!("OUT_DIR"), "/tower.rs"));

impl TowerActions for Vec<usize> {
    fn left(&mut self, leaf: usize) {
        self.push(leaf);
    }
}

#[test]
fn each_leaf_of_a_large_tree_is_reached_named_and_known_by_its_ancestors() {
    let mut left = Vec::new();
    let mut tower = Tower::start(&mut left);
    for n in 0..625 {
        let [a, b, c, d] = [125, 25, 5, 1].map(|unit| n / unit % 5);
        assert_eq!(
            format!("{:?}", tower.state()),
            format!("A{a}(B{b}(C{c}(D{d})))")
        );

        let [leaf] = tower.active().collect::<Vec<_>>()[..] else {
            panic!("one leaf is active");
        };
        assert_eq!(leaf.name(), format!("A{a}.B{b}.C{c}.D{d}"));
        let outward: Vec<_> = std::iter::successors(Some(leaf), |id| id.parent()).collect();
        assert_eq!(
            format!("{outward:?}"),
            format!("[A{a}B{b}C{c}D{d}, A{a}B{b}C{c}, A{a}B{b}, A{a}]")
        );
        let active = TowerStateId::ALL.into_iter().filter(|&id| tower.is_in(id));
        assert_eq!(active.rev().collect::<Vec<_>>(), outward);
        assert_eq!(
            tower.inspect().events().collect::<Vec<_>>(),
            ["Home", &format!("E{n}")]
        );

        let [other, own] =
            [(n + 1) % 625, n].map(|n| TowerEvent::from_name(&format!("E{n}")).unwrap());
        assert_eq!(
            [other, own].map(|event| tower.can(&event, &left)),
            [false, true]
        );
        assert_eq!(
            [other, own].map(|event| tower.send(event, &mut left)),
            [Outcome::Ignored, Outcome::Handled]
        );
    }
    assert_eq!(left, (0..625).collect::<Vec<_>>());
}

include!(concat!(env!("OUT_DIR"), "/inbox.rs"));

impl InboxActions for Vec<String> {
    fn keep(&mut self, text: String) {
        self.push(text);
    }
}

#[test]
fn a_large_charts_guards_leave_a_payload_whole_for_its_actions() {
    use Outcome::{Handled, Ignored};
    let mut kept = Vec::new();
    let mut inbox = Inbox::start(&mut kept);
    let texts = ["long", "no", "", "long"];
    let outcomes = texts.map(|text| inbox.send(InboxEvent::Letter(text.to_owned()), &mut kept));
    assert_eq!(outcomes, [Handled, Ignored, Handled, Ignored]);
    assert_eq!(kept, ["long", ""]);
}

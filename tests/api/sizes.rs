use statechart_runtime::statechart;

#[test]
fn three_regions_and_a_history_fit_a_byte() {
    assert_eq!(size_of::<crate::charts::player::Player>(), 1);
}

#[test]
fn timers_that_never_run_together_share_a_slot() {
    assert_eq!(size_of::<crate::charts::ghosts::Ghost>(), 12);
}

#[test]
fn a_literal_timer_takes_the_bits_that_it_needs_beside_the_states() {
    statechart! {
        machine Blinker { state Off { after 500ms => On; } state On { after 500ms => Off; } }
        machine Ticking { clock 60hz; state Off { after 500ms => On; } state On { after 500ms => Off; } }
        machine Ghost {
            state Hunting {
                history Mode;
                state Scatter { after 7s => Chase; }
                state Chase { after 20s => Scatter; }
                on Energizer => Frightened;
            }
            state Frightened { after 6s => Hunting.Mode; }
        }
    }
    assert_eq!(
        [
            size_of::<Blinker>(),
            size_of::<Ticking>(),
            size_of::<Ghost>()
        ],
        [4, 1, 8]
    );
}

#[test]
fn two_hundred_and_fifty_six_leaves_fit_a_byte_however_they_nest() {
    statechart! {
        fragment Four { state A; state B; state C; state D; }
        fragment Sixteen { state E { include Four; } state F { include Four; } state G { include Four; } state H { include Four; } }
        fragment SixtyFour { state I { include Sixteen; } state J { include Sixteen; } state K { include Sixteen; } state L { include Sixteen; } }
        #[allow(statechart::all)]
        machine Wide {
            state M { include SixtyFour; } state N { include SixtyFour; } state O { include SixtyFour; } state P { include SixtyFour; }
            on Jump => P.L.H.D do raise Jumped;
        }
    }
    let mut wide = Wide::start(&mut ());
    wide.send(WideEvent::Jump, &mut ());
    assert_eq!(
        (size_of::<Wide>(), wide.active().next()),
        (1, Some(WideStateId::PLHD))
    );
}

#[test]
fn exclusive_states_share_their_storage_at_any_depth() {
    type Big = [[u8; 32]; 32];
    statechart! {
        #[allow(statechart::all)]
        machine Roomy {
            state A { let small: u8; state A1 { let big: Big; } state A2 { let big: Big; } }
            state B { let big: Big; state B1 { let small: u8; } }
            stack C { state C1 { let big: Big; } state C2 { let big: Big; } }
        }
    }
    assert!(size_of::<Roomy>() <= size_of::<Big>() + 8);
}

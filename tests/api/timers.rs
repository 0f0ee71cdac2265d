use crate::Log;
use statechart_runtime::{Outcome, statechart};
use std::time::Duration;

#[test]
fn time_never_drifts_however_it_is_cut_up() {
    statechart! {
        machine Clockwork {
            context log: Log;
            every 300ms do { log.say("root"); };
            state A { after 200ms => B do { log.say("a"); }; }
            state B { after 100ms => A do { log.say("b"); }; }
        }
    }
    let run = |steps: &[u64]| {
        let mut log = Log::default();
        let mut machine = Clockwork::start(&mut log);
        for &millis in steps {
            machine.advance(Duration::from_millis(millis), &mut log);
        }
        (log.take(), machine)
    };
    let (log, machine) = run(&[650]);
    assert_eq!(log, "a root b a root b");
    assert_eq!(
        machine.time_left(ClockworkStateId::A),
        Some(Duration::from_millis(150))
    );
    assert_eq!(run(&[199, 1, 0, 299, 151]), (log, machine));
    assert_eq!(
        format!("{:?}", run(&[0]).1),
        "Clockwork { state: A, timers: {A: 200ms}, next_deadline: Some(200ms) }"
    );
}

#[test]
fn a_firing_whose_guard_is_false_is_lost() {
    statechart! { #[allow(statechart::dead_end)] machine Once { clock 60hz; context cx: bool; state A { after 1s if { *cx } => B; } state B; } }
    let mut once = Once::start(&mut false);
    assert_eq!(once.next_deadline(), Some(60));
    assert_eq!(once.advance(60, &mut false), Outcome::Ignored);
    assert_eq!(
        (once.next_deadline(), once.advance(u32::MAX, &mut true)),
        (None, Outcome::Ignored)
    );
}

#[test]
fn every_asks_for_its_period_after_its_actions() {
    statechart! { machine Backoff { clock 1hz; state A { let wait: u32 = 1; every wait do { *wait *= 2; }; } } }
    let mut backoff = Backoff::start(&mut ());
    _ = backoff.advance(1 + 2 + 4, &mut ());
    assert_eq!(backoff.next_deadline(), Some(8));
}

#[test]
fn zero_and_the_longest_time_are_times_like_any_other() {
    statechart! {
        machine Ends {
            clock 1hz;
            state Idle { on Go => Short; }
            state Short { after 0s => Long; }
            state Long { after u32::MAX => Idle; }
        }
    }
    let mut ends = Ends::start(&mut ());
    ends.send(EndsEvent::Go, &mut ());
    assert_eq!(
        (ends.state(), ends.next_deadline()),
        (EndsState::Short, Some(0))
    );
    ends.advance(u32::MAX - 1, &mut ());
    assert_eq!(
        (ends.state(), ends.next_deadline()),
        (EndsState::Long, Some(1))
    );
    assert_eq!(
        (ends.advance(1, &mut ()), ends.state()),
        (Outcome::Handled, EndsState::Idle)
    );
}

#[test]
fn a_time_is_read_once_after_the_entry_actions() {
    statechart! {
        machine Fuse {
            clock 1hz;
            state A { let wait: u32 = 1; after 9s; after wait; enter do { *wait = 5; }; state B { after 2s; } }
        }
    }
    let mut fuse = Fuse::start(&mut ());
    fuse.a_data_mut().unwrap().wait = 100;
    fuse.advance(1, &mut ());
    assert_eq!(
        (fuse.time_left(FuseStateId::A), fuse.next_deadline()),
        (Some(4), Some(1))
    );
}

#[test]
fn a_time_is_exact_whatever_bits_it_is_kept_in() {
    use std::time::Duration;
    statechart_runtime::statechart! {
        #[allow(statechart::all)]
        machine Spans {
            stack Layers {
                parallel All {
                    state Zero { after 0s; }
                    state Full { after 255ns; }
                    state Word { after 4294967296ns; }
                    state Widest { after 9223372036854775807ns; }
                    state Beyond { after 9223372036854775808ns; }
                    on Pause => push Paused;
                }
                state Paused { after { Duration::MAX }; on Pause => pop; }
            }
        }
    }
    use SpansStateId::{Beyond, Full, Widest, Word, Zero};
    let left = |spans: &Spans| {
        [Zero, Full, Word, Widest, Beyond].map(|id| spans.time_left(id).map(|time| time.as_nanos()))
    };
    let mut spans = Spans::start(&mut ());
    assert_eq!(
        left(&spans),
        [0, 255, 1 << 32, (1 << 63) - 1, 1 << 63].map(Some)
    );
    spans.advance(Duration::from_nanos(254), &mut ());
    let before = spans.clone();
    spans.send(SpansEvent::Pause, &mut ());
    spans.advance(Duration::from_secs(1 << 40), &mut ());
    spans.send(SpansEvent::Pause, &mut ());
    assert_eq!(
        (&spans, left(&spans)[..3].to_vec()),
        (&before, vec![None, Some(1), Some((1 << 32) - 254)])
    );
    spans.advance(Duration::from_nanos((1 << 63) - 255), &mut ());
    assert_eq!(left(&spans), [None, None, None, None, Some(1)]);
    spans.advance(Duration::MAX, &mut ());
    assert_eq!(spans.next_deadline(), None);
}

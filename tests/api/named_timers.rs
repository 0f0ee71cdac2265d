use statechart_runtime::statechart;

statechart! {
    #[derive(serde::Serialize, serde::Deserialize)]
    machine Sender {
        clock 1hz;
        let backoff: u32 = 2;
        stack Screens {
            state Established {
                timer resend after backoff do { *backoff *= 2; }, restart resend;
                enter do stop resend;
                on Write do restart resend;
                on AllAcked do stop resend;
                on Pause => push Paused do restart resend;
                on Close => Closed do restart resend;
                state Probing { after 100s => Probing; }
            }
            state Paused { on Pause => pop; }
            state Closed { timer linger every 9s do stop linger; on Write => Established; }
        }
    }
}

fn after(events: &[SenderEvent]) -> Sender {
    let mut sender = Sender::start(&mut ());
    for &event in events {
        _ = sender.advance(1, &mut ());
        _ = sender.send(event, &mut ());
    }
    sender
}

fn left(sender: &Sender) -> [Option<u32>; 2] {
    [SenderStateId::Established, SenderStateId::Probing].map(|state| sender.time_left(state))
}

#[test]
fn a_timer_is_stopped_and_restarted_without_its_states_others() {
    use SenderEvent::{AllAcked, Write};
    assert_eq!(left(&after(&[])), [None, Some(100)]);
    assert_eq!(left(&after(&[Write, Write])), [Some(2), Some(98)]);
    assert_eq!(left(&after(&[Write, AllAcked])), [None, Some(98)]);
}

#[test]
fn a_restart_reads_the_time_again_also_after_firing() {
    let mut sender = after(&[SenderEvent::Write]);
    _ = sender.advance(2 + 4 + 1, &mut ());
    assert_eq!(left(&sender)[0], Some(7));
}

#[test]
fn a_restart_on_the_way_out_reaches_a_suspended_timer_and_no_other() {
    let mut paused = after(&[SenderEvent::Pause]);
    _ = paused.advance(50, &mut ());
    assert_eq!((left(&paused)[0], paused.next_deadline()), (Some(2), None));
    assert_eq!(after(&[SenderEvent::Close]).next_deadline(), Some(9));
}

#[test]
fn a_repeating_timer_can_stop_itself() {
    let mut sender = after(&[SenderEvent::Close]);
    _ = sender.advance(9, &mut ());
    assert_eq!(sender.next_deadline(), None);
}

#[test]
fn a_snapshot_knows_a_timer_by_its_name_and_keeps_it_stopped() {
    let saved = serde_json::to_value(after(&[])).unwrap();
    let timer = &saved["state"]["timers"][0];
    assert!(timer["timer"] == "resend" && timer["left"].is_null());
    assert_eq!(
        left(&serde_json::from_value(saved).unwrap()),
        [None, Some(100)]
    );
}

//! The root's vars and stopwatches may move into a state.

use crate::through_both;
use statechart_runtime::statechart;

statechart! {
    #[derive(serde::Serialize)]
    #[allow(statechart::all)]
    machine Old {
        clock 1hz;
        var tries: 0..=9;
        var hits: 0..=9;
        stopwatch age;
        state A { on Try do tries += 1, hits += 2; on Go => B; }
        state B;
    }

    #[derive(serde::Deserialize)]
    #[statechart(was = "Old")]
    #[allow(statechart::all)]
    machine New {
        clock 1hz;
        state A {
            #[statechart(was = "tries")] var tries: 0..=9;
            #[statechart(was = "hits")] var blows: 0..=9;
            #[statechart(was = "age")] stopwatch age;
        }
        state B { on Go => A; }
    }
}

fn played() -> Old {
    let mut old = Old::start(&mut ());
    let _ = old.send(OldEvent::Try, &mut ());
    let _ = old.advance(5, &mut ());
    old
}

#[test]
fn a_var_keeps_its_value_under_its_own_name_or_a_new_one() {
    for new in through_both::<New>(&played()) {
        assert_eq!(
            (new.a_tries(), new.a_blows(), new.a_age()),
            (Some(1), Some(2), Some(5))
        );
    }
}

#[test]
fn its_value_is_dropped_if_its_new_state_is_not_active() {
    let mut old = played();
    let _ = old.send(OldEvent::Go, &mut ());
    for mut new in through_both::<New>(&old) {
        assert_eq!(new.a_tries(), None);
        let _ = new.send(NewEvent::Go, &mut ());
        assert_eq!((new.a_tries(), new.a_age()), (Some(0), Some(0)));
    }
}

//! A traced program, for the browser's tests to start and restart. It is this test binary, run again.

use statechart_runtime::{statechart, trace};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

// `browser/program.js` takes the chart from here.
statechart! {
    #[statechart(trace)]
    machine Door {
        events { Push, Kick, Knock }
        state Closed {
            on Push => Open;
            on Kick if { true } => Broken do { splinter(); };
        }
        state Open { on Push | Knock => Closed; after 1h => Closed; }
        state Broken { on Push => Closed; }
    }
}

fn splinter() {
    panic!("the door is kicked in");
}

/// Each line of its input is `start [NAME]`, or a door's number and an event or some nanoseconds.
#[test]
#[ignore = "it is no test, and the browser's tests run it"]
fn doors() {
    if let Some(path) = std::env::var_os("EMPTIED_TRACE") {
        trace::to_file(path).unwrap();
    } else if std::env::var_os("STATECHART_TRACE").is_none() {
        return;
    }
    let mut doors = Vec::new();
    for line in std::io::stdin().lines().map(Result::unwrap) {
        let (first, rest) = line.split_once(' ').unwrap_or((&line, ""));
        if first == "start" {
            let mut door = Door::start(&mut ());
            if !rest.is_empty() {
                trace::name(&mut door, rest);
            }
            doors.push(door);
            continue;
        }
        let door = &mut doors[first.parse::<usize>().unwrap()];
        _ = catch_unwind(AssertUnwindSafe(|| match rest {
            "Push" => _ = door.send(DoorEvent::Push, &mut ()),
            "Kick" => _ = door.send(DoorEvent::Kick, &mut ()),
            "Knock" => _ = door.send(DoorEvent::Knock, &mut ()),
            nanos => _ = door.advance(Duration::from_nanos(nanos.parse().unwrap()), &mut ()),
        }));
    }
}

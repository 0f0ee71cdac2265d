//! Recording as firmware does it: `cargo test -p statechart-runtime --features critical-section`.

use core::fmt::{self, Write};
use statechart_runtime::trace;
use std::sync::Mutex;

statechart_runtime::statechart! {
    #[statechart(trace)]
    machine Lamp {
        state Off { on Flip => On; }
        state On { on Flip => Off; }
    }
}

static WIRE: Mutex<String> = Mutex::new(String::new());

/// It fails at the first transition that it is to write, and runs a machine as an interrupt might.
struct Port {
    has_failed: bool,
}

impl Write for Port {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        Lamp::start(&mut ());
        if text.contains("take") && !core::mem::replace(&mut self.has_failed, true) {
            return Err(fmt::Error);
        }
        WIRE.lock().unwrap().write_str(text)
    }
}

#[test]
fn a_writer_may_fail_or_be_interrupted_and_only_its_line_is_lost() {
    trace::to_fmt(Box::leak(Box::new(Port { has_failed: false })));
    let mut lamp = Lamp::start(&mut ());
    for _ in 0..3 {
        lamp.send(LampEvent::Flip, &mut ());
    }
    trace::stop();
    lamp.send(LampEvent::Flip, &mut ());
    assert_eq!(lamp.state(), LampState::Off);

    let wire = WIRE.lock().unwrap();
    let whole = wire
        .split(r#"{"statechart":1,"#)
        .filter(|line| line.ends_with("}\n"));
    let steps = whole.map(|line| line.split_once(r#""step":"#).unwrap().1.as_bytes()[0]);
    assert_eq!(steps.collect::<Vec<_>>(), b"023");
    assert!(
        wire.ends_with("\"outcome\":\"handled\",\"active\":[\"On\"]}\n"),
        "{wire}"
    );
}

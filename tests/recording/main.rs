//! `#[statechart(trace)]`, and where a trace can go. A process has one trace, so these take turns.

mod kiosk;

use serde_json::{Value, json};
use statechart_dsl::__private::passes::{self, Goal};
use statechart_runtime::{statechart, trace};
use std::io::{self, Write};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Mutex, MutexGuard, PoisonError};

statechart! {
    #[statechart(trace)]
    #[derive(serde::Serialize, serde::Deserialize, PartialOrd, Ord)]
    machine Lamp {
        state Off { on Flip => On; }
        state On { on Flip => Off; }
    }

    #[cfg_attr(test, derive(Copy), statechart(trace))]
    machine Switched { state Off { on Flip => On; } final On; }

    #[statechart(start_in, trace)]
    machine Shared<T: Clone> {
        events<'a>: Input<'a, T> { Text(&'a str), Thing(T) }
        state Off { on Text(text) if { text.is_empty() } => On; }
        state On { on Thing(_) => Off; }
    }

    #[cfg_attr(not(test), statechart(trace))]
    machine Unswitched { state Off { on Flip => On; } final On; }
}

enum Input<'a, T> {
    Text(&'a str),
    Thing(T),
    Unlisted,
}

fn turn() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Passes on what it is given, once its gate has opened.
struct Pipe(Sender<Vec<u8>>, Receiver<()>);

impl Write for Pipe {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let _ = self.1.recv();
        self.0.send(bytes.to_vec()).unwrap();
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The writer is stuck until `work` is done, which therefore never waits for it.
fn recorded(work: impl FnOnce()) -> Vec<Value> {
    let ((sender, written), (gate, opened)) = (mpsc::channel(), mpsc::channel());
    let recording = trace::to_writer(Pipe(sender, opened)).unwrap();
    let gate = gate;
    work();
    drop(gate);
    drop(recording);
    lines(&String::from_utf8(written.iter().flatten().collect()).unwrap())
}

fn lines(text: &str) -> Vec<Value> {
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn column(lines: &[Value], key: &str) -> Value {
    lines.iter().map(|line| line[key].clone()).collect()
}

/// With each instance known by the order of its first line.
fn renumbered(mut lines: Vec<Value>) -> Vec<Value> {
    let mut ids = Vec::new();
    for line in &mut lines {
        let id = (
            line.as_object_mut().unwrap().remove("process"),
            line["id"].clone(),
        );
        if !ids.contains(&id) {
            ids.push(id.clone());
        }
        line["id"] = json!(ids.iter().position(|other| *other == id));
    }
    lines
}

#[test]
fn the_recorder_writes_what_the_stored_trace_has() {
    let _turn = turn();
    let mut today = recorded(|| _ = kiosk::a_day());
    for line in &mut today {
        // The stored trace has only the first half of each fingerprint.
        line["chart"] = line["chart"].as_str().unwrap().split('-').next().into();
    }
    assert_eq!(
        renumbered(today),
        renumbered(lines(include_str!("format-1/kiosk.trace")))
    );
}

#[test]
fn no_writer_changes_what_the_machine_does_or_what_observe_hears() {
    struct Broken;
    impl Write for Broken {
        fn write(&mut self, _: &[u8]) -> io::Result<usize> {
            Err(io::ErrorKind::BrokenPipe.into())
        }
        fn flush(&mut self) -> io::Result<()> {
            std::panic::resume_unwind(Box::new(()))
        }
    }
    impl std::fmt::Write for Broken {
        fn write_str(&mut self, _: &str) -> std::fmt::Result {
            Lamp::start(&mut ());
            std::panic::resume_unwind(Box::new(()))
        }
    }

    let _turn = turn();
    trace::stop();
    let unrecorded = kiosk::a_day();
    assert!(unrecorded.len() > 30, "{unrecorded:?}");
    recorded(|| assert_eq!(kiosk::a_day(), unrecorded));
    let recording = trace::to_writer(Broken).unwrap();
    assert_eq!(kiosk::a_day(), unrecorded);
    drop(recording);
    trace::to_fmt(Box::leak(Box::new(Broken)));
    assert_eq!(kiosk::a_day(), unrecorded);
    trace::stop();
}

#[test]
fn a_clone_or_a_loaded_snapshot_is_another_instance_and_yet_equal() {
    let _turn = turn();
    let lines = recorded(|| {
        let mut first = Lamp::start(&mut ());
        first.send(LampEvent::Flip, &mut ());
        let mut clone = first.clone();
        let mut loaded: Lamp =
            serde_json::from_value(serde_json::to_value(&first).unwrap()).unwrap();
        assert!(first == clone && first == loaded && first.cmp(&loaded).is_eq());
        for lamp in [&mut clone, &mut loaded, &mut first] {
            lamp.send(LampEvent::Flip, &mut ());
        }
    });
    assert_eq!(column(&renumbered(lines), "id"), json!([0, 0, 1, 2, 0]));
}

#[test]
fn calls_are_counted_while_nothing_is_recorded() {
    let _turn = turn();
    trace::stop();
    let mut lamp = Lamp::start(&mut ());
    lamp.advance(std::time::Duration::from_nanos(5), &mut ());
    let lines = recorded(|| _ = lamp.send(LampEvent::Flip, &mut ()));
    assert_eq!(
        [column(&lines, "step"), column(&lines, "time")],
        [json!([2]), json!([5])]
    );
}

#[test]
fn starting_elsewhere_and_the_users_own_events_are_recorded() {
    let _turn = turn();
    let lines = recorded(|| {
        let mut machine = Shared::restore_in(&[SharedStateId::On], &mut ()).unwrap();
        for event in [Input::Thing(1), Input::Unlisted, Input::Text("")] {
            machine.send(event, &mut ());
        }
    });
    assert_eq!(
        column(&lines, "call"),
        json!(["start_in", "send", "send", "send"])
    );
    assert_eq!(column(&lines, "name"), json!([null, "Thing", null, "Text"]));
    assert_eq!(
        column(&lines, "active"),
        json!([["On"], ["Off"], ["Off"], ["On"]])
    );
}

#[test]
fn cfg_attr_decides_whether_there_is_a_recorder() {
    let _turn = turn();
    let lines = recorded(|| _ = (Switched::start(&mut ()), Unswitched::start(&mut ())));
    assert_eq!(column(&lines, "machine"), json!(["Switched"]));
    assert_eq!(size_of::<Unswitched>(), 1);
}

#[test]
fn without_the_attribute_the_code_knows_nothing_of_traces() {
    let code = |attribute: &str| {
        // The code tells where in the file the user's Rust is.
        let attribute = &format!("{attribute:40}");
        let chart = include_str!("format-1/kiosk.sc").replace("#[statechart(trace)]", attribute);
        let syntax = passes::read("kiosk.sc".as_ref(), chart.as_bytes());
        passes::run(syntax, &Goal::code_for_a_file(), None).machines[0]
            .code
            .to_string()
    };
    assert!(code("#[statechart(trace)]").contains("recorder"));
    assert!(!code("").contains("recorder") && !code("").contains("trace"));
    assert!(code("#[cfg_attr(x, statechart(trace))]").starts_with(&code("#[cfg(not(x))]")));
}

#[test]
fn a_file_is_emptied_and_has_each_line_at_once() {
    let _turn = turn();
    let path = format!("{}/emptied.trace", env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(&path, "old\n").unwrap();
    trace::to_file(&path).unwrap();
    Lamp::start(&mut ());
    let text = std::fs::read_to_string(&path).unwrap();
    trace::stop();
    assert_eq!(column(&lines(&text), "call"), json!(["start"]));
    assert!(trace::to_file(format!("{path}/inside")).is_err());
}

#[test]
fn processes_and_threads_share_the_file_that_the_environment_names() {
    let flip = || {
        let mut lamp = Lamp::start(&mut ());
        (0..199).for_each(|_| _ = lamp.send(LampEvent::Flip, &mut ()));
    };
    if std::env::var_os("STATECHART_TRACE").is_some() {
        return std::thread::scope(|scope| (0..3).for_each(|_| _ = scope.spawn(flip)));
    }
    let path = format!("{}/shared.trace", env!("CARGO_TARGET_TMPDIR"));
    let _ = std::fs::remove_file(&path);
    let children = [(); 3].map(|()| {
        let mut again = std::process::Command::new(std::env::current_exe().unwrap());
        again
            .arg("processes_and_threads")
            .env("STATECHART_TRACE", &path);
        again.stdout(std::process::Stdio::null()).spawn().unwrap()
    });
    assert_eq!(
        children.map(|mut child| child.wait().unwrap().success()),
        [true; 3]
    );
    let lines = renumbered(lines(&std::fs::read_to_string(&path).unwrap()));
    for id in 0..9 {
        let steps = lines
            .iter()
            .filter(|line| line["id"] == id)
            .map(|line| line["step"].as_u64());
        assert!(steps.eq((0..200).map(Some)), "instance {id}");
    }
}

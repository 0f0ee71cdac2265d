//! Any bytes are read as a trace, counted, and exported as a script that runs, however they arrive.

#![no_main]

#[allow(dead_code, unused_imports)]
#[path = "../../statechart-cli/src/trace/mod.rs"]
mod trace;

use statechart_dsl::__private::chart::{self, Chart};
use statechart_dsl::__private::interpret::Session;
use statechart_dsl::__private::plan::{self, Plan};
use trace::{Detail, Lexicon, Reader, Recording, Tally};

thread_local! {
    static MACHINE: (Chart, Plan, Lexicon) = {
        let chart = chart::from_text(include_str!("../../tests/recording/format-1/kiosk.sc")).0.remove(0);
        let (plan, lexicon) = (plan::build(&chart).0, Lexicon::new(&chart));
        (chart, plan, lexicon)
    };
}

fn read(bytes: &[u8], chunk: usize, tally: &mut Tally) -> Recording {
    let (mut reader, mut recording) = (Reader::default(), Recording::default());
    for bytes in bytes.chunks(chunk) {
        reader.feed(bytes, &mut |line| tally.add(line).and(recording.add(line)));
    }
    reader.rest(&mut |line| tally.add(line).and(recording.add(line)));
    recording
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    MACHINE.with(|(chart, plan, lexicon)| {
        let (mut whole, mut piecemeal) = (Tally::new(chart), Tally::new(chart));
        let recording = read(bytes, usize::MAX, &mut whole);
        assert_eq!(read(bytes, 7, &mut piecemeal).steps, recording.steps);
        assert_eq!(whole.transitions, piecemeal.transitions);
        for instance in &recording.instances {
            for detail in [Detail::EveryCall, Detail::Brief] {
                let export = trace::export(chart, plan, lexicon, &instance.steps, detail);
                let (mut session, _) = Session::start(chart, plan);
                for line in export.into_iter().flat_map(|script| script.lines) {
                    session.run_line(chart, plan, &line).unwrap();
                }
            }
        }
    });
});

//! Makes one call on the interpreter, within the reserve, and remembers how the long waits ended.
//!
//! Timers outside a cone cost a search nothing, but the interpreter has to fire each. And the runs to
//! all that lies behind a long wait begin with that wait.

use super::calls::PlannedCall;
use super::oracle::Planned;
use crate::search::Search;
use rustc_hash::FxHashMap;
use statechart_interpret::{Command, Machine, Recorder, Report};

/// In one call. The fewest are tried even when the reserve is spent.
const MOST_FIRINGS: u64 = 100_000;
const FEWEST_FIRINGS: u64 = 100;
/// The work of one, on the meter.
const FIRING_COST: u64 = 20;

/// A wait with so many firings is long.
const MANY_FIRINGS: usize = 1_000;
const MOST_REMEMBERED: usize = 32;

/// By input: what the guards said when the eventless transitions were last looked at.
pub type EventlessAnswers = FxHashMap<usize, bool>;

/// All that a call's course depends on.
#[derive(PartialEq)]
struct Outset {
    command: Command,
    call: PlannedCall,
    machine: Machine,
    settings: Vec<Command>,
    answers: EventlessAnswers,
}

pub struct LongWait {
    outset: Outset,
    /// With only this call's lines in its script.
    recorder: Recorder,
    answers: EventlessAnswers,
    report: Report,
}

impl Search<'_> {
    /// `None` if the command is refused, or would fire more timers than the reserve pays for.
    pub(super) fn force(
        &self,
        recorder: &mut Recorder,
        answers: &mut EventlessAnswers,
        call: &PlannedCall,
        command: Command,
    ) -> Option<Report> {
        let outset = matches!(command, Command::Advance(_)).then(|| Outset {
            command: command.clone(),
            call: call.clone(),
            machine: recorder.session.machine.clone(),
            settings: recorder.session.settings(),
            answers: answers.clone(),
        });
        let mut waits = self.long_waits.borrow_mut();
        if let Some(known) = (waits.iter()).find(|known| Some(&known.outset) == outset.as_ref()) {
            recorder.session = known.recorder.session.clone();
            recorder.script.extend_from_slice(&known.recorder.script);
            answers.clone_from(&known.answers);
            self.pay_aside(known.report.notices.len() as u64);
            return Some(known.report.clone());
        }

        let affordable = (self.reserve.get() / FIRING_COST).clamp(FEWEST_FIRINGS, MOST_FIRINGS);
        recorder.session.most_firings = affordable as usize;
        let (lines, mut oracle) = (recorder.script.len(), Planned::new(self, call, answers));
        let report = (recorder.force(self.chart, self.plan, command, &mut oracle)).ok();
        let firings = (report.as_ref()).map_or(affordable, |report| report.firings as u64);
        self.pay_aside(firings * FIRING_COST);

        let report = report?;
        let is_kept = report.firings >= MANY_FIRINGS && waits.len() < MOST_REMEMBERED;
        waits.extend(outset.filter(|_| is_kept).map(|outset| LongWait {
            outset,
            recorder: Recorder {
                session: recorder.session.clone(),
                script: recorder.script[lines..].to_vec(),
            },
            answers: answers.clone(),
            report: report.clone(),
        }));
        Some(report)
    }
}

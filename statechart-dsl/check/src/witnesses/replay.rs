//! Makes planned calls on the interpreter, and writes the script that does so.

use super::calls::PlannedCall;
use super::oracle::Planned;
use super::waits::EventlessAnswers;
use crate::model::{Cause, Mark};
use crate::search::Search;
use statechart_chart::{Chart, EventId, TransitionId};
use statechart_interpret::{
    Answer, Asked, Command, Machine, Notice, Outcome, Recorder, Report, Session,
};
use statechart_plan::{Observation, Plan, longest_time};

/// A script so far, and the machine that has run it.
#[derive(Clone)]
pub struct Replay {
    recorder: Recorder,
    /// The states entered and the transitions taken, since this was last emptied.
    pub seen: Vec<Mark>,
    /// Whether each payload on the way is one that surely exists.
    pub is_sure: bool,
    /// The events that the last call ignored, and those that it dropped.
    pub ignored: Vec<EventId>,
    pub dropped: Vec<EventId>,
    /// Of the last call. `None` if that failed, or found the queue of deferred events full.
    pub outcome: Option<Outcome>,
    eventless_answers: EventlessAnswers,
}

pub fn takes(marks: impl Iterator<Item = Mark>) -> Vec<Mark> {
    marks
        .filter(|mark| matches!(mark, Mark::Attempt(_) | Mark::Take(_)))
        .collect()
}

pub fn marks_in(report: &Report) -> impl Iterator<Item = Mark> {
    report.notices.iter().filter_map(|notice| match *notice {
        Notice::Step(Observation::Enter(state), _) => Some(Mark::Enter(state)),
        Notice::Step(Observation::Attempt(transition), _) => Some(Mark::Attempt(transition)),
        Notice::Step(Observation::Take(transition, _), _) => Some(Mark::Take(transition)),
        _ => None,
    })
}

impl Replay {
    pub fn machine(&self) -> &Machine {
        &self.recorder.session.machine
    }

    /// Makes the last call again, under the same settings.
    #[cfg(feature = "tools")]
    pub fn repeat(&mut self, chart: &Chart, plan: &Plan) -> Option<Report> {
        let command = self.recorder.script.last()?.clone();
        self.recorder.say(chart, plan, command).ok()?
    }

    pub fn is_at_start(&self) -> bool {
        self.recorder.script.is_empty()
    }

    pub fn length(&self) -> usize {
        self.recorder.script.len()
    }

    /// Takes out the script so far, which spares copying it.
    #[cfg(feature = "tools")]
    pub fn take_script(&mut self) -> Vec<Command> {
        std::mem::take(&mut self.recorder.script)
    }

    pub fn lines(&self, chart: &Chart, plan: &Plan) -> Vec<String> {
        self.print(chart, plan, &self.recorder.script)
    }

    /// Waits that follow each other become one, if the machine then does the same.
    pub fn print(&self, chart: &Chart, plan: &Plan, script: &[Command]) -> Vec<String> {
        let mut joined: Vec<Command> = Vec::new();
        for command in script {
            match (joined.last_mut(), command) {
                (Some(Command::Advance(earlier)), Command::Advance(time))
                    if *earlier + time <= longest_time(chart) =>
                {
                    *earlier += time
                }
                _ => joined.push(command.clone()),
            }
        }
        let course = |script: &[Command]| {
            let (mut session, mut marks) = (Session::start(chart, plan).0, Vec::new());
            for command in script {
                let report = session.run(chart, plan, command).ok()?;
                marks.extend(report.iter().flat_map(marks_in));
            }
            Some((session.machine, marks))
        };
        let is_joined = joined.len() < script.len() && course(&joined) == course(script);
        let vocabulary = &self.recorder.session.vocabulary;
        vocabulary.print(chart, if is_joined { &joined } else { script })
    }

    /// Gives a time to some of the timers that are waiting for one. Those that start later get none,
    /// unless it `lasts`.
    pub(super) fn give_time(
        &mut self,
        chart: &Chart,
        plan: &Plan,
        timers: &[TransitionId],
        time: u128,
        lasts: bool,
    ) {
        let vocabulary = self.recorder.session.vocabulary.clone();
        let setting =
            |timer: TransitionId| vocabulary.id(chart, Asked::Time(chart[timer].trigger.time()?));
        let mut groups = Vec::from_iter(
            timers
                .iter()
                .filter_map(|&timer| setting(timer))
                .map(|id| vocabulary.namesakes(id)),
        );
        groups.sort();
        groups.dedup();
        let [due, never] = [Some(time), None].map(Answer::Time);
        for ids in groups {
            let waiting = self.machine().timers().filter(|running| {
                running.left.is_none() && setting(running.timer).is_some_and(|id| ids.contains(&id))
            });
            // Timers that start together with one constant cannot be told apart, nor need they be.
            let is_due = |timer| {
                timers
                    .iter()
                    .any(|&own| own == timer || statechart_plan::are_twins(chart, own, timer))
            };
            let answers: Vec<Answer> = waiting
                .map(|running| if is_due(running.timer) { &due } else { &never }.clone())
                .collect();
            let sets = match answers.contains(&never) {
                true => vec![[answers, vec![never.clone()]].concat()],
                false if lasts => vec![vec![due.clone()]],
                false => vec![vec![due.clone()], vec![never.clone()]],
            };
            for answers in sets {
                _ = self
                    .recorder
                    .say(chart, plan, Command::Set(ids.clone(), answers));
            }
        }
    }
}

impl Search<'_> {
    /// A machine that has started with nothing set.
    pub fn start(&self) -> Replay {
        let (session, report) = self
            .started
            .get_or_init(|| Session::start(self.chart, self.plan));
        Replay {
            recorder: Recorder::new(session.clone()),
            seen: marks_in(report).collect(),
            is_sure: true,
            ignored: Vec::new(),
            dropped: Vec::new(),
            outcome: Some(Outcome::Handled),
            eventless_answers: EventlessAnswers::default(),
        }
    }

    /// Makes the call by the command, with the answers that were planned. `None` if that is refused.
    pub(super) fn perform(
        &self,
        replay: &mut Replay,
        call: &PlannedCall,
        command: Command,
    ) -> Option<Report> {
        let (chart, plan, recorder) = (self.chart, self.plan, &mut replay.recorder);
        if matches!(command, Command::Advance(time) if time > longest_time(chart)) {
            return None;
        }
        let oracle = Planned::new(self, call, &mut replay.eventless_answers);
        // No transition need ask an assertion's guard, but the run is one in which it holds.
        for (asked, answer) in oracle.assumed_by_assertions() {
            let vocabulary = recorder.session.vocabulary.clone();
            if let Some(id) = vocabulary
                .id(chart, asked)
                .filter(|&id| !recorder.stands(id, &answer))
            {
                recorder
                    .say(chart, plan, Command::Set(vec![id], vec![answer]))
                    .ok()?;
            }
        }
        let report = self.force(recorder, &mut replay.eventless_answers, call, command)?;
        if call.cause == Cause::Start {
            replay.seen.clear();
            recorder.script.truncate(if recorder.script.len() == 1 {
                0
            } else {
                usize::MAX
            });
        }
        replay.seen.extend(marks_in(&report));
        replay.ignored = Vec::from_iter(report.notices.iter().filter_map(|notice| match *notice {
            Notice::Ignored(event) => Some(event),
            Notice::Step(..) | Notice::Deferred(_) => None,
        }));
        replay.dropped.clone_from(&report.dropped);
        replay.outcome = report.reply.as_ref().ok().copied();
        replay.is_sure &= call.steps.iter().all(|step| self.is_sure(step));
        Some(report)
    }
}

//! Takes an instance's steps, and gives a script that repeats them.
//!
//! Each line is run as it is written, and held against the trace. Where the two part, as after a
//! gap or an edit, the script begins again in the states that the trace shows.

use super::line::{self, Call, Fact, Happening, Kind};
use super::recorded::Recorded;
use super::{Lexicon, Step};
use statechart_dsl::__private::chart::Chart;
use statechart_dsl::__private::interpret::{
    Answer, Command, Message, Notice, Payload, Recorder, Report, Session, StartIn, Topic,
};
use statechart_dsl::__private::plan::{self, Plan};
use std::collections::BTreeMap;

/// `statechart run` reads no longer one.
const LONGEST_LINE: usize = 64 * 1024 - 2;
/// With its last step, such a script leaves room in what the simulator's page may post.
const LONGEST_BRIEF_SCRIPT: usize = 1 << 19;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    EveryCall,
    /// For the simulator: without the calls that changed nothing, and with idle time joined.
    Brief,
}

pub struct Export {
    pub lines: Vec<String>,
    /// Why it is not the whole run, if it is not.
    pub caveat: Option<String>,
}

/// Fails, with the reason, if the chart has no way to be in the last step's states.
pub fn export(
    chart: &Chart,
    plan: &Plan,
    lexicon: &Lexicon,
    steps: &[Step],
    detail: Detail,
) -> Result<Export, String> {
    let (session, _) = Session::start(chart, plan);
    let fresh = Writer {
        chart,
        plan,
        lexicon,
        detail,
        recorder: Recorder::new(session),
        lines: Vec::new(),
        idle: None,
        bytes: 0,
    };
    let after_last_gap = steps.iter().rposition(|step| !step.follows_on).unwrap_or(0);
    let (mut writer, mut caveat) = (Some(fresh.clone()), None);
    for (index, step) in steps.iter().enumerate().skip(after_last_gap) {
        let is_full = writer.as_ref().is_some_and(Writer::is_full);
        if step.follows_on
            && !is_full
            && writer
                .as_mut()
                .and_then(|writer| writer.repeat(step))
                .is_some()
        {
            continue;
        }
        let why = match index {
            _ if step.what.call == Call::StartIn => "the machine was started there",
            0 if !step.follows_on => "the trace does not have the machine's start",
            1.. if steps[index - 1].what.was_interrupted() => {
                "a step before it did not run to its end"
            }
            _ if index == after_last_gap && !step.follows_on => "the trace has a gap",
            _ if is_full => "the run is too long for the simulator",
            _ => "what came before cannot be repeated on this chart",
        };
        let why = caveat.map_or(why, |(first, _)| first);
        caveat = Some((why, step.number));
        writer = fresh.clone().starting_in(&step.what);
    }
    let Some(writer) = writer else {
        return Err(refusal(lexicon, steps));
    };
    let start = caveat.map(|(why, number)| {
        format!("It begins in the states of step {number}, because {why}. Timers, vars, histories and suspended layers start afresh.")
    });
    let end = steps.last().filter(|step| step.what.was_interrupted()).map(|step| {
        format!("Step {} panicked or was dropped. The script's last line is that call, which here runs to its end.", step.number)
    });
    let caveats: Vec<_> = start.into_iter().chain(end).collect();
    let comments = caveats.iter().map(|caveat| format!("# {caveat}"));
    Ok(Export {
        lines: comments.chain(writer.lines).collect(),
        caveat: (!caveats.is_empty()).then(|| caveats.join(" ")),
    })
}

fn refusal(lexicon: &Lexicon, steps: &[Step]) -> String {
    let active = steps.last().map_or(&[][..], |step| &step.what.active);
    let why = match active
        .iter()
        .find(|&name| !lexicon.states.contains_key(name))
    {
        Some(name) => format!("this chart has no state `{name}`"),
        None if active.is_empty() => "the trace does not say where this step ended".to_owned(),
        None => format!(
            "this chart cannot start in exactly `{}`",
            active.join(" & ")
        ),
    };
    format!("The run up to here cannot be repeated, and {why}.")
}

#[derive(Clone)]
struct Writer<'a> {
    chart: &'a Chart,
    plan: &'a Plan,
    lexicon: &'a Lexicon,
    detail: Detail,
    /// Its script is what is not yet in `lines`.
    recorder: Recorder,
    lines: Vec<String>,
    /// The time in the last line, if that is an `advance` in which nothing happened.
    idle: Option<u128>,
    /// Of `lines`, as JSON.
    bytes: usize,
}

impl Writer<'_> {
    fn is_full(&self) -> bool {
        self.detail == Detail::Brief && self.bytes > LONGEST_BRIEF_SCRIPT
    }

    /// `None` if a line is too long.
    fn print(&mut self) -> Option<()> {
        let script = std::mem::take(&mut self.recorder.script);
        for line in self.recorder.session.vocabulary.print(self.chart, &script) {
            self.bytes += line.len() + 3;
            self.lines
                .push(Some(line).filter(|line| line.len() <= LONGEST_LINE)?);
        }
        Some(())
    }

    /// With the guards and times that the call was given, which its new states will ask for again.
    /// `None` unless the machine then rests in exactly the recorded states.
    fn starting_in(mut self, what: &Happening) -> Option<Self> {
        let answers =
            what.did
                .iter()
                .filter_map(|Fact(kind, name, answer)| match (kind, (*answer)?) {
                    (Kind::Guard, line::Answer::Flag(holds)) => {
                        Some(((Topic::Guard, name), Answer::Holds(holds)))
                    }
                    (Kind::Time, line::Answer::Number(time)) => Some((
                        (Topic::Time, name),
                        Answer::Time(Some(time.try_into().ok()?)),
                    )),
                    _ => None,
                });
        for ((topic, name), answer) in BTreeMap::from_iter(answers) {
            let ids = self.recorder.session.vocabulary.spelt(topic, name);
            if !ids.iter().all(|&id| self.recorder.stands(id, &answer)) {
                self.recorder
                    .say(self.chart, self.plan, Command::Set(ids, vec![answer]))
                    .ok()?;
            }
        }
        let start = StartIn {
            states: self.lexicon.states_called(&what.active).collect(),
            skips_actions: true,
        };
        start.states.first()?;
        let report = self
            .recorder
            .say(self.chart, self.plan, Command::StartIn(start))
            .ok()??;
        self.ends_as(&report, what).then_some(())?;
        self.print()?;
        Some(self)
    }

    /// `None` if the interpreter does not do as the machine did.
    fn repeat(&mut self, step: &Step) -> Option<()> {
        let (chart, what) = (self.chart, &*step.what);
        let call = match (what.call, &what.name) {
            (Call::Start, _) => Command::StartOver,
            (Call::Send, Some(name)) => Command::Send(Message::event(
                *self.lexicon.events.get(name)?,
                Payload::LeftOut,
            )),
            // A variant of the user's own enum that the chart does not list.
            (Call::Send, None) if what.did.is_empty() => return Some(()),
            (Call::Poll, _) | (Call::Send, None) => Command::Poll,
            (Call::Advance, _) => Command::Advance(step.by.into()),
            (Call::Hook, Some(name)) => Command::Hook(
                chart
                    .hook_ids()
                    .find(|&hook| chart[hook].name.text == *name)?,
            ),
            (Call::StartIn, _) | (Call::Hook, None) => return None,
        };
        let is_brief = self.detail == Detail::Brief;
        let may_be_needless = is_brief && what.is_quiet() && what.call != Call::Advance;
        let before = may_be_needless.then(|| self.recorder.clone());
        let mut recorded = Recorded::new(chart, self.lexicon, what);
        let report = self
            .recorder
            .force(chart, self.plan, call, &mut recorded)
            .ok()?;
        if let Some(before) =
            before.filter(|before| before.session.machine == self.recorder.session.machine)
        {
            self.recorder = before;
            return Some(());
        }
        let (idle, script) = (self.idle.take(), &mut self.recorder.script);
        match &mut script[..] {
            [Command::StartOver] => script.clear(),
            [sets @ .., Command::Advance(time)] if is_brief => {
                let fits = |idle: &u128| chart.clock.is_none() || idle + *time <= u32::MAX.into();
                if let Some(idle) = idle.filter(fits).filter(|_| sets.is_empty()) {
                    *time += idle;
                    self.bytes -= self.lines.pop()?.len() + 3;
                }
                let is_lasting =
                    |set: &Command| matches!(set, Command::Set(_, answers) if answers.len() == 1);
                let is_idle =
                    what.is_quiet() && report.lost.is_empty() && sets.iter().all(is_lasting);
                self.idle = is_idle.then_some(*time);
            }
            _ => {}
        }
        self.print()?;
        self.agrees(&report, what).then_some(())
    }

    fn agrees(&self, report: &Report, what: &Happening) -> bool {
        let taken = report.notices.iter().filter_map(|notice| match notice {
            Notice::Step(plan::Observation::Take(transition, _), _) => Some(Some(transition)),
            _ => None,
        });
        let recorded = what
            .names(Kind::Take)
            .map(|name| self.lexicon.transitions.get(name));
        if what.was_interrupted() {
            // The interpreter goes on from where the machine was cut short.
            return taken.take(what.names(Kind::Take).count()).eq(recorded);
        }
        taken.eq(recorded) && self.ends_as(report, what)
    }

    fn ends_as(&self, report: &Report, what: &Happening) -> bool {
        let mut active: Vec<_> = self.lexicon.states_called(&what.active).collect();
        active.sort();
        report.active == active && active.len() == what.active.len()
    }
}

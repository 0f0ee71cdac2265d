//! Takes an instance's steps, and gives a script that repeats them.
//!
//! Each line is run as it is written, and held against the trace. Where the two part, as after a
//! gap or an edit, the script begins again in the states that the trace shows.

use super::line::{Answer, Call, Fact, Happening, Kind};
use super::recorded::Recorded;
use super::{Lexicon, Step};
use statechart_dsl::__private::chart::{Chart, EventId, Signal};
use statechart_dsl::__private::interpret::{
    Command, Machine, Message, Notice, Report, Session, Topic, Vocabulary, format_time,
};
use statechart_dsl::__private::plan::{self, Plan};
use std::cell::LazyCell;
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

/// By the event's label, unless a script cannot spell that.
pub fn send_line(chart: &Chart, vocabulary: &Vocabulary, id: EventId) -> String {
    let event = &chart[id];
    let line = format!("send {}", event.label);
    let is_read_back = matches!(
        vocabulary.read(chart, &line),
        Ok(Some(Command::Send(message))) if message.signal == Signal::Event(id)
    );
    if is_read_back && !line.contains(|it: char| it.is_control() || "({\"".contains(it)) {
        line
    } else {
        format!("send {}", event.name.text)
    }
}

/// `None` if the chart has no way to be in the last step's states.
pub fn export(
    chart: &Chart,
    plan: &Plan,
    lexicon: &Lexicon,
    steps: &[Step],
    detail: Detail,
) -> Option<Export> {
    let anywhere = LazyCell::new(|| plan::build_for_anywhere(chart));
    let (session, _) = Session::start(chart, plan);
    let fresh = Writer {
        chart,
        plan,
        lexicon,
        detail,
        session,
        lines: Vec::new(),
        standing: BTreeMap::new(),
        idle: None,
        bytes: 0,
    };
    let after_last_gap = steps.iter().rposition(|it| !it.follows_on).unwrap_or(0);
    let (mut writer, mut caveat) = (Some(fresh.clone()), None);
    for (index, step) in steps.iter().enumerate().skip(after_last_gap) {
        let is_full = writer.as_ref().is_some_and(Writer::is_full);
        if step.follows_on && !is_full && writer.as_mut().and_then(|it| it.repeat(step)).is_some() {
            continue;
        }
        let why = match index {
            _ if step.what.call == Call::StartIn => "the machine was started there",
            0 if !step.follows_on => "the trace does not have the machine's start",
            _ if index == after_last_gap && !step.follows_on => "the trace has a gap",
            _ if is_full => "the run is too long for the simulator",
            _ => "what came before cannot be repeated on this chart",
        };
        let why = caveat.map_or(why, |(first, _)| first);
        caveat = Some((why, step.number));
        writer = Writer {
            plan: &anywhere,
            ..fresh.clone()
        }
        .starting_in(&step.what);
    }
    let caveat = caveat.map(|(why, number)| {
        format!("It begins in the states of step {number}, because {why}. Timers, vars, histories and suspended layers start afresh.")
    });
    let comment = caveat.iter().map(|it| format!("# {it}"));
    Some(Export {
        lines: comment.chain(writer?.lines).collect(),
        caveat,
    })
}

#[derive(Clone)]
struct Writer<'a> {
    chart: &'a Chart,
    plan: &'a Plan,
    lexicon: &'a Lexicon,
    detail: Detail,
    /// It has run `lines`.
    session: Session,
    lines: Vec<String>,
    /// The answer that each name was left with.
    standing: BTreeMap<(Topic, String), String>,
    /// The time in the last line, if that is an `advance` in which nothing happened.
    idle: Option<u64>,
    /// Of `lines`, as JSON.
    bytes: usize,
}

impl Writer<'_> {
    fn is_full(&self) -> bool {
        self.detail == Detail::Brief && self.bytes > LONGEST_BRIEF_SCRIPT
    }

    fn say(&mut self, line: String) -> Option<Option<Report>> {
        let report = self.session.run_line(self.chart, self.plan, &line).ok();
        let report = report.filter(|_| line.len() <= LONGEST_LINE);
        self.bytes += line.len() + 3;
        self.lines.push(line);
        self.idle = None;
        report
    }

    /// With the guards and times that the call was given, which its new states will ask for again.
    fn starting_in(mut self, what: &Happening) -> Option<Self> {
        let answers = what.did.iter().filter_map(|fact| match *fact {
            Fact(Kind::Guard, ref name, Some(answer)) => {
                Some(((Topic::Guard, name.clone()), vec![answer.to_string()]))
            }
            Fact(Kind::Time, ref name, Some(Answer::Number(time))) => Some((
                (Topic::Time, name.clone()),
                vec![format_time(self.chart, time.try_into().ok()?)],
            )),
            _ => None,
        });
        let is_known = |((_, name), answers): &((_, String), Vec<String>)| {
            self.session
                .vocabulary
                .read(self.chart, &format!("set {name} {}", answers[0]))
                .is_ok()
        };
        self.answer(answers.filter(is_known).collect())?;
        let leaves = self.lexicon.states_called(&what.active);
        let leaves: Vec<_> = leaves.map(|it| &*self.chart[it].label).collect();
        self.say(format!("restore in {}", leaves.join(" & ")))??;
        Some(self)
    }

    /// `None` if the interpreter does not do as the machine did.
    fn repeat(&mut self, step: &Step) -> Option<()> {
        let (chart, plan, what) = (self.chart, self.plan, &*step.what);
        let mut host = Recorded::new(chart, self.lexicon, what);
        let mut after = self.session.machine.clone();
        let line = match (what.call, &what.name) {
            (Call::Start, _) => {
                after = Machine::start(chart, plan, &mut host).0;
                "start over".to_owned()
            }
            (Call::Send, Some(name)) => {
                let event = *self.lexicon.events.get(name)?;
                let (signal, payload) = (Signal::Event(event), String::new());
                let _ = after.send(chart, plan, &mut host, &Message { signal, payload });
                send_line(chart, &self.session.vocabulary, event)
            }
            // A variant of the user's own enum that the chart does not list.
            (Call::Send, None) if what.did.is_empty() => return Some(()),
            (Call::Poll, _) | (Call::Send, None) => {
                let _ = after.poll(chart, plan, &mut host);
                "poll".to_owned()
            }
            (Call::Advance, _) => {
                let _ = after.advance(chart, plan, &mut host, step.by.into());
                self.advance(step.by)
            }
            (Call::Hook, Some(name)) => {
                let hook = chart.hook_ids().find(|&it| chart[it].name.text == *name)?;
                let _ = after.hook(chart, plan, &mut host, hook);
                name.clone()
            }
            (Call::StartIn, _) | (Call::Hook, None) => return None,
        };
        let is_brief = self.detail == Detail::Brief;
        if is_brief
            && what.is_quiet()
            && what.call != Call::Advance
            && after == self.session.machine
        {
            return Some(());
        }
        let before = self.lines.len();
        let are_lasting = self.answer(host.asked)?;
        let idle = self.idle;
        let report = self.say(line)??;
        if what.call == Call::Start && self.lines.len() == before + 1 {
            self.lines.pop();
        } else if is_brief && what.call == Call::Advance {
            let sum = idle.and_then(|it| it.checked_add(step.by));
            let sum = sum.filter(|&it| chart.clock.is_none() || it <= u32::MAX.into());
            if let Some(sum) = sum {
                let joined = self.advance(sum);
                self.bytes += joined.len() + 3;
                self.bytes -= self
                    .lines
                    .drain(before - 1..)
                    .map(|it| it.len() + 3)
                    .sum::<usize>();
                self.lines.push(joined);
            }
            let is_idle = are_lasting && what.is_quiet() && report.lost.is_empty();
            self.idle = is_idle.then_some(sum.unwrap_or(step.by));
        }
        self.agrees(&report, what).then_some(())
    }

    fn advance(&self, time: u64) -> String {
        format!("advance {}", format_time(self.chart, time.into()))
    }

    /// Sets what is not already so. Gives whether each name has had one answer throughout.
    fn answer(&mut self, asked: BTreeMap<(Topic, String), Vec<String>>) -> Option<bool> {
        let mut are_lasting = true;
        for (key, mut answers) in asked {
            while matches!(&answers[..], [.., one, other] if one == other) {
                answers.pop();
            }
            let standing = self
                .standing
                .get(&key)
                .map_or_else(|| at_first(key.0), String::as_str);
            if answers != [standing] {
                are_lasting &= answers.len() == 1;
                self.say(format!("set {} {}", key.1, answers.join(" then ")))?;
                self.standing.insert(key, answers.pop()?);
            }
        }
        Some(are_lasting)
    }

    fn agrees(&self, report: &Report, what: &Happening) -> bool {
        let taken = report.notices.iter().filter_map(|notice| match notice {
            Notice::Step(plan::Step::Take(transition, _), _) => Some(Some(transition)),
            _ => None,
        });
        let mut active: Vec<_> = self.lexicon.states_called(&what.active).collect();
        active.sort();
        taken.eq(what
            .names(Kind::Take)
            .map(|it| self.lexicon.transitions.get(it)))
            && report.active == active
            && active.len() == what.active.len()
    }
}

/// What a script answers until it is told otherwise.
fn at_first<'a>(topic: Topic) -> &'a str {
    match topic {
        Topic::Guard => "false",
        Topic::Failure => "ok",
        Topic::Time => "never",
        Topic::Value | Topic::Pattern => "",
    }
}

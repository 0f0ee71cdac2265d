//! What a traced machine holds and calls. It gathers the facts of one call, and gives them as a line.

use super::line::{Quoted, Written, list};
use super::sink;
use crate::{Error, Outcome};
use core::cmp::Ordering;
use core::fmt::{self, Display, Formatter};
use core::hash::{Hash, Hasher};
use core::time::Duration;

const FORMAT: u32 = 1;
/// A call with more facts is written in parts.
const FACTS_IN_A_LINE: usize = 8;

/// Implemented by each machine that has `#[statechart(trace)]`.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a machine with `#[statechart(trace)]`")]
pub trait Traced {
    fn recorder(&mut self) -> &mut Recorder;

    fn describe(&self, out: Standing<'_, '_>) -> fmt::Result;
}

pub struct About {
    pub machine: &'static str,
    pub fingerprint: &'static str,
    pub clock: Option<u32>,
}

#[derive(Clone, Copy)]
pub enum Call {
    Start,
    StartIn,
    /// The first offer tells which event.
    Send(Option<&'static str>),
    Advance(u64),
    Poll,
    Hook(&'static str),
}

#[derive(Clone, Copy)]
enum Kind {
    Offer,
    Error,
    Try,
    Take,
    Enter,
    Guard,
    Action,
    Time,
    Number,
    Flag,
}

#[derive(Clone, Copy)]
struct Fact {
    kind: Kind,
    name: &'static str,
    value: i64,
}

impl Display for Fact {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let (name, number, flag) = (Quoted(self.name), self.value, self.value != 0);
        match self.kind {
            Kind::Offer => write!(out, "[\"offer\",{name}]"),
            Kind::Error => write!(out, "[\"raise\",{name}]"),
            Kind::Try => write!(out, "[\"try\",{name}]"),
            Kind::Take => write!(out, "[\"take\",{name}]"),
            Kind::Enter => write!(out, "[\"enter\",{name}]"),
            Kind::Guard => write!(out, "[\"guard\",{name},{flag}]"),
            Kind::Action => write!(out, "[\"action\",{name},{flag}]"),
            Kind::Time => write!(out, "[\"time\",{name},{number}]"),
            Kind::Number => write!(out, "[\"value\",{name},{number}]"),
            Kind::Flag => write!(out, "[\"value\",{name},{flag}]"),
        }
    }
}

/// It is no part of its machine's value: all are equal.
#[derive(Copy)]
pub struct Recorder {
    about: &'static About,
    /// Zero until its first line.
    id: u32,
    /// How many calls came before this one, recorded or not.
    step: u64,
    time: u64,
    /// Time that a parent has passed on, and that the next `advance` shows.
    passed: u64,
    /// `None` unless a call is being recorded.
    call: Option<Call>,
    part: u32,
    count: u8,
    facts: [Fact; FACTS_IN_A_LINE],
}

impl Recorder {
    pub const fn new(about: &'static About) -> Self {
        let blank = Fact {
            kind: Kind::Enter,
            name: "",
            value: 0,
        };
        Self {
            about,
            id: 0,
            step: 0,
            time: 0,
            passed: 0,
            call: None,
            part: 0,
            count: 0,
            facts: [blank; FACTS_IN_A_LINE],
        }
    }

    #[inline]
    pub fn pass(&mut self, time: u64) {
        self.passed = self.passed.saturating_add(time);
    }

    #[inline]
    pub fn begin(&mut self, mut call: Call) {
        if self.call.is_some() {
            self.interrupted();
        }
        if let Call::Advance(time) = &mut call {
            *time = time.saturating_add(core::mem::take(&mut self.passed));
            self.time = self.time.saturating_add(*time);
        }
        if sink::is_on() {
            self.identify();
            (self.call, self.part, self.count) = (Some(call), 0, 0);
        }
    }

    /// The call before this one panicked, or its future was dropped.
    #[cold]
    fn interrupted(&mut self) {
        self.write(&r#","outcome":"interrupted""#);
        (self.call, self.step) = (None, self.step + 1);
    }

    fn identify(&mut self) {
        if self.id == 0 {
            self.id = sink::next_id();
        }
    }

    pub(super) fn name(&mut self, name: &dyn Display) {
        if sink::is_on() {
            self.identify();
            sink::write(&Written(|out| {
                self.head(out)?;
                write!(out, ",\"called\":{}}}", Quoted(name))
            }));
        }
    }

    #[inline]
    pub fn offer(&mut self, event: &'static str) {
        match &mut self.call {
            Some(Call::Send(sent @ None)) => *sent = Some(event),
            _ => self.note(Kind::Offer, event, 0),
        }
    }

    #[inline]
    pub fn offer_error(&mut self) {
        self.note(Kind::Error, "error", 0);
    }

    /// Its pattern has matched, or its timer has fired.
    #[inline]
    pub fn reach(&mut self, transition: &'static str) {
        self.note(Kind::Try, transition, 0);
    }

    /// The same, as the first operand of its guard.
    #[inline]
    pub fn reaches(&mut self, transition: &'static str) -> bool {
        self.reach(transition);
        true
    }

    #[inline]
    pub fn take(&mut self, transition: &'static str) {
        self.note(Kind::Take, transition, 0);
    }

    #[inline]
    pub fn enter(&mut self, state: &'static str) {
        self.note(Kind::Enter, state, 0);
    }

    #[inline]
    pub fn number(&mut self, name: &'static str, value: i128) {
        let nearest = if value < 0 { i64::MIN } else { i64::MAX };
        self.note(Kind::Number, name, value.try_into().unwrap_or(nearest));
    }

    #[inline]
    pub fn flag(&mut self, name: &'static str, value: bool) {
        self.note(Kind::Flag, name, value.into());
    }

    #[inline]
    fn note(&mut self, kind: Kind, name: &'static str, value: i64) {
        if self.call.is_some() {
            self.push(Fact { kind, name, value });
        }
    }

    fn push(&mut self, fact: Fact) {
        if usize::from(self.count) == FACTS_IN_A_LINE {
            self.write(&"");
            (self.part, self.count) = (self.part.wrapping_add(1), 0);
        }
        self.facts[usize::from(self.count)] = fact;
        self.count += 1;
    }

    fn head(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let (machine, chart) = (Quoted(self.about.machine), self.about.fingerprint);
        write!(
            out,
            r#"{{"statechart":{FORMAT},"machine":{machine},"chart":"{chart}""#
        )?;
        if let Some(clock) = self.about.clock {
            write!(out, r#","clock":{clock}"#)?;
        }
        match sink::process() {
            0 => {}
            process => write!(out, r#","process":{process}"#)?,
        }
        write!(out, r#","id":{}"#, self.id)
    }

    fn write(&self, end: &dyn Display) {
        sink::write(&Written(|out| {
            self.head(out)?;
            write!(out, r#","step":{},"time":{},"call":"#, self.step, self.time)?;
            match self.call {
                Some(Call::Start) => out.write_str(r#""start""#),
                Some(Call::StartIn) => out.write_str(r#""start_in""#),
                Some(Call::Send(Some(name))) => write!(out, r#""send","name":{}"#, Quoted(name)),
                Some(Call::Send(None)) => out.write_str(r#""send""#),
                Some(Call::Advance(time)) => write!(out, r#""advance","by":{time}"#),
                Some(Call::Hook(name)) => write!(out, r#""hook","name":{}"#, Quoted(name)),
                Some(Call::Poll) | None => out.write_str(r#""poll""#),
            }?;
            if self.part > 0 {
                write!(out, r#","part":{}"#, self.part)?;
            }
            list(out, "did", self.facts[..self.count.into()].iter())?;
            write!(out, "{end}}}")
        }));
    }
}

/// A clone goes its own way, so it is another instance.
#[expect(
    clippy::non_canonical_clone_impl,
    reason = "`Copy` is for machines that derive it"
)]
impl Clone for Recorder {
    fn clone(&self) -> Self {
        Self {
            id: 0,
            call: None,
            ..*self
        }
    }
}

impl PartialEq for Recorder {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Recorder {}

impl PartialOrd for Recorder {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Recorder {
    fn cmp(&self, _: &Self) -> Ordering {
        Ordering::Equal
    }
}

impl Hash for Recorder {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

/// Writes where a machine stands at the end of a call.
pub struct Standing<'a, 'b>(&'a mut Formatter<'b>);

impl Standing<'_, '_> {
    pub fn states(&mut self, key: &str, states: impl Iterator<Item = impl Display>) -> fmt::Result {
        list(self.0, key, states.map(Quoted))
    }

    pub fn vars(&mut self, vars: &[(&str, Option<&dyn Display>)]) -> fmt::Result {
        let vars = vars.iter().filter_map(|&(name, value)| {
            let value = value?;
            Some(Written(move |out| {
                write!(out, "[{},{value}]", Quoted(name))
            }))
        });
        list(self.0, "vars", vars)
    }
}

/// A var's value, if its state is there.
pub fn shown(value: &Option<impl Display>) -> Option<&dyn Display> {
    value.as_ref().map(|value| value as _)
}

pub trait Reply {
    fn outcome(&self) -> &dyn Display;
}

impl Reply for Outcome {
    fn outcome(&self) -> &dyn Display {
        self
    }
}

impl<Event, E> Reply for Result<Outcome, Error<Event, E>> {
    fn outcome(&self) -> &dyn Display {
        match self {
            Ok(outcome) => outcome,
            Err(Error::Action(_)) => &"error",
            Err(Error::Full(_)) => &"full",
        }
    }
}

#[inline]
pub fn end<R: Reply>(machine: &mut impl Traced, reply: R) -> R {
    if machine.recorder().call.is_some() {
        write_end(machine, reply.outcome());
    }
    machine.recorder().step += 1;
    reply
}

/// Before any call but `advance`, records the time that a parent has passed on.
#[inline]
pub fn catch_up(machine: &mut impl Traced) {
    if machine.recorder().passed > 0 {
        machine.recorder().begin(Call::Advance(0));
        end(machine, Outcome::Ignored);
    }
}

fn write_end(machine: &mut dyn Traced, outcome: &dyn Display) {
    let recorder = *machine.recorder();
    machine.recorder().call = None;
    recorder.write(&Written(|out| {
        write!(out, r#","outcome":"{outcome}""#)?;
        machine.describe(Standing(out))
    }));
}

/// A time as a trace has it: at most 292 years.
#[inline]
pub fn nanos(time: Duration) -> u64 {
    time.as_nanos().min(i64::MAX as u128) as u64
}

// These take the value first, so that the recorder is not borrowed while the user's Rust runs.

#[inline]
pub fn guard(answer: bool, recorder: &mut Recorder, name: &'static str) -> bool {
    recorder.note(Kind::Guard, name, answer.into());
    answer
}

#[inline]
pub fn action<T, E>(
    result: Result<T, E>,
    recorder: &mut Recorder,
    name: &'static str,
) -> Result<T, E> {
    recorder.note(Kind::Action, name, result.is_ok().into());
    result
}

#[inline]
pub fn ticks(time: u32, recorder: &mut Recorder, name: &'static str) -> u32 {
    recorder.note(Kind::Time, name, time.into());
    time
}

#[inline]
pub fn duration(time: Duration, recorder: &mut Recorder, name: &'static str) -> Duration {
    recorder.note(Kind::Time, name, nanos(time).cast_signed());
    time
}

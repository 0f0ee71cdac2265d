//! Runs a script's commands on a machine.

use super::answers::Answers;
use super::scripted::Scripted;
use super::{Answer, Command, Oracle, ScriptError, SettingId, Vocabulary, error, format_time};
use crate::{Failure, Host, Machine, Message, Notice, Outcome, Reply};
use statechart_chart::{Chart, EventId, Pattern, Signal, StateId, TransitionId, Var, VarKind};
use statechart_plan::{Plan, build_for_anywhere};
use std::collections::BTreeSet;
use std::rc::Rc;

/// One `advance` may fire this many timers, so that a slip such as `advance 9999h` cannot hang.
const MOST_FIRINGS: usize = 1_000_000;

#[derive(Clone)]
pub struct Session {
    pub machine: Machine,
    pub vocabulary: Rc<Vocabulary>,
    /// How many timers one `advance` may fire.
    pub most_firings: usize,
    answers: Answers,
    /// As they were set, for a start that takes the place of the usual one, whose timers may have used some up.
    answers_at_start: Answers,
    /// In place of the chart's own plan, once a script has asked that for a `start in` which it lacks.
    pub(super) plan_for_anywhere: Option<Rc<Plan>>,
    pub(super) has_stepped: bool,
}

/// What one step did.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    pub reply: Reply,
    /// The named actions and initialisers, in the order they ran.
    pub actions: Vec<String>,
    pub notices: Vec<Notice>,
    /// Where the step may have gone otherwise than Rust's would.
    pub warnings: BTreeSet<String>,
    /// By a full queue, or because the call was stopped.
    pub dropped: Vec<EventId>,
    /// The timers that fired while their transitions were not enabled.
    pub lost: BTreeSet<TransitionId>,
    /// How many timers fired, those too.
    pub firings: usize,
    pub active: Vec<StateId>,
}

impl Report {
    /// The outcome as scripts' readers see it.
    pub fn outcome(&self) -> &'static str {
        match self.reply {
            Ok(Outcome::Handled) => "handled",
            Ok(Outcome::Ignored) => "ignored",
            Ok(Outcome::Deferred) => "deferred",
            Ok(Outcome::Livelock) => "livelock",
            Ok(Outcome::Overflow) => "overflow",
            Err(Failure::Action(_)) => "error",
            Err(Failure::Full(_)) => "full",
        }
    }

    /// The action whose error no state took, or the event that could not be deferred.
    pub fn culprit<'a>(&'a self, chart: &'a Chart) -> Option<&'a str> {
        match self.reply.as_ref().err()? {
            Failure::Action(name) => Some(name),
            Failure::Full(message) => match message.signal {
                Signal::Event(event) => Some(&chart[event].label),
                _ => None,
            },
        }
    }
}

impl Default for Report {
    fn default() -> Self {
        Self {
            reply: Ok(Outcome::Ignored),
            actions: Vec::new(),
            notices: Vec::new(),
            warnings: BTreeSet::new(),
            dropped: Vec::new(),
            lost: BTreeSet::new(),
            firings: 0,
            active: Vec::new(),
        }
    }
}

/// Each question of a step, with the oracle's answer if it gave one.
pub(super) type Dialogue = Vec<(SettingId, Option<Answer>)>;

impl Session {
    /// Starts the machine with nothing set.
    pub fn start(chart: &Chart, plan: &Plan) -> (Self, Report) {
        let vocabulary = Rc::new(Vocabulary::new(chart));
        let mut host = Scripted::new(chart, &vocabulary, Answers::default(), None);
        let (machine, reply) = Machine::start(chart, plan, &mut host);
        let report = host.report(reply, machine.active(chart, plan));
        let session = Self {
            machine,
            vocabulary,
            most_firings: MOST_FIRINGS,
            answers: Answers::default(),
            answers_at_start: Answers::default(),
            plan_for_anywhere: None,
            has_stepped: false,
        };
        (session, report)
    }

    /// The plan that the machine runs, given the chart's own.
    pub fn plan<'a>(&'a self, own: &'a Plan) -> &'a Plan {
        self.plan_for_anywhere.as_deref().unwrap_or(own)
    }

    /// The next answer for the setting, if one was set.
    pub fn answer(&self, id: SettingId) -> Option<&Answer> {
        self.answers.peek(id)
    }

    /// The commands that give another session the answers of this one.
    pub fn settings(&self) -> Vec<Command> {
        let vocabulary = &self.vocabulary;
        let mut sets = Vec::new();
        for (mut ids, answers) in self.answers.sets() {
            let namesakes = vocabulary.namesakes(ids[0]);
            if answers.len() == 1
                && namesakes
                    .iter()
                    .all(|&id| self.answer(id) == answers.first())
            {
                ids = namesakes;
            }
            let is_initial = answers.len() == 1
                && vocabulary[ids[0]].topic.initial().as_ref() == answers.first();
            let set = Command::Set(ids, answers);
            if !is_initial && !sets.contains(&set) {
                sets.push(set);
            }
        }
        sets
    }

    fn host<'a>(&'a self, chart: &'a Chart) -> Scripted<'a> {
        Scripted::new(chart, &self.vocabulary, self.answers.clone(), None)
    }

    /// Whether a transition would take the event, under the current settings.
    pub fn can(&self, chart: &Chart, plan: &Plan, message: &Message) -> bool {
        self.machine
            .can(chart, self.plan(plan), &mut self.host(chart), message)
    }

    /// Whether a payload matches a transition's pattern, under the current settings.
    pub fn matches(
        &self,
        chart: &Chart,
        of: TransitionId,
        pattern: &Pattern,
        message: &Message,
    ) -> bool {
        self.host(chart).matches(of, pattern, message)
    }

    /// Each var and stopwatch that exists, with its value as a script would write it.
    pub fn vars<'a>(&self, chart: &'a Chart, plan: &Plan) -> Vec<(&'a Var, String)> {
        let shown = |id| {
            let (var, value): (&Var, _) =
                (&chart[id], self.machine.var(chart, self.plan(plan), id)?);
            let value = match var.kind {
                VarKind::Bool => (value != 0).to_string(),
                VarKind::Integer { .. } => value.to_string(),
                VarKind::Stopwatch => format_time(chart, value.unsigned_abs()),
            };
            Some((var, value))
        };
        chart.var_ids().filter_map(shown).collect()
    }

    /// Runs a line of a script. A blank line, a comment and `set` have nothing to report.
    pub fn run_line(
        &mut self,
        chart: &Chart,
        plan: &Plan,
        line: &str,
    ) -> Result<Option<Report>, ScriptError> {
        let command = self.vocabulary.read(chart, line)?;
        command.map_or(Ok(None), |command| self.run(chart, plan, &command))
    }

    /// A command that is refused changes nothing.
    pub fn run(
        &mut self,
        chart: &Chart,
        plan: &Plan,
        command: &Command,
    ) -> Result<Option<Report>, ScriptError> {
        Ok(self.run_with(chart, plan, command, None)?.0)
    }

    pub(super) fn run_with(
        &mut self,
        chart: &Chart,
        plan: &Plan,
        command: &Command,
        oracle: Option<&mut dyn Oracle>,
    ) -> Result<(Option<Report>, Dialogue), ScriptError> {
        let lacks_plan =
            matches!(command, Command::StartIn(_)) && self.plan(plan).entries.anywhere.is_none();
        let other_plan = lacks_plan.then(|| Rc::new(build_for_anywhere(chart)));
        let other_plan = other_plan.or_else(|| self.plan_for_anywhere.clone());
        let plan = other_plan.as_deref().unwrap_or(plan);
        let oracle = oracle.map(|oracle| oracle as &mut dyn Oracle);
        let answers = if command.is_start() && !self.has_stepped {
            &self.answers_at_start
        } else {
            &self.answers
        };
        let mut host = Scripted::new(chart, &self.vocabulary, answers.clone(), oracle);
        host.firings_left = Some(self.most_firings);
        let mut machine = self.machine.clone();
        let reply = match command {
            Command::Send(message) => Some(machine.send(chart, plan, &mut host, message)),
            Command::Advance(time) => Some(machine.advance(chart, plan, &mut host, *time)),
            Command::Poll => Some(machine.poll(chart, plan, &mut host)),
            Command::Discard(_) => Some(match machine.poll(chart, plan, &mut host) {
                Ok(Outcome::Handled) => Ok(Outcome::Ignored),
                other => other,
            }),
            Command::Hook(hook) => Some(machine.hook(chart, plan, &mut host, *hook)),
            Command::StartOver => {
                let reply;
                (machine, reply) = Machine::start(chart, plan, &mut host);
                Some(reply)
            }
            Command::StartIn(_) if self.has_stepped => {
                return error(
                    "the machine has already taken a step",
                    "put `start in` first; only `set` may come before it",
                );
            }
            Command::StartIn(start) => {
                let reply;
                (machine, reply) = start.run(chart, plan, &mut host)?;
                Some(reply)
            }
            Command::Set(ids, answers) => {
                if !self.has_stepped {
                    self.answers_at_start.set(ids, answers);
                }
                host.answers.set(ids, answers);
                machine.learn_times(chart, |time| host.time(time));
                None
            }
        };
        if host.firings_left.is_none() {
            let message = format!("this would fire more than {} timers", self.most_firings);
            return error(message, "advance in smaller steps");
        }
        let mut report = reply.map(|reply| host.report(reply, machine.active(chart, plan)));
        if let (Command::Send(message), Some(report)) = (command, &mut report) {
            let misfits = message.misfits(chart).into_iter();
            report.warnings.extend(misfits.map(|value| {
                format!("`{value}` is no value of its field's type, so no program could send it")
            }));
        }
        let (answers, dialogue) = (host.answers, host.asked);
        self.has_stepped |= report.is_some();
        (self.machine, self.answers, self.plan_for_anywhere) = (machine, answers, other_plan);
        Ok((report, dialogue))
    }
}

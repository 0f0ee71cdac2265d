//! A machine driven by a script, which stands in for the user's guards, times and failures.

use super::script::{action_name, error, format_time, time_name};
use super::{
    Command, Failure, Host, Machine, Message, Notice, Outcome, Reply, Route, ScriptError, Setting,
    Topic, Vocabulary, pattern_name, payload,
};
use statechart_chart::{
    Action, ActionKind, Assigned, Block, Call, Chart, Pattern, Signal, StateId, Time, Transition,
    TransitionId, ValueKind, Var, VarKind, Variable,
};
use statechart_plan::Plan;
use std::borrow::Cow;
use std::collections::BTreeSet;
use std::mem::take;

/// One `advance` may fire this many timers, so that a slip such as `advance 9999h` cannot hang.
const MOST_FIRINGS: usize = 1_000_000;

#[derive(Clone)]
pub struct Session {
    pub machine: Machine,
    /// Its settings are the current ones.
    pub vocabulary: Vocabulary,
    /// How many timers one `advance` may fire.
    pub most_firings: usize,
    has_stepped: bool,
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
    /// The timers that fired while their transitions were not enabled.
    pub lost: BTreeSet<TransitionId>,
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

impl Session {
    /// Starts the machine with every guard false.
    pub fn start(chart: &Chart, plan: &Plan) -> (Self, Report) {
        let vocabulary = Vocabulary::new(chart);
        let mut host = Scripted::new(chart, &vocabulary);
        let (machine, reply) = Machine::start(chart, plan, &mut host);
        let report = host.report(reply, machine.active(chart, plan));
        (
            Self {
                machine,
                vocabulary,
                most_firings: MOST_FIRINGS,
                has_stepped: false,
            },
            report,
        )
    }

    /// Whether a transition would take the event, under the current settings.
    pub fn can(&self, chart: &Chart, plan: &Plan, message: &Message) -> bool {
        let mut host = Scripted::new(chart, &self.vocabulary);
        self.machine.can(chart, plan, &mut host, message)
    }

    /// Whether a payload matches a pattern, under the current settings.
    pub fn matches(&self, chart: &Chart, pattern: &Pattern, message: &Message) -> bool {
        Scripted::new(chart, &self.vocabulary).judge(pattern, message)
    }

    /// Each var and stopwatch that exists, with its value as a script would write it.
    pub fn vars<'a>(&self, chart: &'a Chart, plan: &Plan) -> Vec<(&'a Var, String)> {
        let shown = |id| {
            let (var, value): (&Var, _) = (&chart[id], self.machine.var(chart, plan, id)?);
            Some((
                var,
                match var.kind {
                    VarKind::Bool => (value != 0).to_string(),
                    VarKind::Integer { .. } => value.to_string(),
                    VarKind::Stopwatch => format_time(chart, value.unsigned_abs()),
                },
            ))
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
        self.vocabulary
            .read(chart, line)?
            .map_or(Ok(None), |command| self.run(chart, plan, &command))
    }

    pub fn run(
        &mut self,
        chart: &Chart,
        plan: &Plan,
        command: &Command,
    ) -> Result<Option<Report>, ScriptError> {
        self.vocabulary.change(command);
        let mut machine = self.machine.clone();
        let mut host = Scripted::new(chart, &self.vocabulary);
        host.most_firings = self.most_firings;
        let reply = match command {
            Command::Send(message) => machine.send(chart, plan, &mut host, message),
            Command::Advance(time) => machine.advance(chart, plan, &mut host, *time),
            Command::Poll => machine.poll(chart, plan, &mut host),
            Command::Discard => machine.poll(chart, plan, &mut host).map(|outcome| {
                if outcome == Outcome::Handled {
                    Outcome::Ignored
                } else {
                    outcome
                }
            }),
            Command::Hook(hook) => machine.hook(chart, plan, &mut host, *hook),
            Command::StartOver => {
                let reply;
                (machine, reply) = Machine::start(chart, plan, &mut host);
                reply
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
                reply
            }
            Command::Set(..) | Command::Give(..) | Command::Match(..) | Command::InTurn(_) => {
                self.machine.learn_times(chart, |time| host.time(time));
                if let Cow::Owned(moved_on) = host.vocabulary {
                    self.vocabulary = moved_on;
                }
                return Ok(None);
            }
        };
        if host.firings > self.most_firings {
            return error(
                format!("this would fire more than {} timers", self.most_firings),
                "advance in smaller steps",
            );
        }
        (self.machine, self.has_stepped) = (machine, true);
        let report = host.report(reply, self.machine.active(chart, plan));
        if let Cow::Owned(moved_on) = host.vocabulary {
            self.vocabulary = moved_on;
        }
        Ok(Some(report))
    }
}

struct Scripted<'a> {
    chart: &'a Chart,
    /// A copy, once an answer has given way to the next.
    vocabulary: Cow<'a, Vocabulary>,
    /// What the call of the latest choice gave.
    result: Option<String>,
    lost: BTreeSet<TransitionId>,
    actions: Vec<String>,
    notices: Vec<Notice>,
    warnings: BTreeSet<String>,
    firings: usize,
    most_firings: usize,
}

impl<'a> Scripted<'a> {
    fn new(chart: &'a Chart, vocabulary: &'a Vocabulary) -> Self {
        Self {
            chart,
            vocabulary: Cow::Borrowed(vocabulary),
            result: None,
            lost: BTreeSet::new(),
            actions: Vec::new(),
            notices: Vec::new(),
            warnings: BTreeSet::new(),
            firings: 0,
            most_firings: MOST_FIRINGS,
        }
    }

    fn was_asked(&mut self, topic: Topic, name: &str) {
        if !self.vocabulary.to_come.is_empty() {
            self.vocabulary.to_mut().was_asked(topic, name);
        }
    }

    fn setting(&mut self, topic: Topic, name: &str) -> Option<Setting> {
        let setting = self.vocabulary.settings.get(name).copied();
        self.was_asked(topic, name);
        setting
    }

    /// What the script says that `action` gives.
    fn given(&mut self, action: &Action) -> Option<String> {
        let name = action_name(action);
        let value = self.vocabulary.values.get(name)?.1.clone();
        self.was_asked(Topic::Value, name);
        value
    }

    fn result(&self, choice: StateId) -> Option<Message> {
        self.chart[choice].subject.as_ref()?;
        Some(payload::result(choice, self.result.as_ref()?))
    }

    /// By the payload's text, or else by what was set for the pattern.
    fn judge(&mut self, pattern: &Pattern, message: &Message) -> bool {
        let answer = payload::matches(pattern, message).or_else(|| {
            let name = pattern_name(self.chart, message.signal, pattern);
            let answer = *self.vocabulary.patterns.get(&name)?;
            self.was_asked(Topic::Pattern, &name);
            answer
        });
        answer.unwrap_or_else(|| {
            let value = match (message.signal, &*message.payload) {
                (Signal::Error, action) => format!("the error of `{action}`"),
                (_, "") => "a payload that is left out".to_owned(),
                (Signal::Done(_), result) => format!("`{}`", &result[1..result.len() - 1]),
                (_, payload) => format!("`{payload}`"),
            };
            self.warnings.insert(format!(
                "only Rust can tell whether {value} matches `{}`; taken as no match",
                pattern.text
            ));
            false
        })
    }

    fn report(&mut self, reply: Reply, active: Vec<StateId>) -> Report {
        Report {
            reply,
            actions: take(&mut self.actions),
            notices: take(&mut self.notices),
            warnings: take(&mut self.warnings),
            lost: take(&mut self.lost),
            active,
        }
    }
}

impl Host for Scripted<'_> {
    fn guard(&mut self, call: &Call) -> bool {
        self.setting(Topic::Guard, &call.name.text) == Some(Setting::Guard(true))
    }

    fn inline_guard(&mut self, block: &Block) -> bool {
        self.setting(Topic::Guard, &block.position) == Some(Setting::Guard(true))
    }

    fn matches(&mut self, _: TransitionId, pattern: &Pattern, message: &Message) -> bool {
        self.judge(pattern, message)
    }

    fn act(&mut self, action: &Action, route: Route) -> bool {
        if let ActionKind::Call(call) | ActionKind::Assign(_, Assigned::Call(call)) = &action.kind {
            self.initialise(call, route);
        }
        !action.is_fallible
            || self.setting(Topic::Failure, action_name(action)) != Some(Setting::Fails(true))
    }

    fn choosing(&mut self, subject: &Action) {
        self.result = self.given(subject);
    }

    /// A binding has the value that the payload or the result shows. Anything else has the one that
    /// was set, or 0.
    fn assigned(&mut self, action: &Action, cause: Option<&Message>) -> i64 {
        let shown = match &action.kind {
            ActionKind::Assign(_, Assigned::Value(value))
                if matches!(
                    value.kind,
                    ValueKind::Variable(Variable::Binding, _) | ValueKind::Rust(_)
                ) =>
            {
                let result = value
                    .transition
                    .and_then(|arm| self.result(self.chart[arm].source));
                payload::number(&payload::evaluated(
                    self.chart,
                    value,
                    result.as_ref().or(cause),
                ))
            }
            _ => None,
        };
        // It is asked for either way, so that answers in turn go by assignments.
        let given = self.given(action);
        shown.or_else(|| payload::number(&given?)).unwrap_or(0)
    }

    fn fits(&mut self, _: &Action, arm: &Transition) -> bool {
        match (&arm.arm, self.result(arm.source)) {
            (Some(pattern), Some(result)) => pattern.is_irrefutable || self.judge(pattern, &result),
            _ => arm.guard.is_none(),
        }
    }

    fn initialise(&mut self, call: &Call, _: Route) {
        self.actions.push(call.name.text.clone());
    }

    fn time(&mut self, time: &Time) -> Option<u128> {
        match self.setting(Topic::Time, time_name(time)?)? {
            Setting::Time(time) => time,
            _ => None,
        }
    }

    fn lost(&mut self, timer: TransitionId) {
        self.lost.insert(timer);
    }

    fn observe(&mut self, notice: Notice) {
        self.notices.push(notice);
    }

    fn may_fire(&mut self) -> bool {
        self.firings += 1;
        self.firings <= self.most_firings
    }
}

//! A host that takes its answers from a script.

use super::answers::Answers;
use super::{Answer, Asked, Report, SettingId, Vocabulary};
use crate::payload::{self, Message, Payload};
use crate::{Host, Notice, Reply, Route};
use statechart_chart::pattern::{Shape, Type};
use statechart_chart::{
    Action, ActionKind, Assigned, Block, Call, Chart, Pattern, Signal, StateId, Time, Transition,
    TransitionId, ValueKind, Variable,
};

/// Knows how a call is to go, and answers in the script's place.
pub trait Oracle {
    /// `None` leaves the script's own answer, which is `standing`.
    fn answer(&mut self, asked: Asked, standing: Option<&Answer>) -> Option<Answer>;

    fn follow(&mut self, progress: Progress);
}

/// How far a call has got.
#[derive(Clone, Copy)]
pub enum Progress {
    /// A search for transitions begins, for the signal or else for eventless ones.
    Offering(Option<Signal>),
    Firing(TransitionId),
    /// The transition's pattern is tried, on a payload or on a result.
    Trying(TransitionId),
    Notice(Notice),
}

pub(super) struct Scripted<'a> {
    chart: &'a Chart,
    vocabulary: &'a Vocabulary,
    pub answers: Answers,
    oracle: Option<&'a mut dyn Oracle>,
    /// With an oracle: each question, with the oracle's answer if it gave one.
    pub asked: Vec<(SettingId, Option<Answer>)>,
    /// What the call of the latest choice gave.
    result: Option<Shape>,
    report: Report,
    /// How many more timers may fire, or `None` once one too many was due.
    pub firings_left: Option<usize>,
}

impl<'a> Scripted<'a> {
    pub fn new(
        chart: &'a Chart,
        vocabulary: &'a Vocabulary,
        answers: Answers,
        oracle: Option<&'a mut dyn Oracle>,
    ) -> Self {
        Self {
            chart,
            vocabulary,
            answers,
            oracle,
            asked: Vec::new(),
            result: None,
            report: Report::default(),
            firings_left: Some(usize::MAX),
        }
    }

    fn ask(&mut self, asked: Asked) -> Option<Answer> {
        let id = self.vocabulary.id(self.chart, asked)?;
        let standing = self.answers.take(id);
        let Some(oracle) = &mut self.oracle else {
            return standing;
        };
        let answer = oracle.answer(asked, standing.as_ref());
        self.asked.push((id, answer.clone()));
        if let Some(answer) = &answer {
            self.answers.set(&[id], std::slice::from_ref(answer));
        }
        answer.or(standing)
    }

    fn value(&mut self, asked: Asked) -> Option<Shape> {
        match self.ask(asked)? {
            Answer::Value(value) => Some(value),
            Answer::Holds(_) | Answer::Fails(_) | Answer::Time(_) => None,
        }
    }

    fn tell(&mut self, progress: Progress) {
        if let Some(oracle) = &mut self.oracle {
            oracle.follow(progress);
        }
    }

    /// The result of the choice's call, as the payload that its arms match.
    fn result(&self, choice: StateId) -> Option<Message> {
        self.chart[choice].subject.as_ref()?;
        Some(Message {
            signal: Signal::Done(choice),
            payload: Payload::Fields(vec![self.result.clone()?]),
        })
    }

    /// By the payload's spelling, or else by what was set for the pattern.
    fn judge(&mut self, of: TransitionId, pattern: &Pattern, message: &Message) -> bool {
        self.tell(Progress::Trying(of));
        if let Some(matches) = message.payload.matches(pattern) {
            return matches;
        } else if let Some(answer) = self.ask(Asked::Pattern(of, message.signal, pattern)) {
            return answer == Answer::Holds(true);
        }
        let value = match (message.signal, &message.payload) {
            (_, Payload::ErrorOf(action)) => format!("the error of `{action}`"),
            (_, Payload::LeftOut) => "a payload that is left out".to_owned(),
            (Signal::Done(_), Payload::Fields(result)) => format!("`{}`", result[0]),
            (_, Payload::Fields(_)) => format!("`{}`", message.spell_payload(self.chart).trim()),
        };
        self.report.warnings.insert(format!(
            "only Rust can tell whether {value} matches `{}`; taken as no match",
            pattern.text
        ));
        false
    }

    /// Warns if a var takes a binding from a payload that was spelt out, and yet shows no value for it.
    fn doubt_binding(&mut self, action: &Action, cause: Option<&Message>) {
        if let ActionKind::Assign(_, Assigned::Value(value)) = &action.kind
            && matches!(value.kind, ValueKind::Variable(Variable::Binding, _))
            && let Some(
                message @ Message {
                    payload: Payload::Fields(parts),
                    ..
                },
            ) = cause
            && parts.iter().any(|part| *part != Shape::Any)
        {
            let (name, payload) = (&value.text, message.spell_payload(self.chart));
            self.report.warnings.insert(format!(
                "only Rust can tell what `{name}` is in `{}`; taken as 0 or `false`, until `set {name}` says otherwise",
                payload.trim()
            ));
        }
    }

    pub fn report(&mut self, reply: Reply, active: Vec<StateId>) -> Report {
        Report {
            reply,
            active,
            ..std::mem::take(&mut self.report)
        }
    }
}

impl Host for Scripted<'_> {
    fn guard(&mut self, call: &Call) -> bool {
        self.ask(Asked::Call(call)) == Some(Answer::Holds(true))
    }

    fn inline_guard(&mut self, block: &Block) -> bool {
        self.ask(Asked::Block(block)) == Some(Answer::Holds(true))
    }

    fn matches(&mut self, of: TransitionId, pattern: &Pattern, message: &Message) -> bool {
        self.judge(of, pattern, message)
    }

    fn act(&mut self, action: &Action, route: Route) -> bool {
        if let ActionKind::Call(call) | ActionKind::Assign(_, Assigned::Call(call)) = &action.kind {
            self.initialise(call, route);
        }
        self.ask(Asked::Failure(action)) != Some(Answer::Fails(true))
    }

    fn choosing(&mut self, subject: &Action) {
        self.result = self.value(Asked::Result(subject));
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
                payload::evaluated(self.chart, value, &Type::Unknown, result.as_ref().or(cause))
            }
            _ => Shape::Any,
        };
        // It is asked for either way, so that answers in turn go by assignments.
        let given = self.value(Asked::Value(action));
        if let (Some(_), Some((_, needless))) = (shown.number(), self.asked.last_mut()) {
            *needless = None;
        }
        let number = shown.number().or_else(|| given?.number());
        if number.is_none() {
            self.doubt_binding(action, cause);
        }
        number.unwrap_or(0)
    }

    fn fits(&mut self, arm: TransitionId) -> bool {
        let Transition {
            arm: pattern,
            source,
            guard,
            ..
        } = &self.chart[arm];
        match (pattern, self.result(*source)) {
            (Some(pattern), Some(result)) => self.judge(arm, pattern, &result),
            _ => guard.is_none(),
        }
    }

    fn initialise(&mut self, call: &Call, _: Route) {
        self.report.actions.push(call.name.text.clone());
    }

    fn time(&mut self, time: &Time) -> Option<u128> {
        match self.ask(Asked::Time(time))? {
            Answer::Time(time) => time,
            Answer::Holds(_) | Answer::Fails(_) | Answer::Value(_) => None,
        }
    }

    fn offering(&mut self, signal: Option<Signal>) {
        self.tell(Progress::Offering(signal));
    }

    fn firing(&mut self, timer: TransitionId) {
        self.tell(Progress::Firing(timer));
    }

    fn lost(&mut self, timer: TransitionId) {
        self.report.lost.insert(timer);
    }

    fn observe(&mut self, notice: Notice) {
        self.tell(Progress::Notice(notice));
        self.report.notices.push(notice);
    }

    fn may_fire(&mut self) -> bool {
        self.firings_left = self.firings_left.and_then(|left| left.checked_sub(1));
        self.firings_left.is_some()
    }
}

//! A host that takes its answers from a script.

use super::answers::Answers;
use super::{Answer, Asked, Report, SettingId, Vocabulary};
use crate::payload::{self, Message, Payload};
use crate::{Host, Notice, Reply, Route};
use rustc_hash::FxHashMap;
use statechart_chart::pattern::{Integer, Scalar, Shape, Type};
use statechart_chart::{
    Action, ActionKind, Block, Call, Calls, Chart, Let, Pattern, Role, Signal, Source, StateId,
    Time, Transition, TransitionId, Value, ValueKind, Variable,
};

/// Knows how a call is to go, and answers in the script's place.
pub trait Oracle {
    /// `None` leaves the script's own answer, which is `standing`.
    fn answer(&mut self, asked: Asked, standing: Option<&Answer>) -> Option<Answer>;

    fn follow(&mut self, progress: Progress);
}

/// How far a call has got.
#[derive(Clone, Copy)]
pub enum Progress<'a> {
    /// A search for transitions begins, for the signal or else for eventless ones.
    Offering(Option<Signal>),
    Firing(TransitionId),
    /// The transition's pattern is tried, on a payload or on a result.
    Trying(TransitionId),
    /// The next operand of an assignment is about to be asked for.
    Computing {
        earlier: &'a [i128],
        /// The machine's vars.
        numbers: &'a [i128],
    },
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
    /// What each `if let` has bound.
    locals: FxHashMap<(Option<TransitionId>, String), Shape>,
    cases: payload::Cases,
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
            locals: FxHashMap::default(),
            cases: payload::Cases::default(),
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
        self.cannot_tell(&value, pattern);
        false
    }

    fn cannot_tell(&mut self, value: &str, pattern: &Pattern) {
        self.report.warnings.insert(format!(
            "only Rust can tell whether {value} matches `{}`; taken as no match",
            pattern.text
        ));
    }

    /// The value, as far as the spelling of a payload, a result or the value itself tells it.
    fn spelling(&self, value: &Value, cause: Option<&Message>) -> Shape {
        match &value.kind {
            ValueKind::Variable(Variable::Local, name) => {
                let bound = self.locals.get(&(value.transition, name.text.clone()));
                bound.cloned().unwrap_or(Shape::Any)
            }
            ValueKind::Variable(Variable::Binding, _) | ValueKind::Rust(_) => {
                let result = value
                    .transition
                    .and_then(|arm| self.result(self.chart[arm].source));
                let shape = payload::evaluated(
                    self.chart,
                    value,
                    &Type::Unknown,
                    result.as_ref().or(cause),
                    &self.cases,
                );
                if matches!(shape, Shape::Constant(_)) {
                    Shape::Any
                } else {
                    shape
                }
            }
            ValueKind::Variable(..) | ValueKind::Field(..) | ValueKind::Block(_) => Shape::Any,
        }
    }

    /// Warns if a var takes a binding from a payload that was spelt out, and yet shows no value for it.
    fn doubt_binding(&mut self, source: &Source, cause: Option<&Message>) {
        if let Source::Value(value) = source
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

    fn inline_guard(&mut self, block: &Block, shown: Option<bool>) -> bool {
        shown.unwrap_or_else(|| self.ask(Asked::Block(block)) == Some(Answer::Holds(true)))
    }

    /// By the spelling of the value, or else by what was set for the whole `let`.
    fn binds(&mut self, binder: &Let, cause: Option<&Message>) -> bool {
        let spelt = match &binder.scrutinee {
            Source::Value(value) => {
                Some(self.spelling(value, cause)).filter(|shape| *shape != Shape::Any)
            }
            Source::Call(_) => None,
        };
        let value = spelt
            .or_else(|| self.value(Asked::Scrutinee(binder)))
            .unwrap_or(Shape::Any);
        let mut bound = payload::bound(&binder.pattern, &value);
        for name in &binder.bindings {
            let value = bound.remove(&name.text).unwrap_or(Shape::Any);
            self.locals
                .insert((binder.transition, name.text.clone()), value);
        }
        let matches = Payload::Fields(vec![value.clone()]).matches(&binder.pattern);
        let answer = matches
            .map(Answer::Holds)
            .or_else(|| self.ask(Asked::Let(binder)));
        if answer.is_none() && value != Shape::Any {
            self.cannot_tell(&format!("`{value}`"), &binder.pattern);
        }
        answer == Some(Answer::Holds(true))
    }

    fn shown(&self, value: &Value, cause: Option<&Message>) -> Option<i128> {
        match self.spelling(value, cause) {
            Shape::Scalar(Scalar::Integer(Integer::Negative(number))) => Some(number),
            Shape::Scalar(Scalar::Integer(Integer::Natural(number))) => number.try_into().ok(),
            other => other.number().map(i128::from),
        }
    }

    fn matches(&mut self, of: TransitionId, pattern: &Pattern, message: &Message) -> bool {
        self.judge(of, pattern, message)
    }

    fn binding(&mut self, of: TransitionId, case: &Pattern) {
        self.cases.insert(of, case.clone());
    }

    fn act(&mut self, action: &Action, route: Route) -> bool {
        let calls = match (&action.kind, action.operands()) {
            (ActionKind::Assign(..), [first, ..]) => first.source.calls(),
            _ => action.calls(),
        };
        calls
            .into_iter()
            .for_each(|call| self.initialise(call, route));
        self.ask(Asked::Failure(action)) != Some(Answer::Fails(true))
    }

    fn choosing(&mut self, subject: &Action) {
        self.result = self.value(Asked::Result(subject));
    }

    /// A binding has the value that the payload or the result shows. Anything else has the one that
    /// was set, or 0.
    fn operand(
        &mut self,
        action: &Action,
        earlier: &[i128],
        numbers: &[i128],
        cause: Option<&Message>,
    ) -> i128 {
        let source = &action.operands()[earlier.len()].source;
        let shown = match source {
            Source::Value(value) => self.shown(value, cause),
            Source::Call(_) => None,
        };
        for call in source.calls().into_iter().filter(|_| !earlier.is_empty()) {
            self.initialise(call, Route::default());
        }
        // It is asked for either way, so that answers in turn go by assignments.
        self.tell(Progress::Computing { earlier, numbers });
        let given = self.value(Asked::Value(action, earlier.len()));
        if let (Some(_), Some((_, needless))) = (shown, self.asked.last_mut()) {
            *needless = None;
        }
        let number = shown.or_else(|| given?.number().map(i128::from));
        if number.is_none() {
            self.doubt_binding(source, cause);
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
        if !matches!(self.chart[call.function].role, Role::Guard | Role::Time) {
            self.report.actions.push(call.name.text.clone());
        }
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

    fn dropped(&mut self, signal: Signal) {
        self.report.dropped.extend(signal.event());
    }

    fn may_fire(&mut self) -> bool {
        self.report.firings += 1;
        self.firings_left = self.firings_left.and_then(|left| left.checked_sub(1));
        self.firings_left.is_some()
    }
}

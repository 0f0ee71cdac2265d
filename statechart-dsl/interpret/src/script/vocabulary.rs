//! Takes a chart, and gives an id to each thing that it asks of Rust.

use super::Answer;
use rustc_hash::FxHashMap;
use statechart_chart::pattern::{Shape, Type};
use statechart_chart::{
    Action, ActionKind, Block, Call, Chart, EventId, FunctionId, Guard, Let, Pattern, Signal,
    StateId, Time, TransitionId, Value, ValueKind, VarKind, index_type,
};
use statechart_source::Span;
use std::collections::{BTreeMap, BTreeSet};

index_type!(SettingId => Vocabulary.settings: Setting, setting_ids);

/// What a script can say about one chart.
pub struct Vocabulary {
    settings: Vec<Setting>,
    ids: FxHashMap<(Topic, Subject), SettingId>,
    /// The settings that each word after `set` may mean.
    pub(super) names: BTreeMap<String, Vec<SettingId>>,
    pub(super) events: BTreeMap<String, EventId>,
}

/// One thing that a script can set.
pub struct Setting {
    pub topic: Topic,
    /// As the chart spells it: `is_ready`, `seg.rst`, `{ cx.is_ready() }`. Others may be spelt alike.
    pub text: String,
    /// Tells it from those: `is_ready()`, or its position.
    pub name: String,
    /// Whether that is a position.
    pub is_inline: bool,
    /// The states that ask for it.
    pub states: BTreeSet<StateId>,
    /// Of the value, if it is one.
    pub(super) ty: Type,
}

/// In the order in which a `set` is tried on namesakes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Topic {
    Pattern,
    Failure,
    /// What a `bool` var is given.
    Flag,
    /// What any other var is given.
    Number,
    /// What a choice or an `if let` matches.
    Result,
    Guard,
    Time,
}

/// A question to Rust, as the interpreter meets it.
#[derive(Clone, Copy)]
pub enum Asked<'a> {
    Call(&'a Call),
    Block(&'a Block),
    Pattern(TransitionId, Signal, &'a Pattern),
    Failure(&'a Action),
    /// An assignment's operand.
    Value(&'a Action, usize),
    /// What an `if let` matches.
    Scrutinee(&'a Let),
    /// Whether it matches, where its value does not show that.
    Let(&'a Let),
    /// With the choice's call.
    Result(&'a Action),
    Time(&'a Time),
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Subject {
    Function(FunctionId),
    Inline(Span),
    /// A constant of Rust's has one value wherever it stands.
    Constant(String),
    Pattern(Signal, String),
}

/// What is asked, and of which Rust.
enum Source<'a> {
    Call(&'a Call),
    Block(&'a Block),
    Value(&'a Value),
    Pattern(Signal, &'a Pattern),
    Let(&'a Let),
}

impl<'a> From<&'a statechart_chart::Source> for Source<'a> {
    fn from(source: &'a statechart_chart::Source) -> Self {
        match source {
            statechart_chart::Source::Call(call) => Self::Call(call),
            statechart_chart::Source::Value(value) => Self::Value(value),
        }
    }
}

impl<'a> Asked<'a> {
    fn source(self, chart: &Chart) -> Option<(Topic, Source<'a>)> {
        let of_action = |action: &'a Action| match &action.kind {
            ActionKind::Call(call) => Some(Source::Call(call)),
            ActionKind::Block(block) => Some(Source::Block(block)),
            _ => action
                .operands()
                .first()
                .map(|operand| Source::from(&operand.source)),
        };
        Some(match self {
            Self::Call(call) => (Topic::Guard, Source::Call(call)),
            Self::Block(block) => (Topic::Guard, Source::Block(block)),
            Self::Pattern(_, signal, pattern) => (Topic::Pattern, Source::Pattern(signal, pattern)),
            Self::Failure(action) if action.is_fallible => (Topic::Failure, of_action(action)?),
            Self::Value(action, at) => {
                let is_flag = matches!(action.kind, ActionKind::Assign(var, _) if chart[var].kind == VarKind::Bool);
                (
                    if is_flag { Topic::Flag } else { Topic::Number },
                    Source::from(&action.operands().get(at)?.source),
                )
            }
            Self::Scrutinee(binder) => (Topic::Result, Source::from(&binder.scrutinee)),
            Self::Let(binder) => (Topic::Pattern, Source::Let(binder)),
            Self::Time(Time::Bounded(inner, _)) => return Self::Time(inner).source(chart),
            Self::Result(action) => (Topic::Result, of_action(action)?),
            Self::Time(Time::Call(call)) => (Topic::Time, Source::Call(call)),
            Self::Time(Time::Value(value)) => (Topic::Time, Source::Value(value)),
            Self::Failure(_) | Self::Time(Time::Ticks(_) | Time::Duration(_)) => return None,
        })
    }

    /// The questions in a guard.
    pub fn in_guard(guard: &'a Guard) -> impl Iterator<Item = Self> {
        guard.atoms().into_iter().flat_map(|atom| match atom {
            Guard::Call(call) => vec![Self::Call(call)],
            Guard::Block(block) => vec![Self::Block(block)],
            Guard::Let(binder) => vec![Self::Scrutinee(binder), Self::Let(binder)],
            _ => Vec::new(),
        })
    }
}

impl Source<'_> {
    fn subject(&self) -> Subject {
        match self {
            Self::Call(call) => Subject::Function(call.function),
            Self::Block(block) => Subject::Inline(block.span),
            Self::Let(binder) => Subject::Inline(binder.span),
            Self::Value(value) if matches!(value.kind, ValueKind::Rust(_)) => {
                Subject::Constant(value.text.clone())
            }
            Self::Value(value) => Subject::Inline(value.span),
            Self::Pattern(signal, pattern) => Subject::Pattern(*signal, pattern.text.clone()),
        }
    }

    fn text_and_name(&self, chart: &Chart) -> (String, String) {
        let alike = |text: String| (text.clone(), text);
        match self {
            Self::Call(call) => (call.name.text.clone(), format!("{}()", call.name.text)),
            Self::Block(block) => (block.text.clone(), block.position.clone()),
            Self::Let(binder) => (binder.text.clone(), binder.position.clone()),
            Self::Value(value) => match &value.kind {
                ValueKind::Rust(_) => alike(value.text.clone()),
                ValueKind::Block(block) => (block.text.clone(), block.position.clone()),
                _ => (value.text.clone(), value.position.clone()),
            },
            Self::Pattern(signal, pattern) => {
                let is_plain = |letter: char| letter.is_alphanumeric() || "_.-:".contains(letter);
                let [label, name] = match signal.event().map(|event| &chart[event]) {
                    Some(event) if event.label.chars().all(is_plain) => {
                        [&*event.label, &event.name.text]
                    }
                    Some(event) => [&*event.name.text; 2],
                    None => ["error"; 2],
                };
                let gap = if pattern.text.starts_with('{') {
                    " "
                } else {
                    ""
                };
                let (machine, text) = (&chart.name.text, &pattern.text);
                (
                    format!("{label}{gap}{text}"),
                    format!("{machine}::{name}{gap}{text}"),
                )
            }
        }
    }
}

/// The name of the action in a script's output.
pub(crate) fn action_name(chart: &Chart, action: &Action) -> String {
    match Asked::Failure(action).source(chart) {
        Some((_, Source::Call(call))) => call.name.text.clone(),
        Some((_, source)) => source.text_and_name(chart).1,
        None => action.text.clone(),
    }
}

impl Vocabulary {
    pub fn new(chart: &Chart) -> Self {
        // A label wins over another event's Rust name.
        let names = chart
            .event_ids()
            .map(|id| (chart[id].name.text.clone(), id));
        let labels = chart.event_ids().map(|id| (chart[id].label.clone(), id));
        let mut vocabulary = Self {
            settings: Vec::new(),
            ids: FxHashMap::default(),
            names: BTreeMap::new(),
            events: names.chain(labels).collect(),
        };
        for state in chart.state_ids() {
            for asked in asked_in(chart, state) {
                vocabulary.add(chart, state, asked);
            }
        }
        for assertion in &chart.assertions {
            let guards = assertion
                .stimulus
                .iter()
                .flat_map(|stimulus| &stimulus.guard);
            for asked in guards.flat_map(Asked::in_guard) {
                vocabulary.add(chart, assertion.state, asked);
            }
        }
        vocabulary
    }

    fn add(&mut self, chart: &Chart, state: StateId, asked: Asked) {
        let Some((topic, source)) = asked.source(chart) else {
            return;
        };
        let (subject, next) = (source.subject(), SettingId::new(self.settings.len()));
        let is_inline = matches!(subject, Subject::Inline(_));
        let id = *self.ids.entry((topic, subject)).or_insert(next);
        if id == next {
            let (text, name) = source.text_and_name(chart);
            for word in BTreeSet::from([&text, &name]) {
                self.names.entry(word.clone()).or_default().push(id);
            }
            let returns = match source {
                Source::Call(call) => chart[call.function].returns.as_ref(),
                _ => None,
            };
            self.settings.push(Setting {
                topic,
                text,
                name,
                is_inline,
                states: BTreeSet::new(),
                ty: returns.map_or(Type::Unknown, Type::of),
            });
        }
        self[id].states.insert(state);
    }

    /// `None` if no script is asked, as for a literal time.
    pub fn id(&self, chart: &Chart, asked: Asked) -> Option<SettingId> {
        let (topic, source) = asked.source(chart)?;
        self.ids.get(&(topic, source.subject())).copied()
    }

    /// Those of this topic that are spelt so.
    pub fn spelt(&self, topic: Topic, text: &str) -> Vec<SettingId> {
        let named = self.names.get(text).into_iter().flatten().copied();
        named.filter(|&id| self[id].topic == topic).collect()
    }

    /// The plainest name that means no other Rust, and for a block its position.
    pub fn short_name(&self, id: SettingId) -> &str {
        let Setting {
            text,
            name,
            is_inline,
            ..
        } = &self[id];
        let is_alone = self.names[text]
            .iter()
            .all(|&other| self[other].name == *name);
        if is_alone && !is_inline { text } else { name }
    }

    /// The setting, and all of its topic that are spelt as it is.
    pub fn namesakes(&self, id: SettingId) -> Vec<SettingId> {
        self.spelt(self[id].topic, &self[id].text)
    }
}

impl Topic {
    /// How a setting behaves until it is set. A pattern and a result have rules of their own.
    pub fn initial(self) -> Option<Answer> {
        match self {
            Self::Guard => Some(Answer::Holds(false)),
            Self::Failure => Some(Answer::Fails(false)),
            Self::Time => Some(Answer::Time(None)),
            Self::Flag => Some(Answer::Value(Shape::boolean(false))),
            Self::Number => Some(Answer::Value(Shape::integer(0))),
            Self::Pattern | Self::Result => None,
        }
    }
}

fn asked_in(chart: &Chart, id: StateId) -> Vec<Asked<'_>> {
    let state = &chart[id];
    let mut asked = Vec::from_iter(state.subject.as_deref().map(Asked::Result));
    let mut lists = Vec::from_iter(state.action_lists());
    for &id in &state.transitions {
        let transition = &chart[id];
        lists.push(&transition.actions);
        asked.extend(transition.trigger.time().map(Asked::Time));
        asked.extend(transition.guard.iter().flat_map(Asked::in_guard));
        let refutable = transition
            .trigger
            .alternatives()
            .iter()
            .filter(|one| one.can_fail());
        asked.extend(
            refutable.filter_map(|one| Some(Asked::Pattern(id, one.signal, one.pattern.as_ref()?))),
        );
    }
    let actions = lists.into_iter().flatten();
    for action in actions {
        asked.push(Asked::Failure(action));
        asked.extend((0..action.operands().len()).map(|at| Asked::Value(action, at)));
    }
    asked
}

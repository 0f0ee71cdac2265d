//! Takes a chart apart into the things that an edit can change, each in the new chart's names.

use super::pairing::var_path;
use super::{Pairing, Timers, Version};
use statechart_dsl::__private::chart::{
    ActionList, AssertionKind, Chart, ConstantValue, Datum, DatumId, Effect, EventId, Guard, Kind,
    Signal, StateId, Transition, TransitionId, Trigger, joined,
};
use statechart_dsl::__private::interpret::format_time;
use statechart_dsl::__private::plan::fresh_targets;
use statechart_dsl::__private::saved::{payload_names, payload_types, serde_settings};
use statechart_dsl::__private::source::Span;
use std::collections::{HashMap, HashSet};

#[derive(Clone, Copy, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum PartKind {
    Machine,
    Setting,
    Constant,
    Event,
    State,
    Data,
    /// What a state does besides its transitions: `enter`, `defer`, `initial` and the like.
    Behaviour,
    Transition,
    Timer,
    Assertion,
}

pub struct Part {
    pub kind: PartKind,
    /// The state that it is, or is written in.
    pub state: StateId,
    pub transition: Option<TransitionId>,
    /// Its own name or path, if it has one.
    pub name: Option<String>,
    /// For the reader.
    pub text: String,
    /// The new path of `state`, for a part that belongs to it.
    pub owner: String,
    /// Two parts of one kind and owner that share one of these are the same part, edited. The surest is first.
    pub identities: [String; 2],
    /// It differs whenever the part does something else.
    pub meaning: String,
    pub span: Span,
}

/// Lists one version's parts.
pub struct Lister<'a> {
    chart: &'a Chart,
    /// For the old version: what leads to the new one.
    edit: Option<(&'a Pairing<'a>, &'a Timers)>,
    /// The new names of what was renamed, for text that is Rust or may hold some.
    renamed: HashMap<&'a str, &'a str>,
    parts: Vec<Part>,
}

fn sorted(texts: impl IntoIterator<Item = String>) -> String {
    let mut texts = Vec::from_iter(texts);
    texts.sort();
    texts.join(" & ")
}

fn spell_actions<'a>(lists: impl IntoIterator<Item = &'a ActionList>) -> String {
    let texts = lists.into_iter().flatten().map(|action| &*action.text);
    texts.collect::<Vec<_>>().join(", ")
}

/// An `alias` is left out, since it shows as a rename.
fn spell_serde(datum: &Datum) -> String {
    let settings = serde_settings(datum).into_iter();
    let spelt = settings
        .filter(|(word, _)| word != "alias")
        .map(|(word, values)| match values.first() {
            Some(value) => format!("#[serde({word} = {value:?})] "),
            None => format!("#[serde({word})] "),
        });
    spelt.collect()
}

pub fn of_new(version: Version) -> Vec<Part> {
    Lister {
        chart: version.chart,
        edit: None,
        renamed: HashMap::new(),
        parts: Vec::new(),
    }
    .list()
}

pub fn of_old(pairing: &Pairing, timers: &Timers) -> Vec<Part> {
    let (old, new) = (pairing.old.chart, pairing.new.chart);
    let events = old
        .event_ids()
        .filter_map(|id| Some((&old[id].name, &new[pairing.event(id)?].name)));
    let vars = old
        .var_ids()
        .filter_map(|id| Some((&old[id].name, &new[pairing.var(id)?].name)));
    let states = pairing
        .states()
        .map(|(from, to)| (&old[from].name, &new[to].name));
    let data = old
        .state_ids()
        .flat_map(|state| (0..old[state].data.len()).map(move |field| DatumId { state, field }));
    let data =
        data.filter_map(|id| Some((&old.datum(id).name, &new.datum(pairing.datum(id)?).name)));
    let named_timers = (timers.pairs.iter()).filter_map(|(&from, &to)| {
        old[from]
            .timer_name
            .as_ref()
            .zip(new[to].timer_name.as_ref())
    });
    let names = events
        .chain(vars)
        .chain(states)
        .chain(data)
        .chain(named_timers);
    let names: Vec<_> = names.map(|(from, to)| (&*from.text, &*to.text)).collect();
    // A name that is still in use somewhere may mean that thing.
    let kept: HashSet<_> = names
        .iter()
        .filter(|(from, to)| from == to)
        .map(|(from, _)| *from)
        .collect();
    let renamed = names
        .into_iter()
        .filter(|(from, _)| !kept.contains(from))
        .collect();
    Lister {
        chart: old,
        edit: Some((pairing, timers)),
        renamed,
        parts: Vec::new(),
    }
    .list()
}

impl Lister<'_> {
    fn list(mut self) -> Vec<Part> {
        let chart = self.chart;
        self.declarations();
        for state in chart.state_ids() {
            self.state(state);
            self.data(state);
            self.behaviour(state);
            for &id in &chart[state].transitions {
                self.transition(id);
            }
        }
        self.assertions();
        self.parts
    }

    fn path(&self, state: StateId) -> String {
        match self
            .edit
            .and_then(|(pairing, _)| Some((pairing.new.chart, pairing.state(state)?)))
        {
            Some((new, state)) => new.path(state),
            None => self.chart.path(state),
        }
    }

    fn label(&self, event: EventId) -> String {
        match self
            .edit
            .and_then(|(pairing, _)| Some((pairing.new.chart, pairing.event(event)?)))
        {
            Some((new, event)) => new[event].label.clone(),
            None => self.chart[event].label.clone(),
        }
    }

    fn reworded(&self, text: &str) -> String {
        let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
        let reword = |piece| {
            let word = str::trim_end_matches(piece, |letter| !is_in_word(letter));
            [
                self.renamed.get(word).unwrap_or(&word),
                &piece[word.len()..],
            ]
        };
        text.split_inclusive(|letter| !is_in_word(letter))
            .flat_map(reword)
            .collect()
    }

    fn add(
        &mut self,
        kind: PartKind,
        state: StateId,
        span: Span,
        identity: String,
        text: String,
        meaning: String,
    ) -> &mut Part {
        let is_owned = matches!(
            kind,
            PartKind::Behaviour | PartKind::Transition | PartKind::Timer
        );
        let at = self.parts.len();
        self.parts.push(Part {
            kind,
            state,
            transition: None,
            name: None,
            text,
            owner: if is_owned {
                self.path(state)
            } else {
                String::new()
            },
            identities: [identity.clone(), identity],
            meaning,
            span,
        });
        &mut self.parts[at]
    }

    fn declarations(&mut self) {
        let (chart, root) = (self.chart, StateId::ROOT);
        let clock = [
            chart.is_wall.then(|| "wall".to_owned()),
            chart.clock.map(|rate| format!("{rate}hz")),
        ];
        let clock = clock.into_iter().flatten().collect::<Vec<_>>().join(" ");
        let queue = chart.queue.map(|size| size.to_string()).unwrap_or_default();
        let mode = if chart.is_async { "machine" } else { "" };
        for (word, value) in [
            ("clock", clock),
            ("queue", queue),
            ("async", mode.to_owned()),
        ] {
            if !value.is_empty() {
                self.add(
                    PartKind::Setting,
                    root,
                    chart.name.span,
                    word.to_owned(),
                    format!("{word} {value}"),
                    value,
                );
            }
        }
        for constant in &chart.constants {
            let value = match constant.value {
                ConstantValue::Time(time) => format_time(chart, time),
                ConstantValue::Number(number, _) => number.to_string(),
            };
            let name = &constant.name;
            self.add(
                PartKind::Constant,
                root,
                name.span,
                name.text.clone(),
                format!("const {} = {value}", name.text),
                value,
            );
        }
        for id in chart.event_ids() {
            let event = &chart[id];
            let mut names: Vec<_> = event
                .fields
                .iter()
                .filter_map(|field| Some(field.ident.as_ref()?.to_string()))
                .collect();
            names.sort();
            let fields = match (payload_types(event), names.is_empty()) {
                (types, _) if types.is_empty() => types,
                (types, true) => format!("({types})"),
                (types, false) => format!(" {{ {} }}: {types}", names.join(",")),
            };
            let (text, meaning) = (
                format!("{}{fields}", event.label),
                format!("{fields} {} {}", event.is_internal, payload_names(event)),
            );
            self.add(
                PartKind::Event,
                root,
                event.name.span,
                self.label(id),
                text,
                meaning,
            )
            .name = Some(event.label.clone());
        }
    }

    fn state(&mut self, id: StateId) {
        let state = &self.chart[id];
        let keyword = match state.kind {
            _ if id == StateId::ROOT => "machine",
            Kind::Plain => "state",
            Kind::Parallel => "parallel",
            Kind::Stack => "stack",
            Kind::Final => "final",
            Kind::Choice => "choice",
            Kind::History { deep: true } => "deep history",
            Kind::History { deep: false } => "history",
        };
        let keyword = format!(
            "{}{keyword}",
            if state.is_overlay { "overlay " } else { "" }
        );
        let name = if id == StateId::ROOT {
            state.name.text.clone()
        } else {
            self.chart.path(id)
        };
        let text = format!("{keyword} {name}");
        self.add(
            PartKind::State,
            id,
            state.name.span,
            self.path(id),
            text,
            keyword,
        )
        .name = Some(name);
    }

    fn data(&mut self, state: StateId) {
        let chart = self.chart;
        let pairing = self.edit.map(|(pairing, _)| pairing);
        for &id in &chart[state].vars {
            let (var, path) = (&chart[id], var_path(chart, id));
            let paired =
                pairing.and_then(|pairing| Some(var_path(pairing.new.chart, pairing.var(id)?)));
            let identity = paired.unwrap_or_else(|| joined(&self.path(state), &var.name.text));
            self.add(
                PartKind::Data,
                state,
                var.name.span,
                identity,
                var.text.clone(),
                format!("{:?} {}", var.kind, var.initial),
            )
            .name = Some(path);
        }
        for (field, datum) in chart[state].data.iter().enumerate() {
            let paired = pairing.and_then(|pairing| {
                Some(
                    pairing
                        .new
                        .chart
                        .datum(pairing.datum(DatumId { state, field })?),
                )
            });
            let identity = joined(&self.path(state), &paired.unwrap_or(datum).name.text);
            let rest = self.reworded(datum.text.split_once(':').map_or("", |(_, rest)| rest));
            let attribute = spell_serde(datum);
            self.add(
                PartKind::Data,
                state,
                datum.name.span,
                identity,
                format!("{attribute}{}", datum.text),
                format!("{attribute} {} {rest}", datum.children.is_some()),
            )
            .name = Some(joined(&chart.path(state), &datum.name.text));
        }
    }

    fn behaviour(&mut self, id: StateId) {
        let (chart, state) = (self.chart, &self.chart[id]);
        let add = |lister: &mut Self, head: String, rest: String, meaning: String| {
            lister.add(
                PartKind::Behaviour,
                id,
                state.name.span,
                head.clone(),
                format!("{head} {rest}"),
                meaning,
            );
        };
        let mut lists = vec![
            ("enter do".to_owned(), spell_actions(&state.enter)),
            ("exit do".to_owned(), spell_actions(&state.exit)),
            ("suspend do".to_owned(), spell_actions(&state.suspend)),
            ("resume do".to_owned(), spell_actions(&state.resume)),
            (
                "initial do".to_owned(),
                spell_actions(state.initial.iter().map(|initial| &initial.actions)),
            ),
            (
                "match".to_owned(),
                state.subject.iter().map(|subject| &*subject.text).collect(),
            ),
        ];
        lists.extend(state.during.iter().map(|(hook, list)| {
            (
                format!("during {} do", chart[*hook].name.text),
                spell_actions([list]),
            )
        }));
        lists.extend(chart.tasks_of(id).map(|task| {
            (
                "task".to_owned(),
                format!(
                    "{} => {}",
                    chart[task].call.text, chart[chart[task].event].name.text
                ),
            )
        }));
        for (head, text) in lists.into_iter().filter(|(_, text)| !text.is_empty()) {
            let meaning = self.reworded(&text);
            add(self, head, text, meaning);
        }
        for &(event, span) in &state.defers {
            let label = self.label(event);
            self.add(
                PartKind::Behaviour,
                id,
                span,
                format!("defer {label}"),
                format!("defer {}", chart[event].label),
                label,
            );
        }
        let is_written = state.initial.is_some();
        if is_written || !state.children.is_empty() && state.kind != Kind::Parallel {
            let targets = state.initial.as_ref().map_or_else(
                || fresh_targets(chart, id),
                |initial| initial.targets.states.clone(),
            );
            let meaning = sorted(targets.iter().map(|&target| self.path(target)));
            add(
                self,
                "initial".to_owned(),
                sorted(targets.iter().map(|&target| chart[target].label.clone())),
                meaning,
            );
        }
    }

    fn trigger(&self, trigger: &Trigger, written: &str) -> String {
        let signal = |signal| match signal {
            Signal::Event(event) => self.label(event),
            Signal::Done(state) => format!("done({})", self.path(state)),
            Signal::Error => "error".to_owned(),
        };
        match (trigger, trigger.time().and_then(|time| time.literal())) {
            (Trigger::On(alternatives), _) => sorted(alternatives.iter().map(|alternative| {
                signal(alternative.signal)
                    + alternative
                        .pattern
                        .as_ref()
                        .map_or("", |pattern| &pattern.text)
            })),
            (Trigger::After(_), Some(length)) => format!("after {length}"),
            (Trigger::Every(_), Some(length)) => format!("every {length}"),
            _ => self.reworded(written),
        }
    }

    /// Its text, with the states in it known by their paths.
    fn guard(&self, guard: &Guard, written: &str) -> String {
        if guard
            .atoms()
            .iter()
            .all(|atom| matches!(atom, Guard::In(_)))
        {
            self.on_states(guard)
        } else {
            self.reworded(written)
        }
    }

    fn on_states(&self, guard: &Guard) -> String {
        match guard {
            Guard::In(state) => format!("in({})", self.path(*state)),
            Guard::Not(inner) => format!("not({})", self.on_states(inner)),
            Guard::All(parts) => format!(
                "all({})",
                sorted(parts.iter().map(|part| self.on_states(part)))
            ),
            Guard::Any(parts) => format!(
                "any({})",
                sorted(parts.iter().map(|part| self.on_states(part)))
            ),
            _ => String::new(),
        }
    }

    fn effect(&self, transition: &Transition) -> String {
        let motion = match transition.effect {
            Effect::Stay => "stay",
            Effect::Go { reenter: false, .. } => "go",
            Effect::Go { reenter: true, .. } => "reenter",
            Effect::Push { .. } => "push",
            Effect::Reset { .. } => "reset",
            Effect::Pop { .. } => "pop",
        };
        let targets = transition.effect.targets().into_iter().flat_map(|targets| {
            let handed = targets.handed.iter().map(|(state, values)| {
                let values: Vec<_> = values
                    .iter()
                    .map(|value| self.reworded(&value.text))
                    .collect();
                format!("{}({})", self.path(*state), values.join(", "))
            });
            targets
                .states
                .iter()
                .map(|&state| self.path(state))
                .chain(handed)
        });
        format!(
            "{motion} {} do {}",
            sorted(targets),
            self.reworded(&spell_actions([&transition.actions]))
        )
    }

    fn transition(&mut self, id: TransitionId) {
        let transition = &self.chart[id];
        let written = &transition.written;
        let trigger = self.trigger(&transition.trigger, &written.trigger);
        let guard = transition
            .guard
            .as_ref()
            .map(|guard| self.guard(guard, &written.guard));
        let cause = format!("{trigger} if {}", guard.unwrap_or_default());
        let effect = self.effect(transition);
        let meaning = format!("{} {cause} => {effect}", self.reworded(&written.prefix));
        let (kind, identities) = match transition.trigger.time() {
            None => (
                PartKind::Transition,
                [cause, format!("{trigger} => {effect}")],
            ),
            Some(_) => {
                let successor = self
                    .edit
                    .map_or(Some(&id), |(_, timers)| timers.pairs.get(&id));
                (
                    PartKind::Timer,
                    [format!("{:?}", successor.map(|timer| timer.index())), cause],
                )
            }
        };
        let text = match spell_actions([&transition.actions]) {
            actions if actions.is_empty() => written.line(),
            actions => format!("{} do {actions}", written.line()),
        };
        let part = self.add(
            kind,
            transition.source,
            transition.span,
            String::new(),
            text,
            meaning,
        );
        (part.transition, part.identities) = (Some(id), identities);
    }

    fn assertions(&mut self) {
        let chart = self.chart;
        for assertion in &chart.assertions {
            let (text, condition) = (
                &assertion.text,
                self.guard(&assertion.condition, &assertion.text),
            );
            let stimulus = assertion
                .stimulus
                .as_ref()
                .map_or("", |stimulus| &stimulus.text);
            let (word, text) = match assertion.kind {
                AssertionKind::Never => ("never", format!("never {text}")),
                AssertionKind::NeverFor(time) => (
                    "never",
                    format!("never {text} for more than {}", format_time(chart, time)),
                ),
                AssertionKind::Reachable => ("reachable", format!("reachable {text}")),
                AssertionKind::Recoverable => ("recoverable", format!("recoverable {text}")),
                AssertionKind::On => ("on", format!("{stimulus} => {text}")),
                AssertionKind::Handled => ("handled", format!("handled {text}")),
            };
            let identity = format!("{word} {} {condition}", self.reworded(stimulus));
            let meaning = format!("{identity} {:?}", assertion.kind);
            self.add(
                PartKind::Assertion,
                assertion.state,
                assertion.span,
                identity,
                format!("assert {text}"),
                meaning,
            );
        }
    }
}

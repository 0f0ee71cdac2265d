//! Picks out the parts of states and transitions that later stages ask for.

use super::{
    Action, ActionKind, ActionList, Alternative, Assigned, Bounds, Chart, Datum, Effect, EventId,
    Guard, HookId, Init, Kind, Let, Mention, Mentions, Name, Operand, Signal, State, StateId,
    Symbol, Targets, TaskId, Time, Transition, TransitionId, Trigger, Value, ValueKind, Variable,
    Written,
};
use crate::pattern::{Shape, Type};
use std::collections::BTreeSet;
use std::rc::Rc;

impl Chart {
    /// A state's `after` and `every` transitions, as written.
    pub fn timers(&self, state: StateId) -> impl Iterator<Item = TransitionId> + '_ {
        let transitions = self[state].transitions.iter().copied();
        transitions.filter(|&transition| self[transition].trigger.time().is_some())
    }

    /// Every action, wherever it is written.
    pub fn actions(&self) -> impl Iterator<Item = &Action> {
        let of_states = self.states.iter().flat_map(State::action_lists);
        let of_transitions = self
            .transitions
            .iter()
            .map(|transition| &transition.actions);
        let subjects = self.states.iter().flat_map(|state| &state.subject);
        of_states
            .chain(of_transitions)
            .flatten()
            .chain(subjects)
            .map(Rc::as_ref)
    }

    /// The [atoms](Guard::atoms) of every guard of a transition or an `assert on`.
    pub fn guard_atoms(&self) -> Vec<&Guard> {
        let guards = self
            .transitions
            .iter()
            .flat_map(|transition| &transition.guard);
        let stimuli = self
            .assertions
            .iter()
            .flat_map(|assertion| &assertion.stimulus);
        guards
            .chain(stimuli.flat_map(|stimulus| &stimulus.guard))
            .flat_map(Guard::atoms)
            .collect()
    }

    /// Everything that has a name, with that name where it is declared.
    pub fn symbols(&self) -> impl Iterator<Item = (Symbol, &Name)> {
        let states = self
            .state_ids()
            .map(|id| (Symbol::State(id), &self[id].name));
        let events = self
            .event_ids()
            .map(|id| (Symbol::Event(id), &self[id].name));
        let vars = self.var_ids().map(|id| (Symbol::Var(id), &self[id].name));
        let timers = self
            .transition_ids()
            .filter_map(|id| Some((Symbol::Timer(id), self[id].timer_name.as_ref()?)));
        let params = self.expansion_ids().flat_map(move |copy| {
            let params = self[copy].params.iter().enumerate();
            params.map(move |(index, (name, _))| (Symbol::Parameter(copy, index), name))
        });
        let constants = self
            .constant_ids()
            .map(|id| (Symbol::Constant(id), &self[id].name));
        states
            .chain(events)
            .chain(vars)
            .chain(constants)
            .chain(timers)
            .chain(params)
    }

    /// The Rust type of the machine's times.
    pub fn time_type(&self) -> syn::Type {
        match self.clock {
            Some(_) => syn::parse_quote!(u32),
            None => syn::parse_quote!(::core::time::Duration),
        }
    }

    /// The user's own enum, if the machine takes that for its events.
    pub fn existing_events(&self) -> Option<&syn::Type> {
        self.events_item.as_ref()?.existing.as_ref()
    }

    pub fn tasks_of(&self, state: StateId) -> impl Iterator<Item = TaskId> + use<> {
        let first = self.tasks.partition_point(|task| task.state < state);
        (first..self.tasks.partition_point(|task| task.state <= state)).map(TaskId::new)
    }

    /// Each `during` list of a hook, whatever its state.
    pub fn during(&self, hook: HookId) -> impl Iterator<Item = &ActionList> {
        let all = self.states.iter().flat_map(|state| &state.during);
        all.filter(move |(other, _)| *other == hook)
            .map(|(_, list)| list)
    }

    /// Whether a failure disables the transition for the rest of the call. A choice's branch needs
    /// no such rule, since the error leaves the choice.
    pub fn is_tried_once(&self, transition: TransitionId) -> bool {
        let transition = &self[transition];
        matches!(transition.trigger, Trigger::Eventless)
            && self[transition.source].kind != Kind::Choice
            && !transition.attempt().is_empty()
    }

    pub fn defers(&self) -> bool {
        self.states.iter().any(|state| !state.defers.is_empty())
    }

    /// The events that some state defers.
    pub fn deferrable(&self) -> BTreeSet<EventId> {
        let defers = self.states.iter().flat_map(|state| &state.defers);
        defers.map(|&(event, _)| event).collect()
    }

    /// The signal of each event, in order.
    pub fn event_signals(&self) -> Vec<Signal> {
        self.event_ids().map(Signal::Event).collect()
    }

    /// The data that is handed to a state.
    pub fn params(&self, state: StateId) -> impl Iterator<Item = &Datum> {
        self[state]
            .data
            .iter()
            .filter(|datum| matches!(datum.init, Init::Param))
    }
}

impl State {
    /// Those that are not a transition's.
    pub fn action_lists(&self) -> impl Iterator<Item = &ActionList> {
        let moments = [&self.enter, &self.exit, &self.suspend, &self.resume];
        let during = self.during.iter().map(|(_, list)| list);
        let initial = self.initial.iter().map(|initial| &initial.actions);
        moments.into_iter().flatten().chain(during).chain(initial)
    }

    pub fn action_lists_mut(&mut self) -> impl Iterator<Item = &mut ActionList> {
        let moments = [
            &mut self.enter,
            &mut self.exit,
            &mut self.suspend,
            &mut self.resume,
        ];
        let during = self.during.iter_mut().map(|(_, list)| list);
        let initial = self.initial.iter_mut().map(|initial| &mut initial.actions);
        moments.into_iter().flatten().chain(during).chain(initial)
    }
}

impl Written {
    /// `on Go if is_ready => Next`
    pub fn line(&self) -> String {
        let parts = [
            ("", &self.prefix),
            ("", &self.trigger),
            ("if ", &self.guard),
            ("=> ", &self.target),
        ];
        let present = parts.iter().filter(|(_, text)| !text.is_empty());
        let words: Vec<_> = present
            .map(|(word, text)| format!("{word}{text}"))
            .collect();
        words.join(" ")
    }
}

impl Signal {
    pub fn event(self) -> Option<EventId> {
        match self {
            Self::Event(event) => Some(event),
            Self::Done(_) | Self::Error => None,
        }
    }
}

impl Alternative {
    /// Whether some payload might not match.
    pub fn can_fail(&self) -> bool {
        matches!(&self.pattern, Some(pattern) if !pattern.is_irrefutable)
    }
}

impl Action {
    /// The numbers that an assignment takes from Rust.
    pub fn operands(&self) -> &[Operand] {
        match &self.kind {
            ActionKind::Assign(_, Assigned::Formula(formula)) => &formula.operands,
            _ => &[],
        }
    }
}

impl Guard {
    /// Whether this [atom](Self::atoms) is for Rust to answer.
    pub fn asks_rust(&self) -> bool {
        matches!(self, Self::Call(_) | Self::Block(_) | Self::Let(_))
    }

    pub fn lets(&self) -> impl Iterator<Item = &Let> {
        self.atoms().into_iter().filter_map(|atom| match atom {
            Self::Let(binder) => Some(&**binder),
            _ => None,
        })
    }

    /// What its `!`, `&&` and `||` combine, as written.
    pub fn atoms(&self) -> Vec<&Self> {
        match self {
            Self::Not(inner) => inner.atoms(),
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::atoms).collect(),
            _ => vec![self],
        }
    }
}

impl Trigger {
    /// Empty unless it is an `on` that names its signals.
    pub fn alternatives(&self) -> &[Alternative] {
        match self {
            Self::On(alternatives) => alternatives,
            Self::Any | Self::After(_) | Self::Every(_) | Self::Eventless => &[],
        }
    }

    /// Whether one of its patterns may not match.
    pub fn can_fail(&self) -> bool {
        self.alternatives().iter().any(Alternative::can_fail)
    }

    /// Whether it names the signal, whatever its pattern.
    pub fn hears(&self, signal: Signal) -> bool {
        match self {
            Self::On(alternatives) => alternatives
                .iter()
                .any(|alternative| alternative.signal == signal),
            Self::Any => signal != Signal::Error,
            _ => false,
        }
    }

    /// Whether one search for transitions can look at both.
    pub fn overlaps(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::On(alternatives), other) | (other, Self::On(alternatives)) => alternatives
                .iter()
                .any(|alternative| other.hears(alternative.signal)),
            (Self::Any, Self::Any) | (Self::Eventless, Self::Eventless) => true,
            _ => false,
        }
    }

    pub fn time(&self) -> Option<&Time> {
        match self {
            Self::After(time) | Self::Every(time) => Some(time),
            _ => None,
        }
    }
}

impl Time {
    /// Whether it is the same on every entry: a literal, or Rust that names only constants.
    pub fn is_constant(&self) -> bool {
        let text = match self {
            Self::Ticks(_) | Self::Duration(_) => return true,
            Self::Call(_) => return false,
            Self::Bounded(inner, _) => return inner.is_constant(),
            Self::Value(value) if !value.mentions().is_empty() => return false,
            Self::Value(value) => &value.text,
        };
        let is_in_path = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | ':');
        text.split(|letter| !is_in_path(letter)).all(|path| {
            let mut names = path.rsplit("::");
            match (names.next().unwrap_or(path), names.next()) {
                (name, Some("Duration")) if name.starts_with("from_") => true,
                (name, _) => {
                    name.starts_with(char::is_numeric) || !name.contains(char::is_lowercase)
                }
            }
        })
    }

    /// In ticks under a clock, else in nanoseconds. `None` if it comes from Rust.
    pub fn literal(&self) -> Option<u128> {
        match self {
            Self::Ticks(ticks) => Some(u128::from(*ticks)),
            Self::Duration(duration) => Some(duration.as_nanos()),
            Self::Call(_) | Self::Value(_) | Self::Bounded(..) => None,
        }
    }

    pub fn bounds(&self) -> Bounds {
        match (self, self.literal()) {
            (Self::Bounded(_, bounds), _) => *bounds,
            (_, most) => Bounds {
                least: most.unwrap_or(0),
                most,
            },
        }
    }

    /// What it is before its bounds are applied.
    pub fn unbounded(&self) -> &Self {
        match self {
            Self::Bounded(inner, _) => inner,
            other => other,
        }
    }
}

impl Value {
    /// What its spelling tells of it. The payload's bindings are still names in that.
    pub fn shape(&self, ty: &Type) -> Shape {
        match &self.kind {
            ValueKind::Variable(Variable::Binding, name) => {
                Shape::Binding(name.text.clone(), Box::new(Shape::Any))
            }
            ValueKind::Variable(..) | ValueKind::Field(..) => Shape::Any,
            ValueKind::Rust(tokens) => Shape::of_expression(tokens.clone(), ty),
            ValueKind::Block(block) => Shape::of_expression(block.tokens.stream(), ty),
        }
    }
}

impl Effect {
    pub fn targets(&self) -> Option<&Targets> {
        match self {
            Self::Go { targets, .. } | Self::Push { targets, .. } | Self::Reset { targets, .. } => {
                Some(targets)
            }
            Self::Stay | Self::Pop { .. } => None,
        }
    }
}

impl Transition {
    /// The actions that run before any exit, and whose failure stops the transition: with a target,
    /// those up to the last `?`.
    pub fn attempt(&self) -> &[Rc<Action>] {
        let last = self.actions.iter().rposition(|action| action.is_fallible);
        match (last, &self.effect) {
            (None, _) | (_, Effect::Stay) => &[],
            (Some(last), _) => &self.actions[..=last],
        }
    }

    /// The actions that run between the exits and the entries.
    pub fn actions_after_attempt(&self) -> &[Rc<Action>] {
        &self.actions[self.attempt().len()..]
    }

    /// Where its actions and its targets' arguments use the payload.
    pub fn payload_uses(&self) -> Vec<Mention<'_>> {
        [
            self.payload_uses_in_attempt(),
            self.payload_uses_after_attempt(),
        ]
        .concat()
    }

    /// Rust tries a guard on each way in which a pattern can bind its names. These are those cases, in
    /// order, if the guard can tell them apart and one signal has several; otherwise there are none.
    pub fn guarded_cases(&self) -> Vec<Alternative> {
        let atoms = self.guard.iter().flat_map(|guard| guard.atoms());
        let mentions = atoms.flat_map(|atom| match atom {
            Guard::Call(call) => call.mentions(),
            Guard::Block(block) => block.mentions(),
            Guard::Let(binder) => binder.scrutinee.mentions(),
            _ => Vec::new(),
        });
        if of_payload(mentions.collect()).is_empty() {
            return Vec::new();
        }
        let mut cases = Vec::new();
        for Alternative { signal, pattern } in self.trigger.alternatives() {
            let patterns = pattern.iter().flat_map(|pattern| pattern.cases());
            cases.extend(patterns.map(|pattern| Alternative {
                signal: *signal,
                pattern: Some(Box::new(pattern)),
            }));
        }
        let signals = BTreeSet::from_iter(cases.iter().map(|case| case.signal));
        if signals.len() == cases.len() {
            cases.clear();
        }
        cases
    }

    pub fn payload_uses_in_attempt(&self) -> Vec<Mention<'_>> {
        of_payload(self.attempt().mentions())
    }

    pub fn payload_uses_after_attempt(&self) -> Vec<Mention<'_>> {
        of_payload(self.mentions_after_attempt())
    }

    fn mentions_after_attempt(&self) -> Vec<Mention<'_>> {
        let targets = self.effect.targets().into_iter();
        let handed = targets.flat_map(|targets| &targets.handed);
        let mut uses = self.actions_after_attempt().mentions();
        uses.extend(handed.flat_map(|(_, values)| values.mentions()));
        uses
    }

    /// The bindings of its `if let` that the attempt uses, and those that the rest uses.
    pub fn locals(&self) -> [Vec<&Name>; 2] {
        let mut bound = Vec::from_iter(
            self.guard
                .iter()
                .flat_map(Guard::lets)
                .flat_map(|binder| &binder.bindings),
        );
        if bound.is_empty() {
            return [Vec::new(), Vec::new()];
        }
        bound.sort_by_key(|name| &name.text);
        bound.dedup_by_key(|name| &name.text);
        [self.attempt().mentions(), self.mentions_after_attempt()].map(|uses| {
            let is_used = |name: &&Name| {
                uses.iter()
                    .any(|used| used.variable == Variable::Local && used.name.text == name.text)
            };
            bound.iter().copied().filter(is_used).collect()
        })
    }
}

fn of_payload(mut uses: Vec<Mention<'_>>) -> Vec<Mention<'_>> {
    uses.retain(|mention| mention.variable == Variable::Binding);
    uses
}

//! The semantics once more, over sets of states and with no plan, to hold the plan against.
//!
//! It is slow and literal on purpose. It covers all but payloads and hooks, and of data only the calls that make it.

use statechart_dsl::__private::chart::*;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::rc::Rc;

pub struct Reference<'a> {
    chart: &'a Chart,
    pub guards: BTreeSet<String>,
    pub failing: BTreeSet<String>,
    pub actions: Vec<String>,
    /// The first failure of this call that no state took.
    pub untaken_error: Option<String>,
    errors: VecDeque<String>,
    /// The eventless transitions whose attempts failed in this call, each with whether a timer has fired since.
    given_up: BTreeMap<TransitionId, bool>,
    pub active: BTreeSet<StateId>,
    /// Each stack's suspended layers, lowest first, with the states frozen in each.
    beneath: BTreeMap<StateId, Vec<(StateId, BTreeSet<StateId>)>>,
    records: BTreeMap<StateId, Vec<StateId>>,
    timers: BTreeMap<TransitionId, u128>,
    /// Since their states were entered, and not restarted since.
    stopped: BTreeSet<TransitionId>,
    /// With what each had when its state was left.
    pub vars: BTreeMap<VarId, i128>,
    raised: VecDeque<Signal>,
    kept: Vec<Signal>,
    next_kept: Option<usize>,
    /// Runs that go on too long are not compared.
    pub microsteps: usize,
    pub most_queued: (usize, usize),
    has_ended: bool,
}

const GIVE_UP: usize = 300;

impl<'a> Reference<'a> {
    pub fn start(chart: &'a Chart) -> Self {
        let (guards, actions, active, beneath, records, timers, raised, kept) = Default::default();
        let mut this = Self {
            chart,
            guards,
            actions,
            active,
            beneath,
            records,
            timers,
            raised,
            kept,
            failing: BTreeSet::new(),
            untaken_error: None,
            errors: VecDeque::new(),
            given_up: BTreeMap::new(),
            stopped: BTreeSet::new(),
            vars: BTreeMap::new(),
            next_kept: None,
            microsteps: 0,
            most_queued: (0, 0),
            has_ended: false,
        };
        this.enter(StateId::ROOT, &[]);
        this.settle();
        this
    }

    pub fn ran_away(&self) -> bool {
        self.microsteps >= GIVE_UP
    }

    pub fn send(&mut self, event: EventId) -> &'static str {
        self.given_up.clear();
        let outcome = self.offer(Signal::Event(event), None);
        self.settle();
        outcome
    }

    pub fn advance(&mut self, mut time: u128) {
        self.given_up.clear();
        self.settle();
        while !self.ran_away() {
            let chart = self.chart;
            let running: Vec<TransitionId> = self
                .timers
                .keys()
                .copied()
                .filter(|&timer| self.active.contains(&chart[timer].source))
                .collect();
            let place = |timer: TransitionId| {
                chart[chart[timer].source]
                    .transitions
                    .iter()
                    .position(|&other| other == timer)
            };
            let next = running
                .iter()
                .copied()
                .min_by_key(|&timer| (self.timers[&timer], chart[timer].source, place(timer)));
            let due = next.filter(|timer| self.timers[timer] <= time);
            let passed = due.map_or(time, |timer| self.timers[&timer]);
            running
                .iter()
                .for_each(|timer| *self.timers.get_mut(timer).unwrap() -= passed);
            for (&var, value) in &mut self.vars {
                if chart[var].kind == VarKind::Stopwatch
                    && self.active.contains(&chart[var].state)
                    && !self.has_ended
                {
                    *value += passed as i128;
                }
            }
            time -= passed;
            let Some(timer) = due else { return };
            self.timers.remove(&timer);
            self.given_up.values_mut().for_each(|waited| *waited = true);
            if matches!(chart[timer].trigger, Trigger::Every(_)) {
                self.start_timer(timer);
            }
            if self.is_enabled(timer) {
                self.take(&[timer]);
            }
            self.settle();
        }
    }

    fn settle(&mut self) {
        while !self.ran_away() {
            if let Some(error) = self.errors.pop_front() {
                if self.offer(Signal::Error, None) == "ignored" {
                    self.untaken_error.get_or_insert(error);
                }
                continue;
            }
            let eventless = self
                .leave_matching_choice()
                .unwrap_or_else(|| self.select(None).0);
            if !eventless.is_empty() {
                self.take(&eventless);
            } else if let Some(signal) = self.raised.pop_front() {
                self.offer(signal, None);
            } else if let Some(at) = self.next_kept.filter(|&at| at < self.kept.len()) {
                let signal = self.kept.remove(at);
                if self.offer(signal, Some(at)) == "deferred" {
                    self.next_kept = Some(at + 1);
                }
            } else {
                self.next_kept = None;
                return;
            }
        }
    }

    /// No result is ever set, so the first arm without a guard is the one.
    fn leave_matching_choice(&mut self) -> Option<Vec<TransitionId>> {
        let chart = self.chart;
        let choice = *self
            .active
            .iter()
            .find(|&&state| chart[state].subject.is_some())?;
        let mut inward: Vec<StateId> = chart.lineage(choice).collect();
        inward.reverse();
        let mut around = inward
            .iter()
            .flat_map(|&state| &chart[state].transitions)
            .copied();
        let first = around.find(|&one| {
            chart[one].is_first
                && matches!(chart[one].trigger, Trigger::Eventless)
                && self.is_enabled(one)
        });
        self.actions
            .extend(first.is_none().then(|| "outcome".to_owned()));
        let arm = chart[choice]
            .transitions
            .iter()
            .copied()
            .find(|&arm| chart[arm].guard.is_none());
        Some(Vec::from_iter(first.or(arm)))
    }

    fn sum(&self, sum: &Sum) -> i128 {
        let terms = sum
            .terms
            .iter()
            .map(|(sign, var)| i128::from(*sign) * self.vars[var]);
        terms.sum::<i128>() + i128::from(sum.constant)
    }

    /// No value is ever set, so each call gives 0.
    fn term(&self, term: &Term) -> i128 {
        let (operator, left, right) = match term {
            Term::Sum(sum) => return self.sum(sum),
            Term::Operand(_) => return 0,
            Term::Binary(operator, sides) => (operator, self.term(&sides[0]), self.term(&sides[1])),
        };
        match operator {
            Operator::Add => left + right,
            Operator::Subtract => left - right,
            Operator::Multiply => left * right,
            Operator::Divide => left / right,
            Operator::Remainder => left % right,
            Operator::Min => left.min(right),
            Operator::Max => left.max(right),
            Operator::Compare(relation) => relation.holds(left.cmp(&right)).into(),
        }
    }

    fn is_frozen_with(&self, signal: Signal) -> bool {
        let frozen = self
            .beneath
            .values()
            .flatten()
            .flat_map(|(_, states)| states);
        frozen
            .flat_map(|&state| &self.chart[state].defers)
            .any(|(event, _)| Signal::Event(*event) == signal)
    }

    fn offer(&mut self, signal: Signal, came_from: Option<usize>) -> &'static str {
        let (is_released, place_if_kept) =
            (came_from.is_some(), came_from.unwrap_or(self.kept.len()));
        match self.select(Some(signal)) {
            (chosen, _) if !chosen.is_empty() => {
                self.take(&chosen);
                "handled"
            }
            (_, is_deferred) if is_deferred || is_released && self.is_frozen_with(signal) => {
                self.kept.insert(place_if_kept, signal);
                self.most_queued.1 = self.most_queued.1.max(self.kept.len());
                "deferred"
            }
            _ => "ignored",
        }
    }

    /// The transitions to take, and whether any state defers the signal.
    fn select(&self, signal: Option<Signal>) -> (Vec<TransitionId>, bool) {
        let chart = self.chart;
        let hears = |&transition: &TransitionId| match (&chart[transition].trigger, signal) {
            (Trigger::Eventless, None) => true,
            (Trigger::Any, Some(signal)) => signal != Signal::Error,
            (Trigger::On(all), Some(signal)) => all.iter().any(|one| one.signal == signal),
            _ => false,
        };
        let (mut enabled, mut is_deferred) = (Vec::new(), false);
        for &leaf in self
            .active
            .iter()
            .filter(|&&state| chart.is_leaf(state) && !self.has_ended)
        {
            let mut inward: Vec<StateId> = chart.lineage(leaf).collect();
            inward.reverse();
            let mut firsts = inward
                .iter()
                .flat_map(|&state| &chart[state].transitions)
                .copied()
                .filter(|&one| chart[one].is_first);
            if let Some(found) = firsts.find(|one| hears(one) && self.is_enabled(*one)) {
                enabled.extend((!enabled.contains(&found)).then_some(found));
                continue;
            }
            for state in chart.lineage(leaf) {
                if let Some(found) = chart[state]
                    .transitions
                    .iter()
                    .copied()
                    .filter(hears)
                    .find(|&one| self.is_enabled(one))
                {
                    enabled.extend((!enabled.contains(&found)).then_some(found));
                    break;
                }
                if chart[state]
                    .defers
                    .iter()
                    .any(|(event, _)| Some(Signal::Event(*event)) == signal)
                {
                    is_deferred = true;
                    break;
                }
            }
        }
        let mut chosen: Vec<TransitionId> = Vec::new();
        for later in enabled {
            let clashes = |&earlier: &TransitionId| {
                !self.exit_set(earlier).is_disjoint(&self.exit_set(later))
            };
            let is_outer = |earlier: TransitionId| {
                chart
                    .ancestors(chart[later].source)
                    .any(|outer| outer == chart[earlier].source)
            };
            if chosen.iter().copied().filter(clashes).all(is_outer) {
                chosen.retain(|earlier| !clashes(earlier));
                chosen.push(later);
            }
        }
        (chosen, is_deferred)
    }

    fn holds(&self, guard: &Guard) -> bool {
        match guard {
            Guard::Call(call) => self.guards.contains(&call.name.text),
            Guard::In(state) => self.active.contains(state),
            Guard::Not(inner) => !self.holds(inner),
            Guard::All(parts) => parts.iter().all(|part| self.holds(part)),
            Guard::Any(parts) => parts.iter().any(|part| self.holds(part)),
            Guard::Let(binder) => self.guards.contains(&binder.scrutinee.calls()[0].name.text),
            Guard::Block(_) => unreachable!(),
            Guard::Compare(comparison) => comparison
                .relation
                .holds(self.sum(&comparison.left).cmp(&self.sum(&comparison.right))),
            Guard::Elapsed(stopwatch, relation, time) => {
                relation.holds(self.vars[stopwatch].cmp(&(*time as i128)))
            }
        }
    }

    fn is_beneath(&self, layer: StateId) -> bool {
        self.beneath
            .values()
            .flatten()
            .any(|(other, _)| *other == layer)
    }

    fn is_enabled(&self, transition: TransitionId) -> bool {
        let stack_is_active = || self.active.contains(&self.scope(transition).unwrap());
        let is_permitted = match self.chart[transition].effect {
            Effect::Push { layer, .. } => {
                stack_is_active() && !self.active.contains(&layer) && !self.is_beneath(layer)
            }
            Effect::Reset { .. } => stack_is_active(),
            Effect::Pop { stack } => self
                .beneath
                .get(&stack)
                .is_some_and(|layers| !layers.is_empty()),
            _ => true,
        };
        is_permitted
            && !self.given_up.contains_key(&transition)
            && self.chart[transition]
                .guard
                .as_ref()
                .is_none_or(|guard| self.holds(guard))
    }

    fn scope(&self, transition: TransitionId) -> Option<StateId> {
        let (chart, source) = (self.chart, self.chart[transition].source);
        match &chart[transition].effect {
            Effect::Stay => None,
            Effect::Pop { stack } => Some(*stack),
            Effect::Push { layer, .. } | Effect::Reset { layer, .. } => chart[*layer].parent,
            Effect::Go { targets, reenter } => chart.lineage(source).find(|&state| {
                let encloses = targets
                    .states
                    .iter()
                    .all(|&target| chart.ancestors(target).any(|outer| outer == state));
                encloses && chart[state].kind != Kind::Parallel && !(state == source && *reenter)
            }),
        }
    }

    fn exit_set(&self, transition: TransitionId) -> BTreeSet<StateId> {
        let is_inside = |state: &StateId| {
            self.chart
                .ancestors(*state)
                .any(|outer| Some(outer) == self.scope(transition))
        };
        self.active.iter().copied().filter(is_inside).collect()
    }

    fn active_children(&self, state: StateId) -> Vec<StateId> {
        self.chart[state]
            .children
            .iter()
            .copied()
            .filter(|child| self.active.contains(child))
            .collect()
    }

    fn take(&mut self, transitions: &[TransitionId]) {
        let chart = self.chart;
        self.microsteps += 1;
        let attempted = transitions
            .iter()
            .map(|&one| Some((one, self.attempt(one)?)));
        let transitions: Vec<_> = attempted.flatten().collect();
        let mut moving: Vec<(StateId, TransitionId)> = transitions
            .iter()
            .filter_map(|&(one, _)| Some((self.scope(one)?, one)))
            .collect();
        moving.sort();
        for &(scope, transition) in moving.iter().rev() {
            let (top, source) = (self.active_children(scope)[0], chart[transition].source);
            match &chart[transition].effect {
                Effect::Push { .. } => {
                    let frozen = self.exit_set(transition);
                    frozen
                        .iter()
                        .rev()
                        .for_each(|&state| self.run_all(&chart[state].suspend));
                    self.active.retain(|state| !frozen.contains(state));
                    self.beneath.entry(scope).or_default().push((top, frozen));
                }
                Effect::Pop { .. } => self.exit(top),
                Effect::Go { targets, .. }
                    if chart[scope].kind == Kind::Stack && source != scope =>
                {
                    self.exit(top);
                    while self.is_beneath(chart.child_towards(scope, targets.states[0]).unwrap()) {
                        let layer = self.thaw(scope).unwrap();
                        self.exit(layer);
                    }
                }
                _ => self.exit_inside(scope),
            }
        }
        for (_, rest) in transitions {
            self.run(rest);
        }
        for (scope, transition) in moving {
            self.next_kept = Some(0);
            if let Some(targets) = chart[transition].effect.targets() {
                self.enter_inside(scope, &targets.states, false);
            } else {
                self.thaw(scope);
                for state in self.exit_set(transition) {
                    self.come_back_to(state);
                    self.run_all(&chart[state].resume);
                }
            }
        }
    }

    /// Gives the actions that are still to run, unless it fails.
    fn attempt(&mut self, id: TransitionId) -> Option<&'a [Rc<Action>]> {
        let transition = &self.chart[id];
        let mut rest = &transition.actions[..];
        while self.scope(id).is_some() && rest.iter().any(|action| action.is_fallible) {
            if !self.run(&rest[..1]) {
                let is_branch = self.chart[transition.source].kind == Kind::Choice;
                if matches!(transition.trigger, Trigger::Eventless) && !is_branch {
                    self.given_up.insert(id, false);
                }
                return None;
            }
            rest = &rest[1..];
        }
        Some(rest)
    }

    fn come_back_to(&mut self, state: StateId) {
        let chart = self.chart;
        self.given_up
            .retain(|&id, waited| !*waited || chart[id].source != state);
    }

    fn thaw(&mut self, stack: StateId) -> Option<StateId> {
        let (layer, frozen) = self.beneath.get_mut(&stack)?.pop()?;
        self.active.extend(frozen);
        Some(layer)
    }

    fn exit_inside(&mut self, state: StateId) {
        self.active_children(state)
            .into_iter()
            .rev()
            .for_each(|child| self.exit(child));
        while let Some(layer) = self.thaw(state) {
            self.exit(layer);
        }
    }

    fn exit(&mut self, state: StateId) {
        let chart = self.chart;
        for &history in &chart[state].histories {
            let leaves = self
                .active
                .iter()
                .copied()
                .filter(|&leaf| chart.is_leaf(leaf) && chart.holds(state, leaf));
            let record = if chart[history].kind == (Kind::History { deep: true }) {
                leaves.collect()
            } else {
                self.active_children(state)
            };
            self.records.insert(history, record);
        }
        self.exit_inside(state);
        self.run_all(&chart[state].exit);
        self.timers.retain(|&timer, _| chart[timer].source != state);
        self.active.remove(&state);
    }

    fn enter(&mut self, state: StateId, targets: &[StateId]) {
        let chart = self.chart;
        self.active.insert(state);
        self.come_back_to(state);
        for datum in &chart[state].data {
            if let Init::Call(call) = &datum.init {
                self.actions.push(call.name.text.clone());
            }
        }
        self.vars.extend(
            chart[state]
                .vars
                .iter()
                .map(|&var| (var, chart[var].initial.into())),
        );
        self.stopped.retain(|&timer| chart[timer].source != state);
        self.run_all(&chart[state].enter);
        for timer in chart.timers(state) {
            if !self.stopped.contains(&timer) {
                self.start_timer(timer);
            }
        }
        match chart[state]
            .parent
            .filter(|_| chart[state].kind == Kind::Final)
        {
            Some(StateId::ROOT) => {
                [state, StateId::ROOT]
                    .into_iter()
                    .for_each(|state| self.run_all(&chart[state].exit));
                self.has_ended = true;
                self.timers.clear();
            }
            Some(parent) => {
                let around = chart.ancestors(parent).take_while(|&outer| {
                    chart[outer].kind == Kind::Parallel && self.is_finished(outer)
                });
                let finished: Vec<StateId> = [parent].into_iter().chain(around).collect();
                self.raised.extend(finished.into_iter().map(Signal::Done));
            }
            None => self.enter_inside(state, targets, true),
        }
    }

    fn is_finished(&self, state: StateId) -> bool {
        let children = &self.chart[state].children;
        match self.chart[state].kind {
            Kind::Parallel => children.iter().all(|&child| self.is_finished(child)),
            _ => self
                .active_children(state)
                .iter()
                .any(|&child| self.chart[child].kind == Kind::Final),
        }
    }

    fn enter_inside(&mut self, state: StateId, targets: &[StateId], is_entered: bool) {
        let chart = self.chart;
        let mut targets: Vec<StateId> = targets
            .iter()
            .copied()
            .filter(|&target| target != state && chart.holds(state, target))
            .collect();
        if let Some(initial) = chart[state].initial.as_ref().filter(|_| targets.is_empty()) {
            self.run(&initial.actions);
            targets.clone_from(&initial.targets.states);
        }
        let mut tried = Vec::new();
        while let Some(&history) = targets
            .iter()
            .find(|target| chart[state].histories.contains(target))
        {
            targets = match (
                self.records.get(&history),
                &chart[history].initial,
                &chart[state].initial,
            ) {
                (Some(record), ..) => record.clone(),
                (_, Some(default), _) => {
                    self.run(if is_entered { &default.actions } else { &[] });
                    default.targets.states.clone()
                }
                (.., Some(initial)) if !tried.contains(&history) => initial.targets.states.clone(),
                _ => Vec::new(),
            };
            tried.push(history);
        }
        let children = &chart[state].children;
        if chart[state].kind == Kind::Parallel {
            children
                .iter()
                .for_each(|&region| self.enter(region, &targets));
        } else if let Some(child) = targets
            .first()
            .and_then(|&target| chart.child_towards(state, target))
            .or(children.first().copied())
        {
            self.enter(child, &targets);
        }
    }

    fn start_timer(&mut self, timer: TransitionId) {
        let Some(Time::Duration(time)) = self.chart[timer].trigger.time() else {
            unreachable!()
        };
        self.timers.insert(timer, time.as_nanos());
    }

    fn run_all(&mut self, lists: &[ActionList]) {
        lists.iter().for_each(|list| _ = self.run(list));
    }

    /// Gives whether none failed.
    fn run(&mut self, actions: &[Rc<Action>]) -> bool {
        for action in actions {
            let calls = action.calls();
            self.actions
                .extend(calls.iter().map(|call| call.name.text.clone()));
            if let Some(call) = calls.last()
                && self.failing.contains(&call.name.text)
            {
                self.errors.push_back(call.name.text.clone());
                self.most_queued.0 = self.most_queued.0.max(self.errors.len());
                return false;
            }
            match &action.kind {
                ActionKind::Raise(event, _) => self.raised.push_back(Signal::Event(*event)),
                ActionKind::Stop(timer) => {
                    self.timers.remove(timer);
                    self.stopped.insert(*timer);
                }
                ActionKind::Restart(timer) => {
                    let owner = self.chart[*timer].source;
                    let mut frozen = self.beneath.values().flatten();
                    if self.active.contains(&owner)
                        || frozen.any(|(_, states)| states.contains(&owner))
                    {
                        self.start_timer(*timer);
                    }
                    self.stopped.remove(timer);
                }
                ActionKind::Assign(var, assigned) => {
                    let value = match assigned {
                        Assigned::Sum(sum) => self.sum(sum),
                        Assigned::Formula(formula) => self.term(&formula.term),
                    };
                    // A stopwatch has no range, and is only given zero.
                    let range = self.chart[*var].range().unwrap_or(0..=0);
                    self.vars.insert(
                        *var,
                        value.clamp((*range.start()).into(), (*range.end()).into()),
                    );
                }
                ActionKind::Call(_) => {}
                ActionKind::Block(_) => unreachable!(),
            }
            self.most_queued.0 = self.most_queued.0.max(self.raised.len());
        }
        true
    }
}

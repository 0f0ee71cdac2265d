//! Takes what a question is about, and gives the part of the chart that can influence it.
//!
//! A model that leaves out every other transition, timer and raised signal has the same runs, as
//! far as the question can see.

use super::clocks::earlier_twins;
use super::copies::copies;
use super::rivals::harmless;
use super::sketch::{Detail, Details, Sketch};
use super::{Mark, assignments, bounds, compared_in, deciding};
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, EdgeFiltered, EdgeRef, Walker};
use rustc_hash::{FxHashMap, FxHashSet};
use statechart_chart::{
    Action, ActionKind, Bounds, Chart, Effect, Guard, Kind, Signal, StateId, TransitionId, Trigger,
    VarId,
};
use statechart_plan::Plan;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// Something that a model has to follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Need {
    /// Which of the state's children are active, suspended or remembered.
    Inside(StateId),
    Transition(TransitionId),
    /// The value of a var or a stopwatch.
    Var(VarId),
    /// When it is raised.
    Signal(Signal),
    /// The transitions at or under the state that take the signal, or that take none.
    Takers(StateId, Option<Signal>),
    /// Those that can win over one that they are not written under: by coming `first`, or by
    /// pushing onto a stack from elsewhere.
    Overriders(Option<Signal>),
    /// All that happens in the root, region or layer, down to any regions in it.
    Region(StateId),
    /// With every var that decides anything.
    Everything,
}

impl Need {
    pub fn active(chart: &Chart, state: StateId) -> Self {
        Self::Inside(chart[state].parent.unwrap_or(state))
    }

    /// What a guard or an assertion reads.
    pub fn of_guard(chart: &Chart, guard: &Guard) -> Vec<Self> {
        match guard {
            Guard::In(state) => vec![Self::active(chart, *state)],
            Guard::Call(_) | Guard::Block(_) | Guard::Let(_) => Vec::new(),
            Guard::Compare(_) | Guard::Elapsed(..) => {
                compared_in(guard).into_iter().map(Self::Var).collect()
            }
            Guard::Not(inner) => Self::of_guard(chart, inner),
            Guard::All(parts) | Guard::Any(parts) => parts
                .iter()
                .flat_map(|part| Self::of_guard(chart, part))
                .collect(),
        }
    }

    pub fn of_mark(chart: &Chart, mark: Mark) -> Vec<Self> {
        match mark {
            Mark::Enter(state) | Mark::Exit(state) | Mark::Suspend(state) | Mark::Resume(state) => {
                vec![Self::active(chart, state)]
            }
            Mark::Attempt(id)
            | Mark::Take(id)
            | Mark::Fires(id)
            | Mark::Cancelled(id)
            | Mark::Refused(id) => {
                vec![Self::Transition(id)]
            }
            Mark::Conflict(loser, winner) | Mark::Hides(loser, winner) => {
                vec![Self::Transition(loser), Self::Transition(winner)]
            }
            Mark::Raise(signal) => vec![Self::Signal(signal)],
            Mark::Clamps(var, _) => vec![Self::Var(var)],
            Mark::Runs(_)
            | Mark::Receives(_)
            | Mark::Prompts(_)
            | Mark::Unhandled(_)
            | Mark::Moved
            | Mark::Winds(_)
            | Mark::Zeroes(_)
            | Mark::Counts
            | Mark::Overflow
            | Mark::Defers
            | Mark::Truncated
            | Mark::Doubtful
            | Mark::Unsure => vec![Self::Everything],
        }
    }

    /// The whole chart, and any vars in `about` that it does not depend on.
    pub fn whole(about: &[Self]) -> Vec<Self> {
        let vars = about.iter().filter(|need| matches!(need, Self::Var(_)));
        vars.copied().chain([Self::Everything]).collect()
    }

    /// A need that includes this one, and that many questions share.
    pub fn widened(self, chart: &Chart, plan: &Plan) -> Self {
        match self {
            Self::Inside(state) => Self::Region(plan.layout.place(state).region_root),
            Self::Transition(id) => Self::Region(plan.layout.place(chart[id].source).region_root),
            other => other,
        }
    }
}

#[derive(PartialEq, Eq, Hash)]
pub struct Cone {
    pub transitions: BTreeSet<TransitionId>,
    pub signals: BTreeSet<Signal>,
    pub timers: Vec<TransitionId>,
    /// Each `every` that changes nothing that is followed, and whose guard reads nothing that is. One
    /// firing shows all that it can do, so a model that follows time stops it after the first.
    pub inert: BTreeSet<TransitionId>,
    /// The timers that need not change anything in it, however long they run.
    pub harmless: BTreeSet<TransitionId>,
    /// `None` if all of it is followed exactly.
    pub sketch: Option<Sketch>,
    /// For each var and stopwatch, whether it is followed.
    pub vars: Vec<bool>,
    /// Whether its timers' lengths rule out some order of firing.
    pub is_timed: bool,
    /// Whether it defers events, and whether it also raises one of those.
    pub defers: bool,
    pub raises_deferred: bool,
    /// Whether a timer that is left out can have an eventless guard asked just as one of its own is due.
    pub can_be_nudged: bool,
    /// Whether signals that are left out can fill the queue, which loses its own and ends an `advance`.
    pub can_be_cut_short: bool,
}

/// What needs what, worked out as far as it is asked for.
pub struct Influence<'a> {
    chart: &'a Chart,
    plan: &'a Plan,
    may_overflow: bool,
    by_domain: FxHashMap<StateId, Vec<TransitionId>>,
    takers: BTreeSet<(Option<Signal>, StateId, TransitionId)>,
    raisers: BTreeMap<Signal, Vec<Need>>,
    /// What runs an action that can fail.
    fallible: BTreeSet<Need>,
    /// The raisers that no sketch leaves out, since a model would run their actions in the wrong state.
    fixed_raisers: FxHashSet<(Signal, Need)>,
    /// What restarts or stops each timer.
    handlers: FxHashMap<TransitionId, Vec<Need>>,
    /// For each var: what makes it, what assigns it, and the vars that it is given sums of.
    sources: Vec<Vec<Need>>,
    deferred: BTreeSet<Signal>,
    graph: DiGraph<Need, ()>,
    nodes: FxHashMap<Need, NodeIndex>,
}

/// Whether the lengths of these timers rule out some order of firing. One time with bounds does not,
/// since events and computed times can come at any moment, unless it is zero. A stopwatch among
/// the `vars` is one more literal time.
pub fn are_timed(
    chart: &Chart,
    plan: &Plan,
    timers: impl Iterator<Item = TransitionId>,
    vars: &[bool],
) -> bool {
    let is_stopwatch = |&var: &VarId| vars[var.index()] && chart[var].range().is_none();
    let stopwatches = chart.var_ids().filter(is_stopwatch).count();
    let mut first_slot = None;
    let mut literals = timers
        .map(|timer| (bounds(chart, timer), plan.layout.timers[&timer].live))
        .filter(|(bounds, _)| *bounds != Bounds::default());
    stopwatches > 1
        || literals.any(|(bounds, slot)| {
            stopwatches > 0 || bounds.most == Some(0) || *first_slot.get_or_insert(slot) != slot
        })
}

fn asks_eventless(chart: &Chart, id: TransitionId) -> bool {
    let mut atoms = chart[id].guard.iter().flat_map(Guard::atoms);
    matches!(chart[id].trigger, Trigger::Eventless) && atoms.any(Guard::asks_rust)
}

/// `vars` are those that are followed.
fn is_inert(chart: &Chart, vars: &[bool], timer: TransitionId) -> bool {
    let transition = &chart[timer];
    let is_unseen = |action: &Rc<Action>| match action.kind {
        ActionKind::Call(_) | ActionKind::Block(_) => !action.is_fallible,
        ActionKind::Assign(var, _) => !action.is_fallible && !vars[var.index()],
        ActionKind::Raise(..) | ActionKind::Restart(_) | ActionKind::Stop(_) => false,
    };
    matches!(transition.trigger, Trigger::Every(_))
        && matches!(transition.effect, Effect::Stay)
        && super::length(chart, timer).is_some_and(|length| length > 0)
        && transition
            .guard
            .iter()
            .flat_map(Guard::atoms)
            .all(Guard::asks_rust)
        && transition.actions.iter().all(is_unseen)
}

impl<'a> Influence<'a> {
    pub fn new(chart: &'a Chart, plan: &'a Plan, may_overflow: bool) -> Self {
        let mut this = Self {
            chart,
            plan,
            may_overflow,
            by_domain: FxHashMap::default(),
            takers: BTreeSet::new(),
            raisers: BTreeMap::new(),
            fallible: BTreeSet::new(),
            fixed_raisers: FxHashSet::default(),
            handlers: FxHashMap::default(),
            sources: chart
                .vars
                .iter()
                .map(|var| vec![Need::active(chart, var.state)])
                .collect(),
            deferred: chart.deferrable().into_iter().map(Signal::Event).collect(),
            graph: DiGraph::new(),
            nodes: FxHashMap::default(),
        };
        for id in chart.transition_ids() {
            if let Some(domain) = statechart_plan::domain(chart, id) {
                this.by_domain.entry(domain).or_default().push(id);
            }
            let occasions = this.occasions(id).into_iter();
            this.takers
                .extend(occasions.map(|occasion| (occasion, chart[id].source, id)));
            this.note_actions(&chart[id].actions, Need::Transition(id), false);
        }
        // Without a history or a stack, what a transition enters does not depend on where the machine was.
        let remembers = !plan.layout.records.is_empty()
            || chart.states.iter().any(|state| state.kind == Kind::Stack);
        for id in chart.state_ids() {
            let state = &chart[id];
            for list in &state.enter {
                this.note_actions(list, Need::active(chart, id), remembers);
            }
            let lists = [&state.exit, &state.suspend, &state.resume]
                .into_iter()
                .flatten();
            for list in lists.chain(state.during.iter().map(|hook| &hook.1)) {
                this.note_actions(list, Need::active(chart, id), true);
            }
            if let Some(initial) = &state.initial {
                this.note_actions(&initial.actions, Need::Inside(chart.extent(id)), true);
            }
        }
        for assignment in assignments(chart) {
            this.sources[assignment.var.index()]
                .extend(assignment.reads().into_iter().map(Need::Var));
        }
        for &state in &plan.done_signals {
            let is_region = |&region: &StateId| {
                chart
                    .lineage(region)
                    .skip(1)
                    .take_while(|&outer| outer >= state)
                    .all(|state| chart[state].kind == Kind::Parallel)
            };
            let regions = chart.subtree(state).filter(is_region).map(Need::Inside);
            this.raisers.insert(Signal::Done(state), regions.collect());
        }
        this
    }

    fn note_actions(&mut self, actions: &[Rc<Action>], runner: Need, is_fixed: bool) {
        for action in actions {
            self.fallible.extend(action.is_fallible.then_some(runner));
            let mut raised = action.is_fallible.then_some(Signal::Error);
            match action.kind {
                ActionKind::Raise(event, _) => raised = Some(Signal::Event(event)),
                ActionKind::Restart(timer) | ActionKind::Stop(timer) => {
                    self.handlers.entry(timer).or_default().push(runner)
                }
                ActionKind::Assign(var, _) => self.sources[var.index()].push(runner),
                ActionKind::Call(_) | ActionKind::Block(_) => {}
            }
            if let Some(signal) = raised {
                self.raisers.entry(signal).or_default().push(runner);
                self.fixed_raisers
                    .extend(is_fixed.then_some((signal, runner)));
            }
        }
    }

    /// The signals that the transition competes for; `None` is the look at eventless ones.
    fn occasions(&self, id: TransitionId) -> Vec<Option<Signal>> {
        match &self.chart[id].trigger {
            Trigger::On(alternatives) => alternatives
                .iter()
                .map(|alternative| Some(alternative.signal))
                .collect(),
            Trigger::Any => {
                let done = self.plan.done_signals.iter().copied().map(Signal::Done);
                self.chart
                    .event_signals()
                    .into_iter()
                    .chain(done)
                    .map(Some)
                    .collect()
            }
            Trigger::Eventless => vec![None],
            Trigger::After(_) | Trigger::Every(_) => Vec::new(),
        }
    }

    fn takers(
        &self,
        state: StateId,
        occasion: Option<Signal>,
    ) -> impl Iterator<Item = TransitionId> {
        let from = self.takers.range((occasion, state, TransitionId::new(0))..);
        from.take_while(move |taker| taker.0 == occasion && self.chart.holds(state, taker.1))
            .map(|taker| taker.2)
    }

    fn needs(&self, need: Need) -> Vec<Need> {
        let chart = self.chart;
        match need {
            Need::Inside(state) => {
                let movers = self.by_domain.get(&state).into_iter().flatten();
                movers
                    .copied()
                    .map(Need::Transition)
                    .chain([Need::active(chart, state)])
                    .collect()
            }
            Need::Transition(id) => self.needs_of_transition(id),
            Need::Var(var) => self.sources[var.index()].clone(),
            Need::Signal(signal) if self.deferred.contains(&signal) => vec![Need::Everything],
            Need::Signal(signal) => self.raisers.get(&signal).cloned().unwrap_or_default(),
            Need::Takers(state, occasion) => {
                self.takers(state, occasion).map(Need::Transition).collect()
            }
            Need::Overriders(occasion) => {
                let overrides = |&id: &TransitionId| {
                    let transition = &chart[id];
                    transition.is_first
                        || statechart_plan::domain(chart, id)
                            .is_some_and(|domain| !chart.holds(domain, transition.source))
                };
                self.takers(StateId::ROOT, occasion)
                    .filter(overrides)
                    .map(Need::Transition)
                    .collect()
            }
            Need::Region(root) => {
                let own = chart.subtree(root).filter(|&state| {
                    !chart.is_history(state) && self.plan.layout.place(state).region_root == root
                });
                let parts = own.flat_map(|state| {
                    chart[state]
                        .transitions
                        .iter()
                        .copied()
                        .map(Need::Transition)
                        .chain([Need::Inside(state)])
                });
                parts.collect()
            }
            Need::Everything => {
                let signals = self
                    .deferred
                    .iter()
                    .chain(self.raisers.keys())
                    .copied()
                    .map(Need::Signal);
                let transitions = chart.transition_ids().map(Need::Transition);
                let decides = deciding(chart);
                let vars = chart.var_ids().filter(|var| decides[var.index()]);
                transitions
                    .chain(signals)
                    .chain(vars.map(Need::Var))
                    .collect()
            }
        }
    }

    /// Only a transition inside what this one exits can hide or cancel it, or else one further out
    /// that moves its state anyway.
    fn needs_of_transition(&self, id: TransitionId) -> Vec<Need> {
        let (chart, transition) = (self.chart, &self.chart[id]);
        let domain = statechart_plan::domain(chart, id);
        let mut needs = vec![Need::active(chart, transition.source)];
        needs.extend(domain.map(Need::Inside));
        needs.extend(
            transition
                .guard
                .iter()
                .flat_map(|guard| Need::of_guard(chart, guard)),
        );
        for occasion in self.occasions(id) {
            needs.extend(occasion.map(Need::Signal));
            let scopes = [transition.source].into_iter().chain(domain);
            needs.extend(scopes.map(|scope| Need::Takers(scope, occasion)));
            needs.push(Need::Overriders(occasion));
        }
        needs.extend(self.handlers.get(&id).into_iter().flatten());
        needs.extend(earlier_twins(chart, id).map(Need::Transition));
        // Any timer can let it be tried again.
        let can_be_retried = chart.is_tried_once(id) && !self.plan.layout.timers.is_empty();
        needs.extend(can_be_retried.then_some(Need::Everything));
        needs
    }

    fn node(&mut self, need: Need) -> NodeIndex {
        *self
            .nodes
            .entry(need)
            .or_insert_with(|| self.graph.add_node(need))
    }

    /// `has_livelocks` if it is for runs in which a call may be given up.
    pub fn cone(&mut self, about: &[Need], has_livelocks: bool) -> Cone {
        let needs = self.closure(about, None);
        let mut cone = self.cone_of(&needs);
        let chart = self.chart;
        // Any firing has those looked at again.
        let is_restless = |&id: &TransitionId| {
            chart[chart[id].source].kind != Kind::Choice && asks_eventless(chart, id)
                || chart.is_tried_once(id)
        };
        if !has_livelocks && !cone.transitions.iter().any(is_restless) {
            let timers = cone.timers.iter().copied();
            cone.inert = timers
                .filter(|&timer| is_inert(chart, &cone.vars, timer))
                .collect();
        }
        if !has_livelocks {
            cone.harmless = harmless(chart, &cone);
        }
        cone
    }

    /// `whole` is the cone of `about`.
    pub fn sketch(&mut self, about: &[Need], whole: &Cone, details: &Details) -> Cone {
        let added = details.iter().filter_map(|detail| match *detail {
            Detail::Transition(id) => Some(Need::Transition(id)),
            _ => None,
        });
        let is_wall = self.chart.is_wall;
        let timers = whole.timers.iter().copied();
        let pressing = timers.filter(|timer| is_wall && !whole.harmless.contains(timer));
        let starts = Vec::from_iter(about.iter().copied().chain(added));
        let needs = self.closure(&starts, Some(details));
        let mut cone = self.cone_of(&needs);
        let outside = |signal: &Signal| {
            let raisers = self.raisers.get(signal).into_iter().flatten();
            raisers.filter(|raiser| !needs.contains(raiser))
        };
        let is_stray =
            |signal: &Signal| self.may_stray(*signal, details) && outside(signal).count() > 0;
        let strays: BTreeSet<Signal> = cone.signals.iter().copied().filter(is_stray).collect();
        let is_relayed = |signal: &Signal| {
            outside(signal)
                .all(|raiser| matches!(*raiser, Need::Transition(id) if self.relays(id, &cone)))
        };
        cone.sketch = Some(Sketch {
            relayed: strays.iter().copied().filter(is_relayed).collect(),
            strays,
            copies: copies(self.chart, self.plan, &cone, details, about),
            details: details.clone(),
            pressing: pressing.collect(),
        });
        cone
    }

    /// Whether the transition is taken only for an event that is sent, and that the cone does not take,
    /// and no other transition then raises anything, nor this one anything more.
    fn relays(&self, id: TransitionId, cone: &Cone) -> bool {
        let chart = self.chart;
        let region = |id: TransitionId| self.plan.layout.place(chart[id].source).region;
        let raises = |id: TransitionId| {
            let actions = chart[id].actions.iter();
            actions
                .filter(|action| matches!(action.kind, ActionKind::Raise(..)))
                .count()
        };
        let is_only_sent = |signal: Signal| {
            let mut takers = self.takers(StateId::ROOT, Some(signal));
            matches!(signal, Signal::Event(_))
                && !self.raisers.contains_key(&signal)
                && !self.deferred.contains(&signal)
                && !cone.signals.contains(&signal)
                && takers.all(|other| raises(other) == 0 || region(other) == region(id))
        };
        raises(id) == 1
            && matches!(&chart[id].trigger, Trigger::On(all) if all.iter().all(|one| is_only_sent(one.signal)))
    }

    /// Whether a sketch may leave out what raises it.
    fn may_stray(&self, signal: Signal, details: &Details) -> bool {
        matches!(signal, Signal::Event(_))
            && !self.may_overflow
            && !self.deferred.contains(&signal)
            && !details.contains(&Detail::Raisers(signal))
    }

    /// All that is needed, or with `details`, all that a sketch needs.
    fn closure(&mut self, about: &[Need], details: Option<&Details>) -> FxHashSet<Need> {
        let mut next = self.graph.node_count();
        let starts = about.iter().map(|&need| self.node(need)).collect();
        while next < self.graph.node_count() {
            let from = NodeIndex::new(next);
            let mut needs = self.needs(self.graph[from]);
            // Whether a state takes its error decides whether `start` gives a machine.
            if self.fallible.contains(&self.graph[from]) {
                needs.push(Need::Takers(StateId::ROOT, Some(Signal::Error)));
            }
            for need in needs {
                let to = self.node(need);
                self.graph.add_edge(from, to, ());
            }
            next += 1;
        }
        let mut search = Dfs::empty(&self.graph);
        search.stack = starts;
        let graph = &self.graph;
        let kept = EdgeFiltered::from_fn(graph, |edge| match (graph[edge.source()], details) {
            (Need::Signal(signal), Some(details)) if self.may_stray(signal, details) => {
                self.fixed_raisers.contains(&(signal, graph[edge.target()]))
            }
            _ => true,
        });
        search.iter(&kept).map(|node| graph[node]).collect()
    }

    fn cone_of(&self, needs: &FxHashSet<Need>) -> Cone {
        let chart = self.chart;
        let (mut transitions, mut signals) = (BTreeSet::new(), BTreeSet::new());
        let mut vars = vec![false; chart.vars.len()];
        for &need in needs {
            match need {
                Need::Transition(id) => _ = transitions.insert(id),
                Need::Signal(signal) => _ = signals.insert(signal),
                Need::Var(var) => vars[var.index()] = true,
                Need::Inside(_)
                | Need::Takers(..)
                | Need::Overriders(_)
                | Need::Region(_)
                | Need::Everything => {}
            }
        }
        let timers = transitions
            .iter()
            .copied()
            .filter(|&id| chart[id].trigger.time().is_some());
        let timers: Vec<TransitionId> = timers.collect();
        let is_timed = are_timed(chart, self.plan, timers.iter().copied(), &vars);
        let queued = || {
            self.raisers
                .keys()
                .filter(|&&signal| signal != Signal::Error)
        };
        let hears_raised = queued().any(|signal| signals.contains(signal));
        let misses_raised = queued().any(|signal| !signals.contains(signal));
        let asks_eventless = transitions.iter().any(|&id| asks_eventless(chart, id));
        let defers = !self.deferred.is_disjoint(&signals);
        Cone {
            is_timed,
            defers,
            can_be_cut_short: self.may_overflow && misses_raised && (hears_raised || is_timed),
            raises_deferred: defers
                && self
                    .deferred
                    .iter()
                    .any(|signal| self.raisers.contains_key(signal)),
            can_be_nudged: asks_eventless
                && !timers.is_empty()
                && timers.len() < self.plan.layout.timers.len(),
            transitions,
            signals,
            timers,
            inert: BTreeSet::new(),
            harmless: BTreeSet::new(),
            sketch: None,
            vars,
        }
    }
}

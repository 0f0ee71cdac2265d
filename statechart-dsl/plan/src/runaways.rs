//! Decides whether a call can be stopped with `Livelock` or `Overflow`.
//!
//! It bounds how often each thing can happen at one instant. A transition needs its trigger each
//! time, and its state to be entered again if it leaves that state, so the lesser of the two bounds
//! it. What is left without a bound is part of a loop.

use super::capacity::Needed;
use super::defaults::{Start, start_of};
use super::{Plan, WhenFull, domain, when_full};
use rustc_hash::FxHashMap;
use statechart_chart::{
    ActionKind, ActionList, Chart, Effect, Kind, Signal, StateId, TransitionId, Trigger,
};
use std::collections::BTreeSet;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Occurrence {
    /// The event, hook or start that begins the call.
    Call,
    Taken(TransitionId),
    /// The transition's trigger comes.
    Triggered(TransitionId),
    /// The state is entered or resumed.
    Entered(StateId),
    /// It is entered with no target inside it.
    Defaulted(StateId),
    /// Anything inside it may be entered, by a history or a `pop`.
    Restored(StateId),
    Raised(Signal),
    /// Any signal that `on _` hears is raised.
    RaisedAny,
}

use Occurrence::{Call, Defaulted, Entered, Raised, RaisedAny, Restored, Taken, Triggered};

/// How a call may be stopped, as far as the plan alone can tell.
#[derive(Default)]
pub struct Runaways {
    /// A call that gives `Livelock` has taken one of these, or fired it in vain.
    pub repeaters: BTreeSet<TransitionId>,
    pub can_overflow: bool,
}

impl Runaways {
    pub fn are_possible(&self) -> bool {
        self.can_overflow || !self.repeaters.is_empty()
    }
}

pub fn find(chart: &Chart, plan: &Plan, needed: Needed) -> Runaways {
    let can_be_zero = |&timer: &TransitionId| may_be_zero(chart, timer);
    let limit = plan.settling.limit.microsteps as usize;
    if plan.settling.stages.is_empty()
        && !plan.layout.timers.keys().any(can_be_zero)
        && plan.layout.live_slots <= limit
    {
        return Runaways::default();
    }
    let bounds = Causes::new(chart, plan).bounds(chart);
    let bound = |occurrence| bounds.get(&occurrence).copied().unwrap_or(usize::MAX);
    let sum = |total: usize, more| total.saturating_add(more);
    let is_staged = |&id: &TransitionId| match &chart[id].trigger {
        Trigger::After(_) | Trigger::Every(_) => may_be_zero(chart, id),
        Trigger::Eventless => true,
        trigger => plan.raised.iter().any(|&signal| trigger.hears(signal)),
    };
    let staged = chart.transition_ids().filter(is_staged);
    let (mut repeaters, bounded): (BTreeSet<_>, _) =
        staged.partition(|&id| bound(Taken(id)) == usize::MAX);
    let microsteps = bounded.iter().map(|&id| bound(Taken(id)));
    if microsteps.fold(plan.layout.live_slots, sum) > limit {
        repeaters.extend(bounded);
        repeaters.extend(
            plan.layout
                .timers
                .keys()
                .filter(|_| plan.layout.live_slots > limit),
        );
    }
    let fits = matches!(needed, Needed::AtMost(needed) if needed <= plan.raised_capacity)
        || bound(RaisedAny) <= plan.raised_capacity;
    let mut deferred = chart.deferrable().into_iter();
    Runaways {
        repeaters,
        can_overflow: !fits || deferred.any(|event| when_full(chart, event) == WhenFull::Overflows),
    }
}

fn may_be_zero(chart: &Chart, timer: TransitionId) -> bool {
    let time = chart[timer].trigger.time();
    time.is_some_and(|time| time.bounds().least == 0)
}

/// For each occurrence, those that it can cause once.
#[derive(Default)]
struct Causes(FxHashMap<Occurrence, Vec<Occurrence>>);

impl Causes {
    fn new(chart: &Chart, plan: &Plan) -> Self {
        let mut causes = Self::default();
        for state in chart.state_ids() {
            causes.of_state(chart, plan, state);
        }
        for id in chart.transition_ids() {
            causes.of_transition(chart, id);
        }
        causes.add(Call, RaisedAny, false);
        for &signal in plan
            .raised
            .iter()
            .filter(|&&signal| signal != Signal::Error)
        {
            causes.add(Raised(signal), RaisedAny, true);
        }
        causes
    }

    /// Both get a bound, even if the one does not cause the other.
    fn add(&mut self, cause: Occurrence, effect: Occurrence, applies: bool) {
        self.0.entry(effect).or_default();
        let effects = self.0.entry(cause).or_default();
        effects.extend(applies.then_some(effect));
    }

    fn of_state(&mut self, chart: &Chart, plan: &Plan, id: StateId) {
        let state = &chart[id];
        if chart.is_history(id) {
            if let Some(default) = &state.initial {
                self.of_actions(chart, Restored(chart.extent(id)), &default.actions);
            }
            return;
        }
        // It is active already, or the call enters it. Then it can be left and entered once more.
        self.add(Call, Entered(id), true);
        let moments = [&state.enter, &state.exit, &state.suspend, &state.resume];
        for list in moments.into_iter().flatten() {
            self.of_actions(chart, Entered(id), list);
        }
        for (_, list) in &state.during {
            self.of_actions(chart, Call, list);
        }
        match start_of(chart, id) {
            Start::Written(_, initial) => {
                self.of_actions(chart, Entered(id), &initial.actions);
                self.of_targets(chart, Defaulted(id), id, &initial.targets.states);
            }
            Start::Children(children) => self.of_targets(chart, Defaulted(id), id, children),
        }
        for &child in &state.children {
            self.add(Restored(id), Entered(child), true);
            self.add(Restored(id), Restored(child), true);
        }
        if state.kind == Kind::Final {
            for outer in chart.ancestors(id) {
                let is_raised = plan.done_signals.binary_search(&outer).is_ok();
                self.add(Entered(id), Raised(Signal::Done(outer)), is_raised);
            }
        }
    }

    fn of_transition(&mut self, chart: &Chart, id: TransitionId) {
        let transition = &chart[id];
        self.of_actions(chart, Taken(id), &transition.actions);
        if let (Some(domain), Some(targets)) = (domain(chart, id), transition.effect.targets()) {
            self.of_targets(chart, Taken(id), domain, &targets.states);
        }
        // A `pop` resumes only what was suspended before the call, or by a `push` within it.
        match transition.effect {
            Effect::Push { layer, .. } => {
                let stack = chart[layer].parent.expect("a layer is in a stack");
                self.add(Taken(id), Restored(stack), true);
            }
            Effect::Pop { stack } => self.add(Call, Restored(stack), true),
            Effect::Stay | Effect::Go { .. } | Effect::Reset { .. } => {}
        }
        match &transition.trigger {
            Trigger::On(alternatives) => {
                for alternative in alternatives {
                    self.add(Call, Triggered(id), alternative.signal.event().is_some());
                    self.add(Raised(alternative.signal), Triggered(id), true);
                }
            }
            Trigger::Any => {
                self.add(Call, Triggered(id), true);
                self.add(RaisedAny, Triggered(id), true);
            }
            Trigger::After(_) | Trigger::Every(_) if !may_be_zero(chart, id) => {
                self.add(Call, Triggered(id), true)
            }
            Trigger::After(_) => self.add(Entered(transition.source), Triggered(id), true),
            Trigger::Every(_) | Trigger::Eventless => self.add(Triggered(id), Triggered(id), true),
        }
    }

    fn of_targets(
        &mut self,
        chart: &Chart,
        cause: Occurrence,
        domain: StateId,
        targets: &[StateId],
    ) {
        for &target in targets {
            let inner = chart.extent(target);
            let below = if chart.is_history(target) {
                Restored
            } else {
                Defaulted
            };
            self.add(cause, below(inner), true);
            for state in chart.lineage(inner).take_while(|&state| state != domain) {
                self.add(cause, Entered(state), true);
                let has_other_regions = state != inner && chart[state].kind == Kind::Parallel;
                self.add(cause, Defaulted(state), has_other_regions);
            }
        }
    }

    fn of_actions(&mut self, chart: &Chart, cause: Occurrence, actions: &ActionList) {
        for action in actions {
            self.add(cause, Raised(Signal::Error), action.is_fallible);
            match action.kind {
                ActionKind::Raise(event, _) => self.add(cause, Raised(Signal::Event(event)), true),
                ActionKind::Restart(timer) => {
                    self.add(cause, Triggered(timer), may_be_zero(chart, timer))
                }
                ActionKind::Call(_)
                | ActionKind::Block(_)
                | ActionKind::Stop(_)
                | ActionKind::Assign(..) => {}
            }
        }
    }

    /// An occurrence has a bound once all its causes have. A transition needs only one of its two.
    fn bounds(&self, chart: &Chart) -> FxHashMap<Occurrence, usize> {
        let mut waits_for: FxHashMap<Occurrence, usize> = FxHashMap::default();
        for effect in self.0.values().flatten() {
            *waits_for.entry(*effect).or_default() += 1;
        }
        let is_uncaused = |occurrence: &&Occurrence| {
            !waits_for.contains_key(occurrence) && !matches!(occurrence, Taken(_))
        };
        let mut ready: Vec<(Occurrence, usize)> = (self.0.keys().filter(is_uncaused))
            .map(|&occurrence| (occurrence, usize::from(occurrence == Call)))
            .collect();
        let (mut sums, mut bounds) = (FxHashMap::default(), FxHashMap::default());
        while let Some((occurrence, bound)) = ready.pop() {
            if bounds.contains_key(&occurrence) {
                continue;
            }
            bounds.insert(occurrence, bound);
            for effect in self.0.get(&occurrence).into_iter().flatten() {
                let sum: &mut usize = sums.entry(*effect).or_default();
                *sum = sum.saturating_add(bound);
                let left = waits_for.entry(*effect).or_default();
                *left -= 1;
                ready.extend((*left == 0).then_some((*effect, *sum)));
            }
            match occurrence {
                Triggered(id) => ready.push((Taken(id), bound)),
                Entered(state) => {
                    let own = chart[state].transitions.iter();
                    let leaving = own.filter(|&&id| uses_up_its_state(chart, id));
                    ready.extend(leaving.map(|&id| (Taken(id), bound)));
                }
                Call | Taken(_) | Defaulted(_) | Restored(_) | Raised(_) | RaisedAny => {}
            }
        }
        bounds
    }
}

/// Whether it can be chosen only once each time that its state is entered. A failed attempt leaves
/// the state active, but disables an eventless transition or leaves a choice.
fn uses_up_its_state(chart: &Chart, id: TransitionId) -> bool {
    let transition = &chart[id];
    let is_left = |domain| domain != transition.source && chart.holds(domain, transition.source);
    let is_eventless = matches!(transition.trigger, Trigger::Eventless);
    // A zero timer counts as a microstep even if its guard is false.
    let may_stay = !is_eventless && !transition.attempt().is_empty()
        || transition.trigger.time().is_some()
            && (transition.guard.is_some() || !matches!(transition.effect, Effect::Go { .. }));
    domain(chart, id).is_some_and(is_left) && !may_stay
}

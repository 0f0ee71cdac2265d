//! Chooses which of a plan's variables the model keeps, adds its own, and puts them in order.
//!
//! The order is that of a decision diagram: what belongs together must lie together.

use super::clocks::{ALARM, CLOCK_VALUES, Clocks};
use super::deferred::{COUNTS, Deferred, MANY};
use super::handled::FLAG_VALUES;
use super::numbers::{self, Numbers};
use super::{Options, Queue, Runs, Test, Values, Var, ranges};
use rustc_hash::{FxHashMap, FxHashSet};
use statechart_chart::{Chart, Effect, EventId, Guard, Signal, StateId, TransitionId, Trigger};
use statechart_interpret::Machine;
use statechart_plan::{Cond, Lifespan, Plan, Record, RegisterId, Role};

/// The values of [`Variables::phase`]. Zero is before `start`.
pub const SETTLED: u32 = 1;
/// Eventless transitions are to be looked at next.
pub const UNSETTLED: u32 = 2;
/// The queue outgrew the model, which so cannot go on.
pub const LOST: u32 = 3;

/// The values of [`Variables::start`]. Zero is a machine that `start` has given.
pub const STARTING: u32 = 1;
/// An error that no state took has come in `start`, which so gives no machine.
pub const START_FAILED: u32 = 2;

/// The values of [`Variables::looping`]. Zero is a call that has been round no loop.
pub const LOOPED: u32 = 1;
/// The same, just after a timer has fired. The next stage always gets its turn.
pub const JUST_FIRED: u32 = 2;

#[derive(Default)]
pub struct Variables {
    /// How many values each has.
    pub sizes: Vec<u32>,
    /// How many of them outlive a microstep. The others begin each at zero.
    pub stored: usize,
    /// Those that say which states are active or suspended.
    pub configuration: Vec<Var>,
    pub(super) of_plan: Vec<Option<Var>>,
    pub(super) queue_length: Var,
    /// Each slot in use indexes the signals that are ever raised; the others are zero.
    /// A loose queue has a flag for each of those signals instead.
    pub(super) queue: Vec<Var>,
    /// Where an `assert handled` is tracked, a flag for each slot of either queue.
    pub(super) owed_raised: Vec<Var>,
    pub(super) owed_deferred: Vec<Var>,
    /// The flag that the event on offer had.
    pub(super) was_owed: Var,
    /// How many errors wait to be offered.
    pub(super) errors: Var,
    /// The flags that each call begins with at zero. A firing goes on with the `advance` before it.
    pub(super) of_call: Vec<Var>,
    /// In a loose queue, whether anything was raised.
    pub(super) has_overflowed: Var,
    pub deferred: Deferred,
    pub numbers: Numbers,
    /// Whether an `advance` is under way, where time is followed.
    pub(super) advancing: Var,
    /// Whether this call has been round a loop, where a model follows calls that are given up.
    pub(super) looping: Option<Var>,
    rests_in_choices: bool,
    /// Where an error that no state takes can be told from one that is taken.
    pub(super) start: Option<Var>,
    pub(super) phase: Var,
    pub(super) verdict: Var,
    pub(super) is_released: Var,
    /// Indexed by state: its region's variable, or the last one before that.
    pub(super) near: Vec<Option<Var>>,
    /// Records that are kept at zero where the test holds. See [`stale_records`].
    pub(super) stale: Vec<(Test, Vec<Var>)>,
}

impl Variables {
    pub(super) fn new(
        chart: &Chart,
        plan: &Plan,
        options: &Options,
        raised: usize,
        errors: usize,
    ) -> (Self, Clocks) {
        let queue_slots = match options.queue {
            Queue::Slots(slots) if raised > 0 => slots.min(plan.raised_capacity),
            Queue::Slots(_) | Queue::Loose => 0,
        };
        let layout = &plan.layout;
        let mut vars = Self {
            of_plan: vec![None; layout.registers.len()],
            ..Self::default()
        };
        vars.queue_length = vars.add(queue_slots + 1);
        vars.queue = (0..queue_slots).map(|_| vars.add(raised.max(1))).collect();
        vars.errors = vars.add(errors + 1);

        let is_followed = match &options.cone {
            Some(cone) => cone.vars.clone(),
            None => numbers::deciding(chart),
        };
        let (mut numbers, bits) = Numbers::new(chart, plan, &is_followed);
        let mut bits = bits.into_iter().peekable();
        let mut last_of_region = FxHashMap::default();
        for (region, var) in stored_in_order(chart, plan) {
            // Above the states that count it up, a search takes a counter in doubling strides.
            while let Some((_, owner)) = bits.next_if(|bit| bit.0 <= region) {
                if let Some(number) = &mut numbers.0[owner.index()] {
                    number.bits.insert(0, vars.add(2));
                }
            }
            if layout[var].labels.len() > 1 {
                let own = vars.add(layout[var].labels.len());
                vars.of_plan[var.index()] = Some(own);
                if matches!(
                    layout[var].role,
                    Role::Region(_) | Role::Top(_) | Role::Beneath(..)
                ) {
                    vars.configuration.push(own);
                } else if layout[var].lifespan() == Lifespan::Call {
                    vars.of_call.push(own);
                }
            }
            last_of_region.insert(region, vars.sizes.len().checked_sub(1));
        }
        vars.numbers = numbers;
        let near = |state| {
            last_of_region
                .get(&layout.place(state).region)
                .copied()
                .flatten()
        };
        vars.near = chart.state_ids().map(near).collect();

        // These come last so that a search can finish with one region before it looks at the next.
        let mut events = Vec::from_iter(chart.deferrable());
        events.retain(|_| options.cone.as_ref().is_none_or(|cone| cone.defers));
        let in_order = options
            .deferred_slots
            .filter(|_| !events.is_empty())
            .map(|most| {
                let most = most.min(plan.deferred_capacity);
                let slots: Vec<Var> = (0..most).map(|_| vars.add(events.len() + 1)).collect();
                (slots, vars.add(most + 2))
            });
        if in_order.is_none() {
            vars.deferred = Deferred::Counted(
                events
                    .iter()
                    .map(|&event| (event, vars.add(COUNTS as usize)))
                    .collect(),
            );
        }
        if options.queue == Queue::Loose {
            vars.queue = (0..raised).map(|_| vars.add(2)).collect();
        }
        if options.tracked.is_some() {
            vars.owed_raised = (0..queue_slots).map(|_| vars.add(FLAG_VALUES)).collect();
            vars.owed_deferred = in_order
                .iter()
                .flat_map(|(slots, _)| slots)
                .map(|_| vars.add(FLAG_VALUES))
                .collect();
        }
        let clocks = vars.add_clocks(chart, plan, options);
        vars.advancing = vars.add(1 + usize::from(options.follows_time()));
        vars.has_overflowed = vars.add(1 + usize::from(raised > 0));
        if let Runs::WithLivelocks { in_choices } = options.runs {
            (vars.looping, vars.rests_in_choices) =
                (Some(vars.add(JUST_FIRED as usize + 1)), in_choices);
            vars.of_call.extend(vars.looping);
        }
        let is_followed =
            |id| (options.cone.as_ref()).is_none_or(|cone| cone.transitions.contains(&id));
        let mut error_takers =
            (chart.transition_ids()).filter(|&id| chart[id].trigger.hears(Signal::Error));
        if chart.actions().any(|action| action.is_fallible) && error_takers.all(is_followed) {
            vars.start = Some(vars.add(START_FAILED as usize + 1));
        }
        vars.phase = vars.add(LOST as usize + 1);
        vars.stored = vars.sizes.len();

        vars.verdict = vars.add(3);
        vars.is_released = vars.add(2);
        vars.was_owed = vars.add(FLAG_VALUES);
        if let Some((slots, next)) = in_order {
            let (place, offered) = (vars.add(slots.len() + 2), vars.add(events.len() + 1));
            vars.deferred = Deferred::InOrder {
                events,
                slots,
                next,
                place,
                offered,
            };
        }
        for var in layout.register_ids() {
            if layout[var].lifespan() == Lifespan::Local && !layout[var].is_route() {
                vars.of_plan[var.index()] = Some(vars.add(layout[var].labels.len()));
            }
        }
        for (parent, record) in stale_records(chart, plan) {
            let record = record
                .iter()
                .filter_map(|register| vars.of_plan[register.index()]);
            let is_active = vars.test(&layout.active(chart, parent));
            vars.stale.push((is_active, record.collect()));
        }
        (vars, clocks)
    }

    fn add_clocks(&mut self, chart: &Chart, plan: &Plan, options: &Options) -> Clocks {
        if !options.follows_time() {
            return Clocks::default();
        }
        let followed = self.numbers.iter().map(|entry| entry.0);
        let stopwatches = followed.filter(|&var| chart[var].range().is_none());
        let mut clocks = Clocks::new(plan, stopwatches.collect());
        let is_followed = |id| {
            options
                .cone
                .as_ref()
                .is_none_or(|cone| cone.transitions.contains(id))
        };
        let timers = plan
            .layout
            .timers
            .iter()
            .filter(|timer| is_followed(timer.0));
        let slots = timers.flat_map(|(_, timer)| [timer.live].into_iter().chain(timer.frozen));
        let mut used: Vec<_> = slots.map(|slot| clocks.of_slot(slot)).collect();
        used.extend(options.watch.map(|_| ALARM));
        for &stopwatch in &clocks.stopwatches {
            used.extend(clocks.of_stopwatch(stopwatch).into_iter().flatten());
        }
        for clock in used {
            clocks.vars[clock].get_or_insert_with(|| self.add(CLOCK_VALUES));
        }
        clocks
    }

    pub(super) fn add(&mut self, size: usize) -> Var {
        self.sizes.push(size as u32);
        self.sizes.len() - 1
    }

    /// `ask` stands in for the user's guards.
    pub(super) fn test_asking(&self, cond: &Cond, ask: &mut dyn FnMut(&Cond) -> Test) -> Test {
        match cond {
            Cond::Always(value) => Test::Always(*value),
            Cond::Is(var, values) => match self.of_plan[var.index()] {
                Some(var) => Test::Var(var, ranges(values.iter().copied())),
                None => Test::Always(values.contains(&0)),
            },
            Cond::Released => Test::is(self.is_released, 1),
            // Only a transition that is left out compares a var that is.
            Cond::Compare(comparison) => self
                .numbers
                .compare(comparison)
                .unwrap_or(Test::Always(false)),
            Cond::Elapsed(var, relation, time) => {
                let test = self.numbers.relate(*var, *relation, *time as i128);
                test.unwrap_or(Test::Always(false))
            }
            Cond::Call(_) | Cond::Block(_) | Cond::Let(_) => ask(cond),
            Cond::Not(inner) => self.test_asking(inner, ask).negated(),
            Cond::All(parts) => Test::All(
                parts
                    .iter()
                    .map(|part| self.test_asking(part, ask))
                    .collect(),
            ),
            Cond::Any(parts) => Test::Any(
                parts
                    .iter()
                    .map(|part| self.test_asking(part, ask))
                    .collect(),
            ),
        }
    }

    /// For a condition on states alone.
    pub fn test(&self, cond: &Cond) -> Test {
        self.test_asking(cond, &mut |_| Test::Always(false))
    }

    /// Holds wherever some answers of the user's guards could give `guard` this value.
    pub fn allows(&self, chart: &Chart, plan: &Plan, guard: &Guard, value: bool) -> Test {
        let each = |parts: &[Guard]| {
            parts
                .iter()
                .map(|part| self.allows(chart, plan, part, value))
                .collect()
        };
        let compared = |test: Option<Test>| {
            let Some(test) = test else {
                return Test::Always(true);
            };
            let vars = numbers::compared_in(guard).into_iter();
            let exist = Cond::all(vars.map(|var| plan.layout.exists(chart, chart[var].state)));
            let holds = Test::All(vec![self.test(&exist), test]);
            if value { holds } else { holds.negated() }
        };
        match (guard, value) {
            (Guard::Call(_) | Guard::Block(_) | Guard::Let(_), _) => Test::Always(true),
            (Guard::Compare(comparison), _) => compared(self.numbers.compare(comparison)),
            (Guard::Elapsed(var, relation, time), _) => {
                compared(self.numbers.relate(*var, *relation, *time as i128))
            }
            (Guard::In(state), _) => {
                let is_in = match self.rests_in_choices {
                    true => plan.layout.shown(chart, *state),
                    false => plan.layout.active(chart, *state),
                };
                self.test(&if value { is_in } else { is_in.negated() })
            }
            (Guard::Not(inner), _) => self.allows(chart, plan, inner, !value),
            (Guard::All(parts), true) | (Guard::Any(parts), false) => Test::All(each(parts)),
            (Guard::Any(parts), true) | (Guard::All(parts), false) => Test::Any(each(parts)),
        }
    }

    /// Holds where none of these events is deferred, or if they are tracked, none that is owed.
    pub fn defers_none_of(&self, events: &[EventId]) -> Test {
        Test::All(match &self.deferred {
            _ if !self.owed_deferred.is_empty() => self
                .owed_deferred
                .iter()
                .map(|&flag| Test::is(flag, 0))
                .collect(),
            Deferred::Counted(counts) => counts
                .iter()
                .filter(|(event, _)| events.contains(event))
                .map(|&(_, count)| Test::is(count, 0))
                .collect(),
            Deferred::InOrder {
                events: all, slots, ..
            } => {
                let own = ranges(
                    (1..)
                        .zip(all)
                        .filter(|(_, event)| events.contains(event))
                        .map(|(at, _)| at),
                );
                slots
                    .iter()
                    .map(|&slot| Test::Var(slot, own.clone()).negated())
                    .collect()
            }
        })
    }

    /// Holds where a queue has outgrown the model.
    pub fn is_lost(&self) -> Test {
        Test::is(self.phase, LOST)
    }

    /// Holds unless `start` has failed.
    pub fn has_machine(&self) -> Test {
        self.start.map_or(Test::Always(true), |start| {
            Test::is(start, START_FAILED).negated()
        })
    }

    /// Holds where no error or eventless transition is waiting to be looked at.
    pub fn is_quiet(&self) -> Test {
        Test::All(vec![
            Test::is(self.phase, UNSETTLED).negated(),
            Test::is(self.errors, 0),
        ])
    }

    /// Holds wherever each variable has a value of its own, and the model can go on.
    pub fn are_in_range(&self) -> Test {
        let size = |var| {
            if var == self.phase {
                LOST
            } else {
                self.sizes[var]
            }
        };
        let vars = (0..self.stored).map(|var| Test::Var(var, ranges(0..size(var))));
        let numbers = self
            .numbers
            .iter()
            .map(|(_, number)| number.is_below(number.last_band + 1));
        Test::All(vars.chain(numbers).collect())
    }

    /// An interpreted machine, as a model that follows neither time nor order sees it.
    pub fn values_of(&self, plan: &Plan, machine: &Machine) -> Values {
        let mut values = vec![0; self.stored];
        for (var, register) in self.of_plan.iter().zip(plan.layout.register_ids()) {
            if let Some(var) = var.filter(|&var| var < self.stored) {
                values[var] = machine.register(register);
            }
        }
        if let Deferred::Counted(events) = &self.deferred {
            for &(event, var) in events {
                let own = machine
                    .deferred()
                    .iter()
                    .filter(|deferred| deferred.signal == Signal::Event(event));
                values[var] = MANY.min(own.count() as u32);
            }
        }
        for (var, number) in self.numbers.iter() {
            let band = number.band_of(machine.number(var));
            numbers::write(&number.bits, band, &mut values);
        }
        for (is_stale, record) in &self.stale {
            if is_stale.holds(&values) {
                record.iter().for_each(|&var| values[var] = 0);
            }
        }
        values[self.phase] = SETTLED;
        values
    }

    /// Whether an `after` of an active state, or of one around it, has fired and left it active.
    pub fn has_spent_timer(
        &self,
        plan: &Plan,
        chart: &Chart,
        state: StateId,
        values: &[u32],
    ) -> bool {
        let timers = chart
            .lineage(state)
            .flat_map(|state| plan.layout.timers_of(chart, state));
        let mut flags =
            timers.filter_map(|(_, timer)| self.of_plan[plan.layout[timer.live].running.index()]);
        flags.any(|running| values[running] == 0)
    }

    /// A machine that shows the same states, and is good for nothing else.
    pub fn machine_at(&self, values: &[u32]) -> Machine {
        let value = |var: &Option<Var>| var.and_then(|var| values.get(var)).copied().unwrap_or(0);
        Machine::with_registers(self.of_plan.iter().map(value).collect())
    }
}

/// The variables that matter between microsteps, each with that of the region it belongs beside.
fn stored_in_order(chart: &Chart, plan: &Plan) -> Vec<(RegisterId, RegisterId)> {
    let layout = &plan.layout;
    let region = |state| layout.place(state).region;
    // Any other timer runs just when its state is active, which firing it tests anyway.
    let mut spendable = FxHashMap::default();
    for (&timer, slots) in layout
        .timers
        .iter()
        .filter(|entry| can_be_spent(chart, *entry.0))
    {
        for slot in [slots.live].into_iter().chain(slots.frozen) {
            spendable.insert(slot, region(chart[timer].source));
        }
    }
    let placed = layout.register_ids().filter_map(|var| {
        let beside = match layout[var].role {
            Role::Region(_) => var,
            Role::Remembered(_, original) => original,
            Role::Top(state) | Role::Beneath(state, _) | Role::Finished(state) => region(state),
            Role::LastChild(history) | Role::Recorded(history) => region(chart[history].parent?),
            Role::Running(slot) => *spendable.get(&slot)?,
            Role::Failed(transition) | Role::Waited(transition) => region(chart[transition].source),
            Role::From
            | Role::To
            | Role::Origin(_)
            | Role::Pick(_)
            | Role::Stopped(_)
            | Role::Judged(_)
            | Role::Attempted(_)
            | Role::Acted(_)
            | Role::Claimed(_)
            | Role::ClaimedInside(_)
            | Role::PickedFrom(_)
            | Role::PickedTo(_) => return None,
        };
        Some((beside, var))
    });
    let mut placed: Vec<(RegisterId, RegisterId)> = placed.collect();
    placed.sort();
    placed
}

/// The deep records that nothing reads while their history's parent is active, with that parent.
/// Its exit writes them anew, and nested ones would multiply the states in between for nothing.
fn stale_records(chart: &Chart, plan: &Plan) -> Vec<(StateId, Vec<RegisterId>)> {
    let mut read_from_inside = FxHashSet::default();
    for transition in &chart.transitions {
        let targets = transition
            .effect
            .targets()
            .into_iter()
            .flat_map(|targets| &targets.states);
        let parents = targets
            .filter(|&&target| chart.is_history(target))
            .filter_map(|&history| chart[history].parent);
        read_from_inside.extend(parents.filter(|&parent| chart.holds(parent, transition.source)));
    }
    let stale = plan.layout.records.iter().filter_map(|(&history, record)| {
        let (Record::Deep { recorded, copies }, parent) = (record, chart[history].parent?) else {
            return None;
        };
        let vars = copies.values().chain([recorded]).copied();
        (!read_from_inside.contains(&parent)).then(|| (parent, vars.collect()))
    });
    stale.collect()
}

/// Whether it can be stopped, or is an `after` that can fire and leave its state active.
fn can_be_spent(chart: &Chart, timer: TransitionId) -> bool {
    chart[timer].timer_name.is_some()
        || matches!(chart[timer].trigger, Trigger::After(_)) && !always_leaves(chart, timer)
}

/// Whether its state is exited whenever the timer fires.
pub(super) fn always_leaves(chart: &Chart, timer: TransitionId) -> bool {
    chart[timer].guard.is_none() && leaves_if_taken(chart, timer)
}

pub(super) fn leaves_if_taken(chart: &Chart, id: TransitionId) -> bool {
    let transition = &chart[id];
    transition.attempt().is_empty()
        && matches!(transition.effect, Effect::Go { .. })
        && statechart_plan::domain(chart, id).is_some_and(|domain| domain != transition.source)
}

//! Chooses which of a plan's variables the model keeps, adds its own, and puts them in order.
//!
//! The order is that of a decision diagram: what belongs together must lie together.

use super::{Test, Values, Var, ranges};
use crate::chart::{Chart, Effect, EventId, Guard, Signal, StateId, TransitionId, Trigger};
use crate::interpret::Machine;
use crate::lean::Order;
use crate::plan::{self, Cond, Lifespan, Plan, Role, VarId};

/// The values of [`Variables::phase`]. Zero is before `start`.
pub const SETTLED: u32 = 1;
/// Eventless transitions are to be looked at next.
pub const UNSETTLED: u32 = 2;
/// The queue outgrew the model, which so cannot go on.
pub const LOST: u32 = 3;

/// The values of a kept event's variable: how many are kept, plus [`DUE`] if they are to be
/// offered again.
pub const ONE: u32 = 1;
pub const MANY: u32 = 2;
pub const DUE: u32 = 2;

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
    pub(super) queue: Vec<Var>,
    pub(super) has_overflowed: Var,
    pub(super) kept: Vec<(EventId, Var)>,
    pub(super) phase: Var,
    pub(super) verdict: Var,
    /// Indexed by state: its region's variable, or the last one before that.
    pub(super) near: Vec<Option<Var>>,
}

impl Variables {
    pub(super) fn new(chart: &Chart, plan: &Plan, queue_slots: usize, raised: usize) -> Self {
        let layout = &plan.layout;
        let mut vars = Self {
            of_plan: vec![None; layout.vars.len()],
            ..Self::default()
        };
        vars.queue_length = vars.add(queue_slots + 1);
        for _ in 0..queue_slots {
            let slot = vars.add(raised.max(1));
            vars.queue.push(slot);
        }

        let mut last_of_region = vec![None; layout.vars.len()];
        for &(region, var) in &stored_in_order(chart, plan) {
            if layout[var].labels.len() > 1 {
                let own = vars.add(layout[var].labels.len());
                vars.of_plan[var.index()] = Some(own);
                if matches!(
                    layout[var].role,
                    Role::Region(_) | Role::Top(_) | Role::Beneath(..)
                ) {
                    vars.configuration.push(own);
                }
            }
            last_of_region[region.index()] = vars.sizes.len().checked_sub(1);
        }
        for state in chart.state_ids() {
            vars.near
                .push(last_of_region[layout.place(state).region.index()]);
        }

        // These come last so that a search can finish with one region before it looks at the next.
        for &event in &chart.deferrable() {
            let var = vars.add((MANY + DUE + 1) as usize);
            vars.kept.push((event, var));
        }
        vars.has_overflowed = vars.add(if queue_slots > 0 { 2 } else { 1 });
        vars.phase = vars.add(LOST as usize + 1);
        vars.stored = vars.sizes.len();

        vars.verdict = vars.add(3);
        for var in layout.var_ids() {
            if layout[var].lifespan() == Lifespan::Local && !layout[var].is_route() {
                vars.of_plan[var.index()] = Some(vars.add(layout[var].labels.len()));
            }
        }
        vars
    }

    fn add(&mut self, size: usize) -> Var {
        self.sizes.push(size as u32);
        self.sizes.len() - 1
    }

    /// `ask` stands in for the user's guards.
    pub(super) fn test_asking(&self, cond: &Cond, ask: &mut dyn FnMut(&Cond) -> Test) -> Test {
        match cond {
            Cond::Always(value) => Test::Always(*value),
            Cond::Is(var, values) => match self.of_plan[var.index()] {
                Some(var) => Test::Var(var, ranges(values)),
                None => Test::Always(values.contains(&0)),
            },
            Cond::Call(_) | Cond::Block(_) => ask(cond),
            Cond::Not(inner) => self.test_asking(inner, ask).negated(),
            Cond::All(parts) => Test::All(self.tests_asking(parts, ask)),
            Cond::Any(parts) => Test::Any(self.tests_asking(parts, ask)),
        }
    }

    fn tests_asking(&self, conds: &[Cond], ask: &mut dyn FnMut(&Cond) -> Test) -> Vec<Test> {
        let mut tests = Vec::new();
        for cond in conds {
            tests.push(self.test_asking(cond, ask));
        }
        tests
    }

    /// For a condition on states alone.
    pub fn test(&self, cond: &Cond) -> Test {
        self.test_asking(cond, &mut |_| Test::Always(false))
    }

    /// Holds wherever some answers of the user's guards could give `guard` this value.
    pub fn allows(&self, chart: &Chart, plan: &Plan, guard: &Guard, value: bool) -> Test {
        let each = |parts: &[Guard]| {
            let mut tests = Vec::new();
            for part in parts {
                tests.push(self.allows(chart, plan, part, value));
            }
            tests
        };
        match (guard, value) {
            (Guard::Call(_) | Guard::Block(_), _) => Test::Always(true),
            (Guard::In(state), true) => self.test(&plan.layout.active(chart, *state)),
            (Guard::In(state), false) => self.test(&plan.layout.active(chart, *state)).negated(),
            (Guard::Not(inner), _) => self.allows(chart, plan, inner, !value),
            (Guard::All(parts), true) | (Guard::Any(parts), false) => Test::All(each(parts)),
            (Guard::Any(parts), true) | (Guard::All(parts), false) => Test::Any(each(parts)),
        }
    }

    /// Holds wherever each variable has a value of its own, and the model can go on.
    pub fn are_in_range(&self) -> Test {
        let mut tests = Vec::new();
        for var in 0..self.stored {
            let size = if var == self.phase {
                LOST
            } else {
                self.sizes[var]
            };
            tests.push(Test::is_within(var, 0, size));
        }
        Test::All(tests)
    }

    /// The model's view of an interpreted machine.
    pub fn values_of(&self, machine: &Machine) -> Values {
        let mut values = vec![0; self.stored];
        for (at, &value) in machine.values.iter().enumerate() {
            if let Some(var) = self.of_plan[at]
                && var < self.stored
            {
                values[var] = value;
            }
        }
        for &(event, var) in &self.kept {
            let mut count = 0;
            for kept in &machine.kept {
                count += u32::from(kept.signal == Signal::Event(event));
            }
            values[var] = MANY.min(count);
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
        for outer in chart.lineage(state) {
            for (_, timer) in plan.layout.timers_of(chart, outer) {
                let running = self.of_plan[plan.layout[timer.live].running.index()];
                if matches!(running, Some(running) if values[running] == 0) {
                    return true;
                }
            }
        }
        false
    }

    /// A machine that shows the same states, and is good for nothing else.
    pub fn machine_at(&self, values: &[u32]) -> Machine {
        let mut of_plan = Vec::new();
        for &var in &self.of_plan {
            of_plan.push(match var {
                Some(var) if var < values.len() => values[var],
                _ => 0,
            });
        }
        Machine {
            values: of_plan,
            timers: Vec::new(),
            kept: Vec::new(),
        }
    }
}

/// The variables that matter between microsteps, each with that of the region it belongs beside.
fn stored_in_order(chart: &Chart, plan: &Plan) -> Vec<(VarId, VarId)> {
    let layout = &plan.layout;
    let region = |state| layout.place(state).region;
    // Any other timer runs just when its state is active, which firing it tests anyway.
    let mut spendable = vec![None; layout.slots.len()];
    for &(timer, slots) in &layout.timers {
        if can_be_spent(chart, timer) {
            let beside = Some(region(chart[timer].source));
            spendable[slots.live.index()] = beside;
            if let Some(frozen) = slots.frozen {
                spendable[frozen.index()] = beside;
            }
        }
    }
    let beside = |var: VarId| match layout[var].role {
        Role::Region(_) => Some(var),
        Role::Remembered(_, original) => Some(original),
        Role::Top(state) | Role::Beneath(state, _) | Role::Finished(state) => Some(region(state)),
        Role::LastChild(history) | Role::Recorded(history) => Some(region(chart[history].parent?)),
        Role::Running(slot) => spendable[slot.index()],
        _ => None,
    };
    let mut placed = Vec::new();
    for var in layout.var_ids() {
        if let Some(beside) = beside(var) {
            placed.push((beside, var));
        }
    }
    placed.order();
    placed
}

/// Whether an `after` can fire and leave its state active.
fn can_be_spent(chart: &Chart, timer: TransitionId) -> bool {
    let transition = &chart[timer];
    let source: StateId = transition.source;
    let always_leaves = transition.guard.is_none()
        && matches!(transition.effect, Effect::Go { .. })
        && plan::domain(chart, timer).is_some_and(|domain| domain != source);
    matches!(transition.trigger, Trigger::After(_)) && !always_leaves
}

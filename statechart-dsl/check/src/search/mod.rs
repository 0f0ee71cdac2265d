//! A chart's space, and the budget that questions about it share.

mod approximation;
mod concrete;
mod ending;
mod graph;
mod space;
mod symbolic;
mod timed;
mod traps;
mod waiting;

pub use approximation::{RuledOut, Side};
pub use ending::{can_go_on, doomed, overlong};
pub use space::{Burden, Engine, Goal, Hop, Meter, Microstep, Set, Space, Steps};
pub use timed::Doubt;

use super::model::{Model, Options, Test};
use super::witnesses::LongWait;
use statechart_chart::{Chart, StateId};
use statechart_interpret::{Report, Session};
use statechart_plan::Plan;
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

const DEFAULT_BUDGET: u64 = 20_000_000;
/// So that no chart is left open for its size alone.
const BUDGET_PER_ITEM: u64 = 1_000;

/// A var that has fewer bands than this is no burden.
const FEW_BANDS: i64 = 8;
const MOST_BURDENS: usize = 4;

/// For a picture, which should come quickly and loses only some grey if the search is cut short.
pub const GLANCE_BUDGET: u64 = 2_000_000;

pub fn budget(chart: &Chart) -> u64 {
    budget_or(chart, DEFAULT_BUDGET)
}

pub fn glance_budget(chart: &Chart) -> u64 {
    budget_or(chart, GLANCE_BUDGET)
}

/// What making one more model of the chart costs.
pub fn model_cost(chart: &Chart) -> u64 {
    20 * (chart.states.len() + chart.transitions.len()) as u64
}

fn budget_or(chart: &Chart, default: u64) -> u64 {
    chart.budget.unwrap_or(sized(chart, default))
}

/// `budget`, or more for a large chart.
pub fn sized(chart: &Chart, budget: u64) -> u64 {
    let items = (chart.states.len() + chart.transitions.len()) as u64;
    budget.max(items * BUDGET_PER_ITEM)
}

pub struct Search<'a> {
    pub chart: &'a Chart,
    pub plan: &'a Plan,
    pub model: Rc<Model>,
    pub space: Box<dyn Space>,
    /// Work set aside for finding and trying runs, so that a long one cannot leave a proof open.
    pub reserve: Cell<u64>,
    /// The interpreter after a start with nothing set, once that is needed.
    pub started: OnceCell<(Session, Report)>,
    pub long_waits: RefCell<Vec<LongWait>>,
}

impl<'a> Search<'a> {
    /// Explores at once. `None` if the budget is too small to learn anything.
    pub fn untimed(
        chart: &'a Chart,
        plan: &'a Plan,
        engine: Engine,
        options: &Options,
        budget: u64,
    ) -> Option<Self> {
        let space = space::explore(chart, plan, engine, options, budget)?;
        Some(Self::of(chart, plan, space, budget))
    }

    /// Explores nothing until it is told to grow.
    pub fn timed(
        chart: &'a Chart,
        plan: &'a Plan,
        options: Options,
        doubt: Doubt,
        budget: u64,
    ) -> Self {
        let model = Rc::new(Model::new(chart, plan, options));
        let meter = Meter {
            used: model_cost(chart),
            limit: budget,
        };
        let space = Box::new(timed::Timed::new(model, doubt, meter));
        Self::of(chart, plan, space, budget)
    }

    fn of(chart: &'a Chart, plan: &'a Plan, space: Box<dyn Space>, reserve: u64) -> Self {
        Self {
            chart,
            plan,
            model: space.model().clone(),
            space,
            reserve: Cell::new(reserve),
            started: OnceCell::new(),
            long_waits: RefCell::default(),
        }
    }

    /// `None` if the budget ran out.
    pub fn ask<T>(&mut self, question: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.space.meter().is_spent() {
            return None;
        }
        let answer = question(self);
        (!self.space.meter().is_spent()).then_some(answer)
    }

    /// As [`Self::ask`], paid from the reserve.
    pub fn ask_aside<T>(&mut self, question: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let saved = *self.space.meter();
        *self.space.meter() = Meter {
            used: 0,
            limit: self.reserve.get(),
        };
        let answer = self.ask(question).flatten();
        let used = std::mem::replace(self.space.meter(), saved).used;
        self.pay_aside(used);
        answer
    }

    pub fn pay_aside(&self, work: u64) {
        self.reserve.set(self.reserve.get().saturating_sub(work));
    }

    pub fn steps_from(&mut self, state: &[u32]) -> Vec<Microstep> {
        concrete::all_steps(&self.model, state, self.space.meter())
    }

    pub fn reached_where(&mut self, test: &Test) -> Set {
        let reached = self.space.reached();
        self.space.filter(reached, test)
    }

    /// The states in which a call has returned, a `start` that failed included.
    pub fn returned(&mut self) -> Set {
        self.reached_where(&self.model.clone().at_rest)
    }

    /// The states of a machine between calls.
    pub fn at_rest(&mut self) -> Set {
        let returned = self.returned();
        self.space
            .filter(returned, &self.model.variables.has_machine())
    }

    /// The states between calls, before the machine's end.
    pub fn unfinished(&mut self) -> Set {
        let at_rest = self.at_rest();
        self.space
            .filter(at_rest, &self.model.has_ended.clone().negated())
    }

    pub fn is_active(&self, state: StateId) -> Test {
        self.model
            .variables
            .test(&self.plan.layout.active(self.chart, state))
    }

    /// What it owes most of its size to, the costliest first.
    pub fn burdens(&self) -> Vec<Burden> {
        let mut wide = Vec::from_iter(self.model.variables.numbers.iter());
        wide.retain(|(_, number)| number.last_band >= FEW_BANDS);
        wide.sort_by_key(|(_, number)| -number.last_band);
        let mut vars = wide.iter().map(|&(var, _)| Burden::Var(var));
        let mut clocks = self.space.burdens(self.chart, self.plan).into_iter();
        let mut all = Vec::from_iter(clocks.by_ref().take(2));
        all.extend(vars.by_ref().take(2));
        all.extend(clocks.chain(vars));
        let mut burdens = Vec::new();
        for burden in all {
            if burdens.len() < MOST_BURDENS && !burdens.contains(&burden) {
                burdens.push(burden);
            }
        }
        burdens
    }

    /// The active leaves, in document order.
    pub fn leaves(&self, values: &[u32]) -> Vec<StateId> {
        self.model
            .variables
            .machine_at(values)
            .active(self.chart, self.plan)
    }
}

//! Takes a model and gives its [`Space`]: the states it can reach, and the steps between them.
//!
//! A chart with about as many configurations as states gets a plain graph. Regions, histories and
//! stacks multiply configurations, so any other gets decision diagrams, in which parts that cannot
//! affect each other add up instead.

use super::{graph, symbolic};
use crate::model::{Cause, ClockOp, Mark, Model, Options, Queue, Test, Values};
use rustc_hash::FxHashMap;
use statechart_chart::{Chart, Kind, TransitionId, VarId};
use statechart_plan::Plan;
use std::collections::BTreeSet;
use std::rc::Rc;

/// A step costs more for each slot of the queue, so the search starts short and grows if it must.
const QUEUE_SLOTS: [usize; 4] = [2, 5, 16, 64];

/// A graph takes each value of a var by itself, so it is not tried for one with more.
const MOST_BANDS: i64 = 64;

/// Some of a space's reachable states.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Set(pub(super) u32);

impl Set {
    pub const EMPTY: Self = Self(0);
}

#[derive(Clone, Copy)]
pub enum Goal<'a> {
    Set(Set),
    /// A step with any of these marks.
    Marks(&'a BTreeSet<Mark>),
}

/// One microstep.
#[derive(Clone, PartialEq)]
pub struct Microstep {
    /// An index into the model's moves.
    pub by: usize,
    /// Those that it read, with their values.
    pub inputs: Vec<(usize, u32)>,
    /// In the order they happen.
    pub marks: Vec<Mark>,
    pub clock_ops: Vec<ClockOp>,
    pub to: Values,
}

/// A microstep to find.
pub struct Hop {
    pub from: Values,
    pub to: Option<Values>,
    /// Some of its marks, or all of them if the move is given.
    pub marks: Vec<Mark>,
    pub by: Option<usize>,
    /// The time that passes, where any clock counts it.
    pub wait: Option<u128>,
}

impl Hop {
    pub fn leaving(from: &[u32], marks: &[Mark]) -> Self {
        Self {
            from: from.to_vec(),
            to: None,
            marks: marks.to_vec(),
            by: None,
            wait: None,
        }
    }

    /// From each state to the next, and then on with the mark.
    pub(super) fn along(states: &[Values], last: Option<Mark>) -> Vec<Self> {
        let hops = states.windows(2).map(|pair| Self {
            to: Some(pair[1].clone()),
            ..Self::leaving(&pair[0], &[])
        });
        hops.chain(
            states
                .last()
                .zip(last)
                .map(|(from, mark)| Self::leaving(from, &[mark])),
        )
        .collect()
    }
}

/// Picks out some steps: those with such a cause, with all of these marks and none of those.
#[derive(Clone, Copy)]
pub struct Steps<'a> {
    pub by: &'a dyn Fn(Cause) -> bool,
    pub with: &'a [Mark],
    pub without: &'a [Mark],
}

impl<'a> Steps<'a> {
    pub const ALL: Self = Self {
        by: &|_| true,
        with: &[],
        without: &[],
    };
    pub const WITHIN_A_CALL: Self = Self::by(&Cause::goes_on_with_a_call);

    pub const fn by(by: &'a dyn Fn(Cause) -> bool) -> Self {
        Self { by, ..Self::ALL }
    }

    pub fn with(with: &'a [Mark]) -> Self {
        Self { with, ..Self::ALL }
    }

    pub(super) fn admit(&self, cause: Cause, marks: &[Mark]) -> bool {
        (self.by)(cause)
            && self.with.iter().all(|mark| marks.contains(mark))
            && !self.without.iter().any(|mark| marks.contains(mark))
    }
}

/// Counts work, which unlike time is the same on every machine.
#[derive(Clone, Copy, Debug, Default)]
pub struct Meter {
    pub used: u64,
    pub limit: u64,
}

impl Meter {
    pub const UNLIMITED: Self = Self {
        used: 0,
        limit: u64::MAX,
    };

    pub fn is_spent(self) -> bool {
        self.used > self.limit
    }
}

/// Something that makes a space large.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Burden {
    Timer(TransitionId),
    /// Or a stopwatch.
    Var(VarId),
}

/// Once the meter is spent, answers mean nothing.
pub trait Space {
    fn model(&self) -> &Rc<Model>;
    fn meter(&mut self) -> &mut Meter;
    /// Whether [`Self::reached`] is all that can be reached, and not just some of it.
    fn is_complete(&self) -> bool;

    /// Whether some step was left out, so that growing cannot complete it.
    fn has_gaps(&self) -> bool {
        false
    }
    /// Explores further if it can, which makes all sets void. Now and then it reports the work that
    /// this has taken, and how many zones it keeps.
    fn grow(&mut self, _report: &dyn Fn(u64, usize)) -> bool {
        false
    }
    /// If the latest run to the state with most zones goes round and round while only the clocks change, the end of its last round.
    fn circling(&mut self) -> Option<Set> {
        None
    }
    /// The timers and stopwatches that it owes most of its size to, the costliest first.
    fn burdens(&self, _chart: &Chart, _plan: &Plan) -> Vec<Burden> {
        Vec::new()
    }
    /// While widened, [`Self::reached`] holds all that can be reached, and perhaps far more.
    /// Gives whether it can be.
    fn set_widened(&mut self, _is_widened: bool) -> bool {
        false
    }

    fn reached(&mut self) -> Set;
    /// The states of which not every step is known.
    fn frontier(&mut self) -> Set;
    fn filter(&mut self, set: Set, test: &Test) -> Set;
    fn and(&mut self, a: Set, b: Set) -> Set;
    fn or(&mut self, a: Set, b: Set) -> Set;
    fn minus(&mut self, a: Set, b: Set) -> Set;
    fn contains(&self, set: Set, state: &[u32]) -> bool;
    fn pick(&self, set: Set) -> Option<Values>;

    /// Whether some step has the mark.
    fn is_live(&mut self, mark: Mark) -> bool;
    /// Where the steps begin.
    fn before(&mut self, steps: &Steps) -> Set;
    /// Where they end.
    fn after(&mut self, steps: &Steps) -> Set;
    /// The states from which one of the steps leads into the set.
    fn stepping_to(&mut self, set: Set, steps: &Steps) -> Set;
    /// The states from which any number of them do.
    fn leading_to(&mut self, set: Set, steps: &Steps) -> Set;

    /// A run with as few calls as the space knows of, into the set or through the step.
    /// It may give up on one of more than `longest` calls.
    fn path(&mut self, from: &[u32], goal: Goal, longest: usize) -> Option<Vec<Hop>>;
    /// Another run from the start, for when a script cannot force the first.
    fn other_path(&mut self, _goal: Goal, _nth: usize) -> Option<Vec<Hop>> {
        None
    }
    /// A step that fits, whose inputs are as `wished` where they can be, and else zero.
    fn step(&mut self, hop: &Hop, wished: &[(usize, u32)]) -> Option<Microstep>;

    /// The marks of one loop in a set that no step leaves.
    fn cycle(&mut self, set: Set) -> Option<Vec<Mark>> {
        let mut state = self.pick(set)?;
        let (mut met, mut marks) = (FxHashMap::default(), Vec::new());
        while !met.contains_key(&state) {
            let step = self.step(&Hop::leaving(&state, &[]), &[])?;
            met.insert(std::mem::replace(&mut state, step.to), marks.len());
            marks.extend(step.marks);
        }
        Some(marks.split_off(met[&state]))
    }
}

/// Which kind of space to use. Tests compare them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    Fitting,
    /// A graph, unless that turns out far larger than the chart.
    Graph,
    Symbolic,
    /// As fitting, with sketches before even the smallest exact search of time.
    Sketches,
}

/// For a model that does not follow time.
///
/// `None` if the budget does not even reach to working out the steps. Part of it is left on the
/// meter, for questions.
pub fn explore(
    chart: &Chart,
    plan: &Plan,
    engine: Engine,
    options: &Options,
    budget: u64,
) -> Option<Box<dyn Space>> {
    let model = |slots| {
        let queue = if options.queue == Queue::Loose {
            Queue::Loose
        } else {
            Queue::Slots(slots)
        };
        Rc::new(Model::new(
            chart,
            plan,
            Options {
                queue,
                ..options.clone()
            },
        ))
    };
    let mut meter = Meter {
        used: 0,
        limit: budget / 2,
    };
    if engine == Engine::Graph || (engine != Engine::Symbolic && suits_a_graph(chart, plan)) {
        let most_states = 32 * chart.states.len() + 256;
        let model = model(QUEUE_SLOTS[2]);
        if model
            .variables
            .numbers
            .iter()
            .all(|entry| entry.1.last_band < MOST_BANDS)
            && let Some(graph) = graph::Graph::explore(model, most_states, &mut meter)
        {
            return Some(Box::new(graph));
        }
    }
    let mut best: Option<Box<dyn Space>> = None;
    let mut last_cost = 0;
    for slots in QUEUE_SLOTS {
        let left = budget.saturating_sub(meter.used);
        // A longer queue costs several times as much, and a search that fails shows nothing new.
        if last_cost > left / 6 {
            break;
        }
        let before = meter.used;
        meter.limit = meter.used + left / 2;
        let Some(space) = symbolic::Symbolic::explore(model(slots), &mut meter, left / 4) else {
            break;
        };
        last_cost = meter.used - before;
        let is_short = space.is_truncated();
        if best.is_none() || space.is_closed() {
            best = Some(Box::new(space));
        }
        if !is_short {
            break;
        }
    }
    best.map(|mut space| {
        *space.meter() = Meter {
            used: meter.used,
            limit: budget,
        };
        space
    })
}

fn suits_a_graph(chart: &Chart, plan: &Plan) -> bool {
    let layout = &plan.layout;
    let is_plain = layout.records.is_empty()
        && chart
            .states
            .iter()
            .all(|state| !matches!(state.kind, Kind::Parallel | Kind::Stack));
    let stored = layout
        .registers
        .iter()
        .filter(|var| var.lifespan() == statechart_plan::Lifespan::Machine);
    let most = stored.fold(1_usize, |product, var| {
        product.saturating_mul(var.labels.len())
    });
    is_plain || most <= 8 * chart.states.len()
}

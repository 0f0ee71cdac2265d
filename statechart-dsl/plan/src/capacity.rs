//! Sizes the queues: as the chart says, or else to what is provably enough, or else 16.

use super::{Family, Input, Op, Plan, ProcId};
use rustc_hash::FxHashMap;
use statechart_chart::{Chart, Signal};

const DEFAULT: usize = 16;
/// A bound above this is taken as none: the queue lives on the stack.
const LARGEST_PROVEN: usize = 256;

pub fn deferred(chart: &Chart) -> usize {
    if chart.defers() {
        chart.queue.unwrap_or(DEFAULT)
    } else {
        0
    }
}

/// How long the queue of raised events and `done`s has to be.
#[derive(Clone, Copy)]
pub enum Needed {
    AtMost(usize),
    /// No bound is known, and one microstep can raise this many.
    Unknown(usize),
}

impl Needed {
    pub fn capacity(self, chart: &Chart) -> usize {
        match (self, chart.queue) {
            (Self::AtMost(0), _) => 0,
            (_, Some(capacity)) | (Self::AtMost(capacity), None) => capacity,
            (Self::Unknown(in_one_step), None) => unproven(in_one_step),
        }
    }
}

fn unproven(in_one_step: usize) -> usize {
    in_one_step.clamp(DEFAULT, 16 * LARGEST_PROVEN)
}

pub fn needed(plan: &Plan) -> Needed {
    if plan.raised.iter().all(|&signal| signal == Signal::Error) {
        return Needed::AtMost(0);
    }
    let mut direct = Counter::new(plan, Counted::Queued);
    let in_one_step = direct.most(from_outside(plan).chain(from_inside(plan)));
    let mut total = Counter::new(plan, Counted::WithConsequences);
    // Eventless transitions can go round any number of times before the queue is looked at.
    if total.most(plan.entries.eventless) > 0 {
        return Needed::Unknown(in_one_step);
    }
    // Each step makes room for the next one's signal, unless it is an error's.
    if in_one_step <= 1 && direct.most(plan.entries.error) == 0 {
        return Needed::AtMost(1);
    }
    match total.most(from_outside(plan)) {
        // A `raise` that no call reaches is still in the plan, and needs a queue to refer to.
        in_one_call @ ..=LARGEST_PROVEN => Needed::AtMost(in_one_call.max(1)),
        _ => Needed::Unknown(in_one_step),
    }
}

/// Errors are offered at once, so they pile up only if offering one can raise two.
pub fn errors(plan: &Plan) -> usize {
    if !plan.raised.contains(&Signal::Error) {
        return 0;
    }
    let mut counter = Counter::new(plan, Counted::Errors);
    let in_one_step = counter.most(from_outside(plan).chain(from_inside(plan)));
    if counter.most(plan.entries.error) > 1 {
        unproven(in_one_step)
    } else {
        in_one_step.min(unproven(in_one_step))
    }
}

fn from_outside(plan: &Plan) -> impl Iterator<Item = ProcId> {
    let entries = &plan.entries;
    [entries.start, entries.event]
        .into_iter()
        .chain(entries.anywhere.iter().map(|anywhere| anywhere.start))
        .chain(entries.fire.iter().chain(&entries.hooks).copied())
}

fn from_inside(plan: &Plan) -> impl Iterator<Item = ProcId> {
    let entries = &plan.entries;
    [entries.done, entries.error, entries.eventless]
        .into_iter()
        .flatten()
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Counted {
    Errors,
    /// Events and `done`s.
    Queued,
    /// The same, and those that offering any signal goes on to raise.
    WithConsequences,
}

/// Counts the most signals that running a procedure can raise.
struct Counter<'a> {
    plan: &'a Plan,
    counted: Counted,
    counts: FxHashMap<(ProcId, Option<Signal>), usize>,
    depth: usize,
}

impl<'a> Counter<'a> {
    fn new(plan: &'a Plan, counted: Counted) -> Self {
        Self {
            plan,
            counted,
            counts: FxHashMap::default(),
            depth: 0,
        }
    }

    fn most(&mut self, procs: impl IntoIterator<Item = ProcId>) -> usize {
        let counts = procs.into_iter().map(|proc| self.proc(proc, None));
        counts.max().unwrap_or(0)
    }

    fn proc(&mut self, proc: ProcId, signal: Option<Signal>) -> usize {
        let signal = signal.filter(|_| matches!(self.plan[proc].input, Input::Signal(_)));
        if let Some(&count) = self.counts.get(&(proc, signal)) {
            return count;
        }
        // Met again before it is counted, it is part of a cycle.
        self.counts.insert((proc, signal), usize::MAX);
        let count = self.ops(&self.plan[proc].body, signal);
        self.counts.insert((proc, signal), count);
        count
    }

    fn ops(&mut self, ops: &[Op], signal: Option<Signal>) -> usize {
        ops.iter()
            .rev()
            .fold(0, |after, op| self.op(op, signal, after))
    }

    /// The count from this instruction on, given the count `after` it.
    fn op(&mut self, op: &Op, signal: Option<Signal>, after: usize) -> usize {
        if let Some(raised) = op.raised() {
            return after.saturating_add(self.raise(raised));
        }
        let blocks = match op {
            Op::Call(proc, _) | Op::Forward(proc) => {
                return after.saturating_add(self.proc(*proc, signal));
            }
            Op::While(_, body) => {
                let rounds = self
                    .plan
                    .layout
                    .stacks
                    .values()
                    .map(|stack| stack.beneath.len())
                    .max()
                    .unwrap_or(0);
                return after.saturating_add(self.ops(body, signal).saturating_mul(rounds));
            }
            Op::Match { arms, .. } => {
                let applies =
                    |signals: &[Signal]| signal.is_none_or(|signal| signals.contains(&signal));
                let arms = arms
                    .iter()
                    .filter(|arm| arm.signals.as_deref().is_none_or(applies));
                arms.map(|arm| &arm.body).collect()
            }
            Op::If(..)
            | Op::Switch(..)
            | Op::Together(_)
            | Op::Try { .. }
            | Op::Receive { .. }
            | Op::Choose { .. }
            | Op::Steer { .. } => op.blocks(),
            Op::Return(_) | crate::straight!() => return after,
        };
        let counts = blocks.into_iter().map(|block| {
            let goes_on = if super::ends_in_verdict(block) {
                0
            } else {
                after
            };
            self.ops(block, signal).saturating_add(goes_on)
        });
        counts.fold(after, usize::max)
    }

    fn raise(&mut self, signal: Signal) -> usize {
        let handler = self.plan.entries.of(Family::of(signal));
        let own = usize::from((signal == Signal::Error) == (self.counted == Counted::Errors));
        let Some(handler) = handler.filter(|_| self.counted == Counted::WithConsequences) else {
            return own;
        };
        // A chain this long proves nothing useful, and following it costs the compiler's stack.
        if self.depth == DEFAULT {
            return usize::MAX;
        }
        self.depth += 1;
        let count = self.proc(handler, Some(signal));
        self.depth -= 1;
        count.saturating_add(own)
    }
}
